"""Skolemisation inside: mark the existentials that only ever need to hold.

Preserves the solutions. The translator gives a marked quantifier a fresh witness for each binding
around it, and so grounds its body once instead of once per atom.
"""

from relmodel.kernel.extent import Extents
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import by_polarity, terms

# A body with fewer terms than this is cheaper to repeat than to select from.
_SMALLEST_BODY = 12


def choose(problem: Problem) -> Problem:
    extents = Extents(problem)

    def marked(node: Node, polarity: int) -> Node:
        if polarity > 0 and node.op is Op.SOME_SET:
            return Node(Op.SOME_SET, node.args, True)
        if polarity > 0 and node.op is Op.EXISTS and (extents.wide(node.args[1]) or _worth_a_witness(node)):
            return Node(Op.CHOOSE, node.args)
        return node

    return by_polarity(problem, marked)


def _worth_a_witness(binder: Node) -> bool:
    variable, _, body = binder.args
    if body.timing and not body.timing.local:
        return False
    return sum(variable in term.free for term in terms([body])) >= _SMALLEST_BODY
