"""Rules for quantifiers: expand over the domain, or let the solver choose a witness.

A chosen witness only shows that a quantifier holds. Where it may also have to fail, the grounder keeps
a `Site`, and the engine adds each witness that the solver overlooks (see `engine.search`).
"""

import numpy as np

from relmodel.circuit.arrays import Ints, columns, filled
from relmodel.circuit.counters import at_most_one
from relmodel.circuit.gates import FALSE, TRUE
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Rows
from relmodel.translate import algebra
from relmodel.translate.bindings import Bindings
from relmodel.translate.formulas import any_entry
from relmodel.translate.grounder import Grounder, Rule, Site
from relmodel.translate.membership import contains
from relmodel.translate.relations import fresh_words
from relmodel.translate.table import FIRST_COLUMN, Table, certain, collect

_WIDEST_EXPANDED = 1 << 10
_MOST_EXPANDED = 1 << 18


def _first_order(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    variable, domain, body = node.args
    sign = int(node.op is Op.ALL)
    if grounder.extents.wide(domain):
        size = grounder.extents.columns(domain)[0].size
        if size > _WIDEST_EXPANDED or size * len(bindings) > _MOST_EXPANDED:
            return _site(grounder, node, bindings, _any_atom(grounder, domain, len(bindings))) ^ sign
    table = grounder.table(domain, bindings)
    if not len(table.literals):
        return filled(len(bindings), FALSE ^ sign)
    holds = grounder.formula(body, bindings.bind(variable, table.cells[:, 1], table.owners))
    return any_entry(grounder, table, holds ^ sign) ^ sign


def _choose(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    domain = node.args[1]
    if grounder.extents.wide(domain):
        return _witnessed(grounder, node, bindings, _any_atom(grounder, domain, len(bindings)))
    table = grounder.table(domain, bindings)
    if len(table.literals) <= table.rows:
        return _first_order(grounder, node, bindings)
    return _witnessed(grounder, node, bindings, table if table.scalar else _one_of(grounder, table))


def _some_set(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    table = grounder.table(node.args[1], bindings)
    subset = Table(table.cells, grounder.circuit.inputs(len(table.literals)), table.rows)
    only_positive = bool(node.data)
    return (_witnessed if only_positive else _site)(grounder, node, bindings, subset)


def _any_atom(grounder: Grounder, domain: Node, rows: int) -> Table:
    """For each binding, at most one atom of the domain's type, with an integer as bits."""
    atoms, circuit, (column,) = grounder.atoms, grounder.circuit, grounder.extents.columns(domain)
    candidates = np.tile(atoms.ids(column.atoms), (rows, 1))
    if column.integers:
        candidates = columns(candidates, atoms.of_words(fresh_words(atoms, rows, column.integers)))
    cells = columns(np.arange(rows).repeat(candidates.shape[1]), candidates.ravel())
    return _one_of(grounder, collect(circuit, cells, filled(len(cells), TRUE), rows))


def _one_of(grounder: Grounder, candidates: Table) -> Table:
    """For each binding, the solver's choice of at most one of its entries."""
    circuit = grounder.circuit
    chosen = Table(candidates.cells, circuit.inputs(len(candidates.literals)), candidates.rows, FIRST_COLUMN)
    circuit.require(at_most_one(circuit, chosen.owners, chosen.literals, chosen.rows))
    return algebra.collapsed(grounder.atoms, chosen)


def _witnessed(grounder: Grounder, node: Node, bindings: Bindings, witness: Table) -> Ints:
    """Whether each binding's witness lies in the domain and satisfies the body; for ALL, breaks it."""
    variable, domain, body = node.args
    circuit = grounder.circuit
    fits = any_entry(grounder, witness, contains(grounder, domain, bindings, witness.cells) ^ 1) ^ 1
    if node.op is not Op.SOME_SET:
        fits = circuit.both(fits, algebra.some(grounder.atoms, witness))
    holds = grounder.formula(body, bindings.bind(variable, np.arange(len(bindings)), source=witness))
    return circuit.both(fits, holds ^ int(node.op is Op.ALL))


def _site(grounder: Grounder, node: Node, bindings: Bindings, witness: Table) -> Ints:
    found = _witnessed(grounder, node, bindings, witness)
    grounder.horizon_of(node).sites.append(Site(node, bindings, grounder.horizon, found, set()))
    return found


def refine(grounder: Grounder, site: Site, row: int, witness: Rows) -> None:
    """Require that one binding's quantifier finds a witness whenever this value is one."""
    tuples = grounder.atoms.of_rows(sorted(witness, key=repr), site.node.args[0].arity)
    with grounder.within(site.horizon):
        bindings = site.bindings.take(np.array([row]))
        works = _witnessed(grounder, site.node, bindings, certain(grounder.circuit, tuples))
    grounder.circuit.require(grounder.circuit.either(works ^ 1, site.found[[row]]))


RULES: dict[Op, Rule] = {
    Op.ALL: _first_order,
    Op.EXISTS: _first_order,
    Op.CHOOSE: _choose,
    Op.SOME_SET: _some_set,
}
