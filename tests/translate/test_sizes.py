"""What an encoding costs, counted in clauses. The brute-force net tests what it means."""

import pytest

from relmodel.engine.dimacs import export
from relmodel.engine.outcome import Settings
from relmodel.lower import lower
from relmodel.source import source_from_text
from relmodel.typecheck import typecheck


def clauses(text, *disabled):
    model = typecheck(source_from_text("model.rm", text))
    problem = lower(model, model.commands[0], "exact").problem
    return len(export(problem, Settings(disabled=frozenset(disabled)))[1])


@pytest.mark.parametrize(
    "goal",
    [
        "some a, b: A | a.n = plus[b.n, 1]",
        "(sum a: A | a.n) = 9 and #A.n = 2",
        "some a, b: A | n ++ a -> b.n != n",
        "all i: Int | i in A.n implies i > 0",
    ],
)
def test_an_integer_field_costs_bits_and_not_values(goal):
    narrow, wide = (clauses(f"sig A {{ n: one Int }} run {{ {goal} }} for 3 but {w} Int") for w in (16, 64))
    assert wide < 5 * narrow


@pytest.mark.parametrize(
    ("optimisation", "text"),
    [
        ("closures", "sig A { f: set A } one sig R extends A {} run { R !in R.^f } for exactly 20 A"),
        ("select", "sig A { f: one A } run { all a: A | a.f.f.f != a } for exactly 12 A"),
        ("tighten", "one sig A { n: one Int } run { A.n in 1 + 2 and mul[A.n, A.n] = 4 } for 32 Int"),
    ],
)
def test_an_optimisation_saves_clauses(optimisation, text):
    assert clauses(text) < 0.8 * clauses(text, optimisation)
