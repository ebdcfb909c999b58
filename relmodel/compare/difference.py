"""Looks for a small instance that one version of a model allows and another forbids."""

from typing import Literal, NamedTuple

from relmodel.compare.reading import Reading, Rule
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import evaluator_for
from relmodel.engine.solve import solve
from relmodel.explain.parts import facts_of
from relmodel.explain.scopes import with_size
from relmodel.explain.values import Place
from relmodel.instance.explanation import Cause
from relmodel.kernel import build
from relmodel.kernel.nodes import TRUE, Node, Op
from relmodel.kernel.problem import Constraint, Rows
from relmodel.lower import Lowered, lower
from relmodel.lower.formulas import Binder, disjoint, exists
from relmodel.lower.reach import reach
from relmodel.lower.terms import Names
from relmodel.model import INT, STRING, Claim, Command, Decl, Expr, Function, Model, Scope, Var


class Version(NamedTuple):
    """It allows the instances of its facts, in which its predicate or assertion, if it has one, holds."""

    model: Model
    scope: Scope
    predicate: Function | Claim | None = None

    @property
    def decls(self) -> tuple[Decl, ...]:
        return self.predicate.decls if isinstance(self.predicate, Function) else ()

    @property
    def parameters(self) -> list[Var]:
        return [name for decl in self.decls for name in decl.variables]

    def command(self, extras: tuple[Expr, ...] = ()) -> Command:
        body = (self.predicate.body,) if self.predicate else ()
        span = self.predicate.span if self.predicate else self.scope.span
        return Command("run", "", self.predicate, Expr("and", (*body, *extras), span), self.scope, None, span)


class Difference(NamedTuple):
    """`outcome` answers `lowered`, a command of the allowing version.

    For SAT, `broken` are the other's rules that fail, as `reading` reads them at `place`.
    """

    outcome: Outcome
    lowered: Lowered
    reading: Lowered
    broken: tuple[Rule, ...] = ()
    place: Place = Place()


def difference(
    allowing: Version,
    forbidding: Version,
    ints: Literal["exact", "wrap"],
    settings: Settings,
    ever: bool = False,
) -> Difference:
    """Predicates are compared in the first state or, if `ever`, in any. Raises ModelError for a bad scope."""
    lowered, other = _alike(allowing, forbidding, ints)
    reading = Reading(forbidding.model, other, allowing.model, lowered)
    itself = Reading(allowing.model, lowered, allowing.model, lowered)
    granted = {rule.formula for rule in itself.rules()}
    rules = [rule for rule in reading.rules() if rule.formula not in granted]
    binders, names = lowered.terms.declare(allowing.decls, Names({}))
    holds = lowered.terms.term(allowing.predicate.body, names) if allowing.predicate else TRUE
    arguments = dict(zip(forbidding.parameters, map(_as_argument, binders), strict=True))
    rules = reading.closed([*rules, *_predicate_rules(forbidding, reading, arguments)])
    problem, as_read = lowered.problem, lowered._replace(terms=reading.terms)
    differs = build.make(Op.AND, holds, build.negation(build.conjunction(rule.formula for rule in rules)))
    goal = exists(binders, differs)
    goal = build.make(Op.EVENTUALLY, goal) if ever and goal.timing else goal
    constraints = (*facts_of(problem), Constraint(goal, problem.constraints[-1].span, "goal"))
    problem = problem._replace(atoms=(*problem.atoms, *reading.atoms), constraints=constraints)
    outcome = solve(problem, settings) if rules else Outcome("UNSAT", problem)
    if outcome.verdict == "UNSAT" and reading.uncompared:
        listed = ", ".join(f"`{label}`" for label in reading.uncompared)
        reason = f"only one version has {listed}, which can change, so what it says of that was not compared"
        outcome = outcome._replace(verdict="UNKNOWN", reason=reason)
    if not outcome.solution:
        return Difference(outcome, lowered, as_read)
    bounds, first = outcome.problem.bounds, outcome.solution.states[0]
    values = [first[bound.relation.name] for bound in bounds if bound.role == "parameter"]
    bindings: dict[Node, Rows] = dict(zip(problem.parameters, values, strict=True))
    evaluator, time = evaluator_for(outcome.problem, outcome.solution), 0
    inside = [build.conjunction([build.make(Op.IN, b.variable, b.domain), *b.guards]) for b in binders]
    while not evaluator.value(build.conjunction([*inside, differs]), bindings, time):
        time += 1
    broken = tuple(rule for rule in rules if not evaluator.value(rule.formula, bindings, time))
    # The witnesses of rules that do hold would only mislead.
    shown = tuple(bound._replace(role="hidden") if bound.role == "witness" else bound for bound in bounds)
    outcome = outcome._replace(problem=outcome.problem._replace(bounds=shown), broken_at=None)
    return Difference(outcome, lowered, as_read, broken, Place(arguments, bindings, time))


def _alike(first: Version, second: Version, ints: Literal["exact", "wrap"]) -> tuple[Lowered, Lowered]:
    """Both, with the same integers and strings, and both in time if either is."""
    extras: list[Expr] = []
    span = first.scope.span
    for version in (first, second):
        reached = reach(version.model, version.command())
        values = [Expr("number", (), place, INT.type, number) for number, place in reached.numbers.items()]
        values += [Expr("string", (), span, STRING.type, text) for text in reached.strings]
        extras += [Expr("some", (value,), span) for value in values]
        extras += [Expr("always", (Expr("and", (), span),), span)] * reached.temporal

    def lowered(version: Version) -> Lowered:
        return lower(version.model, version.command(tuple(extras)), ints)

    both = [lowered(first), lowered(second)]
    for sig, sizes in (
        (INT, [each.legend.width for each in both]),
        (STRING, [len(each.legend.strings) for each in both]),
    ):
        if sizes[0] != sizes[1]:
            first, second = (
                each._replace(scope=with_size(each.scope, sig, max(sizes), sig is STRING))
                for each in (first, second)
            )
            both = [lowered(first), lowered(second)]
    return both[0], both[1]


def _as_argument(binder: Binder) -> Node:
    """A bare variable would be taken for one atom by terms that have not seen it declared."""
    return binder.variable if binder.scalar else build.make(Op.UNION, binder.variable, binder.variable)


def _predicate_rules(version: Version, reading: Reading, arguments: dict[Var, Node]) -> list[Rule]:
    if (predicate := version.predicate) is None:
        return []
    rules, names = [], Names(arguments)
    for decl in version.decls:
        values = [arguments[name] for name in decl.variables]
        parts = [reading.terms.conforms(value, decl.bound, names) for value in values]
        label = f"{predicate.name} takes `{' '.join(decl.span.text.split())}`"
        formula = build.conjunction([*parts, *(disjoint(values) if decl.disjoint else ())])
        rules.append(Rule(formula, Cause("declaration", label, decl.span)))
    cause = Cause("declaration", f"{predicate.name} does not hold", predicate.span)
    return [*rules, Rule(reading.terms.term(predicate.body, names), cause, predicate.body)]
