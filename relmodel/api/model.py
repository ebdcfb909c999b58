"""Loading a model, choosing its commands and solving them."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from importlib import import_module
from typing import Any, Literal, NamedTuple, Unpack

from relmodel.api.instance import Instance, Result
from relmodel.api.options import Keywords, OptionError, Options
from relmodel.api.search import ANSWERING, Question, Search
from relmodel.api.subject import Subject
from relmodel.model import Model as Typed
from relmodel.model import Scope
from relmodel.source import Diagnostic, Source, read_source, source_from_text
from relmodel.typecheck import resolve_scope, typecheck
from relmodel.workers.job import Context, deep_recursion, perform


class Undecided(Exception):
    """A list of instances was cut short, by time or by a limit."""


class Command(NamedTuple):
    """A `run` or a `check`. `scope` is as written, and `expect` is 0, 1 or None."""

    index: int  # type: ignore[assignment]
    kind: Literal["run", "check"]
    name: str
    line: int
    scope: str
    expect: int | None

    def matches(self, pattern: str | int) -> bool:
        """Whether `pattern` is its index, its name or a glob for its name."""
        return pattern in (self.index, str(self.index)) or fnmatchcase(self.name, str(pattern))


class Model:
    """A checked model. It never changes, holds no solver, and can be pickled and shared between threads.

    The options are `scope`, `instances`, `ints`, `timeout`, `solver`, `jobs` and `proof`, as on the command
    line. With a timeout or several jobs the work is done in other processes, and otherwise in this one.
    """

    def __init__(self, typed: Typed) -> None:
        self.typed = typed
        self.name = typed.sources[0].name
        self.warnings: tuple[Diagnostic, ...] = typed.warnings
        self.commands = tuple(
            Command(index, c.kind, c.name, c.span.line, _written_scope(c.scope), c.expect)
            for index, c in enumerate(typed.commands)
        )

    @classmethod
    def from_source(cls, source: Source) -> "Model":
        with deep_recursion():
            return cls(typecheck(source))

    def command(self, which: str | int | Command) -> Command:
        """The one command with this name or index."""
        if isinstance(which, Command):
            return which
        matching = [command for command in self.commands if command.matches(which)]
        if not matching:
            raise OptionError(no_match(which, self.commands))
        if len(matching) > 1:
            indexes = ", ".join(str(command.index) for command in matching)
            raise OptionError(f"`{which}` matches several commands; choose one by its index: {indexes}")
        return matching[0]

    def solve(self, command: str | int | Command = 0, **options: Unpack[Keywords]) -> Result:
        """Execute one command. Raises ModelError if it is refused, as for a scope that cannot be."""
        with self._searches([self.command(command)], Options(**options)) as searches:
            return next(searches).finish()

    def solve_all(self, **options: Unpack[Keywords]) -> list[Result]:
        """Execute every command, up to `jobs` of them at a time."""
        with self._searches(self.commands, Options(**options)) as searches:
            return [search.finish() for search in searches]

    def instances(self, command: str | int | Command = 0, **options: Unpack[Keywords]) -> Iterator[Instance]:
        """A command's instances or counterexamples, as they are found. Raises Undecided if cut short."""
        options.setdefault("instances", "all")
        with self._searches([self.command(command)], Options(**options)) as searches:
            search = next(searches)
            yield from search
        if search.result.reason:
            raise Undecided(search.result.reason)

    def questions(self, commands: Sequence[Command], options: Options, stem: str = "") -> list[Question]:
        """The commands as work to hand out. `stem` starts the names of their proofs."""
        scope = None
        if options.scope is not None:
            scope = resolve_scope(self.typed, Source("--scope", str(options.scope)))
        subject = Subject(self.typed._replace(names=None), scope, options, stem or self.stem)
        return [Question(self, command, subject) for command in commands]

    @property
    def stem(self) -> str:
        return os.path.splitext(os.path.basename(self.name))[0]

    @contextmanager
    def _searches(self, commands: Sequence[Command], options: Options) -> Iterator[Iterator[Search]]:
        questions = self.questions(commands, options.checked())
        if options.timeout is None and options.jobs == 1:
            yield (Search(question, perform(question.job(), Context())) for question in questions)
            return
        from relmodel.workers.pool import Pool

        import_module(ANSWERING)  # so that a forked worker starts with it
        with Pool(ANSWERING, options.jobs) as pool:
            yield map(Search, questions, [pool.submit(question.job()) for question in questions])

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.typed.sources,)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {', '.join(command.name for command in self.commands)}>"


def load(path: str | os.PathLike[str]) -> Model:
    """Read and check a file, with the modules that it opens. Raises ModelError, or OSError."""
    return Model.from_source(read_source(path))


def loads(text: str, name: str = "<text>") -> Model:
    """Check a model's text. `name` stands in messages, and opened modules are looked for beside it."""
    return Model.from_source(source_from_text(name, text))


def no_match(pattern: str | int, commands: Sequence[Command]) -> str:
    """Why a choice of command is refused."""
    from difflib import get_close_matches

    names = {command.name.lower(): command.name for command in commands}
    if close := get_close_matches(str(pattern).lower(), names, n=1):
        return f"no command matches `{pattern}`; did you mean `{names[close[0]]}`?"
    listed = ", ".join(f"{command.index} {command.name}" for command in commands[:12])
    return f"no command matches `{pattern}`; there are: {listed}{', ...' * (len(commands) > 12)}"


def _written_scope(scope: Scope) -> str:
    written = scope.overall is not None or scope.sigs or scope.steps
    return " ".join(scope.span.text.split()).removeprefix("for ") if written else ""


def _restore(sources: tuple[Source, ...]) -> Model:
    """Check the same texts again, whatever is on this machine's disk."""
    texts = {os.path.normpath(source.name): source for source in sources}

    def read(path: str) -> Source:
        if source := texts.get(os.path.normpath(path)):
            return source
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)

    with deep_recursion():
        return Model(typecheck(sources[0], read))
