"""PySAT's incremental solvers, in this process.

This calls PySAT's compiled module and not its Python wrappers. The wrappers take ten times as long to
import, slow down every clause, and install a SIGINT handler after which a solver is unusable.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import IO, Any, NamedTuple

import pysolvers

from relmodel.sat.solver import Solver, SolverFailed

# Python sees Ctrl-C only between slices. Each slice costs a restart, so they grow.
FIRST_SLICE = 2_000
LONGEST_SLICE = 20_000
KEEP_SIGINT_HANDLER = 0
HOLD_GIL = 0


class Backend(NamedTuple):
    """`prefix` starts the names of its functions in `pysolvers`."""

    prefix: str
    proves: bool = False
    options: Mapping[str, int] = {}

    @property
    def is_cadical(self) -> bool:
        return self.prefix.startswith("cadical")


BACKENDS = {
    "cadical153": Backend("cadical153", proves=True),
    "cadical195": Backend("cadical195", proves=True),
    "cadical300": Backend("cadical300", True, {"factor": 0}),  # factoring invents variables, which aborts
    "glucose3": Backend("glucose3", proves=True),
    "glucose4": Backend("glucose41", proves=True),
    "glucose42": Backend("glucose421", proves=True),
    "minisat22": Backend("minisat22"),
    "minisatgh": Backend("minisatgh"),
}


class Embedded(Solver):
    """`options` are CaDiCaL's own, which ignores names that it does not know."""

    _handle: Any = None

    def __init__(self, backend: Backend, proof: bool = False, options: Mapping[str, int] = {}) -> None:
        self._backend = backend
        self._cadical = backend.is_cadical
        self._budget, self._search = self._function("cbudget"), self._function("solve_lim")
        self._trace: IO[bytes] | None = None
        self._assumed: list[int] = []
        self._answer: bool | None = None
        self._evidence: list[int] | None = None  # the model or the core, once it has been read
        self._handle = self._function("new")()
        for name, value in {**backend.options, **options}.items():
            self._call("set", name, value)
        if proof:
            import tempfile

            if self._cadical:
                self._call("set", "binary", 0)
            self._trace = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the solver)
            self._stream = self._call("tracepr", self._trace)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._keep_evidence()
        try:
            deque(map(self._function("add_cl"), repeat(self._open_handle()), clauses), maxlen=0)
        except (TypeError, ValueError, OverflowError, SystemError):
            self.close()  # the first literals of a rejected clause would join the next one
            raise

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        handle = self._open_handle()
        self._assumed, self._answer, self._evidence = list(assumptions), None, None
        size = FIRST_SLICE
        while True:
            if conflicts is not None:
                size = max(1, min(size, conflicts))  # PySAT reads a budget of 0 as no limit
                conflicts -= size
            self._budget(handle, size)
            if self._cadical:
                status = self._search(handle, self._assumed, KEEP_SIGINT_HANDLER)
                self._answer = status > 0 if status else None
            else:
                self._answer = self._search(handle, self._assumed, KEEP_SIGINT_HANDLER, HOLD_GIL)
            if self._answer is not None or (conflicts is not None and conflicts <= 0):
                return self._answer
            size = min(2 * size, LONGEST_SLICE)

    def model(self) -> list[int]:
        assert self._answer is True, "there is a model only after a solve that gave True"
        return self._keep_evidence()

    def core(self) -> list[int]:
        assert self._answer is False, "there is a core only after a solve that gave False"
        return self._keep_evidence()

    def prefer(self, literals: Sequence[int]) -> None:
        self._keep_evidence()
        if self._cadical:
            self._call("set", "lucky", 0)  # its quick guesses ignore phases
            last = max(map(abs, literals), default=1)
            self.add([(last, -last)])  # it drops the phase of a variable that it has not met
        self._call("setphases", list(literals))

    @property
    def conflicts(self) -> int:
        return int(self._call("acc_stats")["conflicts"])

    def proof(self) -> Iterator[str]:
        assert self._trace, "this solver was not opened to keep a proof"
        pysolvers.flushpr(self._stream)
        self._trace.seek(0)
        return (line.decode().rstrip() for line in self._trace)

    def close(self) -> None:
        if self._handle is not None:
            handle, self._handle = self._handle, None
            self._function("del")(*((handle, self._trace) if self._cadical else (handle,)))
            if self._trace:
                self._trace.close()

    def __del__(self) -> None:
        self.close()

    def _keep_evidence(self) -> list[int]:
        """Read the model or the core while that is possible: CaDiCaL aborts if asked after a change."""
        if self._evidence is None and self._answer:
            self._evidence = self._call("model") or []
        elif self._evidence is None and self._answer is False and self._assumed:
            self._evidence = (
                self._call("core", self._assumed) if self._cadical else self._call("core")
            ) or []
        return self._evidence or []

    def _open_handle(self) -> Any:
        if self._handle is None:
            raise SolverFailed("the solver was used after it was closed")
        return self._handle

    def _function(self, name: str) -> Any:
        return getattr(pysolvers, f"{self._backend.prefix}_{name}")

    def _call(self, name: str, *arguments: object) -> Any:
        return self._function(name)(self._open_handle(), *arguments)
