"""Finds the events of a model: the predicate calls in its transition fact.

An event is a call under `always` that speaks of the next state. A predicate that only chooses among other
calls, as `next` and `step` usually do, is looked into instead. A call that every step must satisfy, such as
a frame condition, or that a scenario scripts, labels only a step that has no other label.
"""

from collections.abc import Iterator, Mapping
from itertools import count

from relmodel.api.labels import Binder, Condition, Event, Path, Reader, as_formula
from relmodel.kernel import build
from relmodel.kernel.nodes import TRUE, Node, Op
from relmodel.lower import Lowered
from relmodel.model import Command, Decl, Expr, Function, Model, Var

MOST_TERMS = 5_000  # looked at in the search for events

Values = Mapping[Var, Node]


class Events:
    def __init__(self, model: Model, command: Command, lowered: Lowered) -> None:
        self._lowered = lowered
        self._serials = count(-1, -1)  # apart from those that lowering gives out
        self._terms = count()
        self._premise = TRUE  # the part of a claim that holds the events, if the facts do not
        self._events = [
            event for fact in model.facts if not fact.library for event in self._assumed(fact.body, {})
        ]
        for sig in model.sigs:
            if sig.fact and sig.this and not sig.library:
                this = build.variable(next(self._serials), "this")
                members = lowered.term(Expr("sig", (), sig.span, sig.type, sig))
                self._events += self._step(sig.fact, {sig.this: this}, (Binder(this, members, True),), False)
        if not any(event.chosen for event in self._events):
            self._events += self._of_command(command)

    def labels(self, reader: Reader) -> tuple[tuple[str, ...], ...]:
        """For each state, the labels of the step from it. A stuck prefix has no step from its last."""

        def made(time: int, chosen: bool) -> tuple[str, ...]:
            events = (event for event in self._events if event.chosen == chosen)
            return tuple(dict.fromkeys(label for event in events for label in reader.labels(event, time)))

        return tuple(made(time, True) or made(time, False) for time in range(reader.steps))

    def happenings(self) -> dict[Function, Node]:
        """For each event that a step can choose, a formula which says that some step does."""
        ways: dict[Function, list[Node]] = {}
        for event in self._events:
            if event.chosen:
                ways.setdefault(event.function, []).append(as_formula(event.path))
        return {
            function: build.make(
                Op.AND, self._premise, build.make(Op.EVENTUALLY, build.disjunction(formulas))
            )
            for function, formulas in ways.items()
        }

    def _of_command(self, command: Command) -> Iterator[Event]:
        """Some models keep their transitions in a predicate: `run Traces`, `check { Traces => Safe }`."""
        body = _unwrapped(command.body)
        if command.kind == "run":
            if body.arity == 0:
                yield from self._assumed(body, *self._bind(getattr(command.target, "decls", ()), {}))
        elif body.op == "implies":
            self._premise = self._lowered.term(body.args[0])
            yield from self._assumed(body.args[0], {})

    def _assumed(self, formula: Expr, values: Values, path: Path = ()) -> Iterator[Event]:
        """The events in a formula that is known to hold in some state."""
        if next(self._terms) > MOST_TERMS:
            return
        match formula.op:
            case "always":
                yield from self._step(formula.args[0], values, path, False)
            case "and" | "after" | "eventually":
                for part in formula.args:
                    yield from self._assumed(part, values, path)
            case "call" if self._is_one_step(formula, values):  # of a scenario, as in `book; cancel`
                yield from (event._replace(chosen=False) for event in self._step(formula, values, path, True))
            case "let" | "call":
                yield from self._assumed(*self._inside(formula, values), path)
            case "quantifier" if formula.value != "no":
                values, binders = self._bind(formula.decls, values)
                yield from self._assumed(formula.args[0], values, path + binders)

    def _is_one_step(self, formula: Expr, values: Values) -> bool:
        timing = self._lowered.term(formula, values).timing
        return timing is not None and timing.ahead == 1 and not timing.future

    def _step(self, formula: Expr, values: Values, path: Path, chosen: bool) -> Iterator[Event]:
        """The events in a formula about one step."""
        if next(self._terms) > MOST_TERMS:
            return
        match formula.op:
            case "or":
                for part in formula.args:
                    yield from self._step(part, values, path, True)
            case "and":
                if chosen and len(formula.args) > 1:
                    path = (*path, Condition(self._lowered.term(formula, values)))
                for part in formula.args:
                    yield from self._step(part, values, path, chosen)
            case "implies" | "if":
                premise = self._lowered.term(formula.args[0], values)
                for condition, part in zip(
                    (premise, build.negation(premise)), formula.args[1:], strict=False
                ):
                    yield from self._step(part, values, (*path, Condition(condition)), True)
            case "quantifier" if formula.value != "no":
                values, binders = self._bind(formula.decls, values)
                yield from self._step(
                    formula.args[0], values, path + binders, chosen or formula.value != "all"
                )
            case "let":
                yield from self._step(*self._inside(formula, values), path, chosen)
            case "call" if not formula.value.library:
                yield from self._call(formula, values, path, chosen)

    def _call(self, call: Expr, values: Values, path: Path, chosen: bool) -> Iterator[Event]:
        term = self._lowered.term(call, values)
        if not term.timing or not term.timing.ahead or term.timing.future:
            return
        body, parameters = self._inside(call, values)
        if not chosen or _only_chooses(body):
            inner = list(self._step(body, parameters, path, False))
            if any(event.chosen for event in inner):
                yield from (event for event in inner if event.chosen)
                return
        yield Event(call.value, tuple(parameters.values()), (*path, Condition(term)), chosen)

    def _inside(self, formula: Expr, values: Values) -> tuple[Expr, Values]:
        """The body of a `let` or a call, and the values of its names."""
        if formula.op == "let":
            return formula.args[1], {**values, formula.value: self._lowered.term(formula.args[0], values)}
        arguments = (self._lowered.term(argument, values) for argument in formula.args)
        return formula.value.body, dict(zip(formula.value.parameters, arguments, strict=True))

    def _bind(self, decls: tuple[Decl, ...], values: Values) -> tuple[Values, Path]:
        bound = dict(values)
        path: list[Condition | Binder] = []
        for decl in decls:
            scalar = decl.bound.op == "mark" and decl.bound.value == "one" and decl.bound.arity == 1
            domain = self._lowered.term(_unmarked(decl.bound), bound)
            earlier: list[Node] = []
            for var in decl.variables:
                variable = bound[var] = build.variable(next(self._serials), var.name, domain.arity)
                path.append(Binder(variable, domain, scalar))
                overlaps = (build.make(Op.INTERSECT, variable, other) for other in earlier if decl.disjoint)
                path += [Condition(build.empty(overlap)) for overlap in overlaps]
                earlier.append(variable)
        return bound, tuple(path)


def _unwrapped(formula: Expr) -> Expr:
    while formula.op == "and" and len(formula.args) == 1:
        formula = formula.args[0]
    return formula


def _unmarked(bound: Expr) -> Expr:
    if bound.op == "mark":
        return _unmarked(bound.args[0])
    if bound.op == "->":
        return Expr("->", tuple(map(_unmarked, bound.args)), bound.span, bound.type)
    return bound


def _only_chooses(formula: Expr) -> bool:
    """Whether it is calls and nothing else, under `or`, `if`, quantifiers and `let`."""
    formula = _unwrapped(formula)
    match formula.op:
        case "or" | "quantifier":
            return all(map(_only_chooses, formula.args))
        case "let" | "if":
            return all(map(_only_chooses, formula.args[1:]))
    return formula.op == "call"
