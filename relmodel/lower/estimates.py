"""Over-estimates of a term's value: how many atoms each column holds, and which integers."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

from relmodel.kernel.nodes import Node, Op

# Anything this far past the widest `Int` is as good as infinite, and is cheap to compute with.
_HUGE_BITS = 128
_HUGE = 1 << _HUGE_BITS

Cells = frozenset[Node]


class Numbers(NamedTuple):
    """The integers from `low` to `high`.

    A cell is a relation or variable that may hold any atom of `Int`. The numbers are read straight from
    `cells`, and depend on `inputs`. If they are a cell plus or minus other terms, `offset` bounds the
    size of the terms that are not cells.
    """

    low: int
    high: int
    computed: bool = False
    cells: Cells = frozenset()
    inputs: Cells = frozenset()
    offset: int | None = None

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    @property
    def excess(self) -> int:
        return self.magnitude if self.offset is None else self.offset


class Slot(NamedTuple):
    """A column with up to `size` atoms, and up to `fan` of them once the other columns are chosen."""

    size: int
    fan: int
    numbers: Numbers | None = None


Shape = tuple[Slot, ...]
ZERO = Numbers(0, 0)


def hull(parts: Iterable[Numbers | None]) -> Numbers | None:
    known = [part for part in parts if part]
    if len(known) < 2:
        return known[0] if known else None
    lows, highs, computed, cells, inputs, offsets = zip(*known, strict=True)
    offset = max((offset for offset in offsets if offset is not None), default=None)
    everything: Cells = frozenset()
    return Numbers(
        min(lows), max(highs), any(computed), everything.union(*cells), everything.union(*inputs), offset
    )


def cardinality(shape: Shape) -> int:
    sizes = [slot.size for slot in shape]
    return min(_HUGE, *(slot.fan * prod(sizes[:at] + sizes[at + 1 :]) for at, slot in enumerate(shape)))


def joined(left: Shape, right: Shape) -> Shape:
    slots = [slot._replace(fan=min(slot.size, slot.fan * right[0].fan)) for slot in left[:-1]]
    slots += [slot._replace(fan=min(slot.size, slot.fan * left[-1].fan)) for slot in right[1:]]
    return (slots[0]._replace(size=slots[0].fan),) if len(slots) == 1 else tuple(slots)


def merged(shapes: Sequence[Shape], universe: int, together: bool) -> Shape:
    """Of the union of the shapes if `together`, and otherwise of any one of them."""
    total = sum if together else max
    return tuple(
        Slot(
            min(universe, total([slot.size for slot in slots])),
            min(universe, total([slot.fan for slot in slots])),
            hull(slot.numbers for slot in slots),
        )
        for slots in zip(*shapes, strict=True)
    )


def common(left: Slot, right: Slot) -> Slot:
    numbers = None
    if left.numbers and right.numbers and (both := hull((left.numbers, right.numbers))):
        low, high = max(left.numbers.low, right.numbers.low), min(left.numbers.high, right.numbers.high)
        # What lies within a fixed range stays there, however wide `Int` becomes.
        cells = both.cells if left.numbers.cells and right.numbers.cells else frozenset()
        numbers = both._replace(low=low, high=max(low, high), cells=cells)
    return Slot(min(left.size, right.size), min(left.fan, right.fan), numbers)


def total(terms: int, each: Numbers) -> Numbers:
    """Of a sum of up to that many terms."""
    return _result([0, terms * each.low, terms * each.high], each.inputs)


def set_total(size: int, each: Numbers) -> Numbers:
    """Of the sum of a set, whose members all differ."""

    def largest(top: int) -> int:
        terms = min(size, max(0, top))
        return terms * top - terms * (terms - 1) // 2

    return _result([-largest(-each.low), largest(each.high)], each.inputs)


def applied(op: Op, left: Numbers, right: Numbers) -> Numbers:
    inputs = left.inputs | right.inputs
    corners = [(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    match op:
        case Op.ADD | Op.SUBTRACT:
            result = _result([a + b if op is Op.ADD else a - b for a, b in corners], inputs)
            plain = left.offset is None and right.offset is None
            return result if plain else result._replace(offset=min(_HUGE, left.excess + right.excess))
        case Op.MULTIPLY:
            return _result([a * b for a, b in corners], inputs)
        case Op.DIVIDE:
            divisors = {b for b in (right.low, -1, 0, 1, right.high) if right.low <= b <= right.high}
            return _result([_quotient(a, b) for a in (left.low, left.high) for b in divisors], inputs)
        case Op.REMAINDER:
            most = left.magnitude if right.low <= 0 <= right.high else right.magnitude - 1
            return _result([0, max(left.low, -most), min(left.high, most)], inputs)
    return _result([_shifted(a, b if op is Op.SHIFT_LEFT else -b) for a, b in corners], inputs)


def _result(values: list[int], inputs: Cells) -> Numbers:
    low, high = (max(-_HUGE, min(_HUGE, end)) for end in (min(values), max(values)))
    return Numbers(low, high, True, frozenset(), inputs)


def _quotient(dividend: int, divisor: int) -> int:
    size = abs(dividend) // abs(divisor) if divisor else 0
    return size if (dividend < 0) == (divisor < 0) else -size


def _shifted(number: int, left: int) -> int:
    return number << min(left, _HUGE_BITS) if left >= 0 else number >> min(-left, 2 * _HUGE_BITS)
