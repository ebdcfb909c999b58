"""From a problem to a verdict."""

from collections.abc import Iterator

import numpy as np

from relmodel.circuit.arrays import Overflow
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import confirmed
from relmodel.engine.search import Search
from relmodel.engine.shrink import shrink
from relmodel.engine.traces import MOST_STATES, shortest_trace
from relmodel.kernel.nodes import Op
from relmodel.kernel.passes.smaller import smaller, tuple_count
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Problem, Solution, TooLarge

# A problem with more tuples than this is first tried with so few atoms of each class, on a budget.
_LARGE = 1500
_SMALL_SIZES = (3, 6)
_CONFLICTS_WHEN_SMALL = 2000


def solve(problem: Problem, settings: Settings) -> Outcome:
    """A SAT outcome's solution is shrunk and re-checked. A limit gives UNKNOWN."""
    asked, problem = problem, name_witnesses(problem)
    try:
        if problem.steps and (problem.steps.most is None or problem.steps.most > MOST_STATES):
            from relmodel.engine.proving.unbounded import trace_of_any_length

            return trace_of_any_length(asked, problem, settings)
        outcome = shortest_trace(problem, settings) if problem.steps else _instance(problem, settings)
        if outcome.verdict == "UNSAT" and settings.proof:
            from relmodel.engine.dimacs import write_proof

            write_proof(problem, settings)
    except TooLarge as limit:
        # `Int` is one term wherever it is written, so its own span may be anywhere.
        spans = [
            problem.spans[term]
            for term in limit.terms
            if term in problem.spans and term.op is not Op.INTEGERS
        ]
        return Outcome("UNKNOWN", problem, reason=limit.reason, culprit=spans[0] if spans else limit.span)
    except Overflow as overflow:
        return Outcome("UNKNOWN", problem, reason=f"this command needs {overflow}")
    return outcome


def _instance(problem: Problem, settings: Settings) -> Outcome:
    for attempt, conflicts in _attempts(problem, settings):
        with Search(attempt, settings) as search:
            if search.solve(conflicts=conflicts) if conflicts else search.decide():
                shrink(search, settings.inhabit)
                return confirmed(problem, search.solution())
    return Outcome("UNSAT", problem)


def _attempts(problem: Problem, settings: Settings) -> Iterator[tuple[Problem, int | None]]:
    if "small first" not in settings.disabled and (size := tuple_count(problem)) > _LARGE:
        for most in _SMALL_SIZES:
            if tuple_count(part := smaller(problem, most)) * 4 <= size:
                yield part, _CONFLICTS_WHEN_SMALL
    yield problem, None


def solutions(problem: Problem, settings: Settings) -> Iterator[Solution]:
    """Every solution that symmetry breaking leaves; for time, every lasso of the greatest length."""
    names = [bound.relation.name for bound in problem.bounds]
    with Search(name_witnesses(problem), settings) as search:
        if problem.steps:
            search.as_lasso(problem.steps.most or problem.steps.least)
        seen = set()
        while search.solve():
            states, loop = search.solution()[:2]
            solution = Solution(tuple({name: state[name] for name in names} for state in states), loop)
            if (key := (loop, *(tuple(state.values()) for state in solution.states))) not in seen:
                seen.add(key)
                yield solution
            deciding = search.translation.deciding(names, search.holds)
            search.cnf.add_clause(deciding ^ search.holds(deciding).astype(np.int64))
