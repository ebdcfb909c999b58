import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from dratify import check_proof, parse_dimacs

import relmodel

FRIENDS = Path(__file__).parents[2] / "specs" / "friends.rm"


def test_the_first_example(capfd):
    model = relmodel.load(FRIENDS)
    result = model.solve("Symmetric")
    assert (result.verdict, result.ok) == ("SAT", False)
    assert result.instance["friends"] == {("Person$1", "Person$0")}
    assert result.instance.eval("#Person") == 2
    assert model.solve(1).name == "Meet"
    assert capfd.readouterr() == ("", "")


def test_a_refused_model_raises_with_its_place():
    with pytest.raises(relmodel.ModelError) as refusal:
        relmodel.loads("sig A {}\nrun { some B }", "m.rm")
    assert str(refusal.value).startswith("m.rm:2:12: error:")


@pytest.mark.parametrize("timeout", [None, 60])
def test_a_refused_command_raises_in_either_process(timeout):
    with pytest.raises(relmodel.ModelError, match="recurs|itself"):
        relmodel.loads("pred p { p } run p").solve(timeout=timeout)


def test_choosing_a_command():
    model = relmodel.loads("pred Meet {} run Meet for 2 run Meet for 3 but 5 Int expect 1")
    assert [(c.index, c.scope, c.expect) for c in model.commands] == [(0, "2", None), (1, "3 but 5 Int", 1)]
    for which, message in [("meat", "did you mean `Meet`"), (2, "0 Meet, 1 Meet"), ("Meet", "several")]:
        with pytest.raises(relmodel.OptionError, match=message):
            model.solve(which)


@pytest.mark.parametrize(
    "options",
    [
        {"instances": 0},
        {"ints": "big"},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"jobs": 0},
        {"solver": "?"},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(relmodel.OptionError):
        relmodel.loads("sig A {}").solve(**options)


def test_options_change_the_question():
    model = relmodel.loads("sig A {} run { #A = 4 } run { plus[7, 1] < 0 }")
    assert [model.solve(0, scope=scope).verdict for scope in (None, 4, "5 but 3 A")] == [
        "UNSAT",
        "SAT",
        "UNSAT",
    ]
    assert [model.solve(1, ints=ints).verdict for ints in ("exact", "wrap")] == ["UNSAT", "SAT"]


def test_instances_are_streamed_and_limited():
    model = relmodel.loads("one sig A, B {} sig S in A + B {}")
    assert sorted(len(instance["S"]) for instance in model.instances()) == [0, 1, 1, 2]
    assert len(list(model.instances(instances=3))) == 3
    assert not model.solve(instances=2).exhausted
    assert model.solve(instances=9).exhausted


def test_several_jobs_give_results_in_order():
    model = relmodel.loads("sig A {}" + "".join(f" run {{ #A = {n} }}" for n in range(6)))
    results = model.solve_all(jobs=2)
    assert [result.instance and result.instance.eval("#A") for result in results] == [0, 1, 2, 3, None, None]


def test_threads_share_a_model_and_the_recursion_limit_survives():
    model, limit = relmodel.load(FRIENDS), sys.getrecursionlimit()
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda timeout: model.solve(timeout=timeout), [None, 60, None, None]))
    assert {result.instance["friends"] for result in results} == {frozenset({("Person$1", "Person$0")})}
    assert sys.getrecursionlimit() == limit


def test_a_pickled_result_evaluates_without_its_files(tmp_path):
    (tmp_path / "people.rm").write_text("sig Person {}")
    (tmp_path / "main.rm").write_text("open people run { #Person = 4 }")
    data = pickle.dumps(relmodel.load(tmp_path / "main.rm").solve(scope=4))
    for path in tmp_path.iterdir():
        path.unlink()
    assert pickle.loads(data).instance.eval("#Person") == 4


def test_eval_knows_atoms_witnesses_and_states():
    instance = relmodel.load(FRIENDS).solve("Symmetric").instance
    assert instance.eval("Person$1.friends") == {("Person$0",)}
    assert instance.eval("a in b.friends and b !in a.friends") is True
    with pytest.raises(relmodel.ModelError, match="friends"):
        instance.eval("Person.freinds")
    trace = (
        relmodel.loads("one sig L {} var sig On in L {} run { no On and always On' = L - On }")
        .solve()
        .instance
    )
    assert [trace.eval("#On", state) for state in range(4)] == [0, 1, 0, 1]
    assert trace.eval("always eventually some On") is True


@pytest.mark.parametrize(
    "text",
    [
        "sig P { h: H } sig H {} check { some disj p, q: P | p.h = q.h } for exactly 4 P, 3 H",
        "sig A {} var sig S in A {} fact { no S always S' = S } check { always no S } for 2 but 3 steps",
        "check { 1 < 2 }",
    ],
)
def test_an_independent_checker_accepts_the_proof(tmp_path, text):
    result = relmodel.loads(text).solve(proof=tmp_path / "proofs")
    cnf, drat = (Path(path).read_text() for path in result.proof)
    assert check_proof(parse_dimacs(cnf), drat).ok


def test_only_unsat_has_a_proof(tmp_path):
    assert relmodel.load(FRIENDS).solve(proof=tmp_path).proof == ()
    assert not list(tmp_path.iterdir())


def test_loading_a_model_does_not_load_the_engine():
    script = "import relmodel, sys; relmodel.loads('sig A {}'); print({'numpy', 'click'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
