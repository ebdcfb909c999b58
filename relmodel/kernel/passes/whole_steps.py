"""Keep each `always` that looks ahead in one piece, so that its guards do not pass for invariants.

Preserves the meaning of each constraint, and so every trace. It matters to prefixes only: the last
state of one need not enable a step.
"""

from relmodel.kernel.build import make
from relmodel.kernel.nodes import TRUE, Node, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import by_polarity


def whole_steps(problem: Problem) -> Problem:
    return by_polarity(problem, _whole)


def _whole(node: Node, polarity: int) -> Node:
    if node.op is Op.ALWAYS and polarity > 0 and (timing := node.args[0].timing) and timing.ahead:
        return make(Op.ALWAYS, make(Op.IFF, TRUE, node.args[0]))
    return node
