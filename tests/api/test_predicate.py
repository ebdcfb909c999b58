from itertools import islice
from pathlib import Path

import pytest

import relmodel

MODELS = [
    "sig A { f: set A } run {} for 2",
    "abstract sig A { f: lone B } sig B, C extends A {} sig S in A {} run {} for 2",
    "sig A { f: set A } sig B { f: set B } one sig A0 {} run { some A.f and no B.f } for 2",
    "enum E { X, Y } sig A { e: one E, n: one Int } run { some a: A | a.n = -300 } for 1",
    "open util/ordering[T] sig T { next: lone T } run { some T <: this/next } for 3",
    "open util/ordering[T] as t open util/ordering[U] as u sig T { f: lone U } sig U {} run {} for 2",
    "sig A {} one sig S { s: seq A } run { #S.s = 5 } for 2 but 5 seq",
    r'sig A { s: set String } run { "a \"b\" + \\ c" in A.s } for 1',
    "sig A { var f: lone A } run { no f and after some f } for 2 but 3 steps",
    "var sig A {} var sig B extends A {} run { no A and after some A } for 2 but 3 steps",
    "sig D { c: set D } one sig Root extends D {} run { #D = 2 and c = D->D }",
    "run {}",
]


@pytest.mark.parametrize("text", MODELS)
def test_the_predicate_has_just_its_instance(text):
    for instance in islice(relmodel.loads(text).instances(diverse=True, instances=3), 3):
        kept = relmodel.loads(f"{text}\n{instance.predicate('Kept')}")
        (again,) = kept.instances("Kept")
        assert [sorted(map(len, each.values())) for each in again.states] == [
            sorted(map(len, each.values())) for each in instance.states[: len(again.states)]
        ]


def test_a_repair_rules_out_a_kept_counterexample():
    specs = Path(__file__).parents[2] / "specs"
    kept = relmodel.load(specs / "friends.rm").solve("Symmetric").instance.predicate("OneSided")
    verdicts = [
        relmodel.loads((specs / name).read_text() + kept).solve("OneSided").verdict
        for name in ("friends.rm", "friends_mutual.rm")
    ]
    assert verdicts == ["SAT", "UNSAT"]
