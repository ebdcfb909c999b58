"""Whether given tuples are in an expression, without listing a product, an identity or a wide range."""

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Ints, columns, filled
from relmodel.circuit.gates import FALSE
from relmodel.kernel.nodes import FORMULA, Node, Op
from relmodel.translate import algebra
from relmodel.translate.bindings import STATE, Bindings
from relmodel.translate.grounder import Grounder
from relmodel.translate.table import View, collect


def contains(grounder: Grounder, node: Node, bindings: Bindings, cells: Ints) -> Ints:
    """[n, 1 + arity], each a binding's row and a tuple -> [n] literals."""
    if not len(cells):
        return filled(0, FALSE)
    if node.arity == FORMULA:
        return grounder.formula(node, bindings)[cells[:, 0]]
    circuit, atoms, args = grounder.circuit, grounder.atoms, node.args

    def inside(arg: Node, *places: int) -> Ints:
        return contains(grounder, arg, bindings, cells[:, [0, *places]] if places else cells)

    match node.op if grounder.extents.implicit(node) else None:
        case Op.INTEGERS:
            return atoms.within(cells[:, 1], node.data)
        case Op.SUCCESSOR:
            following = words.add(circuit, atoms.words(cells[:, 1]), words.repeated(1, len(cells)))
            ends = circuit.both(atoms.within(cells[:, 1], node.data), atoms.within(cells[:, 2], node.data))
            return circuit.both(ends, words.equal(circuit, following, atoms.words(cells[:, 2])))
        case Op.IDENTITY:
            return circuit.both(atoms.same(cells[:, 1], cells[:, 2]), inside(args[0], 1))
        case Op.PRODUCT:
            split = 1 + args[0].arity
            return circuit.both(
                inside(args[0], *range(1, split)), inside(args[1], *range(split, 1 + node.arity))
            )
        case Op.UNION:
            return circuit.any_across(columns(*[inside(arg) for arg in args]))
        case Op.INTERSECT:
            return circuit.both(inside(args[0]), inside(args[1]))
        case Op.DIFFERENCE:
            return circuit.both(inside(args[0]), inside(args[1]) ^ 1)
        case Op.DOMAIN:
            return circuit.both(inside(args[0], 1), inside(args[1]))
        case Op.RANGE:
            return circuit.both(inside(args[0]), inside(args[1], node.arity))
        case Op.TRANSPOSE:
            return inside(args[0], 2, 1)
        case Op.OVERRIDE:
            kept = circuit.both(inside(args[0]), starts_tuple(grounder, args[1], bindings, cells) ^ 1)
            return circuit.either(kept, inside(args[1]))
        case Op.IF:
            return circuit.choose(
                grounder.formula(args[0], bindings)[cells[:, 0]], inside(args[1]), inside(args[2])
            )
        case Op.PRIME if node.timing and node.timing.local:
            return contains(grounder, args[0], bindings.bind(STATE, bindings.column(STATE) + 1), cells)
        case Op.COMPREHENSION:
            inner = bindings.bind(args[0], cells[:, 1], cells[:, 0])
            rest = columns(np.arange(len(cells)), cells[:, 2:])
            return circuit.both(inside(args[1], 1), contains(grounder, args[2], inner, rest))
    return algebra.lookup(atoms, grounder.view(node, bindings), cells)


def starts_tuple(grounder: Grounder, node: Node, bindings: Bindings, cells: Ints) -> Ints:
    """[n, 1 + k] -> [n] literals: whether each tuple's first atom starts a tuple of the expression."""
    table, places = grounder.view(node, bindings)
    heads = collect(grounder.circuit, table.cells[:, :2], table.literals, table.rows)
    return algebra.lookup(grounder.atoms, View(heads, places), cells[:, :2])
