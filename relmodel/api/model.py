"""Loading a model, choosing its commands and solving them."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

from relmodel.api.instance import Instance, Result
from relmodel.api.options import Keywords, OptionError, Options
from relmodel.api.search import Question, Search, induction_of, performer
from relmodel.api.subject import Subject
from relmodel.model import Model as Typed
from relmodel.model import Scope
from relmodel.source import Diagnostic, ModelError, Source, Span, read_source, source_from_text
from relmodel.typecheck import resolve_scope, typecheck
from relmodel.workers.job import deep_recursion

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from relmodel.api.counts import Count
    from relmodel.instance.induction import Induction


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

    The options are those of the command line, such as `scope`, `instances`, `timeout` and `given`. With a
    time limit or several jobs the work is done in other processes, and otherwise in this one.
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
        try:
            with deep_recursion():
                return cls(typecheck(source))
        except RecursionError:
            raise ModelError.at(
                Span(source, 0, 0), "with its macros written out, this model is nested too deeply"
            ) from None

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
        with self._searches([self.command(command)], Options.of(**options)) as searches:
            return next(searches).finish()

    def solve_all(self, executor: "Executor | None" = None, **options: Unpack[Keywords]) -> list[Result]:
        """Execute every command: up to `jobs` of them at a time, or all through an executor."""
        if executor is not None:
            from relmodel.api.spread import solve_all

            return solve_all([self], executor, **options)
        with self._searches(self.commands, Options.of(**options)) as searches:
            return [search.finish() for search in searches]

    def instances(self, command: str | int | Command = 0, **options: Unpack[Keywords]) -> Iterator[Instance]:
        """A command's instances, each once and smallest first. Raises Undecided if cut short."""
        if not options.get("diverse"):
            options.setdefault("instances", "all")
        with self._searches([self.command(command)], Options.of(**options)) as searches:
            search = next(searches)
            yield from search
        if search.result.reason:
            raise Undecided(search.result.reason)

    def count(self, command: str | int | Command = 0, **options: Unpack[Keywords]) -> "Count":
        """How many instances or counterexamples there are of each size. Raises Undecided if cut short."""
        from relmodel.api.counts import COUNTING, running_counts

        (question,) = self.questions([self.command(command)], Options.of(**options))
        with performer(question.subject.options) as perform:
            *_, count = running_counts(question, perform(question.job(COUNTING)))
        if count.reason:
            raise Undecided(count.reason)
        return count

    def induct(self, command: str | int | Command = 0, **options: Unpack[Keywords]) -> "Induction":
        """Whether the P of `check { always P }` holds at the start, and every step keeps it."""
        (question,) = self.questions([self.command(command)], Options.of(**options))
        with performer(question.subject.options) as perform:
            return induction_of(question, perform)

    def questions(self, commands: Sequence[Command], options: Options, stem: str = "") -> list[Question]:
        """The commands as work to hand out. `stem` starts the names of their proofs."""
        typed, scope = self.typed, None
        if options.scope is not None:
            scope = resolve_scope(self.typed, Source("--scope", str(options.scope)))
        if options.require:
            from relmodel.api.requirements import requiring

            with deep_recursion():
                typed = requiring(typed, [command.index for command in commands], options.require)
        if options.given is not None:
            from relmodel.api.given import read_given

            options = options._replace(given=read_given(self.typed, options.given, options.partial))
        subject = Subject(typed._replace(names=None), scope, options, stem or self.stem, {})
        return [Question(self, command, subject) for command in commands]

    def edited(self, source: Source) -> "Model":
        """The model with another text for its own file, and the same modules. Raises ModelError."""
        return _restore((source, *self.typed.sources[1:]))

    def extended(self, text: str) -> "Model":
        """The model with more paragraphs after its own. An error in them is placed in `text`."""
        own, added = self.typed.sources[0], Source("<added>", text)
        whole, offset = own._replace(text=f"{own.text}\n{text}"), len(own.text) + 1

        def placed(span: Span) -> Span:
            is_added = span.source == whole and span.start >= offset
            return Span(added, span.start - offset, span.end - offset) if is_added else span

        try:
            return self.edited(whole)
        except ModelError as refusal:
            errors = [each for each in refusal.diagnostics if each.severity == "error"]
            raise ModelError([each._replace(span=placed(each.span)) for each in errors]) from None

    @property
    def stem(self) -> str:
        return os.path.splitext(os.path.basename(self.name))[0]

    @contextmanager
    def _searches(self, commands: Sequence[Command], options: Options) -> Iterator[Iterator[Search]]:
        questions = self.questions(commands, options)
        with performer(options) as perform:
            yield map(Search, questions, [perform(question.job()) for question in questions])

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.typed.sources,)

    def _repr_html_(self) -> str:
        from relmodel.api.schema import declared_schema
        from relmodel.views.html.fragments import diagnostics_html, diagram_html
        from relmodel.views.html.page import embedded

        return embedded(diagnostics_html(self.warnings) + diagram_html(declared_schema(self.typed)))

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
