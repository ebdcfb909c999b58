"""Rules for integer terms, and for comparing them."""

from collections.abc import Callable

import numpy as np

from relmodel.circuit import products, words
from relmodel.circuit.arrays import Ints, columns, filled
from relmodel.circuit.counters import at_least
from relmodel.circuit.gates import FALSE, Circuit
from relmodel.circuit.words import Words
from relmodel.kernel.nodes import NUMBER, Node, Op
from relmodel.translate import algebra, sets
from relmodel.translate.bindings import Bindings
from relmodel.translate.grounder import Grounder, Rule
from relmodel.translate.table import Table

# A totalizer has about this many gates per entry, so past it adders are the better buy.
_LONGEST_TALLY = 64
_MOST_TALLY_GATES = 500_000

_ARITHMETIC: dict[Op, Callable[[Circuit, Words, Words], Words]] = {
    Op.ADD: words.add,
    Op.SUBTRACT: words.subtract,
    Op.MULTIPLY: products.multiply,
    Op.DIVIDE: products.divide,
    Op.REMAINDER: products.remainder,
    Op.SHIFT_LEFT: products.shift_left,
    Op.SHIFT_RIGHT: products.shift_right,
}


def _literal(grounder: Grounder, node: Node, bindings: Bindings) -> Words:
    return words.repeated(node.data, len(bindings))


def _arithmetic(grounder: Grounder, node: Node, bindings: Bindings) -> Words:
    left, right = node.args
    return _ARITHMETIC[node.op](
        grounder.circuit, grounder.number(left, bindings), grounder.number(right, bindings)
    )


def _resize(grounder: Grounder, node: Node, bindings: Bindings) -> Words:
    resize = words.wrapped if node.op is Op.WRAP else words.unsigned
    return resize(grounder.number(node.args[0], bindings), node.data)


def _count(grounder: Grounder, node: Node, bindings: Bindings) -> Words:
    table = algebra.countable(grounder.atoms, grounder.table(node.args[0], bindings))
    ones = Words(columns(table.literals, filled(len(table.literals), FALSE)), 0, 1)
    return words.total_by(grounder.circuit, table.owners, ones, table.rows)


def _total(grounder: Grounder, table: Table, terms: Words) -> Words:
    """The sum, for each binding, of the terms of the entries that are present."""
    circuit = grounder.circuit
    if table.scalar:
        return words.select_by(circuit, table.owners, table.literals, terms, table.rows)
    return words.total_by(circuit, table.owners, words.masked(circuit, table.literals, terms), table.rows)


def _sum(grounder: Grounder, node: Node, bindings: Bindings) -> Words:
    atoms, table = grounder.atoms, grounder.table(node.args[0], bindings)
    table = algebra.without_repeats(
        atoms, table.relabelled(table.literals * (table.cells[:, 1] >= atoms.named))
    )
    return _total(grounder, table, atoms.words(table.cells[:, 1]))


def _sum_over(grounder: Grounder, node: Node, bindings: Bindings) -> Words:
    variable, domain, body = node.args
    table = algebra.without_repeats(grounder.atoms, grounder.table(domain, bindings))
    if not len(table.literals):
        return words.repeated(0, len(bindings))
    return _total(
        grounder, table, grounder.number(body, bindings.bind(variable, table.cells[:, 1], table.owners))
    )


def _conditional(grounder: Grounder, node: Node, bindings: Bindings) -> Words | Table:
    if node.arity != NUMBER:
        return sets.conditional(grounder, node, bindings)
    then, otherwise = (grounder.number(arg, bindings) for arg in node.args[1:])
    return words.choose(grounder.circuit, grounder.formula(node.args[0], bindings), then, otherwise)


def _comparison(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    circuit = grounder.circuit
    if "tallies" not in grounder.disabled and (tallies := _tallies(grounder, node, bindings)):
        left, right = tallies
        gaps = circuit.both(left ^ 1, right)
        if node.op is Op.LESS:
            return circuit.any_across(gaps)
        return circuit.any_across(columns(gaps, circuit.both(left, right ^ 1))) ^ 1
    compare = words.less if node.op is Op.LESS else words.equal
    return compare(circuit, grounder.number(node.args[0], bindings), grounder.number(node.args[1], bindings))


def _tallies(grounder: Grounder, node: Node, bindings: Bindings) -> list[Ints] | None:
    """Both sides in unary, [rows, k] each, if each is a size or a literal and one of them is small."""
    sides: list[Table | int] = []
    largest = []
    for arg in node.args:
        inner = arg.args[0] if arg.op is Op.WRAP else arg
        if inner.op is Op.COUNT:
            sides.append(table := algebra.countable(grounder.atoms, grounder.table(inner.args[0], bindings)))
            largest.append(int(np.bincount(table.owners).max(initial=0)))
        elif inner.op is Op.LITERAL and inner.data >= 0:
            sides.append(inner.data)
            largest.append(inner.data)
        else:
            return None
        if arg.op is Op.WRAP and largest[-1].bit_length() >= arg.data:
            return None
    most = min(largest) + 1
    entries = sum(len(side.literals) for side in sides if isinstance(side, Table))
    if most > _LONGEST_TALLY or entries * most > _MOST_TALLY_GATES:
        return None
    return [
        at_least(grounder.circuit, side.owners, side.literals, side.rows, most)
        if isinstance(side, Table)
        else np.tile(np.arange(most + 1) <= min(side, most), (len(bindings), 1)).astype(np.int64)
        for side in sides
    ]


RULES: dict[Op, Rule] = {
    Op.LITERAL: _literal,
    Op.COUNT: _count,
    Op.SUM: _sum,
    Op.SUM_OVER: _sum_over,
    Op.WRAP: _resize,
    Op.UNSIGNED: _resize,
    Op.IF: _conditional,
    Op.LESS: _comparison,
    Op.SAME: _comparison,
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
}
