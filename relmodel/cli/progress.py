"""The line that says, on a terminal, what a slow command is doing."""

import time
from typing import TextIO

from relmodel.source.render import printable
from relmodel.views.terminal import is_terminal, width_of
from relmodel.workers.pool import Task

_DELAY = 0.3  # seconds; a quick command shows nothing
_INTERVAL = 0.1
_ERASE = "\r\x1b[K"


class ProgressLine:
    def __init__(self, stream: TextIO) -> None:
        self.title = ""
        self._stream = stream
        self._enabled = is_terminal(stream)
        self._drawn = False
        self._changed = time.monotonic()

    def show(self, task: Task) -> None:
        if not self._enabled or task.started is None:
            return
        now = time.monotonic()
        if now - task.started < _DELAY or now - self._changed < _INTERVAL:
            return
        clauses = f", {task.clauses:,} clauses" if task.clauses else ""
        line = printable(f"{self.title}: {task.phase or 'starting'}{clauses}, {now - task.started:.1f} s")
        self._write(_ERASE + line[: width_of(self._stream) - 1])
        self._drawn, self._changed = True, now

    def clear(self) -> None:
        """Call this before any other output."""
        if self._drawn:
            self._write(_ERASE)
        self._drawn, self._changed = False, time.monotonic()

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()
