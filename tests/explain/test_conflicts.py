"""Why a run has no instance."""

import pytest

import relmodel
from relmodel.api import reasons
from relmodel.instance.explanation import Explanation
from relmodel.views.json import result_json
from tests.explain.audit import conflict

HOTEL = """sig Room {}
sig Guest {
  room: one Room }
fact Private { all disj a, b: Guest | a.room != b.room }
fact Idle { lone Room or some Room }
"""
COUNTER = """one sig Counter { var n: one Int }
fact { Counter.n = 0 }
fact { always (Counter.n' = plus[Counter.n, 1] or n' = n) }
"""


def solved(text, **options):
    model = relmodel.loads(text)
    result = model.solve(**options)
    assert result.verdict == "UNSAT" and "conflict" in conflict(model, result)
    return result


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (HOTEL + "run { #Guest > #Room }", [3, 4, 6]),
        (HOTEL + "run {\n some Room\n some Guest\n no room }", [3, 8, 9]),
        ("sig A {}\nfact {\n some A\n lone A or some A\n no A }\nrun {}", [3, 5]),
        ("sig A { r: set A }\npred p[a: A] {\n some r\n a in a.r }\nfact { no iden & r }\nrun p", [4, 5]),
        ("sig A {}\npred p {\n lone A\n no A }\nrun {\n p\n some A }", [4, 6, 7]),
        ("one sig A {}\nrun { no A }", [1, 2]),
        ("abstract sig A {}\nsig B, C extends A {}\nrun { some A - B - C }", [1, 3]),
        ("sig A { r: set A } {\n some r }\nrun { some A and no r }", [2, 3, 3]),
        ("sig A {}\nsig B in A {}\nrun { some B - A }", [2, 3]),
        ("var sig A {}\nfact { no A }\nfact { always A' = A }\nrun { eventually some A }", [2, 3, 4]),
    ],
)
def test_just_the_constraints_that_conflict(text, lines):
    result = solved(text)
    assert [cause.line for cause in result.conflict] == lines
    assert result.explanation.minimal and not result.explanation.scope


@pytest.mark.parametrize(
    ("text", "blamed", "scope"),
    [
        (HOTEL + "run { #Guest = 5 }", "up to 3 Room, 3 Guest", "5"),
        (HOTEL + "run { #Guest = 3 } for 3 but 2 Room", "up to 2 Room, 3 Guest", "3 but 3 Room"),
        ("sig A {}\nrun { #A = 20 }", "up to 3 A", "20"),
        ("one sig A { s: seq Int }\nrun { #A.s = 3 } for 2", "sequences of up to 2", "3"),
        ("sig A {}\nrun { lone A } for exactly 2 A", "exactly 2 A", "2 A"),
        ("sig A { n: Int }\nrun { some a: A | a.n > 7 } for 3 but 4 Int", "Int from -8 to 7", "3 but 5 Int"),
        (COUNTER + "run { eventually Counter.n = 3 } for 3 steps", "up to 3 states", "4 steps"),
        ("open util/ordering[A]\nsig A {}\nrun { #A = 2 } for 4", "its scope exactly 4", "4 but 2 A"),
    ],
)
def test_the_scope_is_to_blame(text, blamed, scope):
    result = solved(text)
    assert [cause.label.endswith(blamed) for cause in result.conflict if cause.kind == "scope"] == [True]
    assert result.explanation.scope == scope
    assert relmodel.loads(text).solve(scope=scope).verdict == "SAT"


def test_a_frame_condition_does_not_bring_in_a_multiplicity():
    result = solved(COUNTER + "run { eventually Counter.n < 0 } for 6 Int, 4 steps")
    assert [cause.line for cause in result.conflict if cause.line != 1] == [2, 3, 4]
    assert result.explanation.minimal


def test_traces_of_any_length_are_explained_at_a_stated_length():
    result = solved(
        "var sig A {}\nfact { no A }\nfact { always A' = A }\nrun { eventually some A } for 1.. steps"
    )
    assert [cause.line for cause in result.conflict] == [2, 3, 4]
    assert "traces of up to 12 states" in result.explanation.summary


def test_json():
    document = result_json(solved(HOTEL + "run { #Guest = 5 }"))
    assert [(cause["kind"], cause["line"]) for cause in document["conflict"]] == [("scope", 6), ("goal", 6)]
    assert document["explanation"]["scope"] == "5"


def test_a_spent_budget_is_admitted_and_explain_lifts_it(monkeypatch):
    monkeypatch.setattr(reasons, "CONFLICTS", 0)
    model = relmodel.loads(HOTEL + "run { #Guest > #Room }")
    result = model.solve()
    assert (result.verdict, result.conflict) == ("UNSAT", ()) and "The budget ran out" in str(result)
    assert len(model.solve(explain=True).conflict) == 3


def test_a_long_rough_conflict_is_only_located():
    result = solved(HOTEL + "run { #Guest > #Room }")
    rough = result._replace(explanation=Explanation("These:", result.conflict * 5, minimal=False))
    assert "15 constraints, at lines 3, 4, 6\n" in str(rough) and "--explain" in str(rough)


def test_explain_names_the_facts_that_a_claim_follows_from():
    result = relmodel.loads(HOTEL + "check { #Guest =< #Room }").solve(explain=True)
    assert (result.ok, [cause.line for cause in result.conflict]) == (True, [3, 4, 6])
