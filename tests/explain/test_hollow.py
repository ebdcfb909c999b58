"""Checks that hold for no good reason, and the warnings about what a check cannot have tested."""

import pytest

import relmodel
from relmodel.api import reasons
from relmodel.cli.main import run
from relmodel.views.json import result_json

GHOSTS = """sig Room {}
sig Ghost { haunts: one Room }
fact { all g: Ghost | no g.haunts }
"""
MACHINE = """enum Mode { Idle, Busy, Broken }
one sig M { var mode: one Mode }
pred start { M.mode = Idle and M.mode' = Busy }
pred stop { M.mode = Busy and M.mode' = Idle }
pred repair { M.mode = Broken and M.mode' = Idle }
fact { M.mode = Idle }
"""


def solve(text, **options):
    return relmodel.loads(text).solve(**options)


@pytest.mark.parametrize(
    ("text", "finding", "lines"),
    [
        ("sig A {}\nfact { some A }\nfact { no A }\ncheck { lone A }", "The facts have no instance", [2, 3]),
        ("sig A {}\nfact { #A > 3 }\ncheck { no A } expect 0", "The facts have no instance", [2, 3]),
        (GHOSTS + "check { all g: Ghost | some g.haunts }", "over `Ghost`", [2, 3]),
        (GHOSTS + "check { no r: Room, g: Ghost | g.haunts = r }", "over `Ghost`", [2, 3]),
        (GHOSTS + "pred p { all g: Ghost | no g }\ncheck { lone Room implies p }", "over `Ghost`", [2, 3]),
        (GHOSTS + "check { not (some g: Ghost | some g) } for 30", "over `Ghost`", [2, 3]),
        (
            "sig H {}\nsig P { h: disj one H }\ncheck { some h } for exactly 12 P, exactly 11 H",
            "The facts have no instance",
            [2, 2, 3],
        ),
        ("sig A, B {}\ncheck { all b: B | no b } for 3 but 0 B", "over `B`", [2]),
        (
            MACHINE + "fact { always start }\ncheck { eventually no M }",
            "The facts have no instance",
            [3, 3, 7],
        ),
    ],
)
def test_hollow(text, finding, lines):
    result = solve(text)
    assert (result.verdict, result.vacuous, result.ok) == ("UNSAT", True, False)
    assert finding in result.explanation.summary
    assert [cause["line"] for cause in result_json(result)["conflict"]] == lines


@pytest.mark.parametrize(
    "text",
    [
        GHOSTS + "check { no Ghost }",
        GHOSTS + "check { all r: Room | no haunts.r }",
        GHOSTS + "check { all x: Room + Ghost | x in Room }",
        GHOSTS + "pred noise { some Room or some g: Ghost | some g }\ncheck { noise implies some Room }",
        "sig A, B {}\nfact { no A or no B }\ncheck { (all a: A | no B) and (all b: B | no A) }",
        "sig A { f: one A }\nfact { A.f = A }\ncheck { all a: A | some f.a } for exactly 46 A",
        "var sig A {}\nfact { no A }\ncheck { always all a: A | a in A }",
        "sig A {}\nfact { #A > 12 }\ncheck { all a: A | some A - a } for 14",
    ],
)
def test_not_hollow(text):
    result = solve(text)
    assert (result.ok, result.explanation.settled) == (True, True)


def test_a_dead_end_hides_a_broken_invariant():
    result = solve(
        MACHINE
        + "fact { always (start or (M.mode = Idle and mode' = mode)) }\ncheck { always M.mode = Idle }"
    )
    assert (result.verdict, result.vacuous, len(result.stuck.states)) == ("UNSAT", True, 2)
    assert result.stuck.why[0].state == 1 and result.conflict


def test_the_exit_status_is_1_even_with_expect(tmp_path, capsys):
    (path := tmp_path / "ghosts.rm").write_text(GHOSTS + "check { all g: Ghost | no g } expect 0")
    assert run(["check", "-j1", str(path)]) == 1
    assert "HOLLOW" in capsys.readouterr().out


def test_a_spent_budget_is_admitted_and_explain_lifts_it(monkeypatch):
    monkeypatch.setattr(reasons, "CONFLICTS", 0)
    text = GHOSTS + "check { all g: Ghost | no g }"
    result = solve(text)
    assert not result.vacuous and "before it was settled whether this check is hollow" in str(result)
    assert result_json(result)["explanation"]["settled"] is False
    assert solve(text, explain=True).vacuous


def test_commands_share_answers_only_at_one_scope():
    claim = "check { all a: A | some A - a }"
    model = relmodel.loads(f"sig A {{}}\nfact {{ #A > 3 }}\n{claim} for 4\n{claim} for 3\n{claim} for 4")
    assert [result.vacuous for result in model.solve_all()] == [False, True, False]


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        (GHOSTS + "run {}", [(2, "`Ghost` is forced to be empty")]),
        (GHOSTS + "sig Pale extends Ghost {}\ncheck { all r: Room | one r }", [(2, "`Ghost` is forced")]),
        ("sig A, B {}\nrun { no B }", []),
        ("sig A, B {}\nrun {} for 3 but 0 B", []),
        (
            "sig A {}\nfact { lone A }\ncheck { all a, b: A |\n a != b implies no A }",
            [(4, "premise `a != b`")],
        ),
        ("sig A {}\nfact { lone A }\ncheck { all disj a, b: A | a = b }", [(3, "no values fit")]),
        ("sig A {}\ncheck { all a, b: A | a != b implies not lone A }", []),
        (
            MACHINE + "fact { always (start or stop or repair) }\ncheck { always M.mode != Broken }",
            [(5, "the event `repair` can never happen")],
        ),
        (
            MACHINE + "fact { always (start or stop) }\ncheck { M.mode = Busy implies after M.mode = Idle }",
            [(8, "premise `M.mode = Busy`")],
        ),
        (MACHINE + "fact { always (start or stop) }\ncheck { always (M.mode = Busy implies stop) }", []),
    ],
)
def test_warnings(text, warnings):
    result = solve(text)
    assert result.ok and len(result.diagnostics) == len(warnings)
    for said, (line, words) in zip(result.diagnostics, warnings, strict=True):
        assert said.span.line == line and words in said.message
