"""A translated problem on an incremental solver.

A quantifier too large to expand is refined by counterexamples: where the solver says that it has no
witness, a second search looks for one, and if there is one the solver is told and asked again.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from types import TracebackType
from typing import Self

import numpy as np

from relmodel.circuit.arrays import Flags, Ints
from relmodel.engine.outcome import Settings
from relmodel.engine.passes import optimised
from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.nodes import Node
from relmodel.kernel.passes.subproblem import witness_problem
from relmodel.kernel.problem import Problem, Rows, Solution, TooLarge
from relmodel.sat import Solver, open_solver
from relmodel.translate.bindings import LAP, STATE
from relmodel.translate.grounder import Site
from relmodel.translate.quantifiers import refine
from relmodel.translate.translation import Translation

MOST_REFINEMENTS = 2000
_REFINEMENTS_ON_A_BUDGET = 12
_ROWS_LOADED_AT_ONCE = 1 << 16
_CONFLICTS_UNTIL_HARD = 3_000
# The share of a hard search that goes without symmetry breaking. A hard run tends to be SAT, a check not.
_HOPE_FOR_A_RUN = 1 / 2
_HOPE_FOR_A_CHECK = 1 / 10


def translated(problem: Problem, settings: Settings) -> Translation:
    settings.progress("translating", 0)
    classes = [] if "symmetry" in settings.disabled else interchangeable(problem)
    return Translation(optimised(problem, settings.disabled), classes, settings.disabled)


class Search:
    """`assumed` holds the solver literals that every call assumes, such as the shape of the trace,
    and `leading` the one that breaks symmetry.

    After `solve` has said True, `holds` and `solution` read that answer, until it next says True.
    """

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.translation = translated(problem, settings)
        self.cnf = self.translation.cnf
        self.solver = open_solver(settings.solver)
        self.assumed: list[int] = []
        self.leading = self._breaking = self.dimacs(self.translation.leading)
        self.loaded: list[Ints] = []  # the clauses, for a proof or a second solver
        self._model: Flags = np.zeros(1, np.bool_)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.solver.close()

    def dimacs(self, literals: Ints) -> list[int]:
        """Solver literals that, when assumed, make the circuit's hold."""
        return self.cnf.dimacs(literals).tolist()  # type: ignore[no-any-return]

    def as_lasso(self, length: int) -> None:
        self.assumed = self.dimacs(self.translation.lasso(length))

    def as_prefix(self, length: int) -> None:
        self.assumed = self.dimacs(self.translation.prefix(length))

    def load(self) -> None:
        blocks = list(self.cnf.drain())
        if self.settings.proof or self.settings.cores > 1:
            self.loaded += blocks
        _add(self.solver, blocks)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        """Whether there is a solution; None if the budget of conflicts ran out first."""
        return self._refining(
            lambda: self.solver.solve([*self.leading, *self.assumed, *assumptions], conflicts),
            conflicts is not None,
        )

    def decide(self) -> bool:
        """As `solve`, by any means. If the solution found is not a leading one, `leading` is dropped."""
        if self.settings.solver or "race" in self.settings.disabled:
            return bool(self.solve())
        return bool(self._refining(self._raced, on_a_budget=False))

    def _raced(self) -> bool:
        self.leading = self._breaking
        if (answer := self.solver.solve([*self.leading, *self.assumed], _CONFLICTS_UNTIL_HARD)) is not None:
            return answer
        from relmodel.engine.race import Question, race

        hope = _HOPE_FOR_A_RUN if self.settings.inhabit else _HOPE_FOR_A_CHECK
        question = Question(self.assumed, [each for each in self.leading if each != 1], hope)
        load = partial(_add, blocks=self.loaded)
        answer = race(self.solver, question, load, self.cnf.clauses, self.settings.cores)
        if answer and not set(self.leading).issubset(self.solver.model()):
            self.leading = []
        return answer

    def _refining(self, attempt: Callable[[], bool | None], on_a_budget: bool) -> bool | None:
        for _ in range(_REFINEMENTS_ON_A_BUDGET if on_a_budget else MOST_REFINEMENTS):
            if sites := self.translation.sites:
                found = np.concatenate([site.found for site in sites])
                self.cnf.dimacs(np.concatenate([found, found ^ 1, *self._site_literals(sites)]))
            self.load()
            self.settings.progress("solving", self.cnf.clauses)
            if not (answer := attempt()):
                return answer
            model = np.array([0, *self.solver.model()]) > 0
            if not self._refined(sites, model):
                self._model = model
                return True
        if not on_a_budget:
            reason = f"this quantifier was not settled by {MOST_REFINEMENTS:,} counterexamples"
            raise TooLarge(reason, max(sites, key=lambda site: len(site.tried)).node)
        return None

    def holds(self, literals: Ints) -> Flags:
        """The values of inputs. A gate is true only if the clauses show it, so it may be missed."""
        return self.cnf.values(literals, self._model)

    def is_true(self, solver_literals: Ints) -> Flags:
        """Whether the answer makes each solver literal true; not so for one that is newer than it."""
        places = np.abs(solver_literals)
        known = places < len(self._model)
        result: Flags = known & (self._model[places * known] == (solver_literals > 0))
        return result

    def solution(self) -> Solution:
        return self.translation.solution(self.holds)

    def _site_literals(self, sites: list[Site]) -> list[Ints]:
        """Both polarities of whatever the sites' variables are bound to, so that it can be read."""
        atoms, parts = self.translation.atoms, []
        for site in sites:
            for name in set(site.bindings.variables) - {STATE, LAP}:
                source = site.bindings.source(name)
                held = site.bindings.column(name) if source is None else source.cells[:, 1:].ravel()
                parts += [atoms.words(held).bits.ravel(), *([] if source is None else [source.literals])]
        literals = np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))
        return [literals, literals ^ 1]

    def _refined(self, sites: list[Site], model: Flags) -> bool:
        """Tell the solver each witness that this model overlooks; say whether there was any."""
        if not sites:
            return False
        translation = self.translation

        def valuation(literals: Ints) -> Flags:
            return self.cnf.values(self.cnf.settled(literals), model)

        solution, overlooked = translation.solution(valuation), []
        for site in sites:
            states, laps = site.bindings.column(STATE).tolist(), site.bindings.column(LAP).tolist()
            loop = solution.loop or 0
            for row in (~valuation(site.found)).nonzero()[0].tolist():
                if laps[row] == 0 or states[row] >= loop:
                    state = states[row] + laps[row] * (len(solution.states) - loop)
                    bindings = translation.site_bindings(site, row, valuation)
                    witness = find_witness(
                        translation.problem, self.settings, solution, site.node, bindings, state
                    )
                    if witness is not None and (row, witness) not in site.tried:
                        overlooked.append((site, row, witness))
        for site, row, witness in overlooked:
            site.tried.add((row, witness))
            refine(translation.grounder, site, row, witness)
        return bool(overlooked)


def _add(solver: Solver, blocks: Iterable[Ints]) -> None:
    for block in blocks:
        for start in range(0, len(block), _ROWS_LOADED_AT_ONCE):
            part = block[start : start + _ROWS_LOADED_AT_ONCE]
            solver.add(zip(*part.T.tolist(), strict=True) if part.shape[1] <= len(part) else part.tolist())


def find_witness(
    problem: Problem,
    settings: Settings,
    solution: Solution,
    binder: Node,
    bindings: Mapping[Node, Rows],
    state: int,
) -> Rows | None:
    """A value for a quantifier's variable that settles it in a solution, as the evaluator's oracle gives."""
    question, name = witness_problem(problem, solution, binder, bindings, state)
    with Search(question, Settings(disabled=settings.disabled)) as search:
        if question.steps:
            search.as_lasso(question.steps.least)
        return search.solution().states[0][name] if search.solve() else None
