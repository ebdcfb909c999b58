"""Traces that part from a known one: in their configuration, their first state or a later step."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from relmodel.api.answer import lower_command, searched_in, settings_for
from relmodel.api.lenses import Focus
from relmodel.api.limits import limits
from relmodel.api.presenter import Presenter
from relmodel.api.subject import Found, Subject, Turn
from relmodel.engine.listing.checker import Checker
from relmodel.engine.listing.lens import Lens, observing
from relmodel.engine.listing.smallest import smallest_first
from relmodel.engine.listing.tidy import Tidier
from relmodel.kernel import build
from relmodel.kernel.build import later
from relmodel.kernel.nodes import Op
from relmodel.kernel.problem import Constraint, Problem, Solution
from relmodel.workers.job import Context


def parting(
    subject: Subject, index: int, start: Found, turn: Turn, context: Context
) -> Iterator[Found | dict[str, Any]]:
    """A job, with items like those of `answer`."""
    context.progress("translating", 0)
    lowered, wanted = lower_command(subject, index), subject.options.instances
    yield {"searched": searched_in(lowered)}
    focus = Focus(subject, lowered)
    problem, lens, known = _turned(focus, start, turn, lowered.legend.integers)
    presenter = Presenter(subject.model, subject.model.commands[index], lowered)
    checker, settings = Checker(problem), settings_for(subject, index, context)
    batches = smallest_first(problem, settings, lens, [known])
    solutions = chain.from_iterable(batch.solutions() for batch in batches)
    with limits(), Tidier(problem, settings, lens) as tidier:
        for solution in map(tidier.tidied, islice(solutions, None if wanted == "all" else wanted)):
            yield presenter.present(checker.confirmed(solution), solution)


def _turned(focus: Focus, start: Found, turn: Turn, integers: range) -> tuple[Problem, Lens, Solution]:
    """The problem with all before the turn fixed, a lens that sees nothing after it, and the known trace."""
    problem, lens = focus.problem, focus.lens
    relations = [bound.relation for bound in problem.bounds if bound.relation.name in lens.relations]
    static = [relation for relation in relations if not relation.mutable]
    mutable = [relation for relation in relations if relation.mutable]
    kept = turn + 1 if isinstance(turn, int) else 0
    fixed = [] if turn == "configuration" else [(relation, 0) for relation in static]
    fixed += [(relation, time) for time in range(kept) for relation in mutable]
    states, position = start.states, start.instance.position
    span = problem.constraints[-1].span
    pins = []
    for relation, time in fixed:
        value = build.constant(relation.arity, sorted(states[position(time)][relation.name], key=repr))
        pins.append(
            Constraint(build.make(Op.EQUAL, later(build.relation(relation), time), value), span, "fact")
        )
    problem = problem._replace(constraints=(*pins, *problem.constraints))
    if turn != "path":
        times = range(0 if turn == "configuration" else kept + 1)
        seen = {f"@{time} {relation.name}": (relation, time) for time in times for relation in mutable}
        terms = {name: later(build.relation(r), time) for name, (r, time) in seen.items()}
        problem = observing(problem, terms, integers)
        lens = lens._replace(relations=(*(relation.name for relation in static), *seen))
        values = {name: states[position(time)][relation.name] for name, (relation, time) in seen.items()}
        states = tuple({**state, **values} for state in states)
    return problem, lens, Solution(states, start.instance.loop)
