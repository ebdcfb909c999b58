"""Fold a long union of known tuples into one constant, which is grounded in one step.

Preserves the meaning of each constraint.
"""

from relmodel.kernel import build
from relmodel.kernel.nodes import Node, Op, Row
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import bottom_up, terms

_SHORTEST_FOLDED = 4
_LARGEST_PRODUCT = 64


def constants(problem: Problem) -> Problem:
    formulas = terms(constraint.formula for constraint in problem.constraints)
    if not any(node.op is Op.UNION and len(node.args) >= _SHORTEST_FOLDED for node in formulas):
        return problem
    known = KnownRows(problem)

    def folded(node: Node) -> Node:
        if node.op is not Op.UNION:
            return node
        unknown = [arg for arg in node.args if known(arg) is None]
        if len(node.args) - len(unknown) < _SHORTEST_FOLDED:
            return node
        rows = dict.fromkeys(row for arg in node.args for row in known(arg) or ())
        return build.union(node.arity, [build.constant(node.arity, rows), *unknown])

    return bottom_up(problem, folded)


class KnownRows:
    """The tuples of a term that is spelt out from exact relations and literals, or else None."""

    def __init__(self, problem: Problem) -> None:
        self._memo: dict[Node, tuple[Row, ...] | None] = {
            build.relation(bound.relation): bound.lower for bound in problem.bounds if not bound.boxes
        }

    def __call__(self, node: Node) -> tuple[Row, ...] | None:
        if node not in self._memo:
            self._memo[node] = self._rows(node)
        return self._memo[node]

    def _rows(self, node: Node) -> tuple[Row, ...] | None:
        match node:
            case Node(Op.CONSTANT, _, (_, rows)):
                return tuple(rows)
            case Node(Op.SINGLETON, (Node(Op.LITERAL, _, value),)):
                return ((value,),)
            case Node(Op.UNION, args) if all(self(arg) is not None for arg in args):
                return tuple(dict.fromkeys(row for arg in args for row in self(arg) or ()))
            case Node(Op.PRODUCT, (left, right)):
                starts, ends = self(left), self(right)
                if starts is not None and ends is not None and len(starts) * len(ends) <= _LARGEST_PRODUCT:
                    return tuple(start + end for start in starts for end in ends)
        return None
