"""Shorthands for making nodes. They do no optimising: that is the passes' job."""

from collections.abc import Iterable

from relmodel.kernel.nodes import TRUE, Node, Op, Relation, Row, Variable


def make(op: Op, *args: Node) -> Node:
    return Node(op, args)


def relation(declared: Relation) -> Node:
    return Node(Op.RELATION, (), declared)


def variable(serial: int, name: str, arity: int = 1) -> Node:
    return Node(Op.VARIABLE, (), Variable(serial, name, arity))


def constant(arity: int, rows: Iterable[Row] = ()) -> Node:
    return Node(Op.CONSTANT, (), (arity, tuple(rows)))


def integers(values: range) -> Node:
    return Node(Op.INTEGERS, (), values)


def literal(value: int) -> Node:
    return Node(Op.LITERAL, (), value)


def conjunction(parts: Iterable[Node]) -> Node:
    return _chain(Op.AND, parts)


def disjunction(parts: Iterable[Node]) -> Node:
    return _chain(Op.OR, parts)


def union(arity: int, parts: Iterable[Node]) -> Node:
    args = tuple(parts)
    return _chain(Op.UNION, args) if args else constant(arity)


def negation(formula: Node) -> Node:
    return formula.args[0] if formula.op is Op.NOT else make(Op.NOT, formula)


def implication(premise: Node, conclusion: Node) -> Node:
    return make(Op.OR, negation(premise), conclusion)


def empty(expression: Node) -> Node:
    return make(Op.NOT, make(Op.SOME, expression))


def once(formula: Node) -> Node:
    return make(Op.SINCE, TRUE, formula)


def triggered(left: Node, right: Node) -> Node:
    return negation(make(Op.SINCE, negation(left), negation(right)))


def historically(formula: Node) -> Node:
    return negation(once(negation(formula)))


def later(term: Node, steps: int) -> Node:
    """The term's value after so many steps."""
    for _ in range(steps if term.timing else 0):
        term = make(Op.PRIME, term)
    return term


def _chain(op: Op, parts: Iterable[Node]) -> Node:
    args = tuple(parts)
    return args[0] if len(args) == 1 else Node(op, args)
