"""`--steps` shows real clauses: the assignment satisfies them, and is the instance."""

from itertools import product

import pytest

import relmodel

MODEL = "sig A { r: set A }\n"


def stages(text, **options):
    result = relmodel.loads(MODEL + text).solve(steps=True, **options)
    return result, [stage.lines for stage in result.pipeline]


def clauses(lines):
    return [
        {int(word) for word in line.split("  ")[0].split() if word.lstrip("-").isdigit()} for line in lines
    ]


def test_the_assignment_satisfies_the_clauses_and_is_the_instance():
    result, (goal, variables, cnf, assignment, tuples) = stages("check { all a: A | a in a.r } for 2")
    true = {int(word) for line in assignment for word in line.split()}
    assert goal == ("some a: A | not (a in a.r)",)
    assert all(clause & true for clause in clauses(cnf))
    assert tuples == tuple(line for line in variables if int(line.split()[0]) in true)
    shown = {"A": result.instance["A"], "r": result.instance["r"], **result.instance.witnesses}
    assert {line.split(maxsplit=1)[1] for line in tuples} == {
        f"{'->'.join(row)} in {name}" for name, rows in shown.items() for row in rows
    }


def test_no_assignment_satisfies_the_clauses_of_a_claim_that_holds():
    result, (_, _, cnf, _) = stages("check { some r implies some A.r } for 2")
    count = max((abs(number) for clause in clauses(cnf) for number in clause), default=0)
    assignments = product(*((number, -number) for number in range(1, count + 1)))
    assert not any(all(clause.intersection(each) for clause in clauses(cnf)) for each in assignments)
    assert "there is no counterexample" in result.pipeline[-1].title


@pytest.mark.parametrize("explain", [False, True])
def test_long_lists_are_cut_unless_explain_is_given(explain):
    _, (_, variables, *_) = stages("run { some r } for 8", explain=explain)
    assert len(variables) == (72 if explain else 41)


def test_a_trace_has_a_variable_for_each_state():
    _, (*_, tuples) = stages("var sig B in A {}\nrun { no B and after some B } for 1")
    assert [line.split(maxsplit=1)[1] for line in tuples if " B " in line] == ["A$0 in B in state 1"]


def test_traces_of_any_length_have_no_one_set_of_clauses():
    result, _ = stages("var sig B in A {}\ncheck { always B in A } for 1 but 1.. steps")
    assert result.ok and "cannot be shown" in result.pipeline[-1].title
