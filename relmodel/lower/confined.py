"""The integers to which literals confine a variable or a column, as in `{ i: Int | i >= 0 }` or `1 + 2`."""

from relmodel.kernel.extent import ANY_INTEGER
from relmodel.kernel.nodes import FORMULA, Node, Op
from relmodel.kernel.passes.guards import allowed_range, implied


def variable_range(binder: Node) -> range:
    """Outside this range, the binder's variable contributes nothing."""
    variable, _, body = binder.args
    while body.op is binder.op and body.args[0] is not variable:
        body = body.args[2]
    guards = implied(body, binder.op is not Op.ALL) if body.arity == FORMULA else ()
    return allowed_range(variable, list(guards))


def column_ranges(term: Node) -> list[range]:
    """For each column of a set, a range that holds its integers."""
    match term:
        case Node(Op.SINGLETON, (Node(Op.LITERAL, _, value),)):
            return [range(value, value + 1)]
        case Node(Op.COMPREHENSION, (_, _, body)):
            return [variable_range(term), *(column_ranges(body) if body.arity else ())]
        case Node(Op.PRODUCT, (left, right)):
            return column_ranges(left) + column_ranges(right)
        case Node(Op.UNION, parts) if all(part.op is not Op.UNION for part in parts):
            columns = zip(*map(column_ranges, parts), strict=True)
            return [range(min(r.start for r in ranges), max(r.stop for r in ranges)) for ranges in columns]
    return [ANY_INTEGER] * term.arity


def overlap(left: range, right: range) -> range:
    start, stop = max(left.start, right.start), min(left.stop, right.stop)
    return range(start, stop) if start < stop else range(0)
