"""A command's problem, cut into the parts that a conflict can name, each behind a guard of its own."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from relmodel.engine.conflict import guarded
from relmodel.instance.explanation import Cause
from relmodel.kernel import build
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Bound, Constraint, Problem
from relmodel.kernel.rewrite import terms
from relmodel.lower import Lowered, lower
from relmodel.lower.reach import conjuncts
from relmodel.model import Command, Decl, Expr, Function, Model, Scope, Var
from relmodel.source import Span

_MOST_PARTS = 600  # past that, formulas are left whole
_MOST_INTEGERS = 16  # in a column that can afford to lose its `lone`

Guard = Callable[[Cause], Node]


class Inquiry(NamedTuple):
    """A command with its effective scope. A `question` takes the place of its goal, and is never blamed."""

    model: Model
    command: Command
    ints: Literal["exact", "wrap"]
    question: Expr | None = None

    def lowered(self) -> Lowered:
        return lower(self.model, self.command, self.ints)

    def at(self, scope: Scope) -> "Inquiry":
        return self._replace(command=self.command._replace(scope=scope))

    def problem(self, lowered: Lowered) -> Problem:
        if self.question is None:
            return lowered.problem
        asked = Constraint(lowered.term(self.question), self.question.span, "goal")
        return lowered.problem._replace(constraints=(*facts_of(lowered.problem), asked), parameters=())


def facts_of(problem: Problem) -> tuple[Constraint, ...]:
    """All but the goal."""
    return tuple(each for each in problem.constraints if each.kind != "goal")


class Parts(NamedTuple):
    """`heads` has the body of each `some x: S` that is a part of its own."""

    problem: Problem
    heads: Mapping[Cause, Span]

    def told(self, causes: Sequence[Cause]) -> list[Cause]:
        """The causes, without a head that goes without saying because a part of its body is there."""

        def implied(body: Span) -> bool:
            spans = (cause.span for cause in causes if cause.span.source == body.source)
            return any(body.start <= span.start and span.end <= body.end for span in spans)

        return [cause for cause in causes if cause not in self.heads or not implied(self.heads[cause])]


def in_parts(inquiry: Inquiry, lowered: Lowered, guard: Guard) -> Parts:
    """The problem in which each part holds only if its guard does."""
    problem, cutter = inquiry.problem(lowered), _Cutter(lowered, guard)
    written = {
        part.span: part for fact in inquiry.model.facts if not fact.library for part in conjuncts(fact.body)
    }

    def cut(constraint: Constraint) -> Node:
        formula, span, kind, label = constraint
        if kind == "goal":
            return formula if inquiry.question else _goal(inquiry.command, constraint, cutter, guard)
        if kind == "fact" and span in written and lowered.term(written[span]) is formula:
            return cutter.cut(written[span], kind, label)
        if kind == "declaration" and _only_types(formula):
            return formula
        if kind == "fact" and span.source not in inquiry.model.sources:
            kind, label = "declaration", f"{label}, in {span.source.name.removesuffix('.rm')}"
        return guarded(guard(Cause(kind, label, span)), formula)

    constraints = tuple(each._replace(formula=cut(each)) for each in problem.constraints)
    bounds = tuple(map(_loosened, problem.bounds))
    return Parts(problem._replace(bounds=bounds, constraints=constraints), cutter.heads)


def keeps_multiplicity(bound: Bound) -> bool:
    """Whether the bound goes on enforcing `lone`, since a wide range of integers is affordable only so."""
    return any(
        box[at].size > _MOST_INTEGERS and box[at].integers for box in bound.boxes for at in bound.determined
    )


def _loosened(bound: Bound) -> Bound:
    return bound if keeps_multiplicity(bound) else bound._replace(determined=())


def _only_types(formula: Node) -> bool:
    """Whether it says just that a field relates the signatures that it names. That goes without saying."""
    formula = formula.args[0] if formula.op is Op.ALWAYS else formula
    return (
        formula.op is Op.IN
        and formula.args[0].arity > 1
        and all(
            node.op in (Op.PRODUCT, Op.UNION, Op.INTEGERS) or (node.op is Op.RELATION and node.arity == 1)
            for node in terms(formula.args[1:])
        )
    )


def _goal(command: Command, goal: Constraint, cutter: "_Cutter", guard: Guard) -> Node:
    target, body = command.target, command.body
    if command.kind == "check":
        return guarded(guard(Cause("goal", "the claim is to be false", _inner_span(body))), goal.formula)
    label = "the run" if "$" in command.name else goal.label
    if isinstance(target, Function) and target.result:
        return guarded(guard(Cause("goal", label, command.span)), goal.formula)
    if isinstance(target, Function) and target.decls:
        body = Expr("quantifier", (body,), _span_of(target.decls), (), "some", target.decls)
        return cutter.cut(body, "goal", label, open_=True)
    return cutter.cut(body, "goal", label)


def _inner_span(formula: Expr) -> Span:
    while formula.op == "and" and len(formula.args) == 1:
        formula = formula.args[0]
    return formula.span


def _span_of(decls: Sequence[Decl]) -> Span:
    return decls[0].span.through(decls[-1].span)


class _Cutter:
    """Guards each conjunct where it stands: under quantifiers, `always` and `let`, and in calls."""

    def __init__(self, lowered: Lowered, guard: Guard) -> None:
        self._lowered, self._guard = lowered, guard
        self._guards: dict[Var, Node] = {}
        self.heads: dict[Cause, Span] = {}

    def cut(self, formula: Expr, kind: Literal["goal", "fact"], label: str, open_: bool = False) -> Node:
        """`open_` says that the formula is an existential with no text of its own."""
        rewritten = self._inside(formula, Cause(kind, label, formula.span), (), open_)
        return self._lowered.term(rewritten, self._guards)

    def _inside(self, formula: Expr, owner: Cause, outer: tuple[Node, ...], open_: bool = False) -> Expr:
        op, args, span = formula.op, formula.args, formula.span

        def around(*parts: Expr) -> Expr:
            return Expr(op, parts, span, (), formula.value, formula.decls)

        def own(place: Span) -> tuple[Node, ...]:
            return (*outer, self._guard(owner._replace(span=place)))

        if len(self._guards) < _MOST_PARTS and span.source == owner.span.source:
            if op == "and":
                return around(*(self._inside(part, owner, outer) for part in args))
            if op == "call" and not formula.value.library:
                called = formula.value
                inner = owner._replace(label=f"pred {called.name}", span=called.body.span)
                return as_lets(formula, self._inside(called.body, inner, own(span)))
            if op == "quantifier" and formula.value == "some" and (open_ or _has_parts(args[0])):
                head = _span_of(formula.decls)
                self.heads[owner._replace(span=head)] = args[0].span
                return self._behind(own(head), around(self._inside(args[0], owner, ())))
            if _passes_through(formula) and _has_parts(args[-1]):
                return around(*args[:-1], self._inside(args[-1], owner, outer))
        if op == "always":
            return around(self._behind(own(span), args[0]))
        return self._behind(own(span), formula)

    def _behind(self, guards: tuple[Node, ...], formula: Expr) -> Expr:
        name = Var("guard", formula.span, ())
        self._guards[name] = build.conjunction(guards)
        return Expr("implies", (Expr("var", (), formula.span, (), name), formula), formula.span)


def as_lets(call: Expr, body: Expr) -> Expr:
    """`body` with the called function's parameters bound to the call's arguments."""
    for parameter, argument in zip(call.value.parameters, call.args, strict=True):
        body = Expr("let", (argument, body), call.span, (), parameter)
    return body


def _passes_through(formula: Expr) -> bool:
    """Whether it is true when its last operand is."""
    return formula.op in ("always", "eventually", "after", "let") or (
        formula.op == "quantifier" and formula.value == "all"
    )


def _has_parts(formula: Expr) -> bool:
    if formula.op == "and":
        return len(formula.args) > 1 or any(map(_has_parts, formula.args))
    if _passes_through(formula) or (formula.op == "quantifier" and formula.value == "some"):
        return _has_parts(formula.args[-1])
    return formula.op == "call" and not formula.value.library
