"""The search for a shortest trace, with every length on one solver.

When the goal is to reach a state, as in checking an invariant, no loop is needed until some steps reach
it. If steps do, but no lasso does, those steps are the stuck prefix of a hollow check.

A lasso of k states is also one of k + 1, so lengths can be skipped, and one UNSAT settles all below it.
"""

from typing import NamedTuple

from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import confirmed, confirmed_prefix, sought_state
from relmodel.engine.search import Search
from relmodel.engine.shrink import shrink
from relmodel.kernel.nodes import Node
from relmodel.kernel.passes.whole_steps import whole_steps
from relmodel.kernel.problem import Problem, Solution
from relmodel.translate.translation import is_local

MOST_STATES = 1000  # a higher bound on the steps is searched as no bound is
_CONFLICTS_FOR_DEAD_END = 200


class _Prefix(NamedTuple):
    solution: Solution
    broken_at: int


def shortest_trace(problem: Problem, settings: Settings) -> Outcome:
    assert problem.steps is not None
    least, most = problem.steps
    assert most is not None
    with Search(problem, settings) as search:
        sought = None if "prefixes" in settings.disabled else sought_state(search.translation.problem)
        prefix = _shortest_prefix(search, sought, most) if sought else None
        searched = sought is not None and not search.translation.sites
        if sought and searched and is_local(sought):
            least = max(least, prefix.broken_at + 1) if prefix else most + 1
        if shortest_lasso(search, least, most):
            return found(search)
        if prefix:
            return confirmed_prefix(problem, *prefix)
        if searched and not settings.inhabit and always_stops(search, most):
            return _stuck_at_a_guard(problem, settings, most)
    return Outcome("UNSAT", problem)


def found(search: Search) -> Outcome:
    shrink(search, search.settings.inhabit)
    return confirmed(search.problem, search.solution())


def _shortest_prefix(search: Search, sought: Node, last: int) -> _Prefix | None:
    """Steps that end where the formula holds. Refining a quantifier needs a whole trace, so none then."""
    assert sought.timing is not None
    for state in range(last):
        search.as_prefix(state + 1 + sought.timing.ahead)
        reached = search.translation.in_states(sought, state, state + 1)
        search.assumed += search.dimacs(reached)
        if search.translation.sites:
            break
        if search.decide():
            shrink(search, inhabit=False)
            return _Prefix(search.solution(), state)
    return None


def shortest_lasso(search: Search, least: int, last: int) -> bool:
    """Say whether there is a lasso. If so, the search is left with a shortest one as its answer."""

    def has_lasso(length: int) -> bool:
        search.as_lasso(length)
        return search.decide()

    length, stride = least, 1
    while length <= last and not has_lasso(length):
        least = length + 1
        length = max(least, min(last, length + min(stride, search.translation.cheap_states)))
        stride *= 4
    if length > last:
        return False
    while least < length:
        middle = (least + length) // 2
        least, length = (least, middle) if has_lasso(middle) else (middle + 1, length)
    return search.translation.grounder.horizon.states == length or has_lasso(length)


def always_stops(search: Search, length: int) -> bool:
    """Whether it is plain that no steps go on for so many states."""
    search.as_prefix(length)
    return search.solve(conflicts=_CONFLICTS_FOR_DEAD_END) is False


def _stuck_at_a_guard(problem: Problem, settings: Settings, last: int) -> Outcome:
    """In `always (guard and effect)` the guard is an invariant too, unless that leaves no trace at all."""
    problem = whole_steps(problem)
    with Search(problem, settings) as search:
        sought = sought_state(search.translation.problem)
        prefix = _shortest_prefix(search, sought, last) if sought else None
    return confirmed_prefix(problem, *prefix) if prefix else Outcome("UNSAT", problem)
