"""Comparing two versions of a model, or two predicates: the side that asks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, Unpack

from relmodel.api.model import Model
from relmodel.api.options import Keywords, OptionError, Options
from relmodel.api.search import performer
from relmodel.instance.comparison import Comparison, Direction
from relmodel.model import Claim, Function, Scope
from relmodel.model import Model as Typed
from relmodel.source import Source, Span
from relmodel.typecheck import resolve_scope
from relmodel.workers.job import Job, Stopped

DIFFERING = "relmodel.api.difference"


class Pair(NamedTuple):
    """What the jobs for the two directions share: for each version, its model, scope and predicate."""

    versions: tuple[tuple[Typed, Scope, Function | Claim | None], ...]
    options: Options


def diff(
    old: Model, new: Model | None = None, predicates: str | Sequence[str] = (), **options: Unpack[Keywords]
) -> Comparison:
    """A smallest instance that only one of two models allows, each way.

    `predicates` names one that both have, or one of each. With no `new`, both are looked for in `old`.
    """
    checked = Options.of(**options)
    with performer(checked) as perform:
        return Comparison(*directions(old, new, predicates, checked, perform))


def directions(
    old: Model,
    new: Model | None,
    predicates: str | Sequence[str],
    options: Options,
    perform: Callable[[Job], Iterable[Any]],
) -> Iterator[Direction]:
    """Raises OptionError if the predicates cannot be compared, and ModelError for a bad scope."""
    names = [predicates] if isinstance(predicates, str) else list(predicates)
    if len(names) > 2 or (new is None and len(names) < 2):
        raise OptionError("give two files, or one file and two of its predicates")
    models = [old, new or old]
    names *= 2 if len(names) == 1 else 1
    found = [_predicate(model, name) for model, name in zip(models, names, strict=False)]
    if found and _shape(found[0]) != _shape(found[1]):
        raise OptionError(f"`{names[0]}` and `{names[1]}` do not take the same number and arity of arguments")
    titles = names if new is None else [model.name for model in models]
    if new and names:
        titles = [f"{name} of {title}" for name, title in zip(names, titles, strict=True)]
    versions = zip_longest(models, found)
    pair = Pair(tuple((m.typed._replace(names=None), scope_of(m, options), p) for m, p in versions), options)
    tasks = [perform(Job(f"{DIFFERING}:direction", pair, (side,), options.timeout)) for side in (0, 1)]
    for side, task in enumerate(tasks):
        direction = Direction(titles[side], titles[1 - side])
        try:
            for fields in task:
                direction = direction._replace(**fields)
        except Stopped as stop:
            direction = direction._replace(reason=str(stop))
        yield direction


def scope_of(model: Model, options: Options) -> Scope:
    """The one in the options, or else the default."""
    if options.scope is None:
        return Scope(None, (), None, Span(model.typed.sources[0], 0, 0))
    return resolve_scope(model.typed, Source("--scope", str(options.scope)))


def _predicate(model: Model, name: str) -> Function | Claim:
    typed = model.typed
    known: list[Function | Claim] = [
        *(each for each in typed.functions if not each.result),
        *typed.assertions,
    ]
    found = [each for each in known if each.name == name]
    found = [each for each in found if each.span.source == typed.sources[0]] or found
    if len(found) > 1:
        raise OptionError(f"{model.name} has several predicates called `{name}`; rename one")
    if not found:
        listed = ", ".join(each.name for each in known[:12] if each.name) + ", ..." * (len(known) > 12)
        raise OptionError(f"{model.name} has no predicate `{name}`{listed and '; there are: '}{listed}")
    return found[0]


def _shape(predicate: Function | Claim) -> list[int]:
    return [len(name.type[0]) for name in predicate.parameters] if isinstance(predicate, Function) else []
