"""From text to tokens, settling whatever needs more look-ahead than the grammar has.

What cannot be read becomes a token of kind ERROR, whose value is the cause and the fix. The parser
stops there as at any other mistake.
"""

import re
from typing import Any, NamedTuple

from relmodel.syntax.tables import END

MAX_NESTING = 1000
MAX_DIGITS = 1000


class Token(NamedTuple):
    kind: str  # a terminal of the grammar, ERROR or END
    value: Any
    start: int
    end: int


RESERVED = frozenset(
    """abstract after all always and as assert before but check disj else enum eventually exactly expect
    extends fact for fun historically iden iff implies in Int int let lone module no none not once one open
    or pred private releases run seq set sig since some steps String sum this triggered univ until
    var""".split()  # noqa: SIM905
)
BRACKETS = {"(": ")", "[": "]", "{": "}"}
OPERAND_ENDS = frozenset(
    ("NAME", "NUMBER", "TEXT", ")", "]", "}", "'", "this", "none", "univ", "iden", "Int", "String")
    + ("fun/min", "fun/max", "fun/next")
)
_SYNONYMS = {
    "!": "not",
    "&&": "and",
    "||": "or",
    "=>": "implies",
    "<=>": "iff",
    "::": ".",
    "‘": "'",
    "’": "'",
}
_PLAIN = (
    *RESERVED,
    *"()[]{},:;|.=+-&#~^*'@",
    *("..", "++", "<:", ":>", "<<", ">>", ">>>", "pred/totalOrder"),
    *("fun/" + name for name in ("add", "sub", "mul", "div", "rem", "min", "max", "next")),
)
# The kind and the value of each token that has a fixed spelling.
_FIXED: dict[str, tuple[str, Any]] = {
    **{word: (word, word) for word in _PLAIN},
    **{sign: (word, word) for sign, word in _SYNONYMS.items()},
    **{sign: ("COMPARISON", sign) for sign in ("<", ">", "<=", ">=")},
    "=<": ("COMPARISON", "<="),
    "->": ("ARROW", ("set", "set")),
    "all": ("QUANTIFIER", "all"),
}
_MARKS = ("one", "lone", "some", "set")
_QUANTIFIERS = ("no", "some", "lone", "one", "sum")

# A word takes in every character beyond ASCII, since `\w` lacks the vowel signs of many scripts.
_WORD = r"""[^\s\x00-#%-@\[-^`{-\x7f‘’][^\s\x00-!#%-/:-@\[-^`{-\x7f‘’]*+"""
_TOKEN = re.compile(
    rf"""(?: \s+ | (?://|--)[^\n]* | /\*.*?\*/ )*+
    (?: (?P<word> (?:\.\.?/){{0,99}}+ {_WORD} (?:[ ]*/[ ]*{_WORD})*+ ['‘’]* )
      | (?P<number> [0-9]\w* )
      | (?P<text> "(?:[^"\\\n]|\\[^\n])*+"? )
      | (?P<sign> <[=-]> | >>> | ==> | [-=:<>]> | <[=:<] | /\\ | \\/
               | >= | =[<=] | && | \|\| | \+\+ | :: | \.\. | /\* | . )
      | \Z )""",
    re.VERBOSE | re.DOTALL,
)


def tokenize(text: str) -> list[Token]:
    return _fuse(_scan(text))


def _scan(text: str) -> list[Token]:
    tokens = []
    depth = 0
    if "\0" in text:
        return [_not_text(text.index("\0")), Token(END, "", 0, 0)]
    for match in _TOKEN.finditer(text):
        group = match.lastgroup
        if group is None:
            break
        written = match[group]
        start, end = match.span(group)
        if fixed := _FIXED.get(written):
            kind, value = fixed
            if kind in BRACKETS:
                depth += 1
            elif kind in (")", "]", "}"):
                depth -= 1
            if depth > MAX_NESTING:
                tokens.append(Token("ERROR", too_deep(), start, end))
                break
            tokens.append(Token(kind, value, start, end))
        elif written.isascii() and written.isidentifier():
            tokens.append(Token("NAME", written, start, end))
        elif "\ufffd" in written:
            tokens.append(_not_text(start + written.index("\ufffd")))
            break
        elif group == "word":
            tokens += _word(written, start)
        elif group == "number":
            tokens.append(Token(*_number(written), start, end))
        elif group == "text":
            tokens.append(Token(*_text(written), start, end))
        elif written == "/*":
            tokens.append(Token("ERROR", ("this comment is never closed", "end it with `*/`"), start, end))
            break
        else:
            tokens.append(_stray(written, start))
    last = tokens[-1].end if tokens else 0
    return [*tokens, Token(END, "", last, last)]


def too_deep() -> tuple[str, str]:
    return (
        f"this is nested more than {MAX_NESTING:,} levels deep, which is the limit",
        "split it into several facts, predicates or functions",
    )


