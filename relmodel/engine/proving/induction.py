"""Plain induction: does an invariant hold at the start, and after any step from a state where it holds?"""

from typing import Literal, NamedTuple

from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import confirmed_prefix
from relmodel.engine.search import Search
from relmodel.engine.shrink import shrink
from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.passes.normalise import normalise
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Constraint, Problem, TooLarge
from relmodel.kernel.rewrite import conjuncts, separated
from relmodel.translate.translation import is_local, is_step


class Induction(NamedTuple):
    """The questions whose answers are counterexamples: a first state, and a step from any state."""

    start: Problem
    step: Problem
    ahead: int  # how many states ahead the invariant looks


class Failure(NamedTuple):
    """`outcome.stuck` holds the state or the step."""

    at: Literal["start", "step"]
    outcome: Outcome


def induction(problem: Problem) -> Induction | None:
    """None unless the goal denies `always P`, where P looks neither back nor far ahead.

    Facts that look back or far ahead, such as fairness, are not used.
    """
    for version in (problem, name_witnesses(problem)):
        constraints = separated(normalise(version).constraints)
        for goal in reversed(constraints):
            if goal.kind == "goal" and (invariant := _denied_invariant(version, goal)) and invariant.timing:
                first = [each for each in constraints if is_local(each.formula)]
                steps = [each for each in constraints if _is_local_step(each.formula)]
                static = [each for each in first if each.formula.timing is None]
                broken = goal._replace(formula=build.negation(invariant))
                assumed = goal._replace(formula=invariant, kind="fact")
                later = broken._replace(formula=make(Op.AFTER, broken.formula))
                start = version._replace(constraints=(*first, *steps, broken))
                step = version._replace(constraints=(*static, *steps, assumed, later))
                return Induction(name_witnesses(start), name_witnesses(step), invariant.timing.ahead)
    return None


def first_failure(question: Induction, settings: Settings, conflicts: int | None = None) -> Failure | None:
    """None if the invariant is inductive. Raises TooLarge if that cannot be settled within the budget."""
    cases: tuple[tuple[Literal["start", "step"], Problem], ...] = (
        ("start", question.start),
        ("step", question.step),
    )
    for state, (at, problem) in enumerate(cases):
        with Search(problem, settings) as search:
            search.as_prefix(state + 1 + question.ahead)
            if sites := search.translation.sites:
                raise TooLarge("induction cannot use a quantifier that is too large to expand", sites[0].node)
            if (answer := search.solve(conflicts=conflicts)) is None:
                raise TooLarge("the induction ran out of its budget")
            if answer:
                shrink(search, inhabit=False)
                return Failure(at, confirmed_prefix(problem, search.solution(), state))
    return None


def _is_local_step(formula: Node) -> bool:
    return is_step(formula) and is_local(formula.args[0])


def _denied_invariant(problem: Problem, goal: Constraint) -> Node | None:
    denied = problem._replace(constraints=(goal._replace(formula=build.negation(goal.formula)),))
    claims = conjuncts(normalise(denied).constraints[0].formula)
    if claims and all(map(_is_local_step, claims)):
        return build.conjunction(claim.args[0] for claim in claims)
    return None
