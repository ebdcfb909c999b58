"""The relational operators on tables, symbolic integers included."""

from collections.abc import Sequence

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Ints, classify, columns, filled, firsts, merge, pack, reserve
from relmodel.circuit.gates import FALSE, TRUE
from relmodel.translate.atoms import Atoms
from relmodel.translate.table import NO_COLUMNS, Table, View, collect, sort_order


def matches(atoms: Atoms, probes: Ints, targets: Ints) -> tuple[Ints, Ints, Ints | None]:
    """[n, 1 + k], [m, 1 + k] -> the (probe, target) pairs that may be equal, and when, unless always."""
    if atoms.symbolic(probes[:, 1:]) is None and atoms.symbolic(targets[:, 1:]) is None:
        return *merge(probes, targets), None
    cells = np.concatenate([probes, targets])
    symbolic = atoms.symbolic(cells[:, 1:])
    assert symbolic is not None
    loose, places = symbolic.any(axis=1), np.flatnonzero(symbolic.any(axis=0)) + 1
    blurred = cells.copy()
    blurred[:, places] = np.minimum(cells[:, places], atoms.named)
    probing = np.arange(len(cells)) < len(probes)
    pairs = []
    for keys, left, right in ((cells, ~loose, ~loose), (blurred, loose, True), (blurred, ~loose, loose)):
        lefts, rights = (probing & left).nonzero()[0], (~probing & right).nonzero()[0]
        first, second = merge(keys[lefts], keys[rights])
        pairs.append(columns(lefts[first], rights[second]))
    first, second = np.concatenate(pairs).T
    same = atoms.same(cells[first][:, places].ravel(), cells[second][:, places].ravel())
    equal = atoms.circuit.all_across(same.reshape(-1, len(places)))
    possible = equal != FALSE
    return first[possible], second[possible] - len(probes), equal[possible]


def lookup(atoms: Atoms, view: View, cells: Ints) -> Ints:
    """[n, 1 + arity] -> [n] literals: whether each tuple is in its binding's value."""
    table = view.table
    if not len(table.literals):
        return filled(len(cells), FALSE)
    if view.places is not None:
        cells = columns(view.places[cells[:, 0]], cells[:, 1:])
    if atoms.symbolic(cells[:, 1:]) is None and atoms.symbolic(table.cells[:, 1:]) is None:
        probes, keys = pack(cells, table.cells)
        places = np.minimum(keys.searchsorted(probes), len(keys) - 1)
        found: Ints = table.literals[places] * (keys[places] == probes)
        return found
    probing, entries, equal = matches(atoms, cells, table.cells)
    assert equal is not None
    return atoms.circuit.any_by(probing, atoms.circuit.both(table.literals[entries], equal), len(cells))


def join(atoms: Atoms, left_view: View, right_view: View) -> Table:
    """Spread the sparser side, and look its atoms up in the other."""
    circuit = atoms.circuit
    if left_view.density <= right_view.density:
        left, right = left_view.spread(), right_view.table
        probes = columns(right_view.rows_for(left.owners), left.cells[:, -1])
        lefts, rights, equal = matches(atoms, probes, right.cells[:, :2])
        owners, rows = left.owners[lefts], left.rows
    else:
        left, right = left_view.table, right_view.spread()
        probes = columns(left_view.rows_for(right.owners), right.cells[:, 1])
        rights, lefts, equal = matches(atoms, probes, left.cells[:, :: left.arity])
        owners, rows = right.owners[rights], right.rows
    cells = columns(owners, left.cells[lefts, 1:-1], right.cells[rights, 2:])
    first, second = left.literals[lefts], right.literals[rights]
    if equal is not None:
        return collect(circuit, cells, circuit.both(circuit.both(first, second), equal), rows)
    determined = NO_COLUMNS
    if left_selects := left.arity - 1 in left.determined:
        determined |= {left.arity - 2 + column for column in right.determined - {0}}
    if right_selects := 0 in right.determined:
        determined |= left.determined - {left.arity - 1}
    if (left_selects or right_selects) and (sorting := sort_order(cells)):
        order, groups = sorting
        selectors, values = (first, second) if left_selects else (second, first)
        cells = cells[order[firsts(groups)]]
        literals = circuit.select_by(groups, selectors[order], values[order], len(cells))
        return collapsed(atoms, Table(cells, literals, rows, determined).relabelled(literals))
    return collapsed(atoms, collect(circuit, cells, circuit.both(first, second), rows, determined))


