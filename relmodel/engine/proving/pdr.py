"""Property-directed reachability (Bradley's IC3, in the form of Een, Mishchenko and Brayton).

Frame i holds at least the states that i steps can reach, and is given by cubes that it excludes. A state
that meets the target is excluded from the last frame, or traced back to an initial one. Once two frames
agree, they are an invariant.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from itertools import islice

from relmodel.engine.proving.system import SOLVER, Cube, System
from relmodel.sat import open_solver

_SPARE_VARIABLES = 500
_FAILURES_TO_GIVE_UP = 24
_MOST_RENAMINGS = 200
_LONGEST_RENAMED = 3  # a longer cube has many renamings, each of which excludes little


class Pdr:
    def __init__(self, system: System, progress: Callable[[str, int], None]) -> None:
        self._system, self._progress = system, progress
        self._calls = 0
        self._frames: list[list[Cube]] = [[], []]  # each cube stands at the last frame known to exclude it
        self._uses: Counter[int] = Counter()
        self._retired: list[list[int]] = []  # the clause that turns the last switch off
        self._solver = open_solver(SOLVER)
        self._restart()

    def run(self) -> Generator[int, None, list[Cube] | int]:
        """The cubes that an invariant excludes, or a number of steps within which the target is reached.

        Until then, it yields the number of solver calls in each piece of work.
        """
        try:
            return (
                0 if self._solve([self._system.initial, self._system.target]) else (yield from self._extend())
            )
        finally:
            self._solver.close()

    def _extend(self) -> Generator[int, None, list[Cube] | int]:
        while True:
            last = len(self._frames) - 1
            self._progress(f"proving, {last} steps deep", len(self._system.clauses))
            while self._solve([*self._frame(last), self._system.target]):
                steps = yield from self._exclude(self._system.state_in(self._solver.model()), last)
                if steps is not None:
                    return steps
            self._frames.append([])
            self._switches.append(self._fresh())
            for level in range(1, last + 1):
                for cube in list(self._frames[level]):
                    if cube in self._frames[level] and not self._entered(cube, level):
                        self._learn(cube, level + 1)
                if not self._frames[level]:
                    return [cube for frame in self._frames[level:] for cube in frame]

    def _exclude(self, state: Cube, last: int) -> Generator[int, None, int | None]:
        """Exclude a state from the last frame, or else say how many steps lead to it."""
        pending = [(last, 0, state)]  # a frame, less the steps from there to the target, and a state
        while pending:
            yield self._calls
            self._calls = 0
            level, distance, state = pending[0]
            if self._fresh_count > self._spare_until:
                self._restart()
            if level == 0 or self._solve([self._system.initial, *state]):
                return -distance
            initial_core = self._needed(state, lambda literal: literal)
            if self._solve([*self._frame(level), *state]):
                if self._entered(state, level - 1, from_outside=True):
                    heapq.heappush(
                        pending, (level - 1, distance - 1, self._system.state_in(self._solver.model()))
                    )
                    continue
                cube = self._generalised(self._reduced(state, initial_core), level)
                while level < last and not self._entered(cube, level, from_outside=True):
                    level += 1
                self._learn(cube, level)
                if len(cube) <= _LONGEST_RENAMED:
                    self._learn_renamings(cube, level)
            heapq.heappop(pending)
            if level < last:
                heapq.heappush(pending, (level + 1, distance, state))
        return None

    def _generalised(self, cube: Cube, level: int) -> Cube:
        """Drop the literals without which the cube still holds no initial state and cannot be entered."""
        failures = 0
        for literal in sorted(cube, key=self._uses.__getitem__):
            if literal in cube and failures < _FAILURES_TO_GIVE_UP:
                rest = [other for other in cube if other != literal]
                failures += 1
                if not self._solve([self._system.initial, *rest]):
                    initial_core = self._needed(rest, lambda literal: literal)
                    if not self._entered(rest, level - 1, from_outside=True):
                        cube, failures = self._reduced(rest, initial_core), 0
        return cube

    def _reduced(self, cube: Cube, initial_core: Cube) -> Cube:
        """After `_entered` said no: the part of the cube that this needed, kept clear of initial states."""
        needed = self._needed(cube, self._system.following.__getitem__)
        if self._solve([self._system.initial, *needed]):
            kept = {*needed, *initial_core}
            return [literal for literal in cube if literal in kept]
        return needed

    def _entered(self, cube: Cube, level: int, from_outside: bool = False) -> bool:
        """Whether one step leads from a state of the frame into the cube."""
        assumed = [self._system.step, *self._frame(level)]
        if from_outside:
            assumed.append(switch := self._fresh())
            self._solver.add([[-switch, *(-literal for literal in cube)], *self._retired])
            self._retired = [[-switch]]
        return self._solve([*assumed, *map(self._system.following.__getitem__, cube)])

    def _learn(self, cube: Cube, level: int) -> None:
        literals = set(cube)
        for frame in self._frames[1 : level + 1]:
            frame[:] = [other for other in frame if not literals.issubset(other)]
        self._frames[level].append(cube)
        self._uses.update(cube)
        self._solver.add([[-self._switches[level], *(-literal for literal in cube)]])

    def _learn_renamings(self, cube: Cube, level: int) -> None:
        """They mostly hold too, and trying one costs far less than finding it afresh."""
        learnt, tried = [cube], {frozenset(cube)}
        for known in islice(learnt, _MOST_RENAMINGS):
            for swap in self._system.swaps:
                if (key := frozenset(image := list(map(swap.get, known, known)))) not in tried:
                    tried.add(key)
                    if (
                        self._solve([*self._frame(level), *image])
                        and not self._solve([self._system.initial, *image])
                        and not self._entered(image, level - 1, from_outside=True)
                    ):
                        self._learn(image, level)
                        learnt.append(image)

    def _frame(self, level: int) -> Sequence[int]:
        return self._switches[level:] if level else [self._system.initial]

    def _solve(self, assumed: Cube) -> bool:
        self._calls += 1
        return bool(self._solver.solve(assumed))

    def _needed(self, cube: Cube, as_assumed: Callable[[int], int]) -> Cube:
        core = set(self._solver.core())
        return [literal for literal in cube if as_assumed(literal) in core]

    def _fresh(self) -> int:
        self._fresh_count += 1
        return self._system.variables + self._fresh_count

    def _restart(self) -> None:
        """Start on a clean solver, since each spent switch slows every later call."""
        self._solver.close()
        self._solver, self._fresh_count = open_solver(SOLVER), 0
        self._retired = []
        self._switches = [self._fresh() for _ in self._frames]
        self._spare_until = self._fresh_count + _SPARE_VARIABLES + self._system.variables
        self._solver.add(self._system.clauses)
        for switch, frame in zip(self._switches, self._frames, strict=True):
            self._solver.add([-switch, *(-literal for literal in cube)] for cube in frame)
