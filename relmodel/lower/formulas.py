"""Kernel formulas for what the language has and the kernel lacks: declarations, `disj` and orders."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from relmodel.kernel.build import conjunction, empty, implication, make, negation, union, variable
from relmodel.kernel.nodes import Node, Op

MULTIPLICITY = {"one": Op.ONE, "lone": Op.LONE, "some": Op.SOME}


class Binder(NamedTuple):
    """A declared variable. It is one atom of its domain if `scalar`, and otherwise any subset."""

    variable: Node
    domain: Node
    scalar: bool = True
    guards: tuple[Node, ...] = ()


def depth_of(terms: Iterable[Node]) -> int:
    """The least serial number that captures no free variable of the terms."""
    return max((free.data.serial + 1 for term in terms for free in term.free), default=0)


def fresh(name: str, *around: Node) -> Node:
    return variable(depth_of(around), name)


def exists(binders: Sequence[Binder], body: Node) -> Node:
    for name, domain, scalar, guards in reversed(binders):
        body = make(Op.EXISTS if scalar else Op.SOME_SET, name, domain, conjunction((*guards, body)))
    return body


def for_all(binders: Sequence[Binder], body: Node) -> Node:
    for binder in reversed(binders):
        if binder.scalar:
            guarded = implication(conjunction(binder.guards), body) if binder.guards else body
            body = make(Op.ALL, binder.variable, binder.domain, guarded)
        else:
            body = negation(exists([binder], negation(body)))
    return body


def comprehension(binders: Sequence[Binder], body: Node) -> Node:
    body = conjunction([*(guard for binder in binders for guard in binder.guards), body])
    for binder in reversed(binders):
        body = make(Op.COMPREHENSION, binder.variable, binder.domain, body)
    return body


def join(left: Node, right: Node) -> Node:
    return make(Op.JOIN, left, right)


def product(factors: Iterable[Node]) -> Node:
    return reduce(lambda left, right: make(Op.PRODUCT, left, right), factors)


def factors(term: Node) -> list[Node]:
    return [part for arg in term.args for part in factors(arg)] if term.op is Op.PRODUCT else [term]


def apart(left: Node, right: Node) -> Node:
    return empty(make(Op.INTERSECT, left, right))


def disjoint(sets: Sequence[Node]) -> list[Node]:
    """Formulas saying that no two of the sets overlap. Halving keeps them short for many sets."""
    if len(sets) < 2:
        return []
    left, right = sets[: len(sets) // 2], sets[len(sets) // 2 :]
    arity = sets[0].arity
    return [apart(union(arity, left), union(arity, right)), *disjoint(left), *disjoint(right)]


def total_order(elements: Node, first: Node, successor: Node) -> Node:
    each = fresh("element", elements, first, successor)
    unbranched = conjunction(make(Op.LONE, side) for side in (join(each, successor), join(successor, each)))
    reached = make(Op.UNION, first, join(first, make(Op.CLOSURE, successor)))
    return conjunction(
        [
            make(Op.ONE, first),
            make(Op.IN, first, elements),
            make(Op.IN, successor, product((elements, elements))),
            empty(join(successor, first)),
            make(Op.ALL, each, elements, unbranched),
            make(Op.IN, elements, reached),
        ]
    )


def in_every_state(formula: Node) -> Node:
    return formula if formula.timing is None else make(Op.ALWAYS, formula)
