"""Several instances of one command, or just how many there are. This runs where the question is answered."""

from collections.abc import Iterator

from relmodel.api.answer import Solve, lower_command, searched_in, settings_for
from relmodel.api.lenses import Focus
from relmodel.api.limits import limits
from relmodel.api.subject import Subject
from relmodel.engine.listing.checker import Checker
from relmodel.engine.listing.smallest import size_of, smallest_first
from relmodel.engine.listing.tidy import Tidier
from relmodel.engine.outcome import Outcome, Settings
from relmodel.lower import Lowered
from relmodel.workers.job import Context, Stopped


def listed(subject: Subject, lowered: Lowered, settings: Settings, search: Solve) -> Iterator[Outcome]:
    """One outcome for each instance, and then one without.

    The instance that a single search shows leads those of its size, or if `subject.eager` all of them.
    """
    focus, options = Focus(subject, lowered), subject.options
    first = search(lowered.problem, settings)
    if not first.solution:
        yield first
        return
    problem, lens, known = focus.problem, focus.lens, focus.completed(first.solution)
    checker = Checker(problem)
    waiting = not (subject.eager or options.diverse)
    yield first._replace(held_back=waiting)
    try:
        with limits(), Tidier(problem, settings, lens) as tidier:
            if options.diverse:
                from relmodel.engine.listing.diverse import diverse

                picked = diverse(problem, settings, lens, known, int(options.instances))
                yield from map(checker.confirmed, map(tidier.tidied, picked))
            else:
                its_size = size_of(known, lens)
                for batch in smallest_first(problem, settings, lens, [known]):
                    if waiting and batch.size >= its_size:
                        waiting = False
                        yield first
                    yield from map(checker.confirmed, map(tidier.tidied, batch.solutions()))
    except Stopped:
        if waiting:
            yield first
        raise
    if waiting:
        yield first
    yield Outcome("UNSAT", problem)


def count(subject: Subject, index: int, context: Context) -> Iterator[object]:
    """A job: what was searched, the warnings, and then pairs of a size and how many more have it."""
    context.progress("translating", 0)
    lowered = lower_command(subject, index)
    yield searched_in(lowered), tuple(lowered.warnings)
    with limits():
        if subject.data:
            from relmodel.api.given.verdict import Trial

            lowered = lowered._replace(problem=Trial(lowered.problem, subject.data).remainder())
        focus = Focus(subject, lowered)
        for batch in smallest_first(focus.problem, settings_for(subject, index, context), focus.lens):
            if batch.bits:
                yield batch.size, len(batch.bits)
