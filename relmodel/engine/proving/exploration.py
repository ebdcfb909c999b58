"""Visiting every reachable state, breadth first, with the solver as the successor function.

PDR works back from the target, and can drown in states that no trace reaches, as when a counter has to
agree with a set. Where few states are reachable, listing them is far quicker.
"""

from collections.abc import Generator, Iterator

from relmodel.engine.proving.system import SOLVER, Cube, Reach, System
from relmodel.sat import open_solver

_MOST_STATES = 100_000
_CALLS_PER_STATE = 3
_STATES_PER_CALL = 2_000  # having seen so many adds the cost of a plain call to each call


def explore(system: System) -> Generator[int, None, Reach | None]:
    """Yields the effort of each piece of work, in solver calls. Returns None if there are too many states."""
    new_now, new_next = system.variables + 1, system.variables + 2  # assume one to rule out the states seen
    seen = 0
    with open_solver(SOLVER) as solver:
        solver.add(system.clauses)

        def unseen(assumed: Cube, after_step: bool) -> Iterator[Cube]:
            while solver.solve([new_next if after_step else new_now, *assumed]):
                state = system.state_in(solver.model(), after_step)
                solver.add([[-new_next, *(-system.following[literal] for literal in state)]])
                if not after_step:
                    solver.add([[-new_now, *(-literal for literal in state)]])
                yield state

        sources, length = [unseen([system.initial], False)], 1
        while sources:
            layer = []
            for state in (state for source in sources for state in source):
                if solver.solve([*state, system.target]):
                    return Reach(length)
                if (seen := seen + 1) > _MOST_STATES:
                    return None
                layer.append(state)
                yield _CALLS_PER_STATE * (1 + seen // _STATES_PER_CALL)
            sources, length = [unseen([*state, system.step], True) for state in layer], length + 1
    return Reach(None)
