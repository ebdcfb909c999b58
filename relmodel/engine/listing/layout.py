"""Solutions as bit vectors: one bit for each thing that a solution may say."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Ints, classify, columns, filled
from relmodel.engine.search import Search
from relmodel.kernel.nodes import Atom, Row
from relmodel.kernel.problem import Rows, Solution

STATIC = -1  # the state of what never changes
LOOP = ""  # the relation of the bit that says "the last state steps back to this one"

_TUPLE, _PRESENT, _NEGATIVE, _LOWEST_BIT = range(4)


class Slot(NamedTuple):
    """A tuple of a relation in a state, or a `part` of an integer that is stored as bits.

    Such an integer is 0 in `row`. Its parts do not depend on any width: that it is there, that it is
    negative, and each bit that differs from the sign.
    """

    relation: str
    state: int
    row: Row
    part: int = _TUPLE


class _Stretch(NamedTuple):
    """The slots of one relation in one state: tuples from `start`, and parts from `middle` to `stop`."""

    name: str
    state: int
    start: int
    middle: int
    stop: int


class Layout:
    """`slots` has those of the `visible` relations first, `shown` of them, and `literals` is the solver's."""

    def __init__(self, search: Search, visible: Sequence[str]) -> None:
        translation = search.translation
        self._relations, horizon = translation.relations, translation.grounder.horizon
        self.states = horizon.states
        self.slots: list[Slot] = []
        self._gates = [filled(0, 0)]
        self._stretches: list[_Stretch] = []
        self._mutable = {bound.relation.name: bound.relation.mutable for bound in search.problem.bounds}
        self._stored = {name: self._relations.stored(name) for name in self._mutable}
        self.timed = any(self._mutable[name] for name in visible)
        for state in (STATIC, *range(self.states)):
            self._add(visible, state)
        self.shown = len(self.slots)
        self._loops = range(self.shown, self.shown + (0 if horizon.loops is None else self.states))
        if horizon.loops is not None:
            self.slots += [Slot(LOOP, state, ()) for state in range(self.states)]
            self._gates.append(horizon.loops)
            self.shown += self.timed * self.states
        for state in (STATIC, *range(self.states)):
            self._add([name for name in self._mutable if name not in visible], state)
        self._rows = [slot.row for slot in self.slots]
        self.gates = np.concatenate(self._gates)
        self.literals = search.cnf.dimacs(np.concatenate([self.gates, self.gates ^ 1]))[: len(self.gates)]

    def solution(self, bits: bytes) -> Solution:
        """`bits` has a byte for each slot."""
        states: list[dict[str, Rows]] = [{} for _ in range(self.states + 1)]
        for name, state, start, middle, stop in self._stretches:
            rows = frozenset(compress(self._rows[start:middle], bits[start:middle]))
            if stop > middle:
                rows |= self._numbers(name, compress(self.slots[middle:stop], bits[middle:stop]))
            states[state][name] = rows
        static, loops = states.pop(), self._loops
        loop = bits.index(1, loops.start, loops.stop) - loops.start if loops else None
        return Solution(tuple([static | state for state in states]), loop)

    def slots_of(self, solution: Solution, visible: Sequence[str]) -> Iterator[tuple[Slot, bool]]:
        """The visible slots that a solution of any length sets, and the loops that it does not."""
        for name in visible:
            column = self._stored[name]
            for state in range(len(solution.states)) if self._mutable[name] else (STATIC,):
                for row in sorted(solution.states[state][name], key=repr):
                    if column is not None and isinstance(value := row[column], int):
                        key = _with(row, column, 0)
                        yield from ((Slot(name, state, key, part), True) for part in _parts(value))
                    else:
                        yield Slot(name, state, row), True
        for state in range(len(solution.states) * self.timed):
            yield Slot(LOOP, state, ()), state == solution.loop

    def _add(self, names: Sequence[str], state: int) -> None:
        atoms = self._relations.atoms
        for name in names:
            if self._mutable[name] == (state != STATIC):
                table, column = self._relations.table(name, max(state, 0)), self._stored[name]
                cells, start = table.cells[:, 1:], len(self.slots)
                plain = filled(len(cells), 1) > 0 if column is None else cells[:, column] < atoms.named
                self.slots += [Slot(name, state, row) for row in _rows(atoms.values, cells[plain])]
                self._gates.append(table.literals[plain])
                middle = len(self.slots)
                if column is not None and not plain.all():
                    self._add_numbers(name, state, column, cells[~plain], table.literals[~plain])
                self._stretches.append(_Stretch(name, state, start, middle, len(self.slots)))

    def _add_numbers(self, name: str, state: int, column: int, cells: Ints, literals: Ints) -> None:
        atoms = self._relations.atoms
        circuit, value = atoms.circuit, atoms.words(cells[:, column])
        bits = value.bits[:, :-1]
        unlike = circuit.differ(bits, np.broadcast_to(value.signs[:, None], bits.shape))
        parts = circuit.both(literals[:, None], columns(literals, value.signs, unlike))
        cells[:, column] = atoms.ids([0])
        keys, groups = classify(cells)
        width = parts.shape[1]
        owners = (groups[:, None] * width + np.arange(width)).ravel()
        self._gates.append(circuit.any_by(owners, parts.ravel(), len(keys) * width))
        for row in _rows(atoms.values, keys):
            self.slots += [Slot(name, state, row, _PRESENT + part) for part in range(width)]

    def _numbers(self, name: str, parts: Iterator[Slot]) -> Rows:
        values: dict[Row, int] = {}
        for _, _, row, part in parts:
            flip = -1 if part == _NEGATIVE else 1 << part >> _LOWEST_BIT
            values[row] = values.get(row, 0) ^ flip
        column = self._stored[name] or 0
        return frozenset(_with(row, column, value) for row, value in values.items())


def swapped(slot: Slot, swap: Mapping[Atom, Atom]) -> Slot:
    return slot._replace(row=tuple(map(swap.get, slot.row, slot.row)))


def _rows(values: Sequence[Atom | None], cells: Ints) -> Iterator[Row]:
    return zip(*([values[atom] for atom in column] for column in cells.T.tolist()), strict=True)


def _with(row: Row, column: int, value: int) -> Row:
    return (*row[:column], value, *row[column + 1 :])


def _parts(value: int) -> Iterator[int]:
    yield from (_PRESENT, _NEGATIVE) if value < 0 else (_PRESENT,)
    unlike = max(value, ~value)
    yield from (_LOWEST_BIT + bit for bit in range(unlike.bit_length()) if unlike >> bit & 1)
