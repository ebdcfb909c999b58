"""Each bad or doubtful model is paired with the place and the words that it should get."""

import re
from pathlib import Path

import pytest

from relmodel.source import ModelError

SIGS = "\nsig A { f: set B, r: set A } sig B {}\n"


def cases(name):
    text = re.sub(r"(?m)^#.*\n", "", Path(__file__).with_name(name).read_text("utf-8"))
    for case in re.split(r"\n\n+", text.strip()):
        models = [line for line in case.splitlines() if not line.startswith("> ")]
        phrases = [line[2:] for line in case.splitlines() if line.startswith("> ")]
        yield from (pytest.param(model, phrases, id=model) for model in models)


def source(marked):
    """The shared signatures come after any `open`, and before the rest."""
    text = marked.replace("«", "").replace("»", "")
    opens = re.match(r"(open \S+( as \w+)? ?)*", text).end()
    return text[:opens] + SIGS.replace("\n", " ") + text[opens:]


def assert_says(diagnostics, marked, phrases):
    assert [d.span.text for d in diagnostics] == re.findall("«(.*?)»", marked)
    assert [phrase for phrase in phrases if phrase not in str(diagnostics[0])] == []


@pytest.mark.parametrize(("model", "phrases"), list(cases("errors.txt")))
def test_error(load, model, phrases):
    with pytest.raises(ModelError) as refusal:
        load(source(model))
    assert_says(refusal.value.diagnostics, model, phrases)


@pytest.mark.parametrize(("model", "phrases"), list(cases("warnings.txt")))
def test_warning(load, model, phrases):
    assert_says(load(source(model)).warnings, model, phrases)


def places(load, text):
    with pytest.raises(ModelError) as refusal:
        load(text)
    return [error.span.text for error in refusal.value.diagnostics]


def test_independent_errors_come_together_from_the_top(load):
    text = "run { some w } sig S { f: x } fact { some y\n no S and some z }"
    assert places(load, text) == ["w", "x", "y", "z"]


@pytest.mark.parametrize(
    "text",
    [
        "sig S { f: oops } fact { some S.f }",
        "pred p[x: oops] { some x } fact { p[none] } run p",
        "assert a { oops } check a",
        "pred p { oops } run p",
        "let m = oops fact { some m } fact { no m }",
    ],
)
def test_one_mistake_is_one_error(load, text):
    assert places(load, text) == ["oops"]
