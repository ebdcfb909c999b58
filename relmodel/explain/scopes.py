"""The ways in which a scope may be to blame for a conflict, each with the other scopes that would show it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relmodel.instance.explanation import Cause
from relmodel.lower import Lowered
from relmodel.lower.scopes import DEFAULT_SIZE, MAX_WIDTH
from relmodel.model import INT, SEQ_INT, UNIV, Model, Scope, Sig, SigScope, Steps

_GROWTH = (1, 2, 3, 5)
_LARGEST_SIZE = 64  # that a number in the conflict can suggest
_MOST_SINGLED_OUT = 4


class Suspect(NamedTuple):
    """`scopes` start with the nearest. If `nested`, the last one allows all that the others do."""

    cause: Cause
    scopes: Sequence[Scope]
    nested: bool = True


def scope_text(scope: Scope) -> str:
    """The scope as it is written after `for`."""
    names = {SEQ_INT: "seq"}
    items = [
        f"{'exactly ' * item.exact}{item.size} {names.get(item.sig, item.sig.label)}" for item in scope.sigs
    ]
    match scope.steps:
        case (1, int(most), _):
            items.append(f"{most} steps")
        case (least, most, _):
            items.append(f"exactly {most} steps" if least == most else f"{least}..{most or ''} steps")
    if scope.overall is None:
        return ", ".join(items) or str(DEFAULT_SIZE)
    return f"{scope.overall} but {', '.join(items)}" if items else str(scope.overall)


def with_size(scope: Scope, sig: Sig, size: int, exact: bool = False) -> Scope:
    overall = scope.overall if sig.builtin else _overall(scope)
    item, items = SigScope(sig, size, exact, scope.span), scope.sigs
    if all(other.sig is not sig for other in items):
        items += (item,)
    return scope._replace(overall=overall, sigs=tuple(item if other.sig is sig else other for other in items))


def size_cause(lowered: Lowered) -> Cause:
    searched, longest = lowered.legend.searched, lowered.legend.sequence
    sizes = filter(None, [searched, "" if longest is None else f"sequences of up to {longest}"])
    return Cause("scope", f"the scope allows {', '.join(sizes)}", lowered.scope.span)


def suspects(model: Model, lowered: Lowered, numbers: Sequence[int]) -> Iterator[Suspect]:
    """`numbers` are those in the conflict, which may well be the sizes that it asks for."""
    scope, legend, steps = lowered.scope, lowered.legend, lowered.problem.steps
    written = {item.sig: item for item in scope.sigs}

    loosest = scope
    if legend.integers_matter and legend.width < MAX_WIDTH:
        wanted = max((abs(number).bit_length() + 1 for number in numbers), default=0)
        widths = sorted({min(MAX_WIDTH, max(legend.width + more, wanted)) for more in (1, 2, 4)})
        label = f"the scope allows Int from {legend.integers.start} to {legend.integers.stop - 1}"
        cause = Cause("scope", label, written[INT].span if INT in written else scope.span)
        yield Suspect(cause, [with_size(scope, INT, width) for width in widths])
        loosest = with_size(loosest, INT, widths[0])
    if steps and steps.most:
        lengths = sorted({steps.most + 1, steps.most + 2, steps.most + 4, 2 * steps.most + 4})
        longer = [scope._replace(steps=Steps(1, length, scope.span)) for length in lengths]
        place = scope.steps.span if scope.steps else scope.span
        yield Suspect(Cause("scope", f"the scope allows traces of up to {steps.most} states", place), longer)
        loosest = loosest._replace(steps=longer[-1].steps)
    if not legend.searched and legend.sequence is None:
        return
    sized = [item for item in scope.sigs if _can_grow(item)]
    smallest = min([size.most for size in legend.sizes if not size.implied], default=0)
    asked = {number + more - smallest for number in numbers if number <= _LARGEST_SIZE for more in (0, 1)}
    growth = sorted({*_GROWTH, *(more for more in asked if more > 0)})
    singly = [with_size(scope, item.sig, item.size + 1, item.exact) for item in sized[:_MOST_SINGLED_OUT]]
    ordered = {sig: span for sig, span in model.exact if sig.parent and not (sig.enum or sig.builtin)}
    exact = any(item.exact for item in sized)
    shared_out = any(item.sig.parent is not UNIV for item in sized)  # so a sibling's share may not grow
    sizes = size_cause(lowered)
    yield Suspect(
        sizes, [*singly, *(_grown(scope, more) for more in growth)], not (exact or ordered or shared_out)
    )
    if exact:
        items = tuple(item._replace(exact=False) if item in sized else item for item in scope.sigs)
        yield Suspect(sizes, [_grown(scope._replace(sigs=items), more) for more in (0, 2)])
    most = {size.sig: size.most for size in legend.sizes}
    for sig, span in ordered.items():
        label = f"ordering {sig.label} makes its scope exactly {most[sig.label]}"
        fewer = [size for size in {most[sig.label] - 1, 1, *numbers} if 0 < size < most[sig.label]]
        scopes = [with_size(scope, sig, size) for size in sorted(fewer, reverse=True)]
        yield Suspect(Cause("scope", label, span), scopes, False)
    if loosest is not scope:
        yield Suspect(sizes, [_grown(loosest, 2)])


def _can_grow(item: SigScope) -> bool:
    return item.sig is not INT and (item.sig.var or item.sig.multiplicity not in ("one", "lone"))


def _overall(scope: Scope) -> int | None:
    by_default = scope.overall is None and all(item.sig.builtin for item in scope.sigs)
    return DEFAULT_SIZE if by_default else scope.overall


def _grown(scope: Scope, more: int) -> Scope:
    overall = _overall(scope)
    sigs = tuple(item._replace(size=item.size + more) if _can_grow(item) else item for item in scope.sigs)
    return scope._replace(overall=None if overall is None else overall + more, sigs=sigs)
