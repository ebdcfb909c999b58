"""The effort that explanations may spend, counted so that the same input always gets the same answer."""

from collections.abc import Sequence

from relmodel.engine.search import Search
from relmodel.kernel.passes.smaller import tuple_count
from relmodel.kernel.problem import Problem

CONFLICTS = 6_000
CONFLICTS_PER_CALL = 1_500
# Work other than search is charged as the conflicts that would take about as long.
_CLAUSES_PER_CONFLICT = 500  # visited in a call
_TUPLES_PER_CONFLICT = 8  # translated
_CONFLICTS_PER_TRANSLATION = 60


class Budget:
    """So many conflicts for all the calls about one command, or with None no limit."""

    def __init__(self, conflicts: int | None = CONFLICTS) -> None:
        self.lifted = conflicts is None
        self._left = conflicts or 0

    @property
    def spent(self) -> bool:
        return not self.lifted and self._left <= 0

    def pay_for(self, problem: Problem) -> bool:
        """Charge for translating a problem, if that can be afforded."""
        price = _CONFLICTS_PER_TRANSLATION + tuple_count(problem) // _TUPLES_PER_CONFLICT
        if affordable := self.lifted or price < self._left:
            self._left -= price
        return affordable

    def solve(
        self, search: Search, assumptions: Sequence[int], most: int = CONFLICTS_PER_CALL
    ) -> bool | None:
        if self.lifted:
            return search.solve(assumptions)
        if self.spent:
            return None
        before = search.solver.conflicts
        answer = search.solve(assumptions, min(self._left, most))
        self._left -= 1 + search.solver.conflicts - before + search.cnf.clauses // _CLAUSES_PER_CONFLICT
        return answer
