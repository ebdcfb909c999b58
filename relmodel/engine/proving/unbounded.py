"""`1.. steps`: try short traces, then a proof, then traces as long as the failed proof says are needed."""

from relmodel.engine.dimacs import write_refutation
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.proving.induction import first_failure, induction
from relmodel.engine.proving.proof import prove
from relmodel.engine.search import Search
from relmodel.engine.traces import MOST_STATES, always_stops, found, shortest_lasso, shortest_trace
from relmodel.kernel.problem import Problem, Steps, TooLarge

_SHORT = 6
# Lassos of this many more states than the goal needs are searched in full; longer ones on a budget.
_SURELY_SEARCHED = 24
_CONFLICTS_WHEN_LONG = 20_000
_MOST_CLAUSES_WHEN_LONG = 1_000_000

_NO_LOOP = "steps do reach such a state, but no way for them to go on for ever was found"
_NOT_SAFETY = "a proof for all lengths needs a claim that a finite run of steps can break, such as `always P`"


def trace_of_any_length(asked: Problem, problem: Problem, settings: Settings) -> Outcome:
    """`problem` is the one `asked`, with its witnesses named."""
    assert problem.steps is not None
    least, most = problem.steps
    if least > MOST_STATES:
        raise TooLarge(f"the least length of a trace may be at most {MOST_STATES:,} states")

    def up_to(states: int) -> Outcome:
        bounded = problem._replace(steps=Steps(least, states))
        outcome = shortest_trace(bounded, settings._replace(proof=None))
        return outcome._replace(problem=outcome.problem._replace(steps=problem.steps))

    searched = max(least, _SHORT)
    if (short := up_to(searched)).verdict == "SAT":
        return short
    if not settings.proof and _is_inductive(asked, settings):
        return short
    reach = prove(problem, settings)
    if reach and reach.states is None:
        return short
    surely = searched + _SURELY_SEARCHED + (reach and reach.states or 0)
    last = max(surely, MOST_STATES) if reach else surely
    last = min(last, most or last)
    with Search(problem, settings) as search:
        while searched < last and (searched < surely or search.cnf.clauses < _MOST_CLAUSES_WHEN_LONG):
            length = min(2 * searched, surely if searched < surely else last, last)
            search.as_lasso(length)
            answer = search.solve(conflicts=None if length <= surely else _CONFLICTS_WHEN_LONG)
            if answer and shortest_lasso(search, searched + 1, length):
                return found(search)
            if answer is None:
                break
            searched = length
            if not search.translation.sites and always_stops(search, length):
                if settings.proof:
                    write_refutation(search)
                return up_to(length)
    reason = f"there is no such trace of up to {searched} states; {_NO_LOOP if reach else _NOT_SAFETY}"
    return Outcome("UNKNOWN", problem, reason=reason)


def _is_inductive(problem: Problem, settings: Settings) -> bool:
    """A claim that is inductive as written is settled in two states, where PDR would have to learn it."""
    try:
        question = None if "induction" in settings.disabled else induction(problem)
        return question is not None and not first_failure(question, settings, _CONFLICTS_WHEN_LONG)
    except TooLarge:
        return False
