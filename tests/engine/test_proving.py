"""Traces of any length."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

import relmodel
from relmodel.engine.outcome import Settings
from relmodel.engine.proving.exploration import explore
from relmodel.engine.proving.proof import by_pdr
from relmodel.engine.proving.system import transition_system
from relmodel.engine.solve import solve
from relmodel.kernel.passes.safety import as_reachability
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import TooLarge
from relmodel.lower import lower
from relmodel.source import source_from_text
from relmodel.typecheck import typecheck
from tests.nets.models import generate

COUNTER = """
one sig C { var n: one Int }
fact { C.n = 0 and always C.n' = (C.n < 40 implies plus[C.n, 2] else C.n) }
"""
RELAY = """
sig P {}
var sig Asked, Done in P {}
fact { no Asked and no Done and always (Asked in Asked' and Done' = Asked) }
"""


def lowered(text):
    model = typecheck(source_from_text("model.rm", text))
    return lower(model, model.commands[0], "exact").problem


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
@pytest.mark.parametrize(
    "disabled", [(), ("induction",), ("induction", "exploration"), ("induction", "symmetry")]
)
def test_true_claims_are_proved_by_each_method(text, disabled):
    assert solve(lowered(text), Settings(disabled=frozenset(disabled))).verdict == "UNSAT"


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


def reached(method):
    """Whether the method finds that the target is reached; None if it is slow to say."""
    try:
        for _ in range(300):
            next(method)
    except StopIteration as end:
        return end.value.states is not None
    return None


def test_exploration_and_pdr_agree_on_generated_models():
    answers = Counter()
    for seed in range(int(os.environ.get("RELMODEL_MODELS", 80))):
        with suppress(relmodel.ModelError, TooLarge):
            features = ("time", "integers") if seed % 2 else ("time",)
            question = as_reachability(name_witnesses(lowered(str(generate(seed, features=features)))))
            if system := question and transition_system(question, Settings()):
                explored, proved = reached(explore(system)), reached(by_pdr(system, Settings()))
                assert None in (explored, proved) or explored == proved, seed
                answers[explored, proved] += 1
    assert answers[True, True] and answers[False, False]


def test_a_counter_that_must_agree_with_a_set_is_proved():
    lock = relmodel.load(Path(__file__).parents[2] / "specs/time/counter_locked.rm")
    assert lock.solve("NoLostUpdate", scope="exactly 4 Worker, 1.. steps").verdict == "UNSAT"