def _not_text(place: int) -> Token:
    cause = "this file is not UTF-8 text", "if it is a model, save it with the encoding UTF-8"
    return Token("ERROR", cause, place, place + 1)


def _word(written: str, start: int) -> list[Token]:
    """A word that is qualified, primed or not in ASCII."""
    end = start + len(written)
    stem = written.rstrip("'‘’")
    primes = len(written) - len(stem)
    if fixed := _FIXED.get(stem.replace(" ", "")):
        marks = [Token("'", "'", place, place + 1) for place in range(end - primes, end)]
        return [Token(*fixed, start, end - primes), *marks]
    if not stem.isascii():
        from unicodedata import normalize

        for place, char in enumerate(stem):
            if not char.isascii() and not ("_" + char if place else char).isidentifier():
                return [_stray(char, start + place)]
        stem = normalize("NFC", stem)
    return [Token("NAME", stem.replace(" ", "") + "'" * primes, start, end)]


def _number(written: str) -> tuple[str, Any]:
    digits = written.replace("_", "")
    if len(digits) > MAX_DIGITS:
        return "ERROR", (f"this number has more than {MAX_DIGITS:,} digits, which is the limit", "")
    if digits.isascii() and digits.isdigit():
        return "NUMBER", int(digits)
    if re.fullmatch("0b[01]+|0x([0-9a-fA-F]{2})+", digits):
        return "NUMBER", int(digits, 0)
    if digits.startswith(("0x", "0b")):
        return "ERROR", (f"`{written}` is not a number", "write `0b110`, or `0x05` with hex digits in pairs")
    return "ERROR", (f"`{written}` is neither a number nor a name", "a name cannot start with a digit")


def _text(written: str) -> tuple[str, Any]:
    escapes = {"\\\\": "\\", '\\"': '"', "\\n": "\n"}
    pieces = re.findall(r"\\.|.", written[1:])
    if pieces[-1:] != ['"']:
        return "ERROR", ("this string is never closed", 'end it with `"` on the same line')
    if len(pieces) == 1:
        return "ERROR", ("a string cannot be empty", "to say that there is no string, write `no x.name`")
    for piece in pieces:
        if len(piece) == 2 and piece not in escapes:
            return "ERROR", (f"`{piece}` is not an escape", r"a string may hold `\\`, `\"` and `\n`")
    return "TEXT", "".join(escapes.get(piece, piece) for piece in pieces[:-1])


def _stray(sign: str, start: int) -> Token:
    from relmodel.syntax.signs import foreign_sign

    return Token("ERROR", foreign_sign(sign), start, start + len(sign))


def _fuse(raw: list[Token]) -> list[Token]:
    """Join `not in`, `one -> lone`, `- 3` and `label:`, and tell `some x: S` from `some x`."""
    tokens: list[Token] = []
    previous = ""
    for index, token in enumerate(raw):
        kind = token.kind
        if kind == "NAME":
            if token.value == "disjoint" and _declares(raw, index + 1):
                token = token._replace(kind="disj", value="disj")
        elif previous == "not" and kind in ("in", "=", "COMPARISON") and token.value[0] != "!":
            token = Token("COMPARISON", "!" + token.value, tokens.pop().start, token.end)
        elif kind == "ARROW" and previous in _MARKS:
            token = Token(kind, (previous, "set"), tokens.pop().start, token.end)
        elif kind in _MARKS and raw[index - 1].kind == "ARROW":
            arrow = tokens.pop()
            token = Token("ARROW", (arrow.value[0], kind), arrow.start, token.end)
        elif kind in _QUANTIFIERS and previous not in (":", "disj"):
            if _declares(raw, index + 1) or (
                raw[index + 1].value in ("disj", "disjoint") and _declares(raw, index + 2)
            ):
                token = token._replace(kind="QUANTIFIER")
        elif kind == "NUMBER" and previous == "-" and not _ends_operand(tokens[-3:-1]):
            token = Token(kind, -token.value, tokens.pop().start, token.end)
        elif kind == ":" and previous == "NAME" and raw[index + 1].kind in ("run", "check"):
            token = tokens.pop()._replace(kind="LABEL")
        tokens.append(token)
        previous = token.kind
    return tokens


def _declares(raw: list[Token], index: int) -> bool:
    """Whether `name, name, ... :` starts here."""
    while raw[index].kind == "NAME" and raw[index + 1].kind == ",":
        index += 2
    return raw[index].kind == "NAME" and raw[index + 1].kind == ":"


def _ends_operand(tokens: list[Token]) -> bool:
    kinds = [token.kind for token in tokens]
    return bool(kinds) and (kinds[-1] in OPERAND_ENDS or kinds in ([".", "sum"], [".", "int"]))
