"""Fields as relations: their bounds, and the facts that their declarations imply."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING

from relmodel.kernel import build
from relmodel.kernel.build import conjunction, make, negation
from relmodel.kernel.nodes import Node, Op, Relation, Row
from relmodel.kernel.problem import Bound, Box, Column, Constraint
from relmodel.lower.confined import column_ranges, overlap
from relmodel.lower.formulas import (
    Binder,
    apart,
    factors,
    for_all,
    in_every_state,
    join,
    product,
)
from relmodel.lower.marks import Marked, obeys
from relmodel.lower.orders import Ordering, is_singleton
from relmodel.lower.reach import walk
from relmodel.lower.scopes import Sizes
from relmodel.lower.signatures import Signatures
from relmodel.lower.terms import Names, Terms
from relmodel.model import INT, UNIV, Expr, Field, Model, Sig
from relmodel.source import ModelError

if TYPE_CHECKING:
    from relmodel.lower.data import Pinning

MAX_TUPLES = 50_000_000

_THIS = build.variable(0, "this")
_HOW_MANY = {"one": "exactly one", "lone": "at most one", "some": "at least one"}


def field_relations(model: Model) -> dict[Field, Node]:
    """The fields that the solver chooses: all but those that can be replaced by their definitions."""
    return {
        field: build.relation(Relation(field.label, 1 + field.bound.arity, field.var))
        for field in model.fields
        if not field.defined or any(expr.value is field for expr in walk([field.bound]))
    }


def pinned_rows(orders: Sequence[Ordering], sigs: Signatures) -> dict[Field, tuple[Row, ...]]:
    rows: dict[Field, tuple[Row, ...]] = {}
    for order in orders:
        if order.pinned:
            atoms = sigs.columns[order.sig].atoms
            rows[order.first] = ((sigs.columns[order.first.sig].atoms[0], atoms[0]),)
            rows[order.next] = tuple(
                (sigs.columns[order.next.sig].atoms[0], *pair) for pair in pairwise(atoms)
            )
    return rows


def each_atom(sig: Sig, terms: Terms) -> tuple[list[Binder], Names]:
    """`all this: sig`, which for a singleton needs no quantifier."""
    assert sig.this
    if is_singleton(sig):
        return [], Names({sig.this: terms.sigs[sig]}, sig.library)
    return [Binder(_THIS, terms.sigs[sig])], Names({sig.this: _THIS}, sig.library)


class Fields:
    """Gathers the bounds and the implicit facts of all fields."""

    def __init__(
        self,
        model: Model,
        sizes: Sizes,
        sigs: Signatures,
        terms: Terms,
        pinned: Mapping[Field, tuple[Row, ...]],
        given: "Pinning | None" = None,
    ) -> None:
        self._sizes, self._sigs, self._terms, self._given = sizes, sigs, terms, given
        self.bounds: list[Bound] = []
        self.constraints: list[Constraint] = []
        for field in model.fields:
            term = terms.field(field)
            binders, names = each_atom(field.sig, terms)
            bound = terms.marked(field.bound, names)
            if field in pinned:
                self.bounds.append(Bound(term.data, pinned[field], (), (), "field", field.label))
            elif term.op is Op.RELATION:
                self.bounds.append(self._bound(field, term, bound))
            (this,) = names.values.values()
            facts = self._defined if field.defined else self._declared
            for formula, label in facts(field, binders, this, bound):
                self.constraints.append(Constraint(in_every_state(formula), field.span, "declaration", label))

    def _bound(self, field: Field, term: Node, bound: Marked) -> Bound:
        determined = {1 + column for column in bound.determined()} | ({0} if field.disjoint else set())
        boxes = self._boxes(field)
        if any(column.integers for box in boxes for column in box[1:]):
            ranges = column_ranges(make(Op.PRODUCT, _THIS, bound.within))
            boxes = [
                tuple(Column(c.atoms, overlap(c.integers, r)) for c, r in zip(box, ranges, strict=True))
                for box in boxes
            ]
        boxes = [box for box in boxes if all(column.size for column in box)]
        result = Bound(term.data, (), tuple(boxes), tuple(sorted(determined)), "field", field.label)
        result = self._given.narrowed(field, result) if self._given else result
        tuples = sum(prod(max(1, len(column.atoms)) for column in box) for box in result.boxes)
        if tuples > MAX_TUPLES:
            kinds = [sig for kind in field.type for sig in kind if sig in self._sizes.most]
            largest = max(kinds, key=self._sizes.most.__getitem__, default=UNIV)
            raise ModelError.at(
                self._sizes.place(largest),
                f"in this scope `{field.label}` may hold {tuples:,} tuples, and the limit is {MAX_TUPLES:,}",
                f"lower the scope of `{largest.label}`",
            )
        return result

    def _boxes(self, field: Field) -> list[Box]:
        columns = self._sigs.columns
        if plain := _plain_sigs(field.bound):
            return [tuple(columns[sig] for sig in (field.sig, *plain))]
        last: dict[tuple[Sig, ...], list[Sig]] = {}
        for kind in field.type:
            last.setdefault(kind[1:-1], []).append(kind[-1])
        return [
            (columns[field.sig], *(columns[sig] for sig in middle), self._sigs.column(ends))
            for middle, ends in last.items()
        ]

    def _declared(
        self, field: Field, binders: list[Binder], this: Node, bound: Marked
    ) -> Iterator[tuple[Node, str]]:
        terms, owner = self._terms, field.sig.label
        term = terms.field(field)
        value = join(this, term)
        plain = _plain_sigs(field.bound)
        written = " ".join(field.bound.span.text.split())
        if not (plain and self._sigs.fixed.issuperset((field.sig, *plain))):
            yield self._within(field, this, bound.within), f"{field.label} is declared as `{written}`"
        if marks := obeys(value, bound, terms.univ):
            label = f"{field.label} has the multiplicities of `{written}`"
            if bound.within.arity == 1:
                label = f"each {owner} has {_HOW_MANY[bound.marks[0]]} {field.name}"
            yield for_all(binders, conjunction(marks)), label
        for other in field.disjoint_from:
            yield (
                apart(terms.field(other), term),
                f"{other.name} and {field.name} of one {owner} are disjoint",
            )
        if field.disjoint:
            yield self._unshared(field, term), f"no two {owner} atoms share a value of {field.name}"

    def _within(self, field: Field, this: Node, bound: Node) -> Node:
        term, owner = self._terms.field(field), self._terms.sigs[field.sig]
        if this not in bound.free:
            return make(Op.IN, term, product([owner, *factors(bound)]))
        each = make(Op.ALL, this, owner, make(Op.IN, join(this, term), bound))
        return each if field.sig in self._sigs.fixed else make(Op.AND, self._owned(field), each)

    def _owned(self, field: Field) -> Node:
        """The field has no tuples outside its signature."""
        term = self._terms.field(field)
        return make(Op.IN, term, make(Op.DOMAIN, self._terms.sigs[field.sig], term))

    def _unshared(self, field: Field, term: Node) -> Node:
        owner, other = self._terms.sigs[field.sig], build.variable(1, "other")
        if term.arity == 2 and not any(self._sigs.columns[kind[1]].integers for kind in field.type):
            return make(Op.ALL, other, join(owner, term), make(Op.LONE, join(term, other)))
        binders = [
            Binder(_THIS, owner),
            Binder(other, owner, True, (negation(make(Op.EQUAL, _THIS, other)),)),
        ]
        return for_all(binders, apart(join(_THIS, term), join(other, term)))

    def _defined(
        self, field: Field, binders: list[Binder], this: Node, bound: Marked
    ) -> Iterator[tuple[Node, str]]:
        term = self._terms.field(field)
        if term.op is Op.RELATION:
            equal = for_all(binders, make(Op.EQUAL, join(this, term), bound.within))
            yield make(Op.AND, self._owned(field), equal), f"{field.label} equals its definition"
            return
        if term.timing and not field.var:
            yield (
                make(Op.EQUAL, make(Op.PRIME, term), term),
                f"{field.label} is not `var`, so it never changes",
            )
        numeric = any(sig in (INT, UNIV) for kind in field.type for sig in kind[1:])
        if numeric and self._terms.arithmetic.wrap is None and not field.sig.meta:
            anything = product([self._terms.univ] * term.arity)
            yield make(Op.IN, term, anything), f"the numbers in {field.label} lie within Int"


def _plain_sigs(bound: Expr) -> list[Sig] | None:
    """The signature of each column, if but for its marks the bound is just their product."""
    match bound.op:
        case "sig":
            return [bound.value]
        case "mark":
            return _plain_sigs(bound.args[0])
        case "->":
            left, right = map(_plain_sigs, bound.args)
            return left + right if left and right else None
    return None
