"""Rules for connectives, and for comparing and counting sets."""

import numpy as np

from relmodel.circuit.arrays import Ints, filled
from relmodel.circuit.counters import at_most_one
from relmodel.circuit.gates import FALSE
from relmodel.kernel.nodes import Node, Op
from relmodel.translate import algebra
from relmodel.translate.bindings import Bindings
from relmodel.translate.grounder import Grounder, Rule
from relmodel.translate.membership import contains
from relmodel.translate.table import Table


def _connective(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    """Bindings that an earlier operand settles are dropped before the next one is grounded."""
    count, sign = len(bindings), int(node.op is Op.OR)
    rows = np.arange(count)
    groups, literals = [filled(0, 0)], [filled(0, 0)]
    for arg in node.args:
        groups.append(rows)
        literals.append(grounder.formula(arg, bindings) ^ sign)
        live = np.count_nonzero(literals[-1])
        if not live:
            break
        if live <= 0.75 * len(rows):
            undecided = literals[-1] != FALSE
            rows, bindings = rows[undecided], bindings.take(undecided)
    return grounder.circuit.all_by(np.concatenate(groups), np.concatenate(literals), count) ^ sign


def _not(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    return grounder.formula(node.args[0], bindings) ^ 1


def _iff(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    left, right = node.args
    return grounder.circuit.differ(grounder.formula(left, bindings), grounder.formula(right, bindings)) ^ 1


def any_entry(grounder: Grounder, table: Table, conditions: Ints) -> Ints:
    """[entries] -> [rows]: whether some entry is present and meets its condition."""
    circuit = grounder.circuit
    if table.scalar:
        return circuit.select_by(table.owners, table.literals, conditions, table.rows)
    return circuit.any_by(table.owners, circuit.both(table.literals, conditions), table.rows)


def _escapes(grounder: Grounder, part: Node, whole: Node, bindings: Bindings) -> Ints:
    table = grounder.table(part, bindings)
    return any_entry(grounder, table, contains(grounder, whole, bindings, table.cells) ^ 1)


def _in(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    return _escapes(grounder, node.args[0], node.args[1], bindings) ^ 1


def _equal(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    left, right = node.args
    for one, other in ((left, right), (right, left)):
        if (
            one.op is Op.VARIABLE
            and bindings.source(one) is None
            and grounder.view(other, bindings).table.scalar
        ):
            return _escapes(grounder, one, other, bindings) ^ 1
    missing, extra = _escapes(grounder, left, right, bindings), _escapes(grounder, right, left, bindings)
    return grounder.circuit.either(missing, extra) ^ 1


def _some(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    return algebra.some(grounder.atoms, grounder.table(node.args[0], bindings))


def _lone(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    table = algebra.countable(grounder.atoms, grounder.table(node.args[0], bindings))
    return at_most_one(grounder.circuit, table.owners, table.literals, table.rows)


def _one(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    return grounder.circuit.both(_some(grounder, node, bindings), _lone(grounder, node, bindings))


RULES: dict[Op, Rule] = {
    Op.AND: _connective,
    Op.OR: _connective,
    Op.NOT: _not,
    Op.IFF: _iff,
    Op.IN: _in,
    Op.EQUAL: _equal,
    Op.SOME: _some,
    Op.LONE: _lone,
    Op.ONE: _one,
}
