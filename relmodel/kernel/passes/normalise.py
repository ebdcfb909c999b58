"""Negation normal form, with conjunctions brought to the top and constants folded.

Preserves the meaning of each constraint. Afterwards `always (p and q)` is two conjuncts, so that a
trace's invariants and steps can be told apart, and no mark of a later pass remains.
"""

from collections.abc import Iterable

from relmodel.kernel.build import make
from relmodel.kernel.nodes import FALSE, FORMULA, TRUE, Node, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import conjuncts, with_formulas

_PAIRS = ((Op.AND, Op.OR), (Op.ALL, Op.EXISTS), (Op.ALWAYS, Op.EVENTUALLY), (Op.UNTIL, Op.RELEASES))
DUAL = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}, Op.AFTER: Op.AFTER}
_UNMARKED = {Op.CHOOSE: Op.EXISTS, Op.CLOSURE_ABOVE: Op.CLOSURE}


def normalise(problem: Problem) -> Problem:
    memo: dict[tuple[Node, bool], Node] = {}
    spans = dict(problem.spans)

    def visit(node: Node, positive: bool = True) -> Node:
        if (result := memo.get((node, positive))) is None:
            result = memo[node, positive] = normal(_UNMARKED.get(node.op, node.op), node, positive)
            if node in spans:
                spans.setdefault(result, spans[node])
        return result

    def normal(op: Op, node: Node, positive: bool) -> Node:
        args = node.args
        if op in DUAL:
            op = op if positive else DUAL[op]
            return _built(op, [visit(arg, positive or arg.arity != FORMULA) for arg in args])
        match op:
            case Op.NOT:
                return visit(args[0], not positive)
            case Op.IFF:
                return make(op, visit(args[0]), visit(args[1], positive))
            case Op.ONE:
                return visit(make(Op.AND, make(Op.SOME, *args), make(Op.LONE, *args)), positive)
            case Op.IN | Op.EQUAL | Op.SAME if args[0] is args[1]:
                return TRUE if positive else FALSE
            case Op.SOME_SET:
                # A universal keeps its body the way round that it is needed.
                body = visit(args[2]) if positive else make(Op.NOT, visit(args[2], False))
                plain = make(op, args[0], visit(args[1]), body)
            case Op.PRIME if args[0].timing is None:
                return visit(args[0])
            case _:
                plain = Node(op, tuple([visit(arg) for arg in args]), node.data) if args else node
        return plain if positive else make(Op.NOT, plain)

    return with_formulas(problem, visit)._replace(spans=spans)


def connected(op: Op, parts: Iterable[Node]) -> Node:
    """A flat AND or OR."""
    flat = dict.fromkeys(inner for part in parts for inner in (part.args if part.op is op else (part,)))
    if (decisive := FALSE if op is Op.AND else TRUE) in flat:
        return decisive
    return next(iter(flat)) if len(flat) == 1 else Node(op, tuple(flat))


def _one_promise(formula: Node) -> Node:
    """`eventually p or eventually q` as one `eventually`, so that two invariants are searched as one."""
    if formula.op is not Op.OR or formula.timing is None:
        return formula
    ways = []
    for part in formula.args:
        varying = [each for each in conjuncts(part) if each.timing]
        if [each.op for each in varying] not in ([], [Op.EVENTUALLY]):
            return formula
        ways.append(connected(Op.AND, [each.args[0] if each.timing else each for each in conjuncts(part)]))
    return make(Op.EVENTUALLY, connected(Op.OR, ways))


def _built(op: Op, args: list[Node]) -> Node:
    if op in (Op.AND, Op.OR):
        return _one_promise(connected(op, args))
    *context, body = args
    if op in (Op.ALL, Op.ALWAYS, Op.AFTER) and body.op is Op.AND:
        return connected(Op.AND, [_built(op, [*context, part]) for part in body.args])
    if op in (Op.ALWAYS, Op.EVENTUALLY, Op.AFTER) and (body.timing is None or body.op is op is not Op.AFTER):
        return body
    if op is Op.ALL and body.op is Op.ALWAYS and context[1].timing is None:
        return make(Op.ALWAYS, _built(op, [*context, body.args[0]]))
    if op is Op.EVENTUALLY and (static := [part for part in conjuncts(body) if part.timing is None]):
        varying = connected(Op.AND, [part for part in body.args if part.timing])
        return connected(Op.AND, [*static, _built(op, [varying])])
    return make(op, *args)
