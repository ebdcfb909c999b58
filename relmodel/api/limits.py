"""How a job ends when it meets a limit."""

from collections.abc import Iterator
from contextlib import contextmanager

from relmodel.circuit.arrays import Overflow
from relmodel.kernel.problem import TooLarge
from relmodel.sat import SolverFailed
from relmodel.workers.job import Stopped


@contextmanager
def limits() -> Iterator[None]:
    """A limit, or a solver that fails, ends the job as Stopped."""
    try:
        yield
    except (SolverFailed, TooLarge) as failure:
        raise Stopped(failure.reason) from None
    except Overflow as overflow:
        raise Stopped(f"this command needs {overflow}") from None
