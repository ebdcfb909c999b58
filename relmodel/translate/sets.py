"""Rules for the terms whose value is a set of tuples."""

import numpy as np

from relmodel.circuit.arrays import columns, filled
from relmodel.kernel.nodes import Node, Op
from relmodel.translate import algebra
from relmodel.translate.bindings import STATE, Bindings
from relmodel.translate.closure import closure, closure_above
from relmodel.translate.grounder import Grounder, Rule
from relmodel.translate.membership import contains, starts_tuple
from relmodel.translate.table import Table, certain, collect, scalars


def _relation(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    tables = [grounder.relations.table(node.data.name, state) for state in bindings.column(STATE).tolist()]
    if len(tables) == 1:
        return tables[0]
    cells = np.concatenate([table.cells for table in tables])
    cells[:, 0] = np.arange(len(tables)).repeat([len(table.literals) for table in tables])
    return Table(
        cells, np.concatenate([table.literals for table in tables]), len(tables), tables[0].determined
    )


def _variable(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    source = bindings.source(node)
    return scalars(bindings.column(node)) if source is None else source.spread(bindings.column(node))


def _constant(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    table = certain(grounder.circuit, grounder.atoms.of_rows(node.data[1], node.arity), len(bindings))
    return table._replace(determined=frozenset(range(node.arity))) if len(node.data[1]) <= 1 else table


def _integers(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    ids = grounder.atoms.of_range(node.data)
    tuples = ids[:, None] if node.op is Op.INTEGERS else columns(ids[:-1], ids[1:])
    return certain(grounder.circuit, tuples, len(bindings))


def _identity(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    table = grounder.table(node.args[0], bindings)
    return Table(table.cells[:, [0, 1, 1]], table.literals, table.rows, frozenset({0, 1}))


def _singleton(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    return scalars(grounder.atoms.of_words(grounder.number(node.args[0], bindings)))


def _union(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    return algebra.union(grounder.atoms, [grounder.table(arg, bindings) for arg in node.args])


def _intersect(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    listed, tested = sorted(
        node.args, key=lambda arg: (grounder.extents.wide(arg), grounder.extents.implicit(arg))
    )
    if not grounder.extents.implicit(tested):
        listed, tested = sorted(node.args, key=lambda arg: grounder.view(arg, bindings).density)
    table = grounder.table(listed, bindings)
    return algebra.filtered(grounder.atoms, table, contains(grounder, tested, bindings, table.cells))


def _difference(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    table = grounder.table(node.args[0], bindings)
    return algebra.filtered(
        grounder.atoms, table, contains(grounder, node.args[1], bindings, table.cells) ^ 1
    )


def _restricted(grounder: Grounder, relation: Node, column: int, allowed: Node, bindings: Bindings) -> Table:
    table = grounder.table(relation, bindings)
    return algebra.filtered(
        grounder.atoms, table, contains(grounder, allowed, bindings, table.cells[:, [0, column]])
    )


def _domain(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    return _restricted(grounder, node.args[1], 1, node.args[0], bindings)


def _range(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    return _restricted(grounder, node.args[0], -1, node.args[1], bindings)


def _override(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    atoms = grounder.atoms
    old, new = (grounder.table(arg, bindings) for arg in node.args)
    kept = algebra.filtered(atoms, old, starts_tuple(grounder, node.args[1], bindings, old.cells) ^ 1)
    return algebra.collapsed(atoms, algebra.union(atoms, [kept, new], old.determined & new.determined - {0}))


def _product(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    left, right = node.args
    return algebra.product(grounder.atoms, grounder.table(left, bindings), grounder.table(right, bindings))


def _join(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    left, right = node.args
    for relation, column, allowed in ((right, 1, left), (left, -1, right)):
        if allowed.arity == 1 and grounder.extents.wide(allowed):
            table = _restricted(grounder, relation, column, allowed, bindings)
            return collect(
                grounder.circuit, np.delete(table.cells, column, axis=1), table.literals, table.rows
            )
    if right.op is Op.CLOSURE_ABOVE and left.arity == 1 and len(bindings) == len(bindings.project(right)[0]):
        # One start for each graph: what it reaches costs n**2 clauses, and the whole closure n**3.
        step = grounder.view(right.args[0], bindings)
        return closure_above(
            grounder.atoms, algebra.join(grounder.atoms, grounder.view(left, bindings), step), step
        )
    return algebra.join(grounder.atoms, grounder.view(left, bindings), grounder.view(right, bindings))


def _transpose(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    table = grounder.table(node.args[0], bindings)
    determined = frozenset(1 - column for column in table.determined)
    return collect(grounder.circuit, table.cells[:, [0, 2, 1]], table.literals, table.rows, determined)


def _closure(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    step = grounder.view(node.args[0], bindings)
    if node.op is Op.CLOSURE_ABOVE:
        return closure_above(grounder.atoms, step.spread(), step)
    return closure(grounder.atoms, step.spread())


def _comprehension(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    variable, domain, body = node.args
    outer = grounder.table(domain, bindings)
    if not len(outer.literals):
        return Table(filled((0, 1 + node.arity), 0), outer.literals, outer.rows)
    inner = bindings.bind(variable, outer.cells[:, 1], outer.owners)
    if node.arity == 1:
        return algebra.filtered(grounder.atoms, outer, grounder.formula(body, inner))
    rest = grounder.table(body, inner)
    cells = columns(outer.cells[rest.owners], rest.cells[:, 1:])
    literals = grounder.circuit.both(outer.literals[rest.owners], rest.literals)
    determined = frozenset(column + 1 for column in rest.determined)
    return Table(cells, literals, outer.rows, determined).relabelled(literals)


def conditional(grounder: Grounder, node: Node, bindings: Bindings) -> Table:
    atoms, condition = grounder.atoms, grounder.formula(node.args[0], bindings)
    then, otherwise = (grounder.table(arg, bindings) for arg in node.args[1:])
    parts = [
        algebra.filtered(atoms, then, condition[then.owners]),
        algebra.filtered(atoms, otherwise, condition[otherwise.owners] ^ 1),
    ]
    return algebra.collapsed(atoms, algebra.union(atoms, parts, then.determined & otherwise.determined))


RULES: dict[Op, Rule] = {
    Op.RELATION: _relation,
    Op.VARIABLE: _variable,
    Op.CONSTANT: _constant,
    Op.INTEGERS: _integers,
    Op.SUCCESSOR: _integers,
    Op.IDENTITY: _identity,
    Op.SINGLETON: _singleton,
    Op.UNION: _union,
    Op.INTERSECT: _intersect,
    Op.DIFFERENCE: _difference,
    Op.OVERRIDE: _override,
    Op.PRODUCT: _product,
    Op.JOIN: _join,
    Op.DOMAIN: _domain,
    Op.RANGE: _range,
    Op.TRANSPOSE: _transpose,
    Op.CLOSURE: _closure,
    Op.CLOSURE_ABOVE: _closure,
    Op.COMPREHENSION: _comprehension,
}
