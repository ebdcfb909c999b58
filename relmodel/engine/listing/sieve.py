"""Lets through the solutions that are new: not a renaming of an earlier one, nor the same trace unrolled."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from relmodel.circuit.arrays import Flags
from relmodel.engine.listing.canonical import Album, Structures
from relmodel.engine.listing.layout import LOOP, STATIC, Slot
from relmodel.engine.listing.lens import Lens
from relmodel.kernel.nodes import Atom
from relmodel.kernel.problem import Problem


class Sieve:
    """Remembers what it has let through, whatever the length of the trace or the order of the slots."""

    def __init__(self, problem: Problem, lens: Lens) -> None:
        self._class: dict[Atom, Hashable] = {
            atom: (index,) for index, members in enumerate(lens.classes) for atom in members
        }
        self._number = {atom: number for number, atom in enumerate(self._class, 1)}
        arities = [bound.relation.arity for bound in problem.bounds if bound.relation.name in lens.relations]
        self._width = max(arities, default=1)
        self._kinds: dict[Hashable, int] = {}
        self._album = Album(len(self._number), self._width)

    def for_slots(self, slots: Sequence[Slot]) -> Callable[[Flags], list[bool]]:
        """A function from [solutions, slots] to whether each solution is new."""
        folding = _Folding(slots) if any(slot.relation == LOOP for slot in slots) else None
        slots = [*slots, *(folding.lassos if folding else ())]
        kinds = np.array([self._kind(slot) for slot in slots], np.int64)
        padding = (0,) * self._width
        numbers = [(*(self._number.get(atom, 0) for atom in slot.row), *padding) for slot in slots]
        atoms = np.array([row[: self._width] for row in numbers], np.int64).reshape(-1, self._width)

        def sift(bits: Flags) -> list[bool]:
            owners, places = (folding.shortest(bits) if folding else bits).nonzero()
            return self._album.admit(Structures(owners, kinds[places], atoms[places], len(bits)))

        return sift

    def _kind(self, slot: Slot) -> int:
        """The same for slots that a renaming can exchange, and for no others."""
        name, state, row, part = slot
        shape = (name, state, tuple(map(self._class.get, row, row)), tuple(map(row.index, row)), part)
        return self._kinds.setdefault(shape, len(self._kinds))


class _Folding:
    """Rewrites lassos as the shortest ones that unroll alike. `lassos` has a slot for each such shape."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self._states = np.array([slot.state for slot in slots], np.int64)
        is_loop = np.array([slot.relation == LOOP for slot in slots])
        self._loops, self._length = np.flatnonzero(is_loop), int(self._states.max()) + 1
        self._timed = np.flatnonzero((self._states != STATIC) & ~is_loop)
        timeless: dict[Slot, int] = {}
        places = [
            timeless.setdefault(slots[at]._replace(state=0), len(timeless)) for at in self._timed.tolist()
        ]
        self._places, self._size = np.array(places, np.int64), len(timeless)
        ends = range(1, self._length + 1)
        self.lassos = [Slot(LOOP, loop, (), length) for length in ends for loop in range(length)]

    def shortest(self, bits: Flags) -> Flags:
        """[solutions, slots] -> [solutions, slots and then lassos]"""
        traces = np.zeros((len(bits), self._length, self._size), np.bool_)
        traces[:, self._states[self._timed], self._places] = bits[:, self._timed]
        written = self._states[self._loops][bits[:, self._loops].argmax(axis=1)].tolist()
        folded = [
            _shortest([state.tobytes() for state in trace], loop)
            for trace, loop in zip(traces, written, strict=True)
        ]
        loops, lengths = np.array(folded).T
        kept = bits & (self._states < lengths[:, None])
        kept[:, self._loops] = False
        lassos = np.arange(len(self.lassos)) == (lengths * (lengths - 1) // 2 + loops)[:, None]
        return np.concatenate([kept, lassos], axis=1)


def _shortest(states: list[bytes], loop: int) -> tuple[int, int]:
    """The loop and the length of the shortest lasso that unrolls as this one does."""
    cycle = states[loop:]
    period = next(turn for turn in range(1, len(cycle) + 1) if cycle[turn:] + cycle[:turn] == cycle)
    while loop and states[loop - 1] == states[loop - 1 + period]:
        loop -= 1
    return loop, loop + period
