import re

import pytest

from relmodel.source import Diagnostic, Source, Span
from relmodel.source.render import render


def about(text, word, message="cause", hint="", name="m.rm"):
    start = text.index(word)
    return Diagnostic("error", Span(Source(name, text), start, start + len(word)), message, hint)


def test_layout():
    assert render(about("sig A {}\nfact { some Bee }\n", "Bee", "`Bee` is unknown", "declare it")) == (
        "error: `Bee` is unknown\n"
        " --> m.rm:2:13\n"
        "  |\n"
        "2 | fact { some Bee }\n"
        "  |             ^^^\n"
        "  = help: declare it"
    )


@pytest.mark.parametrize(
    ("text", "word", "carets"),
    [
        ("\tx y", "y", "      ^"),
        ("友達 + 先生", "先生", "       ^^^^"),
        ("e\u0301 y", "y", "  ^"),
        ("\x1b y", "y", "     ^"),
        ("a { b\nc }", "{ b\nc }", "  ^^^"),
        ("", "", "^"),
    ],
)
def test_carets_stand_under_the_span(text, word, carets):
    assert render(about(text, word)).splitlines()[4] == "  | " + carets


def test_a_long_line_is_clipped_around_the_span():
    *_, line, carets = render(about("a + " * 5000 + "oops" + " + a" * 5000, "oops")).splitlines()
    assert len(line) < 140 and line.startswith("1 | ...") and line.endswith("...")
    assert line.index("oops") == carets.index("^^^^")


def test_control_characters_are_spelled_out():
    shown = render(about("x // \x1b[2J\u202e", "x", "a\x07", "b\x9b", name="c\n.rm"))
    assert shown.replace("\n", "").isprintable()
    assert all(spelled in shown for spelled in (r"\x1b[2J\u202e", r"a\x07", r"b\x9b", r"c\n.rm"))


def test_colour_adds_only_colour():
    diagnostic = about("some B", "B", hint="fix")
    coloured = render(diagnostic, colour=True)
    assert coloured != render(diagnostic) == re.sub(r"\x1b\[[\d;]+m", "", coloured)
