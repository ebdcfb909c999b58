"""The value of an expression under many bindings at once: a sparse table of tuples and literals."""

from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Ints, columns, filled, firsts, pack, runs
from relmodel.circuit.gates import FALSE, TRUE, Circuit

NO_COLUMNS: frozenset[int] = frozenset()
FIRST_COLUMN = frozenset({0})


class Table(NamedTuple):
    """`cells` [n, 1 + arity] holds a binding's row and then a tuple of atoms, sorted and all different.

    The tuple is in that binding's value when its literal, in `literals` [n], holds. `rows` counts the
    bindings. Among entries that differ only in one `determined` column, at most one literal holds.
    """

    cells: Ints
    literals: Ints
    rows: int
    determined: frozenset[int] = NO_COLUMNS

    @property
    def arity(self) -> int:
        return int(self.cells.shape[1]) - 1

    @property
    def owners(self) -> Ints:
        return self.cells[:, 0]

    @property
    def scalar(self) -> bool:
        """Whether each binding's value is at most one atom."""
        return self.cells.shape[1] == 2 and 0 in self.determined

    def relabelled(self, literals: Ints) -> "Table":
        """The same entries with other literals, each of which implies the one that it replaces."""
        live = literals != FALSE
        if np.count_nonzero(live) == len(live):
            return Table(self.cells, literals, self.rows, self.determined)
        return Table(self.cells[live], literals[live], self.rows, self.determined)

    def spread(self, index: Ints | None) -> "Table":
        """The table whose row `i` is this one's row `index[i]`."""
        if index is None:
            return self
        starts = self.owners.searchsorted(np.arange(self.rows + 1))
        owners, places = runs(starts[index], (starts[1:] - starts[:-1])[index])
        cells = self.cells[places]
        cells[:, 0] = owners
        return Table(cells, self.literals[places], len(index), self.determined)


class View(NamedTuple):
    """A table that is not spread yet. Where it is large and shared, looking into it is much cheaper."""

    table: Table
    places: Ints | None

    @property
    def density(self) -> float:
        return len(self.table.literals) / self.table.rows

    def spread(self) -> Table:
        return self.table.spread(self.places)

    def rows_for(self, owners: Ints) -> Ints:
        return owners if self.places is None else self.places[owners]


def scalars(atoms: Ints) -> Table:
    """[n] -> one certain atom for each of n bindings."""
    return Table(columns(np.arange(len(atoms)), atoms), filled(len(atoms), TRUE), len(atoms), FIRST_COLUMN)


def sort_order(cells: Ints) -> tuple[Ints, Ints] | None:
    """[n, k] -> the order that sorts the rows and each sorted row's group; None if all is in order."""
    (keys,) = pack(cells)
    if not np.count_nonzero(keys[1:] <= keys[:-1]):
        return None
    order = keys.argsort(kind="stable")
    return order, firsts(keys[order]).cumsum() - 1


def collect(
    circuit: Circuit, cells: Ints, literals: Ints, rows: int, determined: frozenset[int] = NO_COLUMNS
) -> Table:
    """A table of entries in any order. A tuple that occurs twice is present if either literal holds."""
    if sorting := sort_order(cells):
        order, groups = sorting
        cells, literals = cells[order[firsts(groups)]], literals[order]
        if len(cells) < len(literals):
            literals = circuit.any_by(groups, literals, len(cells))
    return Table(cells, literals, rows, determined).relabelled(literals)


def certain(circuit: Circuit, tuples: Ints, rows: int = 1) -> Table:
    """[n, arity] -> those tuples for every binding."""
    table = collect(circuit, columns(filled(len(tuples), 0), tuples), filled(len(tuples), TRUE), 1)
    return table if rows == 1 else table.spread(filled(rows, 0))
