import pytest

import relmodel

COUNTER = "one sig C { var n: one Int }\nfact { C.n = 0 }\n"


def result(text):
    return relmodel.loads(COUNTER + text).solve(0)


@pytest.mark.parametrize("period", [1, 2, 5, 7, 12])
def test_the_shortest_lasso_is_found_though_lengths_are_skipped(period):
    trace = result(f"run {{ always C.n' = rem[plus[C.n, 1], {period}] }} for 20 steps").instance
    assert (len(trace.states), trace.loop) == (period, 0)


def test_a_bound_one_short_of_the_loop_finds_nothing():
    assert result("run { always C.n' = rem[plus[C.n, 1], 7] } for 6 steps").verdict == "UNSAT"


def test_a_least_length_is_kept():
    assert len(result("run { always C.n = 0 } for 4..9 steps").instance.states) == 4


@pytest.mark.parametrize(
    "steps",
    [
        "always (C.n < 3 and C.n' = plus[C.n, 1])",
        "always (C.n' = plus[C.n, 1] or C.n = 0 and C.n' = 0) and always C.n < 4",
    ],
)
def test_steps_that_break_the_claim_and_then_stop_make_it_hollow(steps):
    stuck = result(f"fact {{ {steps} }} check {{ always C.n < 3 }}")
    assert (stuck.verdict, stuck.vacuous, stuck.ok) == ("UNSAT", True, False)
    assert [state["C.n"] for state in stuck.stuck.states] == [{("C", n)} for n in range(4)]
