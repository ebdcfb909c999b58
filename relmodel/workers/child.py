"""The life of a worker: get ready, then do each job that arrives.

It sends ("ready", None) whenever it is free. For a job it first sends any number of ("item", value) and
("progress", (phase, clauses)), and perhaps one ("error", exception).
"""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module

from relmodel.workers.channel import receive, send
from relmodel.workers.job import LONGEST_TIMEOUT, Context, Job, perform

_PROGRESS_INTERVAL = 0.1
_GC_THRESHOLD = 200_000  # jobs make millions of tuples, and few cycles


def serve(jobs: int, replies: int, lifeline: int, preload: str) -> None:
    """`jobs`, `replies` and `lifeline` are pipes, and `preload` is a module that the jobs will need."""
    if os.name == "posix":
        _die_with_parent(lifeline)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in {0, 1} - {jobs, replies, lifeline}:
        os.dup2(nowhere, stream)  # some solvers chatter, and standard output belongs to the results
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # starting its threads is a third of numpy's import time
    gc.disable()
    import_module(preload)
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    gc.enable()
    subject = None
    send(replies, ("ready", None))
    while message := receive(jobs):
        job, same_subject, cores = message
        subject = subject if same_subject else job.subject
        _set_alarm(job.timeout, nowhere)
        _do(job._replace(subject=subject), Context(cores, _reporter(replies)), replies)
        _set_alarm(None, nowhere)
        send(replies, ("ready", None))


def _do(job: Job, context: Context, replies: int) -> None:
    try:
        for item in perform(job, context):
            send(replies, ("item", item))
    except Exception as error:
        import traceback

        error.add_note("".join(["In the worker:\n", *traceback.format_tb(error.__traceback__, -20)]).rstrip())
        try:
            send(replies, ("error", error))
        except Exception:
            send(replies, ("error", RuntimeError("".join(traceback.format_exception_only(error)))))


def _reporter(replies: int) -> Callable[[str, int], None]:
    owner, last_phase, last_time = os.getpid(), "", 0.0

    def report(phase: str, clauses: int) -> None:
        nonlocal last_phase, last_time
        now = time.monotonic()
        due = phase != last_phase or now - last_time > _PROGRESS_INTERVAL
        if due and os.getpid() == owner:  # a process that the job forks must not write to our pipe
            last_phase, last_time = phase, now
            send(replies, ("progress", (phase, clauses)))

    return report


def _set_alarm(seconds: float | None, nowhere: int) -> None:
    """End this process after `seconds`, even if it is inside a solver that never returns to Python."""
    seconds = min(seconds or 0, LONGEST_TIMEOUT)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
    else:
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)


def _die_with_parent(lifeline: int) -> None:
    """Have the system signal our whole process group when the parent's end of `lifeline` closes."""
    import fcntl

    os.setpgid(0, 0)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    if sys.platform == "linux":
        signal.signal(signal.SIGIO, signal.SIG_DFL)  # which is fatal there, with no Python involved
    else:
        signal.signal(signal.SIGIO, lambda *_: os.killpg(0, signal.SIGKILL))
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
