"""Turn facts into bounds: `r = a->b + ...` pins a relation, and a guard narrows a column of integers.

Preserves the solutions. The facts stay, and cost next to nothing against the new bounds.
"""

from collections.abc import Iterator

from relmodel.kernel.extent import Extents, common
from relmodel.kernel.nodes import Node, Op, Relation, Row
from relmodel.kernel.passes.constants import KnownRows
from relmodel.kernel.passes.guards import allowed_range, implied
from relmodel.kernel.problem import Bound, Column, Problem
from relmodel.kernel.rewrite import conjuncts, factors

Image = tuple[Relation, range]  # all of a relation, seen through some of its columns


def tighten(problem: Problem) -> Problem:
    facts = [part for constraint in problem.constraints for part in _lasting(constraint.formula)]
    bounds = {bound.relation: bound for bound in problem.bounds}
    known = KnownRows(problem)
    for fact in facts:
        for relation, rows in _pinned(fact, bounds, known):
            if _allows(bounds[relation], rows):
                bounds[relation] = bounds[relation]._replace(lower=rows, boxes=())
    if any(column.integers for bound in bounds.values() for box in bound.boxes for column in box):
        narrower = _Narrower(problem, facts, known)
        for fact in facts:
            for relation, place, allowed in narrower.limits(fact, {}):
                boxes = [
                    (*box[:place], common(box[place], allowed), *box[place + 1 :])
                    if box[place].integers
                    else box
                    for box in bounds[relation].boxes
                ]
                bounds[relation] = bounds[relation]._replace(boxes=tuple(boxes))
    return problem._replace(bounds=tuple(bounds.values()))


def _lasting(formula: Node) -> Iterator[Node]:
    """The conjuncts that hold in every state, and speak of that state alone."""
    for part in conjuncts(formula):
        if part.timing is None:
            yield part
        elif part.op is Op.ALWAYS and (timing := part.args[0].timing) and timing.local and not timing.ahead:
            yield part.args[0]


def _pinned(
    fact: Node, bounds: dict[Relation, Bound], known: KnownRows
) -> Iterator[tuple[Relation, tuple[Row, ...]]]:
    if fact.op is not Op.EQUAL:
        return
    for side, value in (fact.args, fact.args[::-1]):
        match side:
            case Node(Op.RELATION, _, relation) if (rows := known(value)) is not None:
                yield relation, rows
            case Node(Op.JOIN, (owner, Node(Op.RELATION, _, relation))) if owner.arity == 1:
                rows, owners, bound = known(value), known(owner) or (), bounds[relation]
                sole = len(owners) == 1 and all(box[0] == Column(owners[0]) for box in bound.boxes)
                if rows is not None and sole and not bound.lower:
                    yield relation, tuple(owners[0] + row for row in rows)


def _allows(bound: Bound, rows: tuple[Row, ...]) -> bool:
    boxes = [[(set(column.atoms), column.integers) for column in box] for box in bound.boxes]
    return set(bound.lower) <= set(rows) and all(
        any(
            all(
                atom in atoms or (isinstance(atom, int) and atom in values)
                for atom, (atoms, values) in zip(row, box, strict=True)
            )
            for box in boxes
        )
        for row in set(rows) - set(bound.lower)
    )


class _Narrower:
    def __init__(self, problem: Problem, facts: list[Node], known: KnownRows) -> None:
        self.extents, self.known = Extents(problem), known
        self.declared: set[tuple[Relation, int, Node]] = {
            (fact.args[0].data, place, factor)
            for fact in facts
            if fact.op is Op.IN and fact.args[0].op is Op.RELATION
            if len(parts := factors(fact.args[1])) == fact.args[0].arity
            for place, factor in enumerate(parts)
        }

    def limits(self, fact: Node, domains: dict[Node, Node]) -> Iterator[tuple[Relation, int, Column]]:
        """What the fact allows in columns of relations. `domains` has the universals around it."""
        if fact.op in (Op.IN, Op.EQUAL) and (image := self.image(fact.args[0], domains)):
            for place, column in zip(image[1], self.extents.columns(fact.args[1]), strict=True):
                yield image[0], place, column
        if fact.op is Op.ALL:
            variable, domain, body = fact.args
            if image := self.image(domain, domains):
                named = tuple(atom for atom in self.extents.columns(domain)[0].atoms if isinstance(atom, str))
                yield image[0], image[1][0], Column(named, allowed_range(variable, list(implied(body, True))))
            if not domain.free and variable not in domains:
                yield from self.limits(body, {**domains, variable: domain})

    def image(self, node: Node, domains: dict[Node, Node]) -> Image | None:
        """If the term leaves out no tuple of a relation. Each universal must be used, and only once."""
        if node.op is Op.RELATION:
            return None if domains else (node.data, range(node.arity))
        if node.op is Op.JOIN:
            left, right = node.args
            for key, rest, first in ((left, right, True), (right, left, False)):
                others = {variable: domain for variable, domain in domains.items() if variable is not key}
                if key.arity == 1 and (image := self.image(rest, others)):
                    relation, places = image
                    if self.covers(domains.get(key, key), relation, places[0 if first else -1]):
                        return relation, places[1:] if first else places[:-1]
        return None

    def covers(self, node: Node, relation: Relation, place: int) -> bool:
        if (relation, place, node) in self.declared:
            return True
        if (rows := self.known(node)) is not None:
            bound = self.extents.bounds[relation]
            held = [box[place] for box in bound.boxes]
            return all(not each.integers and set(rows).issuperset(zip(each.atoms)) for each in held)
        return node.op is Op.UNION and any(self.covers(arg, relation, place) for arg in node.args)
