"""Answers a command for given data. The evaluator settles what the data decides, and the solver the rest."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from relmodel.api.answer import Solve, outcomes_of
from relmodel.api.given.completion import completed
from relmodel.api.given.offences import Blame
from relmodel.api.subject import Subject
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import confirmed, evaluator_for
from relmodel.engine.solve import solve
from relmodel.instance.explanation import Explanation
from relmodel.instance.given import Breach, Given, Offence
from relmodel.kernel.evaluate import within_bounds
from relmodel.kernel.nodes import FALSE, TRUE, Node, Op, Relation
from relmodel.kernel.problem import Bound, Constraint, Problem, Solution, TooLarge
from relmodel.kernel.rewrite import separated, terms
from relmodel.lower import Lowered
from relmodel.lower.data import Data
from relmodel.model import Command

MOST_OFFENCES = 1000
_FEW_ROWS = 200  # so few are completed by the solver even if they need nothing, for a fuller instance


class Trial:
    """The data as it stands, with nothing added."""

    def __init__(self, problem: Problem, data: Data) -> None:
        self.problem, self._data = problem, data
        self.solution = Solution(
            tuple(
                {
                    b.relation.name: frozenset(
                        state.get(b.relation.name, b.lower) if b.relation.mutable else b.lower
                    )
                    for b in problem.bounds
                }
                for state in data.states
            ),
            (data.loop or 0) if problem.steps else None,
        )
        self._evaluator = evaluator_for(problem, self.solution)
        self.blame = Blame(self._evaluator, self.solution, data)
        given = set.intersection(*map(set, data.states)) - data.partial - set(data.unknown)
        self._known = {
            b.relation
            for b in problem.bounds
            if not b.boxes or (b.relation.mutable and b.relation.name in given)
        }

    def decision(self, formula: Node) -> bool | None:
        """The formula's value, if it is the same however the data is completed."""
        if any(term.op is Op.RELATION and term.data not in self._known for term in terms([formula])):
            return None
        if formula.timing and self._data.loop is None:
            now = formula.args[0] if formula.op is Op.ALWAYS else formula
            value = None if now.timing and any(now.timing) else self._value(now)
            return value if now is formula or value is False else None
        return self._value(formula)

    def satisfies(self, constraints: Sequence[Constraint]) -> bool:
        steps = self.problem.steps
        return (
            (not steps or steps.least <= len(self.solution.states))
            and all(self._value(each.formula) for each in constraints)
            and all(within_bounds(bound, self.solution) for bound in self.problem.bounds)
        )

    def breach(self, constraint: Constraint, value: bool = False) -> Breach:
        offences = tuple(islice(self.blame.offences(constraint.formula, value), MOST_OFFENCES + 1))
        more = len(offences) > MOST_OFFENCES
        return Breach(constraint.kind, constraint.label, constraint.span, offences[:MOST_OFFENCES], more=more)

    def remainder(self) -> Problem:
        """The problem without the static constraints that the data decides. The goal stays, if it is met."""
        constraints = []
        for each in self.problem.constraints:
            value = None if each.formula.timing else self.decision(each.formula)
            if value is False:
                constraints.append(each._replace(formula=FALSE))
            elif value is None or each.kind == "goal":
                needless = value and not any(term.op in _WITNESSED for term in terms([each.formula]))
                constraints.append(each._replace(formula=TRUE) if needless else each)
        return self.problem._replace(constraints=tuple(constraints))

    def _value(self, formula: Node) -> bool | None:
        try:
            return bool(self._evaluator.value(formula))
        except TooLarge:
            return None


_WITNESSED = (Op.EXISTS, Op.SOME_SET, Op.ALL)


