"""A second search for the same answer, in a forked process."""

import marshal
import os
import select
import signal
from collections.abc import Callable
from contextlib import suppress

Model = list[int]


class Partner:
    """`search` gives a model, or None if there is none. A partner that fails just never answers."""

    def __init__(self, search: Callable[[], Model | None]) -> None:
        self.answered = False
        self.model: Model | None = None
        self._pipe, writing = os.pipe()
        self._pid: int | None = None
        with suppress(OSError):  # no process to be had
            self._pid = os.fork()
        if self._pid == 0:
            try:
                with open(writing, "wb") as pipe:
                    marshal.dump(search(), pipe)
            finally:
                os._exit(0)
        os.close(writing)

    def poll(self) -> bool:
        """Whether it has answered. This does not wait for the search."""
        if not self.answered and select.select([self._pipe], [], [], 0)[0]:
            with suppress(EOFError), open(self._pipe, "rb", closefd=False) as pipe:
                self.model, self.answered = marshal.loads(pipe.read()), True
        return self.answered

    def close(self) -> None:
        os.close(self._pipe)
        if self._pid:
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
