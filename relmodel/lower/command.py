"""Puts a command's problem together, at the width of `Int` that the command turns out to need."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from relmodel.kernel.build import make
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Constraint, Problem
from relmodel.lower import atoms, describe, widths
from relmodel.lower.arithmetic import Arithmetic
from relmodel.lower.fields import Fields, each_atom, field_relations, pinned_rows
from relmodel.lower.formulas import exists, for_all, in_every_state
from relmodel.lower.legend import Legend, Order, Size
from relmodel.lower.orders import orderings
from relmodel.lower.reach import conjuncts, reach
from relmodel.lower.scopes import overridden, sizes_of, steps_of
from relmodel.lower.signatures import Signatures
from relmodel.lower.terms import Names, Terms
from relmodel.model import INT, UNIV, Command, Expr, Function, Model, Scope, Var
from relmodel.source import Diagnostic, ModelError

if TYPE_CHECKING:
    from relmodel.lower.data import Data


class Lowered(NamedTuple):
    """`derived` has a closed term for each signature or field of the legend that is not a relation."""

    problem: Problem
    legend: Legend
    derived: Mapping[str, Node]
    warnings: tuple[Diagnostic, ...]
    scope: Scope
    terms: Terms

    def term(self, expr: Expr, values: Mapping[Var, Node] | None = None) -> Node:
        """Any expression as this command reads it, with `values` for its free names."""
        return self.terms.outermost(expr, values or {})


def lower(
    model: Model,
    command: Command,
    ints: Literal["exact", "wrap"] = "exact",
    scope: Scope | None = None,
    data: "Data | None" = None,
) -> Lowered:
    """`scope` replaces the command's scopes, and `data` fills them. Raises ModelError for a refusal."""
    plan = _Plan(model, command, overridden(command.scope, scope), data, ints == "wrap")
    arithmetic = widths.first_arithmetic(plan.sizes, plan.reached, ints == "wrap", plan.atom_count)
    try:
        lowered = plan.lowered(arithmetic)
        warnings = [*data.warnings] if data else atoms.starved(model, plan.sizes, plan.shares)
        if ints == "exact" and plan.sizes.written(INT) is None and plan.may_need_room:
            from relmodel.lower.room import room_for_results

            width, overflows = room_for_results(lowered.problem, arithmetic.width)
            warnings += overflows
            if width > arithmetic.width:
                arithmetic = Arithmetic(width, None)
                lowered = plan.lowered(arithmetic)
    except RecursionError:
        message = "with its calls written out, this command is nested too deeply"
        raise ModelError.at(command.span, message) from None
    return lowered._replace(warnings=(*widths.misfits(plan.reached, arithmetic), *warnings))


