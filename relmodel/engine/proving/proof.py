"""Prove that no trace of any length meets a goal."""

from typing import NamedTuple

from relmodel.engine.dimacs import refute
from relmodel.engine.outcome import Settings
from relmodel.engine.proving.pdr import Pdr
from relmodel.engine.proving.system import induction_failure, transition_system
from relmodel.kernel.passes.safety import as_reachability
from relmodel.kernel.problem import Problem


class Reach(NamedTuple):
    """Steps meet the goal within so many `states`; with None, it is proved that none do."""

    states: int | None


def prove(problem: Problem, settings: Settings) -> Reach | None:
    """None if the goal is not one that a finite run of steps can meet. An invariant is checked afresh."""
    reachability = as_reachability(problem)
    system = reachability and transition_system(reachability, settings)
    if not system:
        return None
    result = Pdr(system, settings.progress).run()
    if isinstance(result, int):
        return Reach(result + 1)
    refute(induction_failure(system, result), settings.proof)
    return Reach(None)
