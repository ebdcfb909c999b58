"""What the engine is told and what it answers. Importing this does not load numpy."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from relmodel.kernel.problem import Problem, Solution
from relmodel.source import Span

Verdict = Literal["SAT", "UNSAT", "UNKNOWN"]


def _quiet(phase: str, clauses: int) -> None:
    """Report no progress."""


class Settings(NamedTuple):
    """How to search. `disabled` names optimisations to leave out, which changes no verdict."""

    solver: str | None = None
    inhabit: bool = False  # prefer an instance in which sets and fields are not empty
    cores: int = 1  # how many processes one hard search may use
    proof: str | None = None  # for UNSAT, write this path with .cnf and .drat added
    disabled: frozenset[str] = frozenset()
    progress: Callable[[str, int], None] = _quiet  # called with the phase and the clauses so far


class Outcome(NamedTuple):
    """`problem` is the one asked, with a relation added for each witness that `solution` names."""

    verdict: Verdict
    problem: Problem
    solution: Solution | None = None
    reason: str = ""  # why the verdict is UNKNOWN
    culprit: Span | None = None  # the text that passed a limit
    too_large: bool = False  # whether the command as a whole passed one
    divides_by_zero: bool = False
    broken_at: int | None = None  # for a goal `eventually F`, the first state in which F holds
    stuck: Solution | None = None  # with UNSAT: steps that reach the goal but cannot go on for ever
    held_back: bool = False  # a notice of a solution that a list will give later, in its turn


class EngineFault(Exception):
    """relmodel contradicted itself, such as with an instance that fails its re-check."""