def judged(
    subject: Subject, command: Command, lowered: Lowered, settings: Settings
) -> Iterator[Outcome | dict[str, Any]]:
    """Outcomes, and new values for Result's fields. Those that hold a verdict come last."""
    data, problem = subject.data, lowered.problem
    assert data
    settings.progress("checking the data", 0)
    trial, is_check = Trial(problem, data), command.kind == "check"
    given = Given({label: frozenset(rows) for label, rows in data.states[0].items()})
    *rules, goal = problem.constraints

    def refuted(*breaches: Breach) -> dict[str, Any]:
        result = given._replace(breaches=breaches)
        fields = {"verdict": "UNSAT", "exhausted": True, "vacuous": is_check and result.broken}
        return fields | {"given": result, "explanation": Explanation()}

    broken = {(each.label, each.span): each for each in rules[::-1] if trial.decision(each.formula) is False}
    if broken:
        yield refuted(*map(trial.breach, reversed(broken.values())))
        return
    met = trial.decision(goal.formula)
    claim = (trial.breach(goal, True),) if met and is_check else ()
    yield {"given": given._replace(breaches=claim)}
    rest = trial.remainder()
    is_large = sum(map(len, given.rows.values())) > _FEW_ROWS
    is_single = subject.options.instances == 1
    complete = completed if is_large and not problem.steps else solve
    if met is not False:
        if is_large and is_single and not problem.parameters and trial.satisfies(problem.constraints):
            yield _as_it_stands(trial, rest, goal)
            return
        outcomes = outcomes_of(subject, lowered._replace(problem=rest), settings, complete)
        for number, outcome in enumerate(outcomes):
            if number == 0 and outcome.verdict == "UNSAT" and not outcome.stuck:
                break
            yield outcome
        else:
            return
    if not trial.satisfies(rules) and (obstacle := _obstacle(rest, trial, data, complete, settings)):
        yield refuted(obstacle)
    elif is_check:
        yield refuted()
    else:
        parts = [part for part in separated([goal]) if trial.decision(part.formula) is False]
        uncertain = Breach("goal", goal.label, goal.span, certain=False)
        placed = (part._replace(span=problem.spans.get(part.formula, part.span)) for part in parts)
        yield refuted(*[*map(trial.breach, placed)] or [uncertain])


def _as_it_stands(trial: Trial, rest: Problem, goal: Constraint) -> Outcome:
    """The data is an instance already. Its first offence gives the witnesses."""
    values = next(trial.blame.offences(goal.formula, True), Offence({})).values
    bounds = [
        Bound(Relation(f"${name}", 1), (row,), role="witness", label=name) for name, row in values.items()
    ]
    witnesses = {bound.relation.name: frozenset(bound.lower) for bound in bounds}
    solution = trial.solution._replace(
        states=tuple({**state, **witnesses} for state in trial.solution.states)
    )
    return confirmed(rest._replace(bounds=(*rest.bounds, *bounds)), solution)


def _obstacle(
    problem: Problem,
    trial: Trial,
    data: Data,
    complete: Solve,
    settings: Settings,
) -> Breach | None:
    """The first constraint that no completion satisfies along with those before it, if there is one."""
    rules, settings = problem.constraints[:-1], settings._replace(proof=None, inhabit=False)

    def attempt(count: int) -> Outcome:
        return complete(problem._replace(constraints=rules[:count]), settings)

    if (everything := attempt(len(rules))).verdict == "UNKNOWN":
        raise TooLarge(f"it is not known whether the data can be completed: {everything.reason}")
    if everything.verdict == "SAT":
        return None
    possible, impossible, nearest = 0, len(rules), None
    while impossible - possible > 1:
        outcome = attempt(middle := (possible + impossible) // 2)
        if outcome.verdict == "UNSAT":
            impossible = middle
        else:
            possible, nearest = middle, outcome.solution
    rule = rules[impossible - 1]
    breach = Breach(rule.kind, rule.label, rule.span, certain=False)
    if (
        (nearest := nearest or attempt(possible).solution)
        and trial.satisfies([])
        and not trial.satisfies([rule])
    ):
        # Blame only the rows that offend both as they stand and in a completion that satisfies the rest.
        lasting = list(
            islice(
                Blame(evaluator_for(problem, nearest), nearest, data).offences(rule.formula, False),
                MOST_OFFENCES,
            )
        )
        return breach._replace(
            offences=tuple(each for each in trial.breach(rule).offences if each in lasting)
        )
    return breach
