import shutil
from pathlib import Path

import pytest

from relmodel.api import answer
from relmodel.cli import SUBCOMMANDS
from relmodel.engine.outcome import EngineFault
from relmodel.sat import open_solver
from relmodel.workers.launch import Forker

ROOT = Path(__file__).parents[2]
FRIENDS = ROOT / "specs" / "friends.rm"
HOLDS, FAILS, BROKEN = "sig A {} check { A in A + A }", "sig A {} check { no A }", "sig A {}\nrun { some B }"
UNDECIDED = "run { 1 << 1000000 > 0 }"


def test_the_first_example(cli):
    status, out, err = cli("check", FRIENDS)
    assert (status, err) == (1, "")
    assert out.startswith(
        "check Symmetric: FALSE, here is a counterexample (SAT)        searched: up to 3 Person\n"
        "  Person  = {Person$0, Person$1}\n"
        "  friends = {Person$1->Person$0}\n"
        "  where a = Person$0, b = Person$1\n"
    )
    assert "SAT on a check means the claim is false." in out and "run Meet: here is an instance (SAT)" in out


def test_the_json_document(cli):
    call = cli("check", "-", "--format", "json", "-c", "0", stdin=FRIENDS.read_text())
    (result,) = call.json["results"]
    wanted = {
        "file": "<stdin>",
        "index": 0,
        "kind": "check",
        "name": "Symmetric",
        "verdict": "SAT",
        "ok": False,
    }
    assert result.items() >= wanted.items() and call.json["version"] == 1 and call.err == ""
    (instance,) = result["instances"]
    assert instance["states"] == [
        {"Person": [["Person$0"], ["Person$1"]], "Person.friends": [["Person$1", "Person$0"]]}
    ]
    assert (instance["loop"], instance["witnesses"]) == (None, {"a": [["Person$0"]], "b": [["Person$1"]]})


@pytest.mark.parametrize(
    ("models", "status"),
    [
        ([HOLDS], 0),
        ([FAILS + " expect 1"], 0),
        ([HOLDS + " expect 1"], 1),
        (["run { some none }"], 1),
        ([HOLDS, UNDECIDED], 3),
        ([FAILS, UNDECIDED], 1),
        ([BROKEN, FAILS, UNDECIDED], 2),
    ],
)
def test_the_exit_status_and_results_in_order(cli, models, status):
    files = {f"m{number}": text for number, text in enumerate(models)}
    call = cli("check", "--format", "json", *(f"{name}.rm" for name in files), **files)
    assert call.status == status
    assert [result["file"] for result in call.json["results"]] == [
        f"{name}.rm" for name, text in files.items() if text != BROKEN
    ]


def test_a_refusal_is_shown_at_its_line_or_listed_in_json(cli):
    status, out, err = cli("check", "m.rm", m=BROKEN)
    assert (status, out) == (2, "") and "m.rm:2:12" in err and "run { some B }" in err
    (note,) = cli("check", "m.rm", "--format", "json").json["diagnostics"]
    assert (note["severity"], note["file"], note["line"], note["column"]) == ("error", "m.rm", 2, 12)


def test_a_refused_command_does_not_stop_the_others(cli):
    call = cli("check", "m.rm", "--format", "json", m="pred p { p } run p run {}")
    assert call.status == 2 and [result["index"] for result in call.json["results"]] == [1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.rm"], "cannot read `missing.rm`"),
        (["."], "cannot read `.`"),
        ([FRIENDS, "-c", "Symetric"], "did you mean `Symmetric`"),
        ([FRIENDS, "--scope", "2 Persn"], "Persn"),
        ([FRIENDS, "-n", "some"], "`instances` must be"),
        ([FRIENDS, "--timeout", "soon"], "--timeout"),
        ([FRIENDS, "--solver", "oracle-of-delphi"], "cadical195"),
        ([FRIENDS, "--proof", FRIENDS], "cannot make the folder"),
    ],
)
def test_a_bad_argument_is_refused_in_text_and_json(cli, arguments, cause):
    text, document = cli("check", *arguments), cli("check", *arguments, "--format", "json")
    assert text.status == document.status == 2
    assert cause in text.err and cause in document.json["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["check", "-c", "M*", "-c", "0", "-c", "Meet"], ["Symmetric", "Meet"]),
        (["check", "-c", "1"], ["Meet"]),
        (["run"], ["Meet"]),
    ],
)
def test_choosing_commands(cli, arguments, names):
    assert [
        result["name"] for result in cli(*arguments, FRIENDS, "--format", "json").json["results"]
    ] == names


