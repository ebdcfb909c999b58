"""Rearranges a quantifier so that few bindings have to be tried.

Every binder searches its domain for atoms that satisfy a conjunction. A conjunct that does not mention
the variable is tested once, outside, and one such as `y in x.f` narrows the domain instead. A conjunct
that divides stays where it is, behind whatever guards its divisor.
"""

from typing import NamedTuple

from relmodel.kernel.build import conjunction, literal, make, negation
from relmodel.kernel.nodes import Node, Op


class Search(NamedTuple):
    """If all of `before` hold, the atoms of `domain` with a value in `least..most` that satisfy `each`."""

    before: list[Node]
    domain: Node
    least: list[Node]
    most: list[Node]
    each: list[Node]


class Planner:
    """Plans searches, remembering what it has learnt about shared terms."""

    def __init__(self) -> None:
        self._divides: dict[Node, bool] = {}
        self._conjuncts: dict[Node, list[Node]] = {}

    def divides(self, node: Node) -> bool:
        """Whether evaluating the term might divide by zero."""
        if (known := self._divides.get(node)) is None:
            known = node.op in (Op.DIVIDE, Op.REMAINDER) or any([self.divides(arg) for arg in node.args])  # noqa: C419
            self._divides[node] = known
        return known

    def search(self, variable: Node, domain: Node, condition: Node, atoms: bool = True) -> Search:
        """How to find the atoms, or if not `atoms` the subsets, of `domain` that satisfy `condition`."""
        before, each = self._split(variable, condition)
        least: list[Node] = []
        most: list[Node] = []
        remaining = []
        narrowed = domain
        for part in each:
            if not atoms or self.divides(part):
                remaining.append(part)
            elif exact := _exact_domain(variable, narrowed, part):
                narrowed = exact
            elif limits := _limits(variable, part):
                least += limits[0]
                most += limits[1]
            else:
                narrowed = _rough_domain(variable, narrowed, part)
                remaining.append(part)
        return Search(before, narrowed, least, most, remaining)

    def _split(self, variable: Node, condition: Node) -> tuple[list[Node], list[Node]]:
        outside: list[Node] = []
        inside: list[Node] = []
        for part in self._flatten(condition):
            (inside if variable in part.free or self.divides(part) else outside).append(part)
        return outside, inside

    def _flatten(self, formula: Node) -> list[Node]:
        if (known := self._conjuncts.get(formula)) is not None:
            return known
        negated = formula.op is Op.NOT
        inner = formula.args[0] if negated else formula
        match inner.op, negated:
            case (Op.AND, False) | (Op.OR, True) | (Op.NOT, True):
                flip = inner.op is Op.OR
                parts = [p for arg in inner.args for p in self._flatten(negation(arg) if flip else arg)]
            case (Op.EXISTS | Op.CHOOSE, False) | (Op.ALL, True):
                variable, domain, body = inner.args
                outside, inside = self._split(variable, negation(body) if negated else body)
                parts = [*outside, make(Op.EXISTS, variable, domain, conjunction(inside))]
            case _:
                parts = [formula]
        parts = self._conjuncts[formula] = list(dict.fromkeys(parts))
        return parts


def _exact_domain(variable: Node, domain: Node, guard: Node) -> Node | None:
    match guard:
        case Node(Op.IN, (left, right)) if left is variable and variable not in right.free:
            return make(Op.INTERSECT, domain, right)
    return None


def _limits(variable: Node, guard: Node) -> tuple[list[Node], list[Node]] | None:
    """The least and the greatest value that a comparison leaves the variable."""
    negated = guard.op is Op.NOT
    comparison = guard.args[0] if negated else guard
    if comparison.op is not Op.LESS and (negated or comparison.op is not Op.SAME):
        return None
    left, right = comparison.args
    value = make(Op.SUM, variable)
    other = right if left is value else left
    if value not in comparison.args or variable in other.free:
        return None
    if comparison.op is Op.SAME:
        return [other], [other]
    if left is value:
        return ([other], []) if negated else ([], [make(Op.SUBTRACT, other, literal(1))])
    return ([], [other]) if negated else ([make(Op.ADD, other, literal(1))], [])


def _rough_domain(variable: Node, domain: Node, guard: Node) -> Node:
    """A part of `domain` that holds every atom that satisfies `guard`."""
    match guard:
        case Node(Op.IN | Op.EQUAL, sides) | Node(Op.SOME, (Node(Op.INTERSECT, sides),)):
            for term, target in (sides, sides[::-1]):
                if variable in target.free or not (found := _meeting(variable, term, target)):
                    continue
                narrowed = make(Op.INTERSECT, domain, found)
                if guard.op is Op.SOME or term is variable and guard.op is Op.EQUAL:
                    return narrowed
                if guard.op is Op.EQUAL or target is sides[0]:  # an empty target is in any term
                    return make(Op.IF, make(Op.SOME, target), narrowed, domain)
            if guard.op is Op.IN and sides[0].op is Op.PRODUCT and variable not in sides[1].free:
                return _paired_domain(variable, domain, sides[0], sides[1])
    return domain


def _paired_domain(variable: Node, domain: Node, pair: Node, relation: Node) -> Node:
    """The atoms that may satisfy `pair in relation`."""
    left, right = pair.args
    other = left if right is variable else right
    if variable not in pair.args or variable in other.free or other.arity != 1:
        return domain
    found = make(Op.JOIN, other, relation) if right is variable else make(Op.JOIN, relation, other)
    return make(Op.IF, make(Op.SOME, other), make(Op.INTERSECT, domain, found), domain)


def _meeting(variable: Node, term: Node, target: Node) -> Node | None:
    """The atoms for which `term`, a chain of joins from the variable, shares an atom with `target`."""
    if term is variable:
        return target
    if term.op is Op.JOIN and term.arity == 1:
        left, right = term.args
        if left.arity == 1 and variable not in right.free:
            return _meeting(variable, left, make(Op.JOIN, right, target))
        if right.arity == 1 and variable not in left.free:
            return _meeting(variable, right, make(Op.JOIN, target, left))
    return None
