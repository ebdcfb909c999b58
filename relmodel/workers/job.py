"""A piece of work, and how it runs in whichever process it is given to."""

import sys
from _thread import allocate_lock
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NamedTuple

RECURSION_LIMIT = 40_000
LONGEST_TIMEOUT = 1e8  # seconds; the system's timers refuse much more


class Job(NamedTuple):
    """Stands for the generator `function(subject, *arguments, context)`, named as "module:name".

    A worker keeps the `subject` of its last job, so jobs that share a large one send it only once.
    """

    function: str
    subject: Any
    arguments: tuple[Any, ...] = ()
    timeout: float | None = None


class Context(NamedTuple):
    cores: int = 1  # how many the job may use
    progress: Callable[[str, int], None] = lambda phase, clauses: None


class Stopped(Exception):
    """A job did not reach its end, for want of time, memory or a process. The message says which."""


class Cancelled(KeyboardInterrupt):
    """A job did not reach its end because its pool was cancelled."""


def perform(job: Job, context: Context) -> Iterator[Any]:
    """Run the job in this process, where its timeout cannot be enforced."""
    module, name = job.function.split(":")
    items = getattr(import_module(module), name)(job.subject, *job.arguments, context)
    try:
        while True:
            with deep_recursion():
                item = next(items)
            yield item
    except StopIteration:
        return
    except MemoryError:
        reason = "memory ran out; lower the scopes"
    except RecursionError:
        reason = "the model is nested too deeply, counting the calls that it makes"
    finally:
        items.close()
    raise Stopped(reason)  # outside the handler, so that the job's memory is free again


# The limit belongs to the interpreter, so the last thread to leave is the one that restores it.
_limits_before: list[int] = []
_limit_lock = allocate_lock()


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Make room for deeply nested models, and leave the caller's recursion limit as it was."""
    with _limit_lock:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(RECURSION_LIMIT, _limits_before[0]))
    try:
        yield
    finally:
        with _limit_lock:
            sys.setrecursionlimit(_limits_before.pop())
