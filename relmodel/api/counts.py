"""How many instances a command has, by size."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from relmodel.api.search import Question
from relmodel.instance import Searched
from relmodel.source import Diagnostic
from relmodel.workers.job import Stopped

COUNTING = "relmodel.api.listing:count"


class Count(NamedTuple):
    """`sizes` maps a number of states and of atoms to how many instances have it, up to renaming."""

    file: str
    index: int  # type: ignore[assignment]
    kind: Literal["run", "check"]
    name: str
    searched: Searched | None = None
    sizes: Mapping[tuple[int, int], int] = {}
    reason: str = ""  # why the count was cut short, so that its last size may be incomplete
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def total(self) -> int:
        return sum(self.sizes.values())


def running_counts(question: Question, items: Iterable[Any]) -> Iterator[Count]:
    """The count so far, each time that it changes. `items` are those of the job COUNTING."""
    command = question.command
    yield (count := Count(question.model.name, command.index, command.kind, command.name))
    try:
        for first, second in items:
            if isinstance(first, Searched):
                count = count._replace(searched=first, diagnostics=second)
            else:
                count = count._replace(sizes={**count.sizes, first: count.sizes.get(first, 0) + second})
            yield count
    except Stopped as stop:
        yield count._replace(reason=str(stop))
