"""Whether a model's commands would notice a mistake in it: the side that asks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Unpack

from relmodel.api.instance import Result
from relmodel.api.model import Model
from relmodel.api.options import Keywords, Options
from relmodel.api.search import Search, performer
from relmodel.compare.edits import edits
from relmodel.instance.comparison import Mutant
from relmodel.source import Source
from relmodel.typecheck import resolve_scope
from relmodel.workers.job import Job, Stopped, deep_recursion

MUTATING = "relmodel.api.mutation"

Perform = Callable[[Job], Iterable[Any]]


class Suite(NamedTuple):
    """What the jobs for a model's mutants share. `tests` are the indexes of the commands that are ok."""

    model: Model
    tests: tuple[int, ...]
    options: Options


def mutate(model: Model, **options: Unpack[Keywords]) -> list[Mutant]:
    """Each mutant of the model's facts, predicates and multiplicities, and what became of it.

    Commands keep their own scopes. `scope` is where a survivor is compared with the model.
    """
    checked = Options.of(**options)
    with performer(checked) as perform:
        return list(mutants(model, baseline(model, checked, perform), checked, perform))


def baseline(model: Model, options: Options, perform: Perform) -> list[Result]:
    """The results of the commands that are written in the model. Raises ModelError if one is refused."""
    if options.scope is not None:
        resolve_scope(model.typed, Source("--scope", str(options.scope)))
    written = [command for command in model.commands if model.typed.commands[command.index].span.text]
    questions = model.questions(written, options._replace(scope=None))
    searches = [Search(question, perform(question.job())) for question in questions]
    return [search.finish() for search in searches]


def mutants(model: Model, results: Sequence[Result], options: Options, perform: Perform) -> Iterator[Mutant]:
    """In the order of the text. A mutant that the type checker refuses is left out."""
    tests = sorted((result for result in results if result.ok), key=lambda result: result.kind == "check")
    suite = Suite(model, tuple(result.index for result in tests), options)
    with deep_recursion():
        changes = edits(model.typed.sources[0])
    tasks = [perform(Job(f"{MUTATING}:examine", suite, (edit,), options.timeout)) for edit in changes]
    for edit, task in zip(changes, tasks, strict=True):
        mutant: Mutant | None = Mutant(edit.span, edit.replacement, "undecided")
        try:
            for fields in task:
                mutant = mutant._replace(**fields) if mutant and fields else None
        except Stopped as stop:
            mutant = mutant and mutant._replace(reason=str(stop))
        if mutant:
            yield mutant
