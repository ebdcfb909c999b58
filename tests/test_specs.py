"""Every model in specs/ gives the verdicts that it states, for the reasons that it states."""

from pathlib import Path

import pytest

import relmodel
from relmodel.cli.main import run

SPECS = Path(__file__).parents[1] / "specs"
NAMES = sorted(path.relative_to(SPECS).as_posix() for path in SPECS.rglob("*.rm"))
OPTIONS = {"numbers/machine_words.rm": {"ints": "wrap"}}
WARNINGS = {"numbers/money.rm": 1}  # it shows the slip that is warned of


def solve(name, command):
    return relmodel.load(SPECS / name).solve(command, **OPTIONS.get(name, {}))


@pytest.mark.parametrize("name", [name for name in NAMES if name != "friends.rm"])
def test_verdicts_are_the_expected_ones(name):
    model = relmodel.load(SPECS / name)
    results = model.solve_all(**OPTIONS.get(name, {}))
    assert [result.name for result in results if result.expect is None or not result.ok] == []
    assert len(model.warnings) + sum(len(result.diagnostics) for result in results) == WARNINGS.get(name, 0)


def test_friendship_is_not_mutual(capsys):
    symmetric, meet = relmodel.load(SPECS / "friends.rm").solve_all()
    assert (symmetric.verdict, symmetric.ok, meet.verdict, meet.ok) == ("SAT", False, "SAT", True)
    assert symmetric.instance["friends"] == {("Person$1", "Person$0")}
    assert run(["check", "-j1", str(SPECS / "friends.rm")]) == 1
    assert "the claim is false" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "command", "states"),
    [
        ("counter_unlocked", "OneAtATime", 3),
        ("counter_unlocked", "NoLostUpdate", 9),
        ("mutex", "NeverBothWaiting", 3),
        ("last_ticket", "SoldOnce", 2),
        ("composition", "AsynchronousLampsAgree", 2),
    ],
)
def test_counterexamples_are_shortest(name, command, states):
    assert len(solve(f"time/{name}.rm", command).instance.states) == states


def test_an_update_is_lost():
    assert solve("time/counter_unlocked.rm", "NoLostUpdate").instance["value", 8] == {("Counter", 1)}


def test_the_one_path():
    trace = solve("time/one_path.rm", "ThePath").instance
    path = [(trace.eval("sum Machine.x", state), trace.eval("sum Machine.y", state)) for state in (0, 1)]
    assert (path, len(trace.states), trace.loop) == ([(1, 1), (0, 1)], 2, 0)


@pytest.mark.parametrize(
    ("name", "command", "witness", "value"),
    [
        ("numbers/between.rm", "Between", "x", 4),
        ("numbers/machine_words.rm", "AbsIsNeverNegative", "x", -32768),
        ("ctl/checkout.rm", "CanAlwaysGoBack", "s", "Locked"),
        ("hoare/assignment.rm", "Multiply", "failed", "Postcondition"),
        ("hoare/countdown.rm", "WeakInvariant", "failed", "Postcondition"),
        ("hoare/gcd.rm", "CorrectFromZero", "failed", "VariantDecreases"),
        ("hoare/multiply.rm", "CorrectIfDoubledFirst", "failed", "InvariantPreserved"),
    ],
)
def test_witnesses(name, command, witness, value):
    assert set(solve(name, command).instance.witnesses[witness]) == {(value,)}
