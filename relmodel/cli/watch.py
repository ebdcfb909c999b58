"""`--watch`: execute again whenever a file that was read is saved, even in the middle of a search."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import click

from relmodel.api.model import Model
from relmodel.cli import INTERRUPTED
from relmodel.cli.session import Session
from relmodel.source import Diagnostic
from relmodel.views.report import Report
from relmodel.views.terminal import is_terminal
from relmodel.workers.pool import Task

_INTERVAL = 0.15  # seconds between looks
_CLEAR = "\x1b[H\x1b[2J"


class _Files:
    """What some files, and the files in some folders, were like when they were read."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.stamps = {path: _stamp(path) for path in paths}
        self._looked = time.monotonic()

    def add(self, paths: Iterable[str]) -> None:
        self.stamps = {path: _stamp(path) for path in paths} | self.stamps

    def changed(self) -> bool:
        if time.monotonic() - self._looked < _INTERVAL:
            return False
        self._looked = time.monotonic()
        return any(_stamp(path) != stamp for path, stamp in self.stamps.items())


class _Watching(Session):
    def __init__(self, files: _Files, report: Report, jobs: int) -> None:
        super().__init__(report, jobs)
        self._files, self.pool.watch = files, self._look

    def load(self, path: str, timeout: float | None = None) -> Model:
        model = super().load(path, timeout)
        self._files.add(source.name for source in model.typed.sources)
        return model

    def say(self, *diagnostics: Diagnostic) -> None:
        self._files.add(diagnostic.span.source.name for diagnostic in diagnostics)
        super().say(*diagnostics)

    def _look(self, task: Task) -> None:
        self.progress.show(task)
        if self._files.changed():
            self.pool.cancel()


def keep_executing(execute: Callable[..., None], paths: Sequence[str], given: dict[str, Any]) -> None:
    """`execute(start, **given)` does one round in the Session that `start` makes."""
    if "-" in paths:
        raise click.UsageError("--watch needs a file, and cannot watch standard input")
    files = _Files([*paths, *filter(None, [given["given"]])])
    while True:
        try:
            execute(partial(_Watching, files), **given)
        except click.exceptions.Exit as end:
            if end.exit_code == INTERRUPTED:
                raise
        click.get_current_context().obj = None  # the pool that was started ahead is used up
        print(
            f"\n{time.strftime('%H:%M:%S')} Waiting for a change. Ctrl-C ends.", file=sys.stderr, flush=True
        )
        while not files.changed():
            time.sleep(_INTERVAL)
        time.sleep(_INTERVAL)  # an editor may save in several steps
        files = _Files(files.stamps)
        print(_CLEAR if is_terminal(sys.stderr) else "\n", end="", file=sys.stderr, flush=True)


def _stamp(path: str) -> object:
    try:
        if os.path.isdir(path):
            tables = (name for name in os.listdir(path) if name.lower().endswith((".csv", ".tsv")))
            return {name: _stamp(os.path.join(path, name)) for name in tables}
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