class _Plan:
    """All that does not depend on the width of `Int`."""

    def __init__(
        self, model: Model, command: Command, scope: Scope, data: "Data | None", wraps: bool
    ) -> None:
        self.model, self.command, self.scope, self.data = model, command, scope, data
        self.sizes = sizes_of(model, scope)
        self.reached = reached = reach(model, command)
        self.steps = steps_of(scope, reached.temporal)
        self.orders = orderings(model, self.sizes)
        self.shares = atoms.allocate(model, self.sizes, {order.sig for order in self.orders if order.pinned})
        if data:
            self.reached = reached = data.reached(reached, self.sizes, wraps)
            self.sizes, self.shares = data.fitted(model, self.sizes, self.shares)
            self.steps, self.orders = data.steps(self.steps), data.orders(orderings(model, self.sizes))
        self.texts = atoms.strings(model, self.sizes, reached.strings)
        tops = [size for sig, size in self.sizes.most.items() if sig.parent is UNIV]
        self.atom_count = sum(tops) + len(self.texts)
        self.may_need_room = reached.zero_fills or (reached.computes and reached.uses_int)

    def lowered(self, arithmetic: Arithmetic) -> Lowered:
        model, sizes = self.model, self.sizes
        sequence = widths.sequence_bound(sizes, self.scope.overall, arithmetic.width)
        strings = tuple(map(atoms.string_atom, self.texts))
        sigs = Signatures(model, sizes, self.shares, strings, arithmetic.integers, range(sequence))
        terms = Terms(sigs.terms, field_relations(model), arithmetic, self.reached.size)
        pinning = self.data.pinning() if self.data else None
        fields = Fields(model, sizes, sigs, terms, pinned_rows(self.orders, sigs), pinning)
        facts = list(self._facts(terms))
        goal, parameters = self._goal(terms)
        bounds = (*sigs.bounds, *fields.bounds)
        constraints = (*sigs.constraints, *fields.constraints, *facts, goal)
        problem = Problem(sigs.atoms, bounds, constraints, self.steps, parameters, terms.spans)
        values = {sig.label: sigs.terms[sig] for sig in model.sigs}
        values |= {field.label: terms.field(field) for field in model.fields}
        problem = pinning.finished(problem, model, values) if pinning else problem
        chosen = {bound.relation.name for bound in bounds}
        derived = {label: term for label, term in values.items() if label not in chosen}
        return Lowered(problem, self._legend(arithmetic, sequence), derived, (), self.scope, terms)

    def _facts(self, terms: Terms) -> Iterator[Constraint]:
        pinned = {order.fact for order in self.orders if order.pinned}
        ordering = {order.fact: f"{order.sig.label} is ordered" for order in self.orders}
        for sig in self.model.sigs:
            if sig.fact:
                binders, names = each_atom(sig, terms)
                for part in conjuncts(sig.fact):
                    if part not in pinned:
                        formula = in_every_state(for_all(binders, terms.term(part, names)))
                        yield Constraint(
                            formula, part.span, "fact", ordering.get(part, f"the fact of {sig.label}")
                        )
        for fact in self.model.facts:
            names = Names({}, fact.library)
            for part in conjuncts(fact.body):
                if part not in pinned:
                    label = ordering.get(part, f"fact {fact.name}" if fact.name else "a fact")
                    yield Constraint(terms.term(part, names), part.span, "fact", label)

    def _goal(self, terms: Terms) -> tuple[Constraint, tuple[Node, ...]]:
        command, target = self.command, self.command.target
        binders, names = terms.declare(target.decls if isinstance(target, Function) else (), Names({}))
        if isinstance(target, Function) and target.result:
            body = terms.conforms(terms.tuples(command.body, names), target.result, names)
        else:
            body = terms.term(command.body, names)
        formula = make(Op.NOT, body) if command.kind == "check" else exists(binders, body)
        terms.spans.setdefault(formula, command.body.span)
        goal = Constraint(formula, command.span, "goal", f"{command.kind} {command.name}")
        return goal, tuple(binder.variable for binder in binders)

    def _legend(self, arithmetic: Arithmetic, sequence: int) -> Legend:
        reached = self.reached
        sizes = describe.size_entries(self.sizes, self.shares)
        if len(self.texts) > len(reached.strings):
            sizes.append(Size("String", len(self.texts), False, False))

        wraps = arithmetic.wrap is not None
        return Legend(
            sigs=tuple(map(describe.sig_entry, self.model.sigs)),
            fields=tuple(map(describe.field_entry, self.model.fields)),
            orders=tuple(
                Order(order.sig.label, order.first.label, order.next.label) for order in self.orders
            ),
            strings=tuple((atoms.string_atom(text), text) for text in self.texts),
            sizes=tuple(sizes),
            searched=describe.searched(sizes),
            width=arithmetic.width,
            integers=arithmetic.integers,
            integers_matter=reached.uses_int or (wraps and (reached.computes or bool(reached.numbers))),
            wraps=wraps,
            sequence=sequence if reached.uses_seq else None,
            given=frozenset(self.data.atoms if self.data else ()),
        )
