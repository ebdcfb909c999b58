"""Compares the engine with brute force on one model."""

from collections import Counter
from itertools import islice

from relmodel.engine.solve import solve
from relmodel.kernel.build import negation
from relmodel.kernel.problem import Steps, TooLarge
from relmodel.lower import lower
from relmodel.source import ModelError, source_from_text
from relmodel.typecheck import typecheck
from tests.nets.brute_force import OverBudget, all_solutions, key, satisfies, up_to_symmetry
from tests.nets.models import WRAP
from tests.nets.solutions import solutions
from tests.nets.variants import PLAIN, UNBROKEN

CANDIDATES = 6000  # for brute force, at each length
MOST_SOLUTIONS = 400  # past this, only verdicts are compared
LONG_TRACE = 9


class Disagreement(AssertionError):
    """Its arguments are what went wrong, and the particulars."""


def check(source, variants):
    """Raise Disagreement, or return a tally of what was compared."""
    ints = "wrap" if source.startswith(WRAP) else "exact"
    try:
        model = typecheck(source_from_text("generated.rm", source))
        problems = [lower(model, command, ints).problem for command in model.commands]
    except ModelError:
        return Counter(["refused"])
    tally = Counter()
    for problem in problems:
        try:
            compared = [*_bounded(problem, variants)]
            if "instance sets" not in compared:
                compared += _bounded(_opposite(problem), variants)
            if problem.steps:
                compared += _unbounded(problem, variants[-1])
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


def _answer(problem, variant):
    """The number of states in the engine's solution, or the verdict if it has none."""
    with variant.settings() as settings:
        outcome = solve(problem, settings)
    return len(outcome.solution.states) if outcome.solution else outcome.verdict


def _bounded(problem, variants):
    answers = {variant: _answer(problem, variant) for variant in variants}
    listed = "; ".join(f"{answer} {variant}" for variant, answer in answers.items())
    if "UNKNOWN" in answers.values():
        yield "UNKNOWN"
    decided = set(answers.values()) - {"UNKNOWN"}
    lengths = range(problem.steps.least, problem.steps.most + 1) if problem.steps else [1]
    try:
        found = {length: all_solutions(problem, length, CANDIDATES) for length in reversed(lengths)}
    except OverBudget:
        if len(decided) > 1:
            raise Disagreement("optimisations change the answer", listed) from None
        yield "optimisations only"
        return
    shortest = min((length for length in lengths if found[length]), default="UNSAT")
    if decided - {shortest}:
        raise Disagreement("wrong verdict or length", f"expected {shortest}, got {listed}")
    yield "UNSAT" if shortest == "UNSAT" else "SAT"
    if 0 < len(expected := found[lengths[-1]]) <= MOST_SOLUTIONS:
        for variant in dict.fromkeys([UNBROKEN, *variants]):
            _compare_sets(problem, variant, expected)
        yield "instance sets"


def _compare_sets(problem, variant, expected):
    with variant.settings() as settings:
        found = list(islice(solutions(problem, settings), len(expected) + 1))
    for solution in found:
        if key(problem, solution) not in expected:
            blame = "brute force missed an instance" if satisfies(problem, solution) else "false instance"
            raise Disagreement(blame, f"{variant}: {solution}")
    reached = {key(problem, solution) for solution in found}
    if "symmetry" not in variant.disabled and reached != expected:
        reached = up_to_symmetry(problem, reached, expected)
    if lost := expected - reached:
        states, loop = min(lost, key=lambda solution: len(repr(solution)))
        names = [bound.relation.name for bound in problem.bounds]
        shown = [dict(zip(names, map(list, state), strict=True)) for state in states]
        raise Disagreement("lost instance", f"{variant}: {shown}, loop {loop}")


def _unbounded(problem, variant):
    """A proof for traces of any length must not contradict the plain search for a long one."""
    answer = _answer(problem._replace(steps=Steps(1, None)), variant)
    bounded = _answer(problem._replace(steps=Steps(1, LONG_TRACE)), PLAIN)
    if "UNKNOWN" not in (answer, bounded):
        if bounded != (answer if answer in range(LONG_TRACE + 1) else "UNSAT"):
            raise Disagreement("wrong for any length", f"expected {bounded}, got {answer} {variant}")
        yield "proved for any length" if answer == "UNSAT" else "found at any length"
