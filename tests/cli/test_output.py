"""`-o`, the picture formats and `diagram`, from the command line."""

from pathlib import Path

import pytest

from relmodel.views.picture import layout

pytest.importorskip("pygraphviz")

MODEL = "sig P { f: set P }\ncheck Empty { no f }\nrun Two { #P = 2 and one f }\ncheck Holds { f in P -> P }"


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        ("svg", b"<svg"),
        ("png", b"\x89PNG"),
        ("dot", b"digraph"),
        ("html", b"<!doctype html>"),
        ("xml", b"<?xml"),
        ("json", b'{"version"'),
        ("txt", b"check Empty"),
    ],
)
def test_the_suffix_chooses_the_format(cli, suffix, start):
    call = cli("check", "m.rm", "-o", f"out.{suffix}", m=MODEL)
    assert (call.status, call.out) == (1, "")
    assert Path(f"out.{suffix}").read_bytes().startswith(start)


def test_a_picture_has_every_verdict_and_the_reasons(cli):
    model = MODEL + "\nsig Q {} fact Bare { no Q }\nrun Conflict { some Q }"
    for format in ("svg", "html"):
        call = cli("check", "m.rm", "--format", format, m=model)
        for words in (
            "check Empty: FALSE",
            "Why: ",
            "run Two: here is",
            "check Holds: no counter",
            "fact Bare",
        ):
            assert words in call.out
        assert "check Empty: FALSE" in call.err


def test_a_page_has_hollow_checks_and_warnings_but_no_folders(cli):
    model = "sig A { n: Int }\nfact Bare { no A }\ncheck Idle { all a: A | a.n + 1 > a.n }"
    cli("commands", "m.rm", m=model)
    page = cli("check", str(Path("m.rm").resolve()), "--format", "html").out
    assert all(words in page for words in ("HOLLOW", "fact Bare", "<b>warning:</b>", "m.rm:3:"))
    assert str(Path.cwd()) not in page


def test_a_folder_gets_a_file_per_instance(cli):
    call = cli("check", "m.rm", "--format", "xml", "-n", "2", "-o", "out/", m=MODEL)
    names = ["m.0.Empty.1.xml", "m.0.Empty.2.xml", "m.1.Two.1.xml", "m.1.Two.2.xml"]
    assert call.out.split() == [f"out/{name}" for name in names]
    assert sorted(path.name for path in Path("out").iterdir()) == names
    assert "first of 2" in cli("check", "m.rm", "--format", "xml").err


def test_xml_says_when_its_integers_are_too_wide_for_alloy(cli):
    call = cli("run", "m.rm", "--format", "xml", m="one sig A { n: Int } run { A.n = 100000 }")
    assert 'bitwidth="18"' in call.out and "18 bits" in call.err


def test_nothing_is_lost(cli):
    Path("old.svg").write_text("kept")
    assert cli("check", "bad.rm", "-o", "old.svg", bad="sig {").status == 2
    assert cli("diagram", "bad.rm", "-o", "old.svg").status == 2
    assert Path("old.svg").read_text() == "kept"
    assert "the model itself" in cli("check", "m.rm", "--format", "svg", "-o", "./m.rm", m=MODEL).err
    assert Path("m.rm").read_text() == MODEL


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "absent/x.svg"], "there is no folder `absent`"),
        (["-o", "x.pdf"], "`.pdf` names no format"),
        (["--hide", "f"], "need a picture"),
    ],
)
def test_refusals(cli, arguments, message):
    call = cli("check", "m.rm", *arguments, m=MODEL)
    assert call.status == 2 and message in call.err


def test_hiding_and_unknown_names(cli):
    call = cli("run", "m.rm", "--format", "svg", "--hide", "f,g", "--project", "Q", m=MODEL)
    assert "P$1" in call.out and ">f</text>" not in call.out
    assert "f: P$" in cli("run", "m.rm", "--format", "svg", "--inside", "f").out
    assert "cannot write `P` inside" in cli("run", "m.rm", "--format", "dot", "--inside", "P").err
    assert "cannot hide `g`" in call.err and "cannot project over `Q`" in call.err


def test_without_graphviz(cli, monkeypatch):
    monkeypatch.setattr(layout, "is_available", lambda: False)
    for arguments in (["check", "m.rm", "--format", "svg"], ["diagram", "m.rm"]):
        call = cli(*arguments, m=MODEL)
        assert (call.status, call.err) == (2, f"Error: {layout.INSTALL_HINT}\n")
    assert cli("run", "m.rm", "--format", "dot").out.startswith("digraph")
    page = cli("run", "m.rm", "--format", "html").out
    assert "<table>" in page and "<svg" not in page and "pip install" in page


def test_diagram(cli):
    assert "f: set P" in cli("diagram", "m.rm", m=MODEL).out
    assert "f: set P" not in cli("diagram", "m.rm", "--format", "dot", "--hide", "f").out
    assert cli("diagram", "m.rm", "-o", "m.png").status == 0
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")
