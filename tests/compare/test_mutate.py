"""Whether a model's commands notice mistakes, and whether the commands that are suggested would."""

from pathlib import Path

import pytest

import relmodel
from relmodel.compare.edits import edits
from relmodel.source import source_from_text

SPECS = Path(__file__).parents[2] / "specs" / "mutation"
LESS_THAN = (SPECS / "less_than.rm").read_text()


def fates(text, status):
    return {each.replacement: each for each in relmodel.mutate(relmodel.loads(text)) if each.status == status}


def test_the_boundary_value_table():
    assert {name: each.boundary for name, each in fates(LESS_THAN, "survived").items()} == {
        "i != 5": "i = 6",
        "i = 4": "i = 3",
    }
    assert list(fates(LESS_THAN, "equivalent")) == ["i =< 4"]
    assert list(fates(LESS_THAN + "run { small[6] } expect 0", "survived")) == ["i = 4"]
    assert list(fates(LESS_THAN + "run { small[3] } expect 1", "survived")) == ["i != 5"]


def test_the_end_of_a_range_is_not_tested():
    survivors = fates((SPECS / "range.rm").read_text(), "survived")
    assert {each.boundary for each in survivors.values()} == {"value = plus[start, length]"}


@pytest.mark.parametrize(
    "text",
    [
        "sig A { f: lone A } fact { no a: A | a in a.f } run {}",
        "sig A { f: set A } pred p[a: A] { some a.f } run p",
        "sig Dir { up: lone Dir } one sig Root extends Dir {} run {}",
        "abstract sig A {} lone sig B extends A {} one sig C extends A {} run {}",
        "var sig A {} pred grow { A in A' } fact { always grow } run {} for 2 but 3 steps",
    ],
)
def test_with_the_suggested_commands_no_mutant_survives(text):
    tests = dict.fromkeys(each.test for each in fates(text, "survived").values())
    completed = "\n".join([text, *tests])
    assert tests and all(result.ok for result in relmodel.loads(completed).solve_all())
    assert fates(completed, "survived") == {}


def test_a_mutant_that_makes_a_check_hollow_is_killed():
    killed = fates("sig A {} fact { lone A } check Few { all a, b: A | a = b }", "killed")
    assert killed["no A"].killed_by == "Few"


def test_equivalence_covers_the_scopes_of_the_commands():
    text = "sig A {} fact { #A < 5 } run {} for "
    assert "#A < 6" in fates(text + "3", "equivalent") and "#A < 6" in fates(text + "5", "survived")


@pytest.mark.parametrize(
    ("text", "mutants"),
    [
        ("fact { a in b }", {"a = b", "b in a", "a not in b", ""}),
        ("fact { all x: A | p }", {"some x: A | p", "no x: A | p"}),
        ("fact { p and q }", {"p or q", ""}),
        ("fact { #A =< 2 }", {"#A < 2", "#A =< 3", "#A =< 1", "#A = 1", "#A > 3"}),
        ("fact { always p }", {"eventually p", "p"}),
        ("sig A { f: A, g: A -> lone A }", {"f: lone A", "f: set A", "g: A -> A", "g: A lone -> lone A"}),
        ("one sig A {}", {"lone sig A", "some sig A"}),
    ],
)
def test_kinds_of_mistake(text, mutants):
    assert mutants <= {edit.replacement for edit in edits(source_from_text("m", text))}


def test_the_tests_themselves_are_left_alone():
    text = "sig A {} pred show { some A } assert few { lone A } run show check few run { no A }"
    assert edits(source_from_text("m", text)) == []
