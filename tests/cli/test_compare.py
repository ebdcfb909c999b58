"""`relmodel diff` and `relmodel mutate`: exit status, JSON and refusals."""

import pytest

LOOSE, STRICT = "sig A { f: lone A }", "sig A { f: one A }"
SMALL = "pred small[i: Int] { i < 5 }\nrun { small[4] } expect 1\nrun { small[5] } expect 0\n"


def test_versions_that_agree(cli):
    call = cli("diff", "old.rm", "new.rm", "-j1", old=STRICT, new="sig A { f: A }")
    assert call.status == 0 and "agree in scope: up to 3 A" in call.out


def test_versions_that_differ(cli):
    call = cli("diff", "old.rm", "new.rm", "--format", "json", old=LOOSE, new=STRICT)
    only_old, only_new = call.json["directions"]
    assert (call.status, call.json["agree"], only_new["verdict"]) == (1, False, "UNSAT")
    assert only_old["instance"]["states"] == [{"A": [["A$0"]], "A.f": []}]
    assert [(cause["file"], cause["line"]) for cause in only_old["broken"]] == [("new.rm", 1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("diff m.rm", "give two files"),
        ("diff m.rm missing.rm", "missing.rm"),
        ("diff m.rm m.rm -p p", "no predicate `p`"),
        ("diff m.rm m.rm --scope 3B", "error"),
        ("diff m.rm bad.rm", "bad.rm:1"),
        ("mutate bad.rm", "bad.rm:1"),
        ("mutate m.rm --scope B", "error"),
    ],
)
def test_refusals(cli, arguments, message):
    call = cli(*arguments.split(), "-j1", m=LOOSE, bad="sig A { f: B }")
    assert (call.status, call.out) == (2, "") and message in call.err


def test_survivors(cli):
    call = cli("mutate", "m.rm", "--format", "json", m=SMALL)
    survivors = [each for each in call.json["mutants"] if each["status"] == "survived"]
    assert call.status == 1
    assert [(each["line"], each["replacement"], each["boundary"]) for each in survivors] == [
        (1, "i != 5", "i = 6"),
        (1, "i = 4", "i = 3"),
    ]
    assert cli("mutate", "m.rm", m=SMALL + "\n".join(each["test"] for each in survivors)).status == 0


def test_a_failing_command_kills_nothing(cli):
    call = cli("mutate", "m.rm", "-j1", m="sig A {} fact { lone A } check { no A }")
    assert "kills no mutant" in call.err and "killed" not in call.out
