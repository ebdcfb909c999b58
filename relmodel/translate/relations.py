"""The solver's variables: a table for each bounded relation in each state, made when first needed."""

from collections.abc import Callable, Collection, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Flags, Ints, Overflow, classify, columns, filled, reserve
from relmodel.circuit.counters import at_most_one
from relmodel.circuit.gates import FALSE, TRUE
from relmodel.kernel.build import relation
from relmodel.kernel.nodes import Atom
from relmodel.kernel.problem import Bound, Box, Column, Rows, TooLarge
from relmodel.translate.atoms import Atoms
from relmodel.translate.table import Table, certain, collect

Valuation = Callable[[Ints], Flags]


class Slots(NamedTuple):
    """A relation's variables, in the same order in every state: `cells` [n, arity], and two of [n].

    `parts` is 0 for a tuple's variable. For an integer stored as bits, `cells` holds a placeholder, and
    `parts` is `box * PARTS_PER_BOX + 1` for its presence and counts on from there for its bits.
    """

    cells: Ints
    parts: Ints
    literals: Ints


PARTS_PER_BOX = words.MOST_BITS + 2


def stored_column(bound: Bound, most_atoms: int) -> int | None:
    """The column whose integers are stored as bits, if one with over `most_atoms` of them can be."""
    sizes = {
        column: max((Column((), box[column].integers).size for box in bound.boxes), default=0)
        for column in bound.determined
    }
    widest = max(sizes, key=lambda column: (sizes[column], column), default=None)
    return widest if widest is not None and sizes[widest] > most_atoms else None


def _fresh_table(atoms: Atoms, bound: Bound, stored: int | None) -> tuple[Table, Slots]:
    circuit, arity = atoms.circuit, bound.relation.arity
    plain = [box if stored is None else _with(box, stored, Column(box[stored].atoms)) for box in bound.boxes]
    lower = atoms.of_rows(bound.lower, arity)
    cells, classes = classify(np.concatenate([lower, *(_tuples(atoms, box) for box in plain)]))
    literals = filled(len(cells), FALSE)
    literals[classes[: len(lower)]] = TRUE
    literals[literals == FALSE] = circuit.inputs(len(literals) - int(literals.sum()))
    slots = [Slots(cells, filled(len(cells), 0), literals)]
    for index, box in enumerate(bound.boxes):
        if stored is not None and box[stored].integers:
            keys = _tuples(atoms, _with(box, stored, Column((0,))))
            value, present = fresh_words(atoms, len(keys), box[stored].integers), circuit.inputs(len(keys))
            bits = columns(present, value.bits)
            parts = np.tile(np.arange(1, bits.shape[1] + 1), len(keys)) + index * PARTS_PER_BOX
            slots.append(Slots(keys.repeat(bits.shape[1], axis=0), parts, bits.ravel()))
            keys[:, stored] = atoms.of_words(value)
            cells, literals = np.concatenate([cells, keys]), np.concatenate([literals, present])
    table = collect(circuit, columns(filled(len(cells), 0), cells), literals, 1, frozenset(bound.determined))
    for column in bound.determined:
        keys, groups = classify(np.delete(table.cells, column + 1, axis=1))
        order = groups.argsort(kind="stable")
        circuit.require(at_most_one(circuit, groups[order], table.literals[order], len(keys)))
    return table, Slots(*(np.concatenate(part) for part in zip(*slots, strict=True)))


def _with(box: Box, place: int, column: Column) -> Box:
    return (*box[:place], column, *box[place + 1 :])


def _tuples(atoms: Atoms, box: Box) -> Ints:
    """-> [size, arity]"""
    size = prod(column.size for column in box)
    if not size:
        return filled((0, len(box)), 0)
    axes = [np.concatenate([atoms.ids(column.atoms), atoms.of_range(column.integers)]) for column in box]
    reserve(size)
    places = np.unravel_index(np.arange(size), [len(axis) for axis in axes])
    return columns(*(axis[place] for axis, place in zip(axes, places, strict=True)))


def fresh_words(atoms: Atoms, count: int, values: range) -> words.Words:
    width = words.width_of(values.start, values.stop - 1)
    reserve(count * width)
    bits = atoms.circuit.inputs(count * width).reshape(count, width)
    value = words.Words(bits, -(1 << width - 1), (1 << width - 1) - 1)
    if values.start >= 0:
        value = words.unsigned(value, width - 1)
    atoms.circuit.require(words.within(atoms.circuit, value, values))
    return words.Words(value.bits, values.start, values.stop - 1)


def read_atoms(atoms: Atoms, ids: Ints, valuation: Valuation) -> list[Atom]:
    """[n] -> the atoms, with the value that a solution gives each symbolic one."""
    found = [atoms.values[atom] for atom in ids.tolist()]
    if (symbolic := atoms.symbolic(ids)) is not None:
        values = words.numbers(valuation(atoms.words(ids[symbolic]).bits))
        for place, value in zip(symbolic.nonzero()[0].tolist(), values, strict=True):
            found[place] = value
    return found


def read_rows(atoms: Atoms, table: Table, valuation: Valuation) -> Rows:
    present = table.cells[valuation(table.literals), 1:]
    return frozenset(zip(*(read_atoms(atoms, column, valuation) for column in present.T), strict=True))


class Relations:
    """Tables by relation name and state. A static relation has state 0 only."""

    def __init__(self, atoms: Atoms, bounds: Sequence[Bound], in_bits: Collection[str], select: bool) -> None:
        self.atoms = atoms
        self.bounds = {bound.relation.name: bound for bound in bounds}
        self.tables: dict[tuple[str, int], Table] = {}
        self._slots: dict[tuple[str, int], Slots] = {}
        self._in_bits, self._select = in_bits, select

    def table(self, name: str, state: int) -> Table:
        return self.tables[self._made(name, state)]

    def slots(self, name: str, state: int) -> Slots:
        return self._slots[self._made(name, state)]

    def stored(self, name: str) -> int | None:
        return stored_column(self.bounds[name], 0) if name in self._in_bits else None

    def settle(self, settled: Callable[[Ints], Ints]) -> bool:
        """Put constants for the variables that are forced; say whether there were any."""
        changed = False
        for key, table in self.tables.items():
            if self.bounds[key[0]].boxes and (table.literals != (literals := settled(table.literals))).any():
                self.tables[key], changed = table.relabelled(literals), True
        return changed

    def _made(self, name: str, state: int) -> tuple[str, int]:
        bound = self.bounds[name]
        key = (name, state if bound.relation.mutable else 0)
        if key not in self.tables:
            try:
                table, self._slots[key] = self._fresh(bound)
            except Overflow as overflow:
                raise TooLarge(f"{bound.label or name} needs {overflow}", relation(bound.relation)) from None
            self.tables[key] = table if self._select else table._replace(determined=frozenset())
        return key

    def _fresh(self, bound: Bound) -> tuple[Table, Slots]:
        if bound.boxes:
            return _fresh_table(self.atoms, bound, self.stored(bound.relation.name))
        table = certain(self.atoms.circuit, self.atoms.of_rows(bound.lower, bound.relation.arity))
        unique = [
            column
            for column in range(table.arity)
            if len({row[:column] + row[column + 1 :] for row in bound.lower}) == len(table.literals)
        ]
        self.atoms.circuit.require(filled(1, set(bound.determined) <= set(unique)))
        none = filled(0, 0)
        return table._replace(determined=frozenset(unique)), Slots(table.cells[:0, 1:], none, none)
