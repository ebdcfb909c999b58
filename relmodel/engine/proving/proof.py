"""Prove that no trace of any length meets a goal, by two methods that take turns."""

from collections.abc import Generator
from contextlib import ExitStack, closing

from relmodel.engine.dimacs import refute
from relmodel.engine.outcome import Settings
from relmodel.engine.proving.exploration import explore
from relmodel.engine.proving.pdr import Pdr
from relmodel.engine.proving.system import Reach, System, induction_failure, transition_system
from relmodel.kernel.passes.safety import as_reachability
from relmodel.kernel.problem import Problem

Method = Generator[int, None, Reach | None]


def prove(problem: Problem, settings: Settings) -> Reach | None:
    """None if the goal is not one that a finite run of steps can meet."""
    reachability = as_reachability(problem)
    system = reachability and transition_system(reachability, settings)
    if not system:
        return None
    methods = [by_pdr(system, settings)]
    if not settings.proof and "exploration" not in settings.disabled:  # it leaves nothing to certify
        methods.insert(0, explore(system))
    with ExitStack() as stack:
        efforts = {stack.enter_context(closing(method)): 0 for method in methods}
        while True:
            method = min(efforts, key=efforts.__getitem__)
            try:
                efforts[method] += next(method)
            except StopIteration as end:
                reach: Reach | None = end.value
                if reach:
                    return reach
                del efforts[method]


def by_pdr(system: System, settings: Settings) -> Method:
    """An invariant is checked afresh."""
    result = yield from Pdr(system, settings.progress).run()
    if isinstance(result, int):
        return Reach(result + 1)
    refute(induction_failure(system, result), settings.proof)
    return Reach(None)
