"""Re-checks many solutions of one problem, with the evaluator's terms compiled only once."""

from collections.abc import Mapping
from itertools import count

from relmodel.engine.outcome import EngineFault, Outcome, Settings
from relmodel.engine.recheck import sought_state
from relmodel.engine.search import find_witness
from relmodel.kernel.build import conjunction
from relmodel.kernel.evaluate import Evaluator, within_bounds
from relmodel.kernel.nodes import Node
from relmodel.kernel.passes.normalise import normalise
from relmodel.kernel.problem import Problem, Rows, Solution


class Checker:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._formula = conjunction(constraint.formula for constraint in problem.constraints)
        self._sought = sought_state(normalise(problem)) if problem.steps else None
        self._solution = Solution(({},))
        self._evaluator = Evaluator(self._solution, self._witness)

    def confirmed(self, solution: Solution) -> Outcome:
        """The SAT outcome for a solution. Raises EngineFault if it is none."""
        problem, evaluator, self._solution = self._problem, self._evaluator, solution
        evaluator.load(solution)
        if not (all(within_bounds(b, solution) for b in problem.bounds) and evaluator.value(self._formula)):
            raise EngineFault("one of the instances listed fails its re-check")
        outcome = Outcome("SAT", problem, solution, divides_by_zero=evaluator.divided_by_zero)
        if sought := self._sought:
            return outcome._replace(broken_at=next(at for at in count() if evaluator.value(sought, {}, at)))
        return outcome

    def _witness(self, binder: Node, bindings: Mapping[Node, Rows], state: int) -> Rows | None:
        return find_witness(self._problem, Settings(), self._solution, binder, bindings, state)
