"""What subcommands have in common: reading files, choosing commands, workers, Ctrl-C and the exit status."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from relmodel.api.model import Command, Model, no_match
from relmodel.api.search import ANSWERING
from relmodel.cli import FAULT, INTERRUPTED, NOT_OK, OK, REFUSED, UNDECIDED
from relmodel.cli.progress import ProgressLine
from relmodel.source import Diagnostic, ModelError, read_source, source_from_bytes
from relmodel.views.report import Report, complaint
from relmodel.workers.job import LONGEST_TIMEOUT, Stopped
from relmodel.workers.pool import Pool

_PRECEDENCE = (OK, UNDECIDED, NOT_OK, REFUSED, FAULT, INTERRUPTED)
_READING_ALLOWANCE = 0.7  # processor seconds, so that even the shortest timeout gives each command a result
_TICK = 0.05
_GRACE = 0.5  # seconds that output may still take after a second Ctrl-C


def fault_message(error: Exception) -> str:
    if os.environ.get("RELMODEL_DEBUG"):
        import traceback

        traceback.print_exception(error)
    return (
        f"relmodel has a fault ({type(error).__name__}: {error}); "
        "please report it with the model, and with the traceback that RELMODEL_DEBUG=1 prints"
    )


class Session:
    """One call of a subcommand. Leaving its `with` block finishes the report and exits with `status`.

    Ctrl-C cancels the workers and raises nothing, so that output is never cut off halfway.
    """

    def __init__(self, report: Report, jobs: int = 1) -> None:
        self.report = report
        self.status = OK
        self.progress = ProgressLine(report.err)
        self.pool: Pool = click.get_current_context().obj or Pool(ANSWERING)
        self.pool.size, self.pool.watch = jobs, self.progress.show
        self._said: set[Diagnostic] = set()
        self._reading = False

    def __enter__(self) -> "Session":
        self._on_interrupt = signal.getsignal(signal.SIGINT)
        if self._on_interrupt is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: object) -> None:
        try:
            self.pool.close()
            self.progress.clear()
            if isinstance(error, Exception) and not isinstance(error, OSError | click.ClickException):
                self.fault("", error)
            elif error and not isinstance(error, KeyboardInterrupt):
                return
            self.report.close()
        finally:
            if self.status != INTERRUPTED:  # otherwise, a second Ctrl-C may be on its way
                signal.signal(signal.SIGINT, self._on_interrupt)
        raise click.exceptions.Exit(self.status)

    def note(self, status: int) -> None:
        self.status = max(self.status, status, key=_PRECEDENCE.index)

    def say(self, *diagnostics: Diagnostic) -> None:
        """Report each once, however many commands it concerns."""
        for diagnostic in diagnostics:
            if diagnostic not in self._said:
                self._said.add(diagnostic)
                self.progress.clear()
                self.report.diagnostic(diagnostic)
                self.note(REFUSED if diagnostic.severity == "error" else OK)

    def undecided(self, file: str, stop: Stopped) -> None:
        """For work that stopped with no result to carry the reason."""
        self.note(UNDECIDED)
        self.say(complaint(file, f"undecided (UNKNOWN): {stop}")._replace(severity="warning"))

    def fault(self, file: str, error: Exception) -> None:
        self.note(FAULT)
        self.say(complaint(file, f"{file}{file and ': '}{fault_message(error)}"))

    def load(self, path: str, timeout: float | None = None) -> Model:
        """Raises ModelError for whatever refuses the file, and Stopped if it takes too long to check."""
        try:
            with self._interruptible():
                stdin = path == "-"
                source = source_from_bytes("<stdin>", sys.stdin.buffer.read()) if stdin else read_source(path)
                with _time_limit(timeout, path):  # waiting for a pipe is free
                    return Model.from_source(source)
        except OSError as error:
            message = f"cannot read `{path}`: {error.strerror}"
        except MemoryError:
            message = f"`{path}` is too large for the memory that is available"
        raise ModelError([complaint(path, message)])

    def load_chosen(
        self, path: str, patterns: Sequence[str], timeout: float | None = None
    ) -> tuple[Model, list[Command]]:
        """For a subcommand that works on one file. Reports its warnings, and patterns that match nothing."""
        model = self.load(path, timeout)
        self.say(*model.warnings)
        unmatched = [pattern for pattern in patterns if not choose(model.commands, [pattern])]
        self.say(*(complaint(model.name, no_match(pattern, model.commands)) for pattern in unmatched))
        return model, choose(model.commands, patterns)

    def load_one(self, path: str, pattern: str | None, timeout: float | None = None) -> tuple[Model, Command]:
        """For a subcommand that works on a single command. Raises ModelError."""
        model = self.load(path, timeout)
        self.say(*model.warnings)
        chosen = [command for command in model.commands if pattern is None or command.matches(pattern)]
        if len(chosen) == 1:
            return model, chosen[0]
        listed = ", ".join(f"{command.index} {command.name}" for command in chosen)
        message = (
            f"choose one command with -c: {listed}" if chosen else no_match(pattern or "", model.commands)
        )
        raise ModelError([complaint(model.name, message)])

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Report a ModelError or a Stopped, and go on after the block."""
        try:
            yield
        except ModelError as refusal:
            self.say(*refusal.diagnostics)
        except Stopped as stop:
            self.undecided("", stop)

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        self._reading = True
        try:
            yield
        finally:
            self._reading = False

    def _interrupt(self, *_: object) -> None:
        if self.status == INTERRUPTED:
            fuse = threading.Timer(_GRACE, os._exit, [INTERRUPTED])  # for output that nobody is reading
            fuse.daemon = True
            fuse.start()
            return
        self.note(INTERRUPTED)
        self.pool.cancel()
        if self._reading:
            raise KeyboardInterrupt


@contextmanager
def _time_limit(timeout: float | None, path: str) -> Iterator[None]:
    if timeout is None or not hasattr(signal, "setitimer"):
        yield
        return

    def expire(*_: object) -> None:
        if time.process_time() >= earliest:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Stopped(f"the time limit of {timeout:g} s passed while reading `{path}`")

    earliest = time.process_time() + _READING_ALLOWANCE
    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, min(timeout, LONGEST_TIMEOUT), _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def choose(commands: Sequence[Command], patterns: Sequence[str]) -> list[Command]:
    return [command for command in commands if not patterns or any(map(command.matches, patterns))]
