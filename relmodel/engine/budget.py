"""The effort that explanations may spend, counted so that the same input always gets the same answer."""

from collections.abc import Sequence

from relmodel.engine.search import Search
from relmodel.kernel.passes.smaller import tuple_count
from relmodel.kernel.problem import Problem

_CONFLICTS = 12_000
_CONFLICTS_PER_CALL = 2_000
_CLAUSES_PER_CONFLICT = 500  # a call visits every clause, which is charged as if it were conflicts
_MOST_TUPLES = 20_000


class Budget:
    """Conflicts for all the calls about one command. If `lifted`, there is no limit."""

    def __init__(self, lifted: bool = False) -> None:
        self.lifted = lifted
        self._left = _CONFLICTS

    @property
    def spent(self) -> bool:
        return not self.lifted and self._left <= 0

    def affords(self, problem: Problem) -> bool:
        """Whether to translate a problem that is larger than the user asked for."""
        return self.lifted or (not self.spent and tuple_count(problem) <= _MOST_TUPLES)

    def solve(self, search: Search, assumptions: Sequence[int]) -> bool | None:
        if self.lifted:
            return search.solve(assumptions)
        if self.spent:
            return None
        before = search.solver.conflicts
        answer = search.solve(assumptions, min(self._left, _CONFLICTS_PER_CALL))
        self._left -= 1 + search.solver.conflicts - before + search.cnf.clauses // _CLAUSES_PER_CONFLICT
        return answer
