"""What tells the solutions of a problem apart, and how to look at only a part of them."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from relmodel.kernel import build
from relmodel.kernel.extent import Extents, common
from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.nodes import Node, Op, Relation
from relmodel.kernel.problem import Bound, Column, Constraint, Problem

_IN_SOME_STATE = {
    True: (Op.AFTER, Op.BEFORE, Op.EVENTUALLY, Op.UNTIL, Op.SINCE),
    False: (Op.AFTER, Op.ALWAYS, Op.RELEASES),
}


class Lens(NamedTuple):
    """Two solutions are one if renaming atoms within `classes` makes their `relations` unroll alike.

    The size of a solution is how many of the `counted` atoms those relations hold.
    """

    relations: tuple[str, ...]
    classes: tuple[tuple[str, ...], ...]
    counted: frozenset[str]


def whole(problem: Problem, counted: Collection[str], named: Collection[str] = ()) -> Lens:
    """Sets, fields, parameters and the integers that the goal cannot do without. `named` atoms stay put.

    The problem's witnesses must be relations already.
    """
    goals = [each.formula for each in problem.constraints if each.kind == "goal"]
    seen: set[tuple[Node, bool]] = set()
    needed = {relation for goal in goals for relation in _needed(goal, True, seen)}
    relations = tuple(
        bound.relation.name
        for bound in problem.bounds
        if bound.role in ("set", "field", "parameter")
        or (bound.role == "witness" and bound.relation in needed and _holds_only_integers(bound))
    )
    classes = (tuple(atom for atom in members if atom not in named) for members in interchangeable(problem))
    return Lens(relations, tuple(members for members in classes if len(members) > 1), frozenset(counted))


def observing(problem: Problem, terms: Mapping[str, Node], integers: range) -> Problem:
    """Add a hidden relation for each named term. One whose name starts with `@` is read in state 0 only.

    `integers` is the range of `Int`, which holds every number in those terms.
    """
    extents, span = Extents(problem), problem.constraints[-1].span
    bounds, constraints = list(problem.bounds), list(problem.constraints)
    for name, term in terms.items():
        relation = Relation(name, term.arity, bool(term.timing) and not name.startswith("@"))
        box = tuple(common(column, Column(problem.atoms, integers)) for column in extents.columns(term))
        bounds.append(Bound(relation, (), (box,), _determined(term, extents), "hidden", name))
        equal = build.make(Op.EQUAL, build.relation(relation), term)
        formula = build.make(Op.ALWAYS, equal) if relation.mutable else equal
        constraints.append(Constraint(formula, span, "declaration", name))
    return problem._replace(bounds=tuple(bounds), constraints=tuple(constraints))


def _determined(term: Node, extents: Extents) -> tuple[int, ...]:
    while term.op is Op.PRIME:
        term = term.args[0]
    if term.op is Op.RELATION:
        return extents.bounds[term.data].determined
    value = term.args[-1] if term.op in (Op.COMPREHENSION, Op.PRODUCT) else term
    return (term.arity - 1,) if value.op is Op.SINGLETON else ()


def _needed(formula: Node, holds: bool, seen: set[tuple[Node, bool]]) -> Iterator[Relation]:
    """The witnesses that every solution uses. One under a disjunction may hold anything at all."""
    if (formula, holds) in seen:
        return
    seen.add((formula, holds))
    if formula.op is Op.NOT:
        yield from _needed(formula.args[0], not holds, seen)
    elif formula.op is (Op.AND if holds else Op.OR):
        for part in formula.args:
            yield from _needed(part, holds, seen)
    elif formula.op in _IN_SOME_STATE[holds]:
        yield from _needed(formula.args[-1], holds, seen)
    elif formula.op is Op.IN and holds and formula.args[0].op is Op.RELATION:
        yield formula.args[0].data


def _holds_only_integers(bound: Bound) -> bool:
    return all(isinstance(atom, int) for box in bound.boxes for column in box for atom in column.atoms)
