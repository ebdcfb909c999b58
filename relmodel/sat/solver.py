"""What the engine may ask of any SAT solver. Literals are DIMACS numbers, as Python ints."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Self


class SolverFailed(Exception):
    """The solver cannot be started, or gave no usable answer."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Solver(ABC):
    """An incremental solver. Use it in a `with` block, or close it."""

    @abstractmethod
    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        """Add clauses for good."""

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        """Whether the clauses and assumptions can hold, or None if that takes more than `conflicts`."""

    @abstractmethod
    def model(self) -> list[int]:
        """After True, until the next solve: item i is the literal of variable i + 1. It may stop short."""

    @abstractmethod
    def core(self) -> list[int]:
        """After False, until the next solve: some of the assumptions, which cannot hold together."""

    @abstractmethod
    def prefer(self, literals: Sequence[int]) -> None:
        """Try these literals first. That changes which model is found, never whether there is one."""

    @property
    @abstractmethod
    def conflicts(self) -> int:
        """The conflicts spent so far."""

    @abstractmethod
    def proof(self) -> Iterator[str]:
        """The DRAT lines so far, without line ends, from a solver that was opened to keep them."""

    @abstractmethod
    def close(self) -> None:
        """Free the solver. Closing twice is harmless."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