def collapsed(atoms: Atoms, table: Table) -> Table:
    """Where the last column is one of several symbolic integers, select their bits into a single one."""
    if table.arity - 1 not in table.determined or atoms.symbolic(table.cells[:, -1]) is None:
        return table
    integer = table.cells[:, -1] >= atoms.named
    prefixes, groups = classify(table.cells[:, :-1])
    crowded = np.bincount(groups[integer], minlength=len(prefixes)) > 1
    if not crowded.any():
        return table
    circuit, chosen, prefixes = atoms.circuit, integer & crowded[groups], prefixes[crowded]
    groups, selectors = (crowded.cumsum() - 1)[groups[chosen]], table.literals[chosen]
    value = words.select_by(circuit, groups, selectors, atoms.words(table.cells[chosen, -1]), len(prefixes))
    cells = np.concatenate([table.cells[~chosen], columns(prefixes, atoms.of_words(value))])
    literals = np.concatenate([table.literals[~chosen], circuit.any_by(groups, selectors, len(prefixes))])
    return collect(circuit, cells, literals, table.rows, frozenset({table.arity - 1}))


def product(atoms: Atoms, left: Table, right: Table) -> Table:
    lefts, rights = merge(left.cells[:, :1], right.cells[:, :1])
    cells = columns(left.cells[lefts], right.cells[rights, 1:])
    literals = atoms.circuit.both(left.literals[lefts], right.literals[rights])
    determined = left.determined | {left.arity + column for column in right.determined}
    return Table(cells, literals, left.rows, determined).relabelled(literals)


def union(atoms: Atoms, tables: Sequence[Table], determined: frozenset[int] = NO_COLUMNS) -> Table:
    reserve(sum(len(table.literals) for table in tables))
    cells = np.concatenate([table.cells for table in tables])
    literals = np.concatenate([table.literals for table in tables])
    return collect(atoms.circuit, cells, literals, tables[0].rows, determined)


def filtered(atoms: Atoms, table: Table, conditions: Ints) -> Table:
    return table.relabelled(atoms.circuit.both(table.literals, conditions))


def without_repeats(atoms: Atoms, table: Table) -> Table:
    """The same value, with no two entries present that are one tuple once the integers are known."""
    if table.scalar or atoms.symbolic(table.cells[:, 1:]) is None:
        return table
    later, earlier, equal = matches(atoms, table.cells, table.cells)
    assert equal is not None
    ordered = earlier < later
    repeats = atoms.circuit.both(table.literals[earlier[ordered]], equal[ordered])
    return filtered(atoms, table, atoms.circuit.any_by(later[ordered], repeats, len(table.literals)) ^ 1)


def countable(atoms: Atoms, table: Table) -> Table:
    """A table with as many literals holding as the value has tuples, and as few entries as is cheap."""
    for column in sorted(table.determined):
        others = np.delete(table.cells, column + 1, axis=1)
        if atoms.symbolic(others[:, 1:]) is None:
            return collect(atoms.circuit, others, table.literals, table.rows)
    return without_repeats(atoms, table)


def some(atoms: Atoms, table: Table) -> Ints:
    return atoms.circuit.any_by(table.owners, table.literals, table.rows)


def possible(table: Table) -> Table:
    """Every tuple that the value may hold, as a certain one."""
    return Table(table.cells, filled(len(table.literals), TRUE), table.rows)
