"""The width of `Int` before any room is made for stored results, and the longest `seq`."""

from math import ceil, log

from relmodel.lower.arithmetic import Arithmetic, integers_of, width_for
from relmodel.lower.reach import Reach
from relmodel.lower.scopes import MAX_WIDTH, Sizes
from relmodel.model import INT, SEQ_INT
from relmodel.source import Diagnostic, ModelError

DEFAULT_WIDTH = 4
DEFAULT_SEQUENCE = 4


def first_arithmetic(sizes: Sizes, reached: Reach, wraps: bool, atoms: int) -> Arithmetic:
    width = sizes.written(INT)
    if wraps:
        width = DEFAULT_WIDTH if width is None else width
        # With no integer atoms, Alloy computes at a width that it takes from the number of other atoms.
        return Arithmetic(width, width or ceil(log(max(1, atoms))) + 1)
    if width is None:
        scopes = [sizes.overall or 0, *sizes.most.values(), *(item.size for item in sizes.listed.values())]
        neighbours = [number + step for number in reached.numbers for step in (-1, 1)]
        width = min(MAX_WIDTH, max(DEFAULT_WIDTH, width_for(*scopes, *neighbours)))
    return Arithmetic(width, None)


def sequence_bound(sizes: Sizes, overall: int | None, width: int) -> int:
    """`overall` is the written overall number."""
    largest = max(0, integers_of(width).stop - 1)
    listed = sizes.written(SEQ_INT)
    if listed is None:
        return min(largest, DEFAULT_SEQUENCE if overall is None else overall)
    if listed > largest:
        raise ModelError.at(
            sizes.place(SEQ_INT),
            f"{width}-bit integers stop at {largest}, so they cannot index a sequence of {listed} elements",
            f"write `{width_for(listed)} Int`, or `{largest} seq`",
        )
    return listed


def misfits(reached: Reach, arithmetic: Arithmetic) -> list[Diagnostic]:
    """A warning for each literal that is not an atom of `Int`."""
    integers = arithmetic.integers
    warnings = []
    for number, span in sorted(reached.numbers.items(), key=lambda item: item[1].start):
        if integers and number not in integers and not span.source.name.startswith("util/"):
            effect = "so no field or variable can hold it"
            if arithmetic.wrap:
                effect = f"so it wraps around to {arithmetic.literal(number).data}"
            message = (
                f"{span.text} does not fit in {arithmetic.width}-bit `Int` "
                f"({integers[0]} to {integers[-1]}), {effect}"
            )
            hint = f"`{width_for(number)} Int` holds it" if width_for(number) <= MAX_WIDTH else ""
            warnings.append(Diagnostic("warning", span, message, hint))
    return warnings
