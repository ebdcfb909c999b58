"""Jobs shared among workers, with their output in the order of the jobs."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Self, TypeVar

from relmodel.workers.channel import send
from relmodel.workers.job import Cancelled, Job, Stopped
from relmodel.workers.launch import Process, launcher

_TICK = 0.1  # seconds between looks at the workers when none of them speaks

Entry = TypeVar("Entry")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Task:
    """A job on its way. Iterating gives its items, and raises what it raised, Stopped or Cancelled."""

    def __init__(self, job: Job, wait: Callable[["Task"], None]) -> None:
        self.job = job
        self.started: float | None = None
        self.phase = ""
        self.clauses = 0
        self.items: deque[Any] = deque()
        self.done = False
        self.error: BaseException | None = None
        self._wait = wait

    def __iter__(self) -> Iterator[Any]:
        while self.items or not self.done:
            if self.items:
                yield self.items.popleft()
            else:
                self._wait(self)
        if self.error:
            raise self.error

    def end(self, error: BaseException | None = None) -> None:
        self.done, self.error = True, self.error or error


class _Worker:
    def __init__(self) -> None:
        self.ready = False  # whether it has finished its imports
        self.task: Task | None = None
        self.subject: object = self  # of its last job; at first, none that a job could have


class Pool:
    """Up to `size` workers, started as they are needed. Each first imports the module `preload`.

    `watch` is called often with the task that is being waited for.
    """

    def __init__(self, preload: str, size: int = 1) -> None:
        self.size = size
        self.watch: Callable[[Task], None] = lambda task: None
        self.cancelled = False
        self._preload = preload
        self._launcher = launcher()
        self._workers: dict[Process, _Worker] = {}
        self._upcoming: Iterator[Any] = iter(())
        self._in_order: deque[Any] = deque()
        self._waiting: deque[Task] = deque()
        self._inspected = 0.0

    def start_worker(self) -> None:
        """Call this early to have a worker's imports done by the time that there is a job."""
        try:
            self._workers[self._launcher.start(self._preload)] = _Worker()
        except OSError as error:
            self._give_up_one(f"no process could be started: {error.strerror}")

    def submit(self, job: Job) -> Task:
        """Queue a job. The pool makes headway only while one of its tasks is being read."""
        self._waiting.append(task := Task(job, self._turn))
        return task

    def look_ahead(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Give the entries back, but read on whenever the queue is short: reading them submits jobs."""
        self._upcoming = iter(entries)
        while self._in_order or self._read_ahead():
            yield self._in_order.popleft()

    def cancel(self) -> None:
        """Stop all work. What has been done can still be read. Safe in a signal handler or a thread."""
        self.cancelled = True
        for process in list(self._workers):
            process.kill()

    def close(self) -> None:
        self.cancel()
        for process in list(self._workers):
            self._bury(process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_ahead(self) -> bool:
        for entry in () if self.cancelled else self._upcoming:
            self._in_order.append(entry)
            return True
        return False

    def _turn(self, awaited: Task) -> None:
        while self.cancelled and self._waiting:
            self._waiting.popleft().end(Cancelled())
        self._hand_out()
        for process, message in self._launcher.listen(0 if awaited.done else _TICK):
            if process in self._workers:
                self._hear(process, message)
        if time.monotonic() - self._inspected >= _TICK:
            self._inspected = time.monotonic()
            for process in self._workers:
                if self.cancelled or process.status() is not None:
                    process.kill()  # what a dead worker started may hold its pipe open
        self._hand_out()
        self.watch(awaited)

    def _hand_out(self) -> None:
        while len(self._waiting) <= self.size and self._read_ahead():
            pass
        for process, worker in list(self._workers.items()):
            if worker.ready and not worker.task and self._waiting and not self.cancelled:
                self._assign(process, worker, self._waiting.popleft())
        starting = sum(not worker.ready for worker in self._workers.values())
        # Growing by doubling spares a short run on a large machine from starting a worker per core.
        room = min(self.size - len(self._workers), len(self._workers) - 2 * starting + 2)
        for _ in range(0 if self.cancelled else min(room, len(self._waiting) - starting)):
            self.start_worker()

    def _assign(self, process: Process, worker: _Worker, task: Task) -> None:
        others = len(self._waiting) + sum(bool(other.task) for other in self._workers.values())
        # The last job may count on a core that an earlier one will give up.
        cores = min(self.size, max(self.size - others, 1 if self._waiting else 2))
        same = worker.subject is task.job.subject
        task.started = time.monotonic()
        try:
            with suppress(BrokenPipeError):  # a death is noticed at the other pipe
                send(process.jobs, (task.job._replace(subject=None) if same else task.job, same, cores))
        except RecursionError:
            task.end(Stopped("the model is nested too deeply to be sent to a worker"))
        else:
            worker.task, worker.subject = task, task.job.subject

    def _hear(self, process: Process, message: tuple[str, Any] | None) -> None:
        worker = self._workers[process]
        match message, worker.task:
            case None, _:
                process.kill()
                self._bury(process)
            case ("ready", _), task:
                worker.ready, worker.task = True, None
                if task:
                    task.end()
            case ("item", item), Task() as task:
                task.items.append(item)
            case ("progress", progress), Task() as task:
                task.phase, task.clauses = progress
            case ("error", error), Task() as task:
                task.error = error

    def _bury(self, process: Process) -> None:
        worker = self._workers.pop(process)
        self._launcher.dispose(process)
        if worker.task:
            self._sweep(process.pid)
            worker.task.end(Cancelled() if self.cancelled else Stopped(_cause(worker.task, process)))
        elif not worker.ready and not self.cancelled:
            self._give_up_one(f"the solver's process {_fate(process)} as it started")

    def _give_up_one(self, reason: str) -> None:
        """Without this, a pool whose workers cannot start would try for ever."""
        self.size = max(1, len(self._workers))
        if self._waiting and not self._workers:
            self._waiting.popleft().end(Stopped(reason))

    @staticmethod
    def _sweep(pid: int) -> None:
        """Remove the temporary folders that a killed worker named after itself."""
        import shutil
        import tempfile

        with suppress(OSError), os.scandir(tempfile.gettempdir()) as entries:
            for entry in entries:
                if entry.name.startswith(f"relmodel-{pid}-"):
                    shutil.rmtree(entry.path, ignore_errors=True)


def _cause(task: Task, process: Process) -> str:
    timeout, during = task.job.timeout, f" while {task.phase}" if task.phase else ""
    if timeout and task.started and time.monotonic() - task.started >= timeout:
        return f"the time limit of {timeout:g} s passed{during}"
    return f"the solver's process {_fate(process)}{during}, perhaps for lack of memory"


def _fate(process: Process) -> str:
    status = process.status() or 0
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"ended with status {status}"
