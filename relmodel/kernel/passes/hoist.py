"""Move out of a quantifier whatever does not mention its variable.

Preserves the meaning of each constraint. A guard then drops bindings before an inner quantifier
multiplies them.
"""

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.passes.normalise import connected
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import bottom_up

_CONNECTIVE = {Op.ALL: Op.OR, Op.EXISTS: Op.AND}


def hoist(problem: Problem) -> Problem:
    return bottom_up(problem, _hoisted)


def _hoisted(node: Node) -> Node:
    if node.op in (Op.AND, Op.OR):
        return connected(node.op, node.args)
    if (connective := _CONNECTIVE.get(node.op)) is None:
        return node
    variable, domain, body = node.args
    parts = body.args if body.op is connective else (body,)
    outside = [part for part in parts if variable not in part.free]
    if inside := [part for part in parts if variable in part.free]:
        rest = make(node.op, variable, domain, connected(connective, inside))
    else:
        rest = build.empty(domain) if node.op is Op.ALL else make(Op.SOME, domain)
    return connected(connective, [*outside, rest])
