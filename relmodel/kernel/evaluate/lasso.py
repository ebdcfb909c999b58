"""The temporal operators, on the infinite trace that a lasso unrolls to.

With past operators nested d deep, a formula's values repeat from the d-th return to the loop onwards.
So a position can be folded back to there, and one more turn of the loop shows all of the future.
"""

from collections.abc import Callable, Iterator

from relmodel.kernel.evaluate.binders import Code, Scope
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Solution


class Lasso:
    """The shape of a trace. One with no loop stutters in its last state."""

    def __init__(self, solution: Solution) -> None:
        self.loop = len(solution.states) - 1 if solution.loop is None else solution.loop
        self.period = len(solution.states) - self.loop

    def fold(self, position: int, depth: int = 0) -> int:
        start = self.loop + depth * self.period
        return position if position < start else start + (position - start) % self.period

    def future(self, position: int, depth: int) -> Iterator[int]:
        position = self.fold(position, depth)
        end = self.loop + (depth + 1) * self.period
        yield from range(position, end)
        yield from range(end - self.period, position)


def temporal(node: Node, args: list[Code], lasso: Callable[[], Lasso]) -> Code:
    depth = node.timing.past if node.timing else 0
    left, right = args[0], args[-1]

    def future(scope: Scope) -> Iterator[Scope]:
        return ({**scope, None: position} for position in lasso().future(scope[None], depth))

    def past(scope: Scope) -> Iterator[Scope]:
        return ({**scope, None: position} for position in range(lasso().fold(scope[None], depth), -1, -1))

    def until(scopes: Iterator[Scope], wanted: bool) -> bool:
        """Whether `right` becomes `wanted`, with `left` being so up to then."""
        for scope in scopes:
            if right(scope) == wanted:
                return True
            if left(scope) != wanted:
                break
        return False

    match node.op:
        case Op.AFTER | Op.PRIME:
            return lambda scope: right({**scope, None: lasso().fold(scope[None] + 1, depth)})
        case Op.BEFORE:
            return lambda scope: scope[None] > 0 and right({**scope, None: scope[None] - 1})
        case Op.ALWAYS:
            return lambda scope: all(map(right, future(scope)))
        case Op.EVENTUALLY:
            return lambda scope: any(map(right, future(scope)))
        case Op.UNTIL:
            return lambda scope: until(future(scope), True)
        case Op.RELEASES:
            return lambda scope: not until(future(scope), False)
    return lambda scope: until(past(scope), True)
