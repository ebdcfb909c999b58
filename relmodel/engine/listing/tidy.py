"""Shrinks the part of a solution that a lens does not look at, which a listing fills with anything at all."""

from contextlib import ExitStack

import numpy as np

from relmodel.engine.listing.layout import Layout
from relmodel.engine.listing.lens import Lens
from relmodel.engine.outcome import Settings
from relmodel.engine.search import Search
from relmodel.engine.shrink import shrink
from relmodel.kernel.problem import Problem, Solution

_MOST_TIDIED = 200  # each costs many calls of the solver, and nobody reads a longer list


class Tidier:
    """Has a search of its own for each length of trace, since a listing's rules out what it has found."""

    def __init__(self, problem: Problem, settings: Settings, lens: Lens) -> None:
        self._problem, self._lens = problem, lens
        self._settings = settings._replace(disabled=settings.disabled | {"symmetry"}, proof=None)
        self._searches: dict[int, tuple[Search, Layout, list[int]]] = {}
        self._open = ExitStack()
        overlooked = any(
            bound.boxes and bound.role in ("set", "field") and bound.relation.name not in lens.relations
            for bound in problem.bounds
        )
        self._allowance = _MOST_TIDIED * overlooked

    def __enter__(self) -> "Tidier":
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def tidied(self, solution: Solution) -> Solution:
        """A solution that looks the same through the lens."""
        if not self._allowance:
            return solution
        self._allowance -= 1
        search, layout, shape = self._search(len(solution.states))
        held = dict(layout.slots_of(solution, self._lens.relations))
        signs = np.array([1 if held.get(slot) else -1 for slot in layout.slots[: layout.shown]], np.int64)
        search.assumed = [*shape, *(layout.literals[: layout.shown] * signs).tolist()]
        if not search.solve():
            return solution
        shrink(search, inhabit=False)
        return search.solution()

    def _search(self, states: int) -> tuple[Search, Layout, list[int]]:
        if states not in self._searches:
            search = self._open.enter_context(Search(self._problem, self._settings))
            if self._problem.steps:
                search.as_lasso(states)
            self._searches[states] = search, Layout(search, self._lens.relations), search.assumed
        return self._searches[states]
