"""Transitive closure of tables."""

import numpy as np

from relmodel.circuit.arrays import MOST_ENTRIES, Flags, Ints, columns, distinct, merge, reserve
from relmodel.circuit.gates import TRUE, Circuit
from relmodel.translate import algebra
from relmodel.translate.atoms import Atoms
from relmodel.translate.table import Table, View


def closure(atoms: Atoms, table: Table) -> Table:
    """Warshall's algorithm, which needs n**3 gates where repeated squaring needs log n times as many."""
    nodes = distinct(table.cells[:, 1:].ravel())
    if atoms.symbolic(nodes) is not None or table.rows * len(nodes) ** 2 > MOST_ENTRIES:
        return _by_squaring(atoms, table, len(nodes))
    sources, targets = nodes.searchsorted(table.cells[:, 1:]).T
    paths = np.zeros((table.rows, len(nodes), len(nodes)), np.int64)
    paths[table.owners, sources, targets] = table.literals
    pivots = np.intersect1d(distinct(sources), distinct(targets), assume_unique=True).tolist()
    if (table.literals == TRUE).all():
        paths = _reachable(paths == TRUE, pivots).astype(np.int64)
    else:
        _add_paths(atoms.circuit, paths, pivots)
    owners, starts, ends = present = paths.nonzero()
    return Table(columns(owners, nodes[starts], nodes[ends]), paths[present], table.rows)


def _reachable(paths: Flags, pivots: list[int]) -> Flags:
    """[rows, n, n] -> the same, closed."""
    for pivot in pivots:
        owners, starts = paths[:, :, pivot].nonzero()
        paths[owners, starts] |= paths[owners, pivot]
    return paths


def _add_paths(circuit: Circuit, paths: Ints, pivots: list[int]) -> None:
    """[rows, n, n] literals, closed in place."""
    made = 0
    for done, pivot in enumerate(pivots, 1):
        into, out_of = paths[:, :, pivot].copy(), paths[:, pivot, :].copy()
        into[:, pivot] = out_of[:, pivot] = 0
        (owners, starts), (other_owners, ends) = into.nonzero(), out_of.nonzero()
        first, second = merge(owners[:, None], other_owners[:, None])
        if (made := made + len(first)) > MOST_ENTRIES // 16:
            reserve(2 * made * len(pivots) // done)  # stop now what would only stop much later
        owners, starts, ends = owners[first], starts[first], ends[second]
        through = circuit.both(into[owners, starts], out_of[owners, ends])
        paths[owners, starts, ends] = circuit.either(paths[owners, starts, ends], through)


def _by_squaring(atoms: Atoms, table: Table, longest: int) -> Table:
    """For relations too sparse for a matrix, or over symbolic integers."""
    for _ in range(longest.bit_length()):
        view = View(table, None)
        table = algebra.union(atoms, [table, algebra.join(atoms, view, view)])
        if np.array_equal(table.literals, view.table.literals):
            break
    return table


def closure_above(atoms: Atoms, start: Table, step: View) -> Table:
    """Fresh variables for some superset of `start.*step` that is closed under `step`.

    That needs no gates and one clause per way of taking a step, but is only right where a larger value
    never helps to satisfy the formula.
    """
    reach = closure(atoms, algebra.possible(step.table))
    if (
        atoms.symbolic(np.concatenate([start.cells[:, -1], reach.cells[:, 1:].ravel()])) is not None
        or (step.table.literals == TRUE).all()
    ):
        exact = View(closure(atoms, step.table), step.places)
        return algebra.union(atoms, [start, algebra.join(atoms, View(start, None), exact)])
    circuit, begun = atoms.circuit, algebra.possible(start)
    support = algebra.union(atoms, [begun, algebra.join(atoms, View(begun, None), View(reach, step.places))])
    literals = algebra.lookup(atoms, View(start, None), support.cells)
    undecided = literals != TRUE
    literals[undecided] = circuit.inputs(int(undecided.sum()))
    above = View(support._replace(literals=literals), None)
    for part in (start, algebra.join(atoms, above, step)):
        circuit.require(circuit.either(part.literals ^ 1, algebra.lookup(atoms, above, part.cells)))
    return above.table
