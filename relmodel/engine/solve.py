"""From a problem to a verdict."""

from collections.abc import Iterator

from relmodel.circuit.arrays import Overflow
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import confirmed
from relmodel.engine.search import Search
from relmodel.engine.shrink import shrink
from relmodel.engine.traces import MOST_STATES, shortest_trace
from relmodel.kernel.nodes import Op
from relmodel.kernel.passes.smaller import smaller, tuple_count
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Problem, TooLarge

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
        return Outcome("UNKNOWN", problem, reason=f"this command needs {overflow}", too_large=True)
    except MemoryError:
        return Outcome(
            "UNKNOWN", problem, reason="this command needs more memory than there is", too_large=True
        )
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
