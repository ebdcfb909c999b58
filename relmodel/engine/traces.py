"""The search for a shortest trace, one length after another on one solver.

When the goal is to reach a state, as in checking an invariant, no loop is needed until some steps reach
it. If steps do, but no lasso does, those steps are the stuck prefix of a hollow check.
"""

from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import confirmed, confirmed_prefix, sought_state
from relmodel.engine.search import Search
from relmodel.engine.shrink import shrink
from relmodel.kernel.problem import Problem
from relmodel.translate.translation import is_local

# How far `1.. steps` is searched for a counterexample when nothing can be proved.
LONGEST_UNBOUNDED = 30


def shortest_trace(problem: Problem, settings: Settings) -> Outcome:
    assert problem.steps is not None
    least, most = problem.steps
    last = max(least, LONGEST_UNBOUNDED) if most is None else most
    outcome = Outcome("UNSAT", problem)
    with Search(problem, settings) as search:
        translation = search.translation
        sought = None if "prefixes" in settings.disabled else sought_state(translation.problem)
        for length in range(1, last + 1):
            if sought and sought.timing and outcome.stuck is None:
                search.as_prefix(length + sought.timing.ahead)
                reached = translation.literals(sought, [length - 1])
                search.assumed += search.dimacs(reached)
                if translation.sites:
                    sought = None  # a quantifier's refinement needs a whole trace
                elif search.solve():
                    shrink(search, inhabit=False)
                    outcome = Outcome("UNSAT", problem, stuck=search.solution(), broken_at=length - 1)
                elif is_local(sought):
                    continue
            if length >= least:
                search.as_lasso(length)
                if search.solve():
                    shrink(search, settings.inhabit)
                    return confirmed(problem, search.solution())
    if most is None:
        reason = f"there is no such trace of up to {last} states, and longer ones were not ruled out"
        return Outcome("UNKNOWN", problem, reason=reason)
    if outcome.stuck and outcome.broken_at is not None:
        return confirmed_prefix(problem, outcome.stuck, outcome.broken_at)
    return outcome
