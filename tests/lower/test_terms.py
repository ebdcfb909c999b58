"""Inlining, quantifiers over sets, defined fields and what changes in time."""

import pytest

import relmodel
from relmodel.kernel.nodes import Op
from relmodel.lower import lower

CLAIMS = """
sig A { r: set A }
pred other[x: A] { some y: A | y != x }
check NoCapture { all y: A | other[y] iff not lone A } expect 0
check NoCaptureByLet { all x: A | let k = x | (some x: A | x != k) iff not lone A } expect 0
check OneSubset { (one s: set A | no s) and ((one s: set A | some s) iff one A) } expect 0
check LoneSubset { (lone s: some A | s in A) iff lone A } expect 0
check DisjointSum { (sum disj x, y: A | 1) = minus[mul[#A, #A], #A] } expect 0
check ManyDisjoint { all w, x, y, z: A | disj[w, x, y, z] iff #(w + x + y + z) = 4 } for 4 expect 0
check KeysOfARelation { all q: A -> A -> A | q in r -> one A implies #q = #r } for 2 expect 0
"""

FIELDS = """
sig A { r: set A, id: disj Int, far = beyond[this], looped = again[this] }
fun beyond[a: A]: set A { a.r.r }
fun again[a: A]: set A { a.looped & a.r }
check Substituted { far = r.r } expect 0
check Circular { looped in r } expect 0
run CircularIsFree { some looped } expect 1
check WideKeys { all disj a, b: A | a.id != b.id } for 3 but 32 Int expect 0
run WideInjection { some f: A lone -> one Int | #A = 3 and A.f > 1000000 } expect 1
"""

TIME = """
var sig P {}
var sig C extends P {}
sig S {}
var sig V extends S {}
var abstract sig Q {}
sig Fixed extends Q {}
var sig Loose extends Q {}
run IntoTheRemainder { some x: C | eventually x in P - C } expect 0
run OutOfTheRemainder { some x: P - C | eventually x in C } expect 0
run LeavesAndReturns { some x: C | after (x !in P and after x in C) } expect 1
run UnderAStaticParent { V' != V } expect 0
run RemainderOverTheTrace { some Loose and some Loose' - Loose } for 3 but 2 Fixed expect 0
run RoomOverTheTrace { some Loose and some Loose' - Loose } for 3 but 1 Fixed expect 1
"""


@pytest.mark.parametrize("text", [CLAIMS, FIELDS, TIME], ids=["claims", "fields", "time"])
def test_expected_verdicts(text):
    model = relmodel.loads(text)
    verdicts = {command.name: model.solve(command).verdict for command in model.commands}
    assert verdicts == {command.name: "SAT" if command.expect else "UNSAT" for command in model.commands}


def problem_of(text):
    typed = relmodel.loads(text).typed
    return lower(typed, typed.commands[0]).problem


def test_equal_text_is_one_node():
    problem = problem_of("sig A { r: set A } fact { all x: A | some x.r } run { all x: A | some x.r }")
    assert problem.constraints[-1].formula is problem.constraints[-2].formula


def test_calls_with_equal_arguments_are_inlined_once():
    levels = " ".join(f"fun f{n + 1}[x: A]: set A {{ f{n}[x] + f{n}[x].r }}" for n in range(60))
    problem = problem_of(f"sig A {{ r: set A }} fun f0[x: A]: A {{ x }} {levels} run {{ some f60[A] }}")
    assert len(problem.spans) < 200


def test_calls_that_double_are_refused_at_the_outermost(monkeypatch):
    monkeypatch.setattr("relmodel.lower.terms.MAX_INLINED", 5000)
    levels = " ".join(f"fun f{n + 1}[x: A]: set A {{ f{n}[x.r] + f{n}[r.x] }}" for n in range(40))
    with pytest.raises(relmodel.ModelError) as refusal:
        problem_of(f"sig A {{ r: set A }} fun f0[x: A]: A {{ x }} {levels} run {{ some f40[A] }}")
    assert refusal.value.diagnostics[0].span.text == "f40[A]"


def test_only_mutable_declarations_are_under_always():
    problem = problem_of("sig A { f: one A, var g: one A } run {}")
    always = [c.label for c in problem.constraints if c.formula.op is Op.ALWAYS]
    assert always == ["A.g is declared as `one A`", "each A has exactly one g"]
