"""Workers as fresh interpreters, for systems without fork and for programs with threads."""

import os
import queue
import subprocess
import sys
import threading
from typing import Any

from relmodel.workers.channel import receive
from relmodel.workers.launch import Process, kill_group

_BOOT = (
    "import os, sys; lifeline, preload, *sys.path[:] = sys.argv[1:];"
    "from relmodel.workers.child import serve; serve(os.dup(0), os.dup(1), int(lifeline), preload)"
)
_BACKLOG = 64  # messages; a full inbox holds the workers back


class _Spawned:
    def __init__(self, preload: str, inbox: queue.Queue[tuple[Process, Any]]) -> None:
        (their_jobs, self.jobs), (replies, their_replies) = os.pipe(), os.pipe()
        their_lifeline, self.lifeline = os.pipe()
        try:
            self.popen = subprocess.Popen(
                [sys.executable, "-c", _BOOT, str(their_lifeline), preload, *sys.path],
                stdin=their_jobs,
                stdout=their_replies,
                pass_fds=[their_lifeline] if os.name == "posix" else [],
            )
        finally:
            for pipe in (their_jobs, their_replies, their_lifeline):
                os.close(pipe)
        self.pid = self.popen.pid
        self.wanted = True
        self.reader = threading.Thread(target=self._forward, args=(replies, inbox), daemon=True)
        self.reader.start()

    def _forward(self, replies: int, inbox: queue.Queue[tuple[Process, Any]]) -> None:
        """Pipes cannot be polled on every system, so each has a thread that waits on it."""
        message: Any = True
        while message and self.wanted:
            try:
                message = receive(replies)
            except Exception as error:
                message = ("error", error)
            while self.wanted:
                try:
                    inbox.put((self, message), timeout=0.05)
                    break
                except queue.Full:
                    continue
        os.close(replies)

    def status(self) -> int | None:
        return self.popen.poll()

    def kill(self) -> None:
        if os.name == "posix":
            kill_group(self.pid)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)


class Spawner:
    def __init__(self) -> None:
        self._inbox: queue.Queue[tuple[Process, Any]] = queue.Queue(_BACKLOG)

    def start(self, preload: str) -> Process:
        return _Spawned(preload, self._inbox)

    def listen(self, seconds: float) -> list[tuple[Process, Any]]:
        try:
            return [self._inbox.get(timeout=seconds)]
        except queue.Empty:
            return []

    def dispose(self, process: _Spawned) -> None:
        process.wanted = False
        process.popen.wait()
        process.reader.join()
        os.close(process.jobs)
        os.close(process.lifeline)
