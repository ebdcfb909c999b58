"""All that one version of a model requires, as formulas over the relations of another version.

Nothing is left to bounds here, since the bounds are the other version's. A signature or field that the
other version lacks becomes a variable: an instance is allowed if some value of it will do.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from relmodel.instance.explanation import Cause
from relmodel.kernel import build
from relmodel.kernel.build import conjunction, make
from relmodel.kernel.nodes import Node, Op
from relmodel.lower import Lowered
from relmodel.lower.fields import field_relations
from relmodel.lower.formulas import (
    MULTIPLICITY,
    Binder,
    apart,
    disjoint,
    exists,
    for_all,
    in_every_state,
    join,
    product,
)
from relmodel.lower.reach import conjuncts
from relmodel.lower.terms import Names, Terms
from relmodel.model import INT, NONE, SEQ_INT, STRING, UNIV, Expr, Field, Model, Sig
from relmodel.source import Span

_THIS, _OTHER = build.variable(0, "this"), build.variable(1, "other")
_HOW_MANY = {"one": "exactly", "lone": "at most", "some": "at least"}


class Rule(NamedTuple):
    """`written` is the formula as the model has it, if it is a closed one."""

    formula: Node
    cause: Cause
    written: Expr | None = None


class Reading:
    """`model`, lowered on its own as `own`, read in the terms of `base`, which is lowered as `lowered`.

    `atoms` are those that its own signatures need. `uncompared` names what it alone has and that changes
    from state to state, which no variable can stand for; the rules that mention those are left out.
    """

    def __init__(self, model: Model, own: Lowered, base: Model, lowered: Lowered) -> None:
        self._model, self._own = model, own
        self._shared = {sig.label: lowered.terms.sigs[sig] for sig in base.sigs}
        self._sigs = {sig: lowered.terms.sigs[sig] for sig in (INT, SEQ_INT, STRING, NONE, UNIV)}
        self._domains: dict[Sig, Node] = {}
        self._unknowns: dict[Node, tuple[Node, Cause]] = {}
        self._varying: dict[Node, str] = {}
        self.atoms: list[str] = []
        for sig in model.sigs:
            self._signature(sig)
        tops = [*(sig for sig in model.sigs if sig.parent is UNIV), STRING, INT]
        if {sig.label for sig in tops[:-2]} != {sig.label for sig in base.sigs if sig.parent is UNIV}:
            self._sigs[UNIV] = self._union(tops)
        fields = {field: lowered.terms.field(twin) for field, twin in _twins(model, base)}
        fields |= {field: self._new_field(field) for field in field_relations(model) if field not in fields}
        self._stored = set(fields)
        self.terms = Terms(self._sigs, fields, lowered.terms.arithmetic, 0)
        self.uncompared = list(self._varying.values())

    def rules(self) -> Iterator[Rule]:
        """Its declarations and facts. They may be free in its variables, which `closed` binds."""
        tops = [sig for sig in self._model.sigs if sig.parent is UNIV]
        declared = [each for sig in self._model.sigs for each in self._of_signature(sig)]
        declared += [(part, tops[0].span, "signatures share no atom") for part in self._disjoint(tops)]
        declared += [each for field in self._model.fields for each in self._of_field(field)]
        for formula, span, label in [*declared, *self._enum_orders()]:
            yield Rule(in_every_state(formula), Cause("declaration", label, span))
        for sig in self._model.sigs:
            for part in conjuncts(sig.fact) if sig.fact else ():
                formula = in_every_state(self._for_each(sig, self.terms.term(part, self._names(sig))))
                if sig.library:
                    yield Rule(formula, Cause("declaration", f"the fact of {sig.label}", part.span))
                else:
                    yield Rule(formula, Cause("fact", f"the fact of {sig.label}", part.span))
        for fact in self._model.facts:
            label = f"fact {fact.name}" if fact.name else "a fact"
            for part in conjuncts(fact.body):
                yield Rule(self.terms.outermost(part, {}), Cause("fact", label, part.span), part)

    def closed(self, rules: list[Rule]) -> list[Rule]:
        """The rules that share variables become one, which says that those have suitable values."""
        plain, groups = [], list[tuple[set[Node], list[Node]]]()
        for rule in rules:
            if not (names := {name for name in self._unknowns if name in rule.formula.free}):
                plain += [rule] * rule.formula.free.isdisjoint(self._varying)
            elif rule.formula.free.isdisjoint(self._varying):
                met = [group for group in groups if group[0] & names]
                groups = [group for group in groups if not group[0] & names]
                formulas = [formula for group in met for formula in group[1]]
                groups.append((names.union(*(group[0] for group in met)), [*formulas, rule.formula]))
        for names, formulas in groups:
            binders = [Binder(name, each[0], False) for name, each in self._unknowns.items() if name in names]
            causes = [self._unknowns[binder.variable][1] for binder in binders]
            label = f"no value of {' and '.join(cause.label for cause in causes)} meets its requirements"
            plain.append(Rule(exists(binders, conjunction(formulas)), causes[0]._replace(label=label)))
        return plain

    def _signature(self, sig: Sig) -> Node:
        if sig not in self._sigs:
            if sig.label in self._shared:
                self._sigs[sig] = self._shared[sig.label]
            elif sig.is_union or (sig.abstract and sig.children):
                self._sigs[sig] = build.union(1, map(self._signature, sig.children or sig.subset_of))
            else:
                self._sigs[sig] = self._unknown(sig.label, sig.span, self._domain(sig), sig.var)
        return self._sigs[sig]

    def _domain(self, sig: Sig) -> Node:
        """A term without variables that holds the signature."""
        if sig.builtin or sig.label in self._shared:
            return self._signature(sig)
        if sig not in self._domains:
            if sig.parent is UNIV:
                most = next(size.most for size in self._own.legend.sizes if size.sig == sig.label)
                self.atoms += (spare := [f"{sig.label}'{number}" for number in range(most)])
                above = [build.constant(1, [(atom,) for atom in spare])]
            else:
                above = [self._domain(parent) for parent in ([sig.parent] if sig.parent else sig.subset_of)]
            below = [self._shared[each.label] for each in _descendants(sig) if each.label in self._shared]
            self._domains[sig] = build.union(1, [*above, *below])
        return self._domains[sig]

    def _new_field(self, field: Field) -> Node:
        columns = [dict.fromkeys(column) for column in zip(*field.type, strict=True)]
        domain = product(build.union(1, map(self._domain, column)) for column in columns)
        return self._unknown(field.label, field.span, domain, field.var)

    def _unknown(self, label: str, span: Span, domain: Node, varies: bool) -> Node:
        variable = build.variable(-1, f"({label})", domain.arity)
        if varies or domain.timing:
            self._varying[variable] = label
        else:
            self._unknowns[variable] = domain, Cause("declaration", label, span)
        return variable

    def _of_signature(self, sig: Sig) -> Iterator[tuple[Node, Span, str]]:
        term, name, span = self._sigs[sig], sig.label, sig.span
        if sig.multiplicity:
            label = f"there is {_HOW_MANY[sig.multiplicity]} one {name}"
            yield make(MULTIPLICITY[sig.multiplicity], term), span, label
        if sig.subset_of:
            parents = " + ".join(parent.label for parent in sig.subset_of)
            test, verb = (Op.EQUAL, "is") if sig.is_union else (Op.IN, "is a subset of")
            yield make(test, term, self._union(sig.subset_of)), span, f"{name} {verb} {parents}"
        elif sig.parent and sig.parent is not UNIV:
            yield make(Op.IN, term, self._sigs[sig.parent]), span, f"{name} extends {sig.parent.label}"
        for part in self._disjoint(sig.children):
            yield part, span, f"the extensions of {name} share no atom"
        if sig.abstract and sig.children:
            label = f"{name} is abstract, so each of its atoms is in an extension"
            yield make(Op.IN, term, self._union(sig.children)), span, label
        if term.timing and not (sig.var or sig.is_union):
            yield _unchanging(term), span, f"{name} is not `var`, so it never changes"

    def _of_field(self, field: Field) -> Iterator[tuple[Node, Span, str]]:
        term, owner, names = self.terms.field(field), self._sigs[field.sig], self._names(field.sig)
        value, span = join(_THIS, term), field.span
        if term.timing and not field.var:
            yield _unchanging(term), span, f"{field.label} is not `var`, so it never changes"
        if field not in self._stored:
            return
        if field.defined:
            fits = make(Op.EQUAL, value, self.terms.tuples(field.bound, names))
        else:
            fits = self.terms.conforms(value, field.bound, names)
        label = f"{field.label} is declared as `{' '.join(field.bound.span.text.split())}`"
        yield (
            make(Op.IN, term, make(Op.DOMAIN, owner, term)),
            span,
            f"only a {field.sig.label} has {field.name}",
        )
        yield self._for_each(field.sig, fits), span, label
        for other in field.disjoint_from:
            yield apart(self.terms.field(other), term), span, f"{other.name} and {field.name} are disjoint"
        if field.disjoint:
            others = Binder(_OTHER, make(Op.DIFFERENCE, owner, _THIS))
            unshared = self._for_each(field.sig, for_all([others], apart(value, join(_OTHER, term))))
            yield unshared, span, f"no two {field.sig.label} atoms share a value of {field.name}"

    def _enum_orders(self) -> Iterator[tuple[Node, Span, str]]:
        sigs = {sig.label: sig for sig in self._model.sigs}
        fields = {field.label: field for field in self._model.fields}
        for order in self._own.legend.orders:
            enum, successor = sigs[order.sig], fields[order.next]
            if enum.enum and successor.sig.library:
                pairs = build.union(2, map(product, pairwise(self._sigs[child] for child in enum.children)))
                written = make(Op.EQUAL, join(self._sigs[successor.sig], self.terms.field(successor)), pairs)
                yield written, enum.span, f"the values of {enum.label} are in their written order"

    def _names(self, sig: Sig) -> Names:
        assert sig.this
        return Names({sig.this: _THIS}, sig.library)

    def _for_each(self, sig: Sig, formula: Node) -> Node:
        return for_all([Binder(_THIS, self._sigs[sig])], formula)

    def _union(self, sigs: "list[Sig] | tuple[Sig, ...]") -> Node:
        return build.union(1, (self._sigs[sig] for sig in sigs))

    def _disjoint(self, sigs: list[Sig]) -> list[Node]:
        return disjoint([self._sigs[sig] for sig in sigs])


def _twins(model: Model, base: Model) -> Iterator[tuple[Field, Field]]:
    """Each field with the base's of the same label, or else with its only other one of that name."""
    by_label, labels = {field.label: field for field in base.fields}, {field.label for field in model.fields}
    for field in model.fields:
        moved = [other for other in base.fields if other.name == field.name and other.label not in labels]
        rivals = [other for other in model.fields if other.name == field.name and other.label not in by_label]
        twin = by_label.get(field.label) or (moved[0] if len(moved) == len(rivals) == 1 else None)
        if twin and twin.bound.arity == field.bound.arity:
            yield field, twin


def _descendants(sig: Sig) -> list[Sig]:
    return [each for child in sig.children for each in (child, *_descendants(child))]


def _unchanging(term: Node) -> Node:
    return make(Op.EQUAL, make(Op.PRIME, term), term)
