"""Each pass alone, with no translator: the plain evaluator finds the same solutions before and after."""

from functools import cache
from itertools import count, islice

import pytest

from relmodel.engine.passes import PASSES
from relmodel.kernel.passes.normalise import normalise
from relmodel.kernel.passes.smaller import smaller
from relmodel.kernel.passes.whole_steps import whole_steps
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import TooLarge
from relmodel.lower import lower
from relmodel.source import ModelError, source_from_text
from relmodel.typecheck import typecheck
from tests.nets.brute_force import OverBudget, all_solutions
from tests.nets.models import generate
from tests.nets.variants import LOWERED, Variant

CANDIDATES = 3000
# For each pass, a model that it is sure to change.
CHANGED = {
    "normalise": "sig A { f: set A } run { not all a: A | one a.f iff a in a.f } for 2",
    "constants": "one sig X, Y {} one sig S { f: (X + Y) -> Y } run { S.f in X->Y + Y->X + X->X + ~(S.f) }",
    "hoist": "sig A { f: set A } run { all a, b: A | a in a.f or b in a.f } for 2",
    "narrow": "sig A { n: one Int } run { all i: Int | i > 0 and i < 2 implies i in A.n } for 2 but 2 Int",
    "tighten": "one sig A { n: one Int, f: set A } run { A.n > 0 and f = A->A }",
    "choose": "sig A { f: set A } run { all a: A | some b: a.f | a !in b.f } for exactly 3 A",
    "closures": "sig A { f: set A } run { no a: A | a in a.^f } for exactly 3 A",
    "whole_steps": "one sig A { var f: set A } run { always (some f and f' = f) } for 2 steps",
}


def lowered(text):
    model = typecheck(source_from_text("model.rm", text))
    return lower(model, model.commands[0], "exact").problem


def solutions(problem):
    return all_solutions(problem, problem.steps.most if problem.steps else 1, CANDIDATES)


@cache
def generated(seed):
    try:
        problem = lowered(str(generate(seed)))
        return problem, solutions(problem)
    except (ModelError, OverBudget, TooLarge):
        return None


@pytest.fixture(autouse=True)
def tiny_models_are_optimised_too():
    with Variant(lowered=(*LOWERED,)).settings():
        yield


@pytest.mark.parametrize("rewrite", [normalise, *PASSES, whole_steps], ids=lambda each: each.__name__)
def test_a_pass_keeps_the_solutions(rewrite):
    own = lowered(CHANGED[rewrite.__name__])
    before = (lambda problem: problem) if rewrite is normalise else normalise
    assert rewrite(before(own))[:3] != before(own)[:3] and solutions(own)
    for problem, expected in [(own, solutions(own)), *islice(filter(None, map(generated, count())), 12)]:
        if (after := rewrite(before(problem)))[:3] != before(problem)[:3]:
            assert (
                all_solutions(after, problem.steps.most if problem.steps else 1, 10 * CANDIDATES) == expected
            )


def test_naming_witnesses_only_adds_relations():
    problem = lowered("sig A { f: set A } check { all a, b: A | a in b.f implies b in a.f } for 2")
    named, width = name_witnesses(problem), len(problem.bounds)
    assert [bound.label for bound in named.bounds[width:]] == ["a", "b"]
    assert {((states[0][:width],), loop) for states, loop in solutions(named)} == solutions(problem)


def test_a_smaller_problem_has_only_solutions_of_the_whole():
    problem = lowered("sig A { f: lone A } run { some f } for 3")
    assert set() < solutions(smaller(problem, 2)) < solutions(problem)
