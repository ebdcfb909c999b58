"""Compares the engine with brute force on one model, under several choices of optimisations."""

import random
from collections import Counter
from itertools import islice

from relmodel.engine.outcome import Settings
from relmodel.engine.passes import OPTIMISATIONS
from relmodel.engine.solve import solutions, solve
from relmodel.kernel.build import negation
from relmodel.kernel.problem import TooLarge
from relmodel.lower import lower
from relmodel.source import ModelError, source_from_text
from relmodel.typecheck import typecheck
from tests.nets.brute_force import OverBudget, all_solutions, key, satisfies, up_to_symmetry

CANDIDATES = 6000  # for brute force, at each length
MOST_SOLUTIONS = 400  # past this, only verdicts are compared
PLAIN = frozenset(OPTIMISATIONS) - {"atoms"}


class Disagreement(AssertionError):
    """Its arguments are what went wrong, and the particulars."""


def choices(seed):
    """Sets of optimisations to turn off: none, all, one, and a random half."""
    rng = random.Random(seed)
    half = frozenset(name for name in OPTIMISATIONS if rng.random() < 0.4)
    return [frozenset(), PLAIN, frozenset({OPTIMISATIONS[seed % len(OPTIMISATIONS)]}), half]


def every_choice():
    return [frozenset(), PLAIN, *(frozenset({name}) for name in OPTIMISATIONS)]


def check(source, wrap, disabled_sets):
    """Raise Disagreement, or return a tally of what was compared."""
    tally = Counter()
    try:
        model = typecheck(source_from_text("generated.rm", source))
        problems = [lower(model, command, "wrap" if wrap else "exact").problem for command in model.commands]
    except ModelError:
        return Counter(["refused"])
    for problem in problems:
        try:
            compared = list(_check_problem(problem, disabled_sets))
            if "instance sets" not in compared:
                compared += _check_problem(_opposite(problem), disabled_sets)
        except TooLarge:
            compared = ["too large"]
        tally.update(compared)
    return tally


def _opposite(problem):
    """The problem with its goal negated. Only a problem that has instances can show that one is lost."""
    flipped = (
        c._replace(formula=negation(c.formula)) if c.kind == "goal" else c for c in problem.constraints
    )
    return problem._replace(constraints=tuple(flipped), parameters=())


def _check_problem(problem, disabled_sets):
    lengths = range(problem.steps.least, problem.steps.most + 1) if problem.steps else [1]
    answers = {disabled: _shortest(problem, disabled) for disabled in disabled_sets}
    try:
        found = {length: all_solutions(problem, length, CANDIDATES) for length in reversed(lengths)}
    except OverBudget:
        if len(set(answers.values())) > 1:
            raise Disagreement("optimisations change the answer", _listed(answers)) from None
        yield "optimisations only"
        return
    shortest = min((length for length in lengths if found[length]), default=None)
    if set(answers.values()) != {shortest}:
        raise Disagreement("wrong verdict or length", f"expected {shortest}, got {_listed(answers)}")
    yield "SAT" if shortest else "UNSAT"
    if 0 < len(expected := found[lengths[-1]]) <= MOST_SOLUTIONS:
        for disabled in dict.fromkeys([frozenset({"symmetry"}), *disabled_sets]):
            _compare_sets(problem, disabled, expected)
        yield "instance sets"


def _shortest(problem, disabled):
    """The number of states in the engine's solution, or None for UNSAT."""
    outcome = solve(problem, Settings(disabled=disabled, inhabit=len(disabled) % 2 == 0))
    if outcome.verdict == "UNKNOWN":
        raise TooLarge(outcome.reason)
    return outcome.solution and len(outcome.solution.states)


def _compare_sets(problem, disabled, expected):
    found = list(islice(solutions(problem, Settings(disabled=disabled)), len(expected) + 1))
    without = f"without {sorted(disabled)}"
    for solution in found:
        if key(problem, solution) not in expected:
            blame = "brute force missed an instance" if satisfies(problem, solution) else "false instance"
            raise Disagreement(blame, f"{without}: {solution}")
    reached = {key(problem, solution) for solution in found}
    if "symmetry" not in disabled and reached != expected:
        reached = up_to_symmetry(problem, reached, expected)
    if lost := expected - reached:
        states, loop = min(lost, key=lambda solution: len(repr(solution)))
        shown = [
            {b.relation.name: sorted(rows, key=repr) for b, rows in zip(problem.bounds, s, strict=True)}
            for s in states
        ]
        raise Disagreement("lost instance", f"{without}: {shown}, loop {loop}")


def _listed(answers):
    return "; ".join(f"{answer} without {sorted(disabled)}" for disabled, answer in answers.items())
