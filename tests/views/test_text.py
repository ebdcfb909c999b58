from textwrap import dedent

import pytest

import relmodel
from relmodel.instance import Searched


def shown(text, **options):
    return str(relmodel.loads(text).solve(**options))


def assert_has(output, block):
    assert "\n".join(f"  {line}" for line in dedent(block).strip("\n").split("\n")) in output


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("check C { no A or some A }", "check C: no counterexample up to 3 A (UNSAT). Larger sizes were not"),
        ("run R { no A } for exactly 2 A", "run R: no instance with exactly 2 A (UNSAT)."),
        ("run R { some x: Int | x > x }", "Int from -8 to 7 (UNSAT)"),
        ("run R { no A and some A } expect 1", "NOT as expected: `expect 1` asks for SAT."),
        ("run R { some A } expect 1", "That is as expected"),
        ("run R { div[#A, 0] = 0 }", "divides by zero"),
        ("var sig S {} check C { always S in S } for 2 but 2..4 steps", ", 2 to 4 steps (UNSAT)"),
    ],
)
def test_a_verdict_says_what_it_covers(command, line):
    assert line in shown("sig A {} " + command)


def test_an_unbounded_verdict_says_so():
    result = relmodel.Result(
        "m.rm", 0, "check", "C", 1, None, "UNSAT", Searched("up to 3 A", steps=(1, None))
    )
    assert "no counterexample for traces of any length, up to these sizes: 3 A (UNSAT)" in str(result)


def test_a_wide_relation_is_a_table():
    output = shown("enum Key { K, L } one sig Box { has: Key -> Int } run { Box.has = K->1 + K->2 + L->3 }")
    assert_has(
        output,
        """
        has = Box | Key | Int
              ----+-----+----
              Box | K   | 1, 2
              Box | L   | 3
        """,
    )


def test_long_sets_are_wrapped():
    lines = shown("sig Person {} run {} for exactly 60 Person").splitlines()
    assert max(map(len, lines)) <= 100 and "".join(lines).count("Person$") == 60


def test_a_trace_shows_the_static_part_once_and_then_the_changes():
    output = shown(
        """
        sig Job {}  var sig Done in Job {}  one sig Log { var size: Int }
        pred finish[j: Job] { j !in Done and Done' = Done + j and Log.size' = plus[Log.size, 1] }
        pred rest { Done' = Done and size' = size }
        fact { no Done and Log.size = 0 and always (rest or some j: Job | finish[j]) }
        check { always no Done }
        """
    )
    assert_has(
        output,
        """
        Job = {Job$0}
        state 0
          Done = {}
          size = {Log->0}
        state 1, by finish[Job$0]   <-- the claim fails here
          Done gains {Job$0}
          size now Log->1 (was 0)
        loops back to state 1, by rest, and so on for ever
        """,
    )


def test_a_dead_end_makes_a_check_hollow():
    result = relmodel.loads(
        """
        one sig L {}  var sig On in L {}
        pred light { no On and some On' }
        fact { no On and always light }
        check Dark { always no On } expect 0
        """
    ).solve()
    assert (result.verdict, result.ok, result.vacuous) == ("UNSAT", False, True)
    assert "HOLLOW" in str(result) and "state 1, by light   <-- the claim fails here" in str(result)
    assert "stuck here" in str(result)


def test_control_characters_are_spelled_out():
    output = shown('one sig A { s: String } run { A.s = "\x1b[2J\\n" }')
    assert "\x1b" not in output and '{A->"\\x1b[2J\\n"}' in output


def test_several_instances_are_numbered_and_counted():
    output = shown("lone sig A {}", instances="all")
    assert "instance 2\n" in output and "2 instances, and there are no more." in output
