"""Traces of any length."""

import pytest

import relmodel
from relmodel.engine.outcome import Settings
from relmodel.engine.solve import solve
from relmodel.lower import lower
from relmodel.source import source_from_text
from relmodel.typecheck import typecheck

COUNTER = """
one sig C { var n: one Int }
fact { C.n = 0 and always C.n' = (C.n < 40 implies plus[C.n, 2] else C.n) }
"""
RELAY = """
sig P {}
var sig Asked, Done in P {}
fact { no Asked and no Done and always (Asked in Asked' and Done' = Asked) }
"""


def verdict(text):
    return relmodel.loads(text).solve(0)


def test_a_counterexample_is_shortest_however_long():
    result = verdict(COUNTER + "check { always C.n != 38 } for 7 Int, 1.. steps")
    assert [state["C.n"] for state in result.instance.states][19] == {("C", 38)}
    assert len(result.instance.states) == 21


@pytest.mark.parametrize(
    "text",
    [
        COUNTER + "check { always C.n != 37 } for 7 Int, 1.. steps",
        RELAY + "check { always Done in Asked } for 3 but 1.. steps",
        RELAY + "check { all p: P | always (p in Done implies before once p in Asked) } for 3 but 1.. steps",
        RELAY + "check { all p: P | always (p in Done implies always p in Done) } for 3 but 1.. steps",
    ],
)
@pytest.mark.parametrize("disabled", [(), ("induction",), ("induction", "symmetry")])
def test_true_claims_are_proved_by_induction_or_by_pdr(text, disabled):
    model = typecheck(source_from_text("model.rm", text))
    problem = lower(model, model.commands[0], "exact").problem
    assert solve(problem, Settings(disabled=frozenset(disabled))).verdict == "UNSAT"


def test_a_claim_of_progress_is_refuted_or_undecided():
    assert verdict(RELAY + "check { eventually Done = P } for 3 but 1.. steps").verdict == "SAT"
    assert verdict(COUNTER + "check { eventually C.n = 40 } for 7 Int, 1.. steps").verdict == "UNSAT"
    result = verdict(COUNTER + "check { always eventually C.n = 40 } for 7 Int, 1.. steps")
    assert result.verdict == "UNKNOWN" and "`always P`" in result.reason


def test_induction_shows_where_an_invariant_breaks():
    model = relmodel.loads(
        COUNTER
        + """
        check Even { always rem[C.n, 2] = 0 } for 7 Int
        check Weak { always C.n != 37 } for 7 Int
        check Positive { always C.n > 0 } for 7 Int
        check Grows { eventually C.n > 0 } for 7 Int
        """
    )
    assert model.induct("Even").inductive is True
    weak, positive = model.induct("Weak"), model.induct("Positive")
    assert (weak.inductive, weak.fails_at, positive.fails_at) == (False, "step", "start")
    assert [state["C.n"] for state in weak.evidence.states] == [{("C", 35)}, {("C", 37)}]
    with pytest.raises(relmodel.ModelError, match="not a check of an invariant"):
        model.induct("Grows")