def test_a_choice_may_match_in_one_file_of_several(cli):
    assert cli("check", "m.rm", FRIENDS, "-c", "Meet", m=FAILS).status == 0
    assert "`relmodel check`" in cli("run", "m.rm").err


def test_a_stuck_prefix_in_json(cli):
    model = "var lone sig On {} fact { no On always (no On and some On') } check { always no On }"
    call = cli("check", "m.rm", "--format", "json", m=model)
    (result,) = call.json["results"]
    assert (call.status, result["verdict"], result["ok"], result["vacuous"]) == (1, "UNSAT", False, True)
    assert result["stuck"]["states"] == [{"On": []}, {"On": [["On$0"]]}] and result["stuck"]["marked"] == 1


def test_a_fault_is_status_70_and_no_verdict(cli, monkeypatch):
    def contradict(*_):
        raise EngineFault("the instance fails its re-check")

    monkeypatch.delenv("RELMODEL_DEBUG", raising=False)
    monkeypatch.setattr("relmodel.workers.pool.launcher", Forker)
    monkeypatch.setattr(answer, "outcomes_of", contradict)
    status, out, err = cli("check", "m.rm", m=HOLDS)
    assert status == 70 and "UNKNOWN" in out and "re-check" in err and "Traceback" not in err


def test_proofs_of_files_with_one_name_are_kept_apart(cli, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "m.rm").write_text(HOLDS)
    assert cli("check", "m.rm", "other/m.rm", "--proof", "proofs", m=HOLDS).status == 0
    assert len(list((tmp_path / "proofs").iterdir())) == 4


@pytest.mark.parametrize("solver", ["glucose42", "kissat404", "cadical"])
def test_other_solvers_give_the_same_verdicts(cli, solver):
    if solver == "cadical" and not shutil.which(solver):
        pytest.skip("cadical is not installed")
    results = cli("check", FRIENDS, "m.rm", "--solver", solver, "--format", "json", m=HOLDS).json["results"]
    assert [result["verdict"] for result in results] == ["SAT", "SAT", "UNSAT"]
    assert results[0]["instances"][0]["states"][0]["Person.friends"] == [["Person$1", "Person$0"]]


@pytest.mark.skipif(not shutil.which("minisat"), reason="minisat is not installed")
def test_the_wrapper_for_solvers_that_answer_in_a_file(cli):
    solver = f"'{ROOT}/solvers/minisat.sh' minisat"
    results = cli("check", FRIENDS, "m.rm", "--solver", solver, "--format", "json", m=HOLDS).json["results"]
    assert [result["verdict"] for result in results] == ["SAT", "SAT", "UNSAT"]


def test_listing_commands(cli):
    model = "pred p {}\nrun p for 2\ncheck Big {} expect 0"
    assert (
        cli("commands", "m.rm", m=model).out
        == "0  run    p    line 2  for 2\n1  check  Big  line 3  expect 0\n"
    )
    assert [entry["name"] for entry in cli("commands", "m.rm", "--format", "json").json["commands"]] == [
        "p",
        "Big",
    ]


def test_a_solution_of_the_cnf_is_a_counterexample(cli):
    lines = [line.split() for line in cli("cnf", FRIENDS, "-c", "Symmetric").out.splitlines()]
    clauses = [[int(word) for word in line[:-1]] for line in lines if line[0] not in "cp"]
    (header,) = (line for line in lines if line[0] == "p")
    assert int(header[3]) == len(clauses)
    with open_solver() as solver:
        solver.add(clauses)
        assert solver.solve()
        true = set(map(str, solver.model()))
    friends = {
        tuple(line[3].split("->")) for line in lines if line[2:3] == ["Person.friends"] and line[1] in true
    }
    assert any((b, a) not in friends for a, b in friends)


def test_cnf_needs_one_command(cli):
    status, out, err = cli("cnf", FRIENDS)
    assert (status, out) == (2, "") and "0 Symmetric, 1 Meet" in err


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_help_has_examples(cli, name):
    assert name in cli("--help").out
    status, out, _ = cli(name, "--help")
    assert status == 0 and f"relmodel {name} " in out.partition("Example")[2]


def test_a_file_in_place_of_a_subcommand_gets_a_hint(cli):
    status, _, err = cli("m.rm", m=HOLDS)
    assert status == 2 and "relmodel check m.rm" in err
