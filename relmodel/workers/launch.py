"""Starting, hearing from and ending worker processes, by fork where that is safe."""

import os
import select
import signal
import sys
from contextlib import suppress
from typing import Any, Protocol

from relmodel.workers.channel import receive
from relmodel.workers.child import serve


class Process(Protocol):
    """A worker, which leads a process group so that whatever it starts ends with it."""

    pid: int
    jobs: int  # the pipe to it

    def status(self) -> int | None:
        """None while it lives; then its exit status, or minus the signal that ended it."""

    def kill(self) -> None:
        """End it and all that it started, without waiting."""


class Launcher(Protocol):
    def start(self, preload: str) -> Process: ...

    def listen(self, seconds: float) -> list[tuple[Process, Any]]:
        """Messages that arrive within `seconds`. A process's last message is None."""

    def dispose(self, process: Any) -> None:
        """Wait for a killed process, and close its pipes."""


def launcher() -> Launcher:
    """A fork costs a millisecond, but would copy the locks that other threads hold."""
    threading = sys.modules.get("threading")
    if hasattr(os, "fork") and (threading is None or threading.active_count() == 1):
        return Forker()
    from relmodel.workers.spawn import Spawner

    return Spawner()


def kill_group(leader: int) -> None:
    for kill in (os.kill, os.killpg):  # the leader first, in case it has not made its group yet
        with suppress(ProcessLookupError, PermissionError):
            kill(leader, signal.SIGKILL)


class _Forked:
    def __init__(self, pid: int, jobs: int, replies: int, lifeline: int) -> None:
        self.pid, self.jobs, self.replies, self.lifeline = pid, jobs, replies, lifeline
        self._status: int | None = None

    def status(self, wait: bool = False) -> int | None:
        if self._status is None:
            try:
                pid, status = os.waitpid(self.pid, 0 if wait else os.WNOHANG)
                self._status = os.waitstatus_to_exitcode(status) if pid else None
            except ChildProcessError:  # this program has its children collected for it
                self._status = 0
        return self._status

    def kill(self) -> None:
        kill_group(self.pid)


class Forker:
    def __init__(self) -> None:
        self._processes: dict[int, _Forked] = {}
        self._poller = select.poll()

    def start(self, preload: str) -> Process:
        (their_jobs, jobs), (replies, their_replies) = os.pipe(), os.pipe()
        their_lifeline, lifeline = os.pipe()
        theirs, ours = (their_jobs, their_replies, their_lifeline), (jobs, replies, lifeline)
        try:
            if (pid := os.fork()) == 0:
                self._become_worker(theirs, ours, preload)
        except OSError:
            _close(*ours)
            raise
        finally:
            _close(*theirs)
        process = self._processes[replies] = _Forked(pid, *ours)
        self._poller.register(replies, select.POLLIN)
        return process

    def _become_worker(self, theirs: tuple[int, int, int], ours: tuple[int, ...], preload: str) -> None:
        try:
            _close(*ours)
            for sibling in self._processes.values():
                _close(sibling.jobs, sibling.replies, sibling.lifeline)
            serve(*theirs, preload)
        except Exception as error:
            if not isinstance(error, BrokenPipeError):
                os.write(2, f"relmodel: a worker failed: {error!r}\n".encode())
        finally:
            os._exit(1)

    def listen(self, seconds: float) -> list[tuple[Process, Any]]:
        return [(self._processes[pipe], receive(pipe)) for pipe, _ in self._poller.poll(seconds * 1000)]

    def dispose(self, process: _Forked) -> None:
        del self._processes[process.replies]
        self._poller.unregister(process.replies)
        _close(process.jobs, process.replies, process.lifeline)
        process.status(wait=True)


def _close(*pipes: int) -> None:
    for pipe in pipes:
        os.close(pipe)
