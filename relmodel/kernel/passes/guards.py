"""What a formula's conjuncts say about one integer variable: a range, or a set that it lies in."""

from collections.abc import Callable, Iterator

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.extent import ANY_INTEGER
from relmodel.kernel.nodes import FORMULA, Node, Op

Guard = tuple[Node, bool]  # a formula, and whether it has to hold or to fail


def implied(formula: Node, holds: bool) -> Iterator[Guard]:
    """The parts whose values follow from the formula's."""
    if formula.op is Op.NOT:
        yield from implied(formula.args[0], not holds)
    elif formula.op is (Op.AND if holds else Op.OR):
        for part in formula.args:
            yield from implied(part, holds)
    else:
        yield formula, holds


def allowed_range(variable: Node, guards: list[Guard]) -> range:
    """The integers that the variable can be, going by comparisons with literals."""
    start, stop, value = ANY_INTEGER.start, ANY_INTEGER.stop, make(Op.SUM, variable)
    for guard, holds in guards:
        if guard.op is Op.LESS:
            left, right = guard.args
            if left is value and right.op is Op.LITERAL:
                start, stop = (start, min(stop, right.data)) if holds else (max(start, right.data), stop)
            elif right is value and left.op is Op.LITERAL:
                start, stop = (
                    (max(start, left.data + 1), stop) if holds else (start, min(stop, left.data + 1))
                )
    return range(start, max(start, stop))


def allowed_values(binder: Node, anything: Node, wide: Callable[[Node], bool]) -> Node:
    """The binder's domain, less atoms for which its body contributes nothing."""
    variable, domain, body = binder.args
    guards = _guards(binder.op, variable, body)
    for guard, holds in guards:
        if holds and (source := _source(variable, guard, anything)) and not wide(source):
            return make(Op.INTERSECT, source, domain)
    values = allowed_range(variable, guards)
    return domain if values == ANY_INTEGER else _within(domain, values)


def _guards(op: Op, variable: Node, body: Node) -> list[Guard]:
    """Guards are also found under further binders of the same kind, if they do not use their variables."""
    inner = set()
    while body.op is op and body.args[0] is not variable:
        inner.add(body.args[0])
        body = body.args[2]
    if op is Op.SUM_OVER and body.op is Op.IF and body.args[2] is build.literal(0):
        body = body.args[0]
    guards = implied(body, op is not Op.ALL) if body.arity == FORMULA else ()
    return [
        (guard, holds) for guard, holds in guards if variable in guard.free and inner.isdisjoint(guard.free)
    ]


def _source(variable: Node, guard: Node, anything: Node) -> Node | None:
    """A set without the variable in it, in which the variable lies whenever the guard holds."""
    match guard:
        case Node(Op.SAME, (left, right)):
            for number, other in ((left, right), (right, left)):
                if number is make(Op.SUM, variable) and variable not in other.free:
                    return make(Op.UNION, make(Op.SINGLETON, other), anything.args[0])
        case Node(Op.IN | Op.EQUAL, (left, right)):
            for member, whole in ((left, right), (right, left))[: 1 + (guard.op is Op.EQUAL)]:
                if member is variable and variable not in whole.free:
                    return whole
        case Node(Op.SOME, (Node(Op.JOIN, (left, right)),)):
            for name, whole, first in ((left, right, True), (right, left, False)):
                if name is variable and variable not in whole.free:
                    return _end(whole, first, anything)
    return None


def _end(whole: Node, first: bool, anything: Node) -> Node:
    while whole.arity > 1:
        whole = make(Op.JOIN, whole, anything) if first else make(Op.JOIN, anything, whole)
    return whole


def _within(domain: Node, values: range) -> Node:
    """The domain with its ranges cut. Other atoms stay, since as numbers they count 0."""
    if domain.op is Op.INTEGERS:
        start = max(domain.data.start, values.start)
        return build.integers(range(start, max(start, min(domain.data.stop, values.stop))))
    if domain.op in (Op.UNION, Op.INTERSECT):
        return make(domain.op, *[_within(arg, values) for arg in domain.args])
    if domain.op is Op.DIFFERENCE:
        return make(domain.op, _within(domain.args[0], values), domain.args[1])
    return domain
