"""Each slip in mistakes.txt gets one error, at the place and with the words given there."""

from pathlib import Path

import pytest

from relmodel.source import ModelError, source_from_bytes
from relmodel.syntax import parse, parse_expression, parse_scope

SLIPS = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").splitlines()


def errors(data, read=parse):
    with pytest.raises(ModelError) as refusal:
        read(source_from_bytes("m.rm", data.encode() if isinstance(data, str) else data))
    return refusal.value.diagnostics


@pytest.mark.parametrize("line", SLIPS)
def test_slip(line):
    marked, words = line.rsplit("    ", 1)
    marked = marked.rstrip()
    (error,) = errors(marked.replace("▸", ""))
    assert error.span.start == marked.index("▸")
    assert words in f"{error.message}; {error.hint}"


def test_independent_mistakes_are_reported_together():
    found = errors("sig A { f: A\none sig B { g: B }\nfact { a == b }\nsig C$ {}\npred p { some A; }\nrun p")
    assert [error.span.line for error in found] == [2, 3, 4, 5]


def test_the_number_of_errors_is_limited():
    assert len(errors("fact { a == b }\n" * 500)) == 20


@pytest.mark.parametrize(
    "data",
    [b"sig Caf\xe9 {}", b'fact { a = "\xe9" }', "sig A {}".encode("utf-16"), "sig A {}".encode("utf-16-le")]
    + [b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 100, b"PK\x03\x04\x14\0" + b"sig A\0" * 100],
    ids=["name", "string", "utf-16", "utf-16 without a mark", "picture", "archive"],
)
def test_what_is_not_utf8_text_gets_one_error_that_says_so(data):
    (error,) = errors(data)
    assert "not UTF-8" in error.message


def test_other_bytes_are_harmless_in_comments():
    assert len(parse(source_from_bytes("m.rm", b"// caf\xe9\nsig A {} /* \xff */")).paragraphs) == 1


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (parse_expression, "", "missing"),
        (parse_expression, "(a + b", "not closed"),
        (parse_expression, "a + b)", "closes nothing"),
        (parse_scope, "Book", "a number must come first"),
        (parse_scope, "4, 2 Book", "`but`"),
    ],
)
def test_mistakes_outside_a_file(read, text, words):
    (error,) = errors(text, read)
    assert words in error.message
