"""The independent evaluator confirms each solution before anyone sees it."""

from functools import partial

from relmodel.engine.outcome import EngineFault, Outcome, Settings
from relmodel.engine.search import find_witness
from relmodel.kernel.evaluate import Evaluator, within_bounds
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.passes.normalise import normalise
from relmodel.kernel.problem import Constraint, Problem, Solution
from relmodel.kernel.rename import renamed
from relmodel.kernel.rewrite import separated
from relmodel.translate.translation import is_local, is_step


def evaluator_for(problem: Problem, solution: Solution) -> Evaluator:
    """An evaluator that asks a solver for the witnesses of quantifiers too large to enumerate."""
    return Evaluator(solution, partial(find_witness, problem, Settings(), solution))


def sought_state(problem: Problem) -> Node | None:
    """F, if the goal in normal form is `eventually F`, as for an invariant, and F needs no far future."""
    goals = [each.formula for each in separated(problem.constraints) if each.kind == "goal"]
    sought = [formula.args[0] for formula in goals if formula.op is Op.EVENTUALLY]
    return sought[0] if len(sought) == 1 and sought[0].timing and not sought[0].timing.future else None


def confirmed(problem: Problem, solution: Solution) -> Outcome:
    """The SAT outcome for a solution, with its atoms in a readable order."""
    solution = renamed(problem, solution)
    evaluator = _bounded(problem, solution)
    for constraint in problem.constraints:
        _confirm(evaluator, constraint, constraint.formula, 0)
    divides_by_zero, broken_at = evaluator.divided_by_zero, None
    if problem.steps and (sought := sought_state(normalise(problem))) and sought.timing:
        unrolled = range(len(solution.states) * (sought.timing.past + 1))
        broken_at = next(state for state in unrolled if evaluator.value(sought, {}, state))
    return Outcome("SAT", problem, solution, divides_by_zero=divides_by_zero, broken_at=broken_at)


def confirmed_prefix(problem: Problem, prefix: Solution, broken_at: int) -> Outcome:
    """The UNSAT outcome for steps that reach the goal and cannot go on, checked as far as they go."""
    prefix, normal = renamed(problem, prefix), normalise(problem)
    evaluator, length, sought = _bounded(problem, prefix), len(prefix.states), sought_state(normal)
    for constraint in separated(normal.constraints):
        formula = constraint.formula
        ahead = formula.timing.ahead if formula.timing else 0
        if is_step(formula):
            for state in range(length - ahead):
                _confirm(evaluator, constraint, formula.args[0], state)
        elif is_local(formula) and ahead < length:
            _confirm(evaluator, constraint, formula, 0)
        elif formula.op is Op.EVENTUALLY and formula.args[0] is sought:
            _confirm(evaluator, constraint, formula.args[0], broken_at)
    return Outcome("UNSAT", problem, broken_at=broken_at, stuck=prefix)


def _bounded(problem: Problem, solution: Solution) -> Evaluator:
    for bound in problem.bounds:
        if not within_bounds(bound, solution):
            raise EngineFault(f"the instance found puts {bound.relation.name} outside its bounds")
    return evaluator_for(problem, solution)


def _confirm(evaluator: Evaluator, constraint: Constraint, formula: Node, state: int) -> None:
    if not evaluator.value(formula, {}, state):
        place = f"{constraint.span.source.name}:{constraint.span.line}"
        raise EngineFault(
            f"the instance found fails its re-check at {place} ({constraint.label or constraint.kind})"
        )
