"""What multiplicity marks say, on a set, beside an arrow and in a `seq`."""

from collections.abc import Iterator
from typing import NamedTuple

from relmodel.kernel.build import conjunction, implication, make
from relmodel.kernel.nodes import Node, Op
from relmodel.lower.formulas import MULTIPLICITY, Binder, factors, for_all, fresh, join


class Marked(NamedTuple):
    """A bound with its marks. Those beside an arrow are the `marks` of its two `sides`."""

    within: Node
    marks: tuple[str, ...] = ()
    sides: tuple["Marked", ...] = ()
    seq: bool = False

    def marked(self, mark: str) -> "Marked":
        return self if mark == "set" else self._replace(marks=(*self.marks, mark))

    def all_marks(self) -> set[str]:
        return set(self.marks).union(*(side.all_marks() for side in self.sides))

    def determined(self) -> set[int]:
        """The columns in which no two tuples alone differ."""
        if "one" in self.marks or "lone" in self.marks:
            return set(range(self.within.arity))
        if not self.sides:
            return set()
        left, right = self.sides
        return left.determined() | {left.within.arity + column for column in right.determined()}


def obeys(value: Node, bound: Marked, univ: Node) -> list[Node]:
    """What the marks require of a value that lies within the bound."""
    formulas = [make(MULTIPLICITY[mark], value) for mark in bound.marks]
    if bound.sides:
        left, right = bound.sides
        formulas += _each_image(value, left.within, right, univ, forwards=True)
        formulas += _each_image(value, right.within, left, univ, forwards=False)
        if bound.seq:
            formulas.append(_no_gaps(value, left.within))
    return formulas


def _each_image(value: Node, keys: Node, bound: Marked, univ: Node, forwards: bool) -> Iterator[Node]:
    """For each tuple of `keys`, what it maps to, or else what maps to it, obeys the bound's marks."""
    marks = bound.all_marks()
    if not marks:
        return

    def select(atom: Node, relation: Node) -> Node:
        return join(atom, relation) if forwards else join(relation, atom)

    def leading(relation: Node) -> Node:
        while relation.arity > 1:
            relation = join(relation, univ) if forwards else join(univ, relation)
        return relation

    binders: list[Binder] = []
    for factor in factors(keys)[:: 1 if forwards else -1]:
        for _ in range(factor.arity):
            key = fresh("key", value, keys, bound.within)
            domain = leading(factor)
            # `lone` holds of every unused key, so a range that may be wide need not be visited.
            if domain.op is Op.INTEGERS and marks == {"lone"} and domain.data.start < 0:
                domain = leading(value)
            binders.append(Binder(key, domain))
            value = select(key, value)
            if factor.arity > 1:
                factor = select(key, factor)
    yield for_all(binders, conjunction(obeys(value, bound, univ)))


def _no_gaps(sequence: Node, indices: Node) -> Node:
    index = fresh("index", sequence)
    following = join(index, Node(Op.SUCCESSOR, (), indices.data))
    used = implication(make(Op.SOME, join(following, sequence)), make(Op.SOME, join(index, sequence)))
    return make(Op.ALL, index, indices, used)
