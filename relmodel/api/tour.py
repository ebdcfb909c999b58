"""Stepping through a command's instances, forwards and back, as the REPL and the workbench do."""

from collections.abc import Callable, Generator, Iterator
from typing import Self, Unpack

from relmodel.api.instance import Instance, Result
from relmodel.api.model import Command, Model, Undecided
from relmodel.api.options import Keywords, OptionError, Options
from relmodel.api.search import Question, Search, performer
from relmodel.api.subject import Turn
from relmodel.workers.job import Job
from relmodel.workers.pool import Pool

_PARTS = ("configuration", "first state", "path")


def traces_parting(start: Instance, turn: Turn, keywords: Keywords) -> Iterator[Instance]:
    """Raises Undecided if the list is cut short."""
    stream = _Stream(*_parting(start, turn, keywords), apart=False)
    return iter(stream.take, None)


class Tour:
    """The first instance is the one that `solve` shows, and the others follow smallest first.

    The search runs in another process. After Ctrl-C or Undecided, the tour can go on. Close it when done.
    `first` is an instance of the command to start at, and `pools` supplies workers that are already running.
    """

    def __init__(
        self,
        model: Model,
        command: str | int | Command = 0,
        first: Instance | None = None,
        pools: Callable[[], Pool] | None = None,
        **options: Unpack[Keywords],
    ) -> None:
        if not options.get("diverse"):
            options.setdefault("instances", "all")
        (question,) = model.questions([model.command(command)], Options.of(**options))
        question = question._replace(subject=question.subject._replace(eager=True))
        self.seen: list[Instance] = []
        self.number = 0  # the place of `current` in `seen`, from 1
        self._main = _Stream(question, question.job(), apart=True, pools=pools)
        self._side: tuple[Turn, _Stream] | None = None
        self._pools = pools
        self._visit(first)

    @property
    def current(self) -> Instance | None:
        return self.seen[self.number - 1] if self.number else None

    @property
    def result(self) -> Result:
        """What is known of the command so far, without instances."""
        return self._main.result

    def next(self) -> Instance | None:
        """Go to the next instance. If there is none, stay."""
        if self.number < len(self.seen):
            self.number += 1
            return self.current
        return self._visit(
            next((each for each in iter(self._main.take, None) if each not in self.seen), None)
        )

    def back(self) -> Instance | None:
        if self.number <= 1:
            return None
        self.number -= 1
        return self.current

    def turn(self, turn: Turn) -> Instance | None:
        """Go to a trace that parts from this one there. The same turn again gives yet another."""
        if self.current is None:
            raise OptionError("there is no trace to part from")
        if not (self._side and self._side[0] == turn and self.current in self._side[1].taken):
            stream = _Stream(*_parting(self.current, turn, {}), apart=True, pools=self._pools)
            self._close_side()
            self._side = turn, stream
            stream.taken.add(self.current)
        return self._visit(self._side[1].take())

    def close(self) -> None:
        self._main.close()
        self._close_side()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _visit(self, instance: Instance | None) -> Instance | None:
        if instance is not None:
            self.seen.append(instance)
            self.number = len(self.seen)
        return instance

    def _close_side(self) -> None:
        if self._side:
            self._side[1].close()


class _Stream:
    """A job's instances, one at a time. If it is interrupted it starts again, and skips what was taken."""

    def __init__(
        self, question: Question, job: Job, apart: bool, pools: Callable[[], Pool] | None = None
    ) -> None:
        self._question, self._job, self._apart, self._pools = question, job, apart, pools
        self._search = Search(question, ())
        self._instances: Generator[Instance, None, None] | None = None
        self.taken: set[Instance] = set()

    @property
    def result(self) -> Result:
        return self._search.result

    def take(self) -> Instance | None:
        self._instances = self._instances or self._run()
        try:
            return next(self._instances, None)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._instances:
            self._instances.close()
        self._instances = None

    def _run(self) -> Generator[Instance, None, None]:
        with performer(self._question.subject.options, self._apart, self._pools) as perform:
            self._search = Search(self._question, perform(self._job))
            for instance in self._search:
                if instance not in self.taken:
                    self.taken.add(instance)
                    yield instance
        if self.result.reason:
            raise Undecided(self.result.reason)


def _parting(start: Instance, turn: Turn, keywords: Keywords) -> tuple[Question, Job]:
    if start.loop is None:
        raise OptionError("only a trace that loops has other paths; this instance is not one")
    if turn not in _PARTS and not (isinstance(turn, int) and turn >= 0):
        raise OptionError(
            f"a trace parts at a state from 0 up, or in its {', '.join(_PARTS)}; not at {turn!r}"
        )
    origin = start.origin
    options = origin.options._replace(instances="all", by=(), diverse=False, grow=None)._replace(**keywords)
    (question,) = origin.model.questions([origin.model.commands[origin.index]], options.checked())
    return question, question.job("relmodel.api.forks:parting", start.found, turn)
