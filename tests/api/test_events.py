import pytest

import relmodel

LAMPS = """
abstract sig Lamp {} one sig L, R extends Lamp {}
var sig On in Lamp {}
var sig Other in Lamp {}
pred becomes[s: set Lamp] { On' = s }
pred light[l: Lamp] { l !in On and becomes[On + l] }
pred rest { On = Lamp and becomes[On] }
pred frame { Other' = Other }
pred act[l: Lamp] { light[l] or rest }
pred next { some l: Lamp | act[l] }
pred traces { always next }
fact { no On and no Other }
"""
GOAL = "after On = R and eventually On = Lamp"


def events(text):
    return [", ".join(labels) for labels in relmodel.loads(text).solve().instance.events]


@pytest.mark.parametrize(
    "rest",
    [
        f"fact {{ always (rest or some l: Lamp | light[l]) }} run {{ {GOAL} }}",
        f"fact {{ always next }} run {{ {GOAL} }}",
        f"fact {{ traces always frame }} run {{ {GOAL} }}",
        f"pred step {{ next and frame }} fact {{ always step }} run {{ {GOAL} }}",
        f"fact {{ always (On = Lamp => rest else let s = Lamp | some l: s | light[l]) }} run {{ {GOAL} }}",
        f"run {{ traces and {GOAL} }}",
        f"check {{ traces implies not ({GOAL}) }}",
    ],
)
def test_steps_are_labelled_however_the_transition_is_written(rest):
    assert events(LAMPS + rest) == ["light[R]", "light[L]", "rest"]


def test_a_call_that_every_step_obeys_labels_a_step_with_no_other():
    assert events(LAMPS + "fact { always frame } run {}") == ["frame"]


@pytest.mark.parametrize(
    "command",
    [
        "run { light[R]; light[L]; always rest }",
        "pred story[a, b: Lamp] { a = R and (light[a]; light[b]; always rest) } run story",
    ],
)
def test_the_steps_of_a_scripted_scenario_are_labelled(command):
    assert events(LAMPS + command) == ["light[R]", "light[L]", "rest"]


def test_a_wide_integer_argument_is_found():
    text = """
    one sig Bank { var total: Int }
    pred pay[n: Int] { n > 0 and Bank.total' = plus[Bank.total, n] }
    pred rest { total' = total }
    fact { Bank.total = 5 and always (rest or some n: Int | pay[n]) }
    run { after Bank.total = 100005 } for 32 Int
    """
    assert events(text) == ["pay[100000]", "rest"]


def test_a_set_argument_is_found():
    text = LAMPS + "fact { always some s: set Lamp | becomes[s] } run { after always On = Lamp }"
    assert events(text) == ["becomes[{L, R}]", "becomes[{L, R}]"]
