"""Mark the closures that a formula only limits from above, as acyclicity does.

Preserves the solutions: any closed superset will do there, and that is far cheaper to encode.
"""

from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import by_polarity


def closures(problem: Problem) -> Problem:
    return by_polarity(problem, _marked)


def _marked(node: Node, polarity: int) -> Node:
    return Node(Op.CLOSURE_ABOVE, node.args) if node.op is Op.CLOSURE and polarity < 0 else node
