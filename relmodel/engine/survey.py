"""Which of many formulas can each hold in some solution of one problem.

Most can, so the easy places come first: few atoms, a short trace, and all the formulas at once.
The translation is kept, so a later question costs only its own formula.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from relmodel.circuit.arrays import Overflow
from relmodel.engine.budget import CONFLICTS_PER_CALL, Budget
from relmodel.engine.conflict import selector, with_selectors
from relmodel.engine.outcome import Settings
from relmodel.engine.passes import optimised
from relmodel.engine.search import Search
from relmodel.kernel import build
from relmodel.kernel.nodes import TRUE, Node, Op
from relmodel.kernel.passes.smaller import smaller, tuple_count
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Bound, Box, Constraint, Problem, TooLarge
from relmodel.source import Span

_LARGE = 150  # tuples
_HUGE = 2_000
_FEW_ATOMS = 3
_SHORT_TRACE = 4
_LONG_TRACE = 16  # where the length is unbounded
_ON_BOUNDS = frozenset({"tighten"})  # passes that take their constraints for facts


def satisfiable(problem: Problem, budget: Budget) -> bool | None:
    """A verdict on a budget, without an instance."""
    return Survey(problem, problem.constraints[-1].span, symmetry=True).possible([TRUE], budget)[TRUE]


class Survey:
    """`span` stands for the formulas. Breaking `symmetry` is sound only if none of them names an atom."""

    def __init__(self, problem: Problem, span: Span, symmetry: bool = False) -> None:
        self._problem, self._span = problem, span
        self._settings = Settings(disabled=frozenset() if symmetry else frozenset({"symmetry"}))
        # Without symmetry breaking, more effort on a hard question is seldom repaid.
        self._effort = CONFLICTS_PER_CALL // (1 if symmetry else 3)
        self._searches: dict[tuple[tuple[Bound, ...], int], Search] = {}
        self.known: dict[Node, bool | None] = {}

    def possible(self, formulas: Sequence[Node], budget: Budget) -> dict[Node, bool | None]:
        """Whether each closed formula holds in the first state of some solution; None if not settled."""
        pending = [each for each in dict.fromkeys(formulas) if each not in self.known]
        try:
            for problem, length, last in self._stages() if pending else ():
                if pending and not budget.spent:
                    answers = self._ask(problem, length, pending, budget)
                    self.known |= {each: answer for each, answer in answers.items() if answer or last}
                    pending = [each for each in pending if each not in self.known]
        except (TooLarge, Overflow):
            self._searches.clear()
        return {each: self.known.get(each) for each in formulas}

    def _stages(self) -> Iterator[tuple[Problem, int, bool]]:
        """A problem, the length of its traces, and whether a failure there is final."""
        whole = part = self._problem
        if (size := tuple_count(whole)) > _LARGE and tuple_count(
            few := smaller(whole, _FEW_ATOMS)
        ) * 2 < size:
            part = few
        least, most = whole.steps or (0, 0)
        longest = max(least, _LONG_TRACE) if most is None else most
        short = min(longest, max(least, _SHORT_TRACE))
        if tuple_count(part) > _HUGE:
            yield _sparse(part), short, False
        if short < longest:
            yield part, short, False
        if part is not whole:
            yield part, longest, False
        yield whole, longest, most is not None

    def _ask(
        self, problem: Problem, length: int, formulas: list[Node], budget: Budget
    ) -> dict[Node, bool | None]:
        ahead = max([1, *(each.timing.ahead for each in formulas if each.timing)]) if length else 0
        if (key := (problem.bounds, ahead)) not in self._searches:
            if not budget.pay_for(problem):
                return {}
            self._searches[key] = Search(name_witnesses(self._looking_ahead(problem, ahead)), self._settings)
        search = self._searches[key]
        if length and (length != search.translation.grounder.horizon.states or not search.assumed):
            search.as_lasso(length)
        asked = search.problem._replace(
            constraints=tuple(Constraint(each, self._span, "goal") for each in formulas), spans={}
        )
        prepared = optimised(asked, self._settings.disabled | _ON_BOUNDS).constraints
        grounded = np.concatenate([search.translation.literals(each.formula) for each in prepared])
        literals = dict(zip(formulas, search.dimacs(grounded), strict=True))
        answers: dict[Node, bool | None] = {}

        def settle(group: list[Node]) -> None:
            if not (group := [each for each in group if each not in answers]):
                return
            assumed = [literals[each] for each in group]
            answer = budget.solve(search, assumed, self._effort)
            if answer:
                held = search.is_true(np.array(list(literals.values())))
                answers.update({each: True for each, holds in zip(formulas, held, strict=True) if holds})
                answers.update(dict.fromkeys([TRUE, *group], True))
            elif answer is False and set(search.solver.core()).isdisjoint(assumed):
                answers.update(dict.fromkeys(formulas, False))
            elif group == [TRUE]:  # the problem itself is too hard, and so is every question about it
                answers.update({each: answer for each in formulas if each not in answers})
            elif len(group) == 1:
                answers[group[0]] = answer
            else:
                settle(group[: len(group) // 2])
                settle(group[len(group) // 2 :])

        settle(formulas)
        return answers

    def _looking_ahead(self, problem: Problem, states: int) -> Problem:
        """A lasso is closed only as far ahead as a constraint looks, so add one that is never switched on."""
        mutable = next((bound.relation for bound in problem.bounds if bound.relation.mutable), None)
        if mutable is None:
            return problem
        formula = build.make(Op.SOME, build.relation(mutable))
        for _ in range(states):
            formula = build.make(Op.AFTER, formula)
        idle = Constraint(build.make(Op.ALWAYS, build.implication(selector(0), formula)), self._span, "fact")
        return with_selectors(problem._replace(constraints=(*problem.constraints, idle)), [selector(0)])


def _sparse(problem: Problem) -> Problem:
    """Where exact scopes leave no atom to drop, fields can still lead to just a few of them."""

    def narrowed(box: Box) -> Box:
        return box[0], *(column._replace(atoms=column.atoms[:_FEW_ATOMS]) for column in box[1:])

    bounds = (bound._replace(boxes=tuple(map(narrowed, bound.boxes))) for bound in problem.bounds)
    return problem._replace(bounds=tuple(bounds))
