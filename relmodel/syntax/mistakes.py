"""Says what a syntax error most likely is, in a beginner's words.

Each rule recognises one kind of slip from the tokens around the place where the parser stopped, and
from the kinds of token that it could have taken there. The first rule that answers wins.
"""

import unicodedata
from difflib import get_close_matches

from relmodel.source import Diagnostic, Source, Span
from relmodel.syntax.build import CARET_HINT, STAR_HINT
from relmodel.syntax.lexer import BRACKETS, OPERAND_ENDS, RESERVED, Token
from relmodel.syntax.tables import END

_PARAGRAPHS = {
    "sig": "signature",
    "fact": "fact",
    "pred": "predicate",
    "fun": "function",
    "assert": "assertion",
    "run": "command",
    "check": "command",
    "enum": "enum",
    "open": "`open` line",
    "module": "`module` line",
}
_QUALIFIERS = ("abstract", "one", "lone", "some", "var", "private")
_MULTIPLICITIES = ("no", "one", "lone", "some", "set", "seq")
_PREFIXES = (*_MULTIPLICITIES, "not", "always", "eventually", "after", "historically", "once", "before")
_BORROWED_PARAGRAPHS = {
    **dict.fromkeys(("class", "type", "struct", "signature", "entity"), "sig"),
    **dict.fromkeys(("import", "include", "use"), "open"),
    **dict.fromkeys(("function", "func", "def", "fn"), "fun"),
    **dict.fromkeys(("invariant", "constraint", "axiom"), "fact"),
    "predicate": "pred",
}
_BORROWED_QUANTIFIERS = {"forall": "all", "every": "all", "each": "all", "exists": "some", "any": "some"}
_SPELLED = dict(
    zip(
        "∀∃∄∈⊆∉∧∨¬⇒⇔→∪∩∅≠≤≥×−–—",
        "all,some,no,in,in,not in,and,or,not,implies,iff,->,+,&,none,!=,<=,>=,->,-,-,--".split(","),  # noqa: SIM905
        strict=True,
    )
)
_FOREIGN = {
    "==": ("equality is written with one equals sign", "write `=`"),
    "/": ("`/` does not divide", "write `div[a, b]`; a comment starts with `//`"),
    "%": ("`%` is not an operator", "for the remainder, write `rem[a, b]`; a comment starts with `//`"),
    "?": (
        "`?` is not an operator",
        "write `c implies x else y` to choose, or `lone T` for an optional value",
    ),
    "\\": ("`\\` is not an operator", "the difference of two sets is `a - b`; paths are written with `/`"),
    "`": ("a backtick has no meaning in a model", "a Markdown file needs a name that ends in .md"),
    **dict.fromkeys("“”„", ("a string needs straight quotes", 'write `"`')),
}


def foreign_sign(sign: str) -> tuple[str, str]:
    """The cause and the fix for a sign that the language does not have."""
    if sign in _FOREIGN:
        return _FOREIGN[sign]
    if sign in _SPELLED:
        return f"`{sign}` is not part of the language", f"write `{_SPELLED[sign]}`"
    name = f"U+{ord(sign):04X} {unicodedata.name(sign, '')}".strip()
    if not sign.isprintable():
        return f"there is an invisible character here ({name})", "delete it"
    return f"`{sign}` ({name}) is not part of the language", "it may stand only in a comment or a string"


class Mistake:
    """The place where the parser stopped. Offsets count tokens from there."""

    def __init__(
        self, source: Source, tokens: list[Token], index: int, expected: frozenset[str], in_file: bool
    ) -> None:
        self.source, self.tokens, self.index = source, tokens, index
        self.expected, self.in_file = expected, in_file
        self.open_brackets: list[int] = []
        self.paragraph = 0
        for offset in range(-index, 0):
            kind = self.kind(offset)
            if kind in BRACKETS:
                self.open_brackets.append(offset)
            elif kind in BRACKETS.values():
                self.open_brackets.pop()
            elif kind in _PARAGRAPHS or (kind == "let" and not self.open_brackets):
                self.paragraph = offset
        # The word that began the paragraph, or "" outside a file.
        self.within = self.kind(self.paragraph) if self.paragraph and in_file else ""

    def kind(self, offset: int = 0) -> str:
        place = self.index + offset
        return self.tokens[place].kind if 0 <= place < len(self.tokens) else ""

    def span(self, offset: int = 0) -> Span:
        token = self.tokens[max(0, min(self.index + offset, len(self.tokens) - 1))]
        return Span(self.source, token.start, token.end)

    def text(self, offset: int = 0) -> str:
        text = " ".join(self.span(offset).text.split())
        return text if len(text) <= 40 else text[:37] + "..."

    def say(self, message: str, hint: str = "", offset: int = 0) -> Diagnostic:
        return Diagnostic("error", self.span(offset), message, hint)

    def starts_paragraph(self, offset: int) -> bool:
        """As opposed to a reserved word that is being used as a name."""
        word = offset
        while self.kind(word) in _QUALIFIERS and word < offset + len(_QUALIFIERS):
            word += 1
        if self.kind(word) == "LABEL":
            word += 1
        follows = self.kind(word + 1) in ("NAME", "TEXT", "{")
        return self.kind(word) in _PARAGRAPHS and follows and self.kind(offset - 1) != "."

    def next_paragraph(self) -> int | None:
        """The index of the token at which parsing can start afresh."""
        for offset in range(0 if self.index else 1, len(self.tokens) - self.index) if self.in_file else ():
            if self.starts_paragraph(offset) and self.kind(offset) not in ("open", "module"):
                return self.index + offset
        return None

    def seen(self, *kinds: str) -> int | None:
        """The offset of the latest run of these kinds within the paragraph."""
        for offset in range(-len(kinds), (self.paragraph or -self.index) - 1, -1):
            if all(self.kind(offset + step) == kind for step, kind in enumerate(kinds)):
                return offset
        return None


def explain(mistake: Mistake) -> Diagnostic:
    if mistake.kind() == "ERROR":
        return mistake.say(*mistake.tokens[mistake.index].value)
    for rule in (_reserved_word, _heading, _scope, _top_level, _bracket, _declaration, _operator):
        if diagnostic := rule(mistake):
            return diagnostic
    return _unexpected(mistake)


def _reserved_word(m: Mistake) -> Diagnostic | None:
    def reserved(offset: int) -> Diagnostic:
        word = m.text(offset)
        return m.say(
            f"`{word}` is a reserved word, so it cannot be a name",
            f"choose another, such as `{word}_`",
            offset,
        )

    if m.kind() in (":", ",") and m.text(-1) in RESERVED and m.kind(-1) not in OPERAND_ENDS:
        return reserved(-1) if m.kind() == ":" or m.kind(-2) in ("{", "[", ",") else None
    if m.text() not in RESERVED or m.starts_paragraph(0) and m.kind(-1) not in _PARAGRAPHS:
        return None
    if "NAME" in m.expected and "(" not in m.expected and m.kind() != "for":
        return reserved(0) if m.kind(1) in (":", ",", "{", "}", "[", "(", "=", "extends", "in") else None
    if (
        m.kind(1) == ":"
        and m.kind() not in OPERAND_ENDS
        or m.kind(-1) == "."
        and m.kind() not in _PREFIXES[:6]
    ):
        return reserved(0)
    return None


def _heading(m: Mistake) -> Diagnostic | None:
    """Between a paragraph's first word and its body."""
    kind = m.kind()
    if m.open_brackets or not m.within:
        return None
    if m.within == "sig" and m.seen("{") is None and "{" in m.expected:
        if kind in (",", "+") and m.kind(-2) == "extends":
            return m.say(
                "a signature can extend only one parent", "a subset may have several: `sig S in A + B`"
            )
        if kind == ",":
            return m.say("the parents of a subset are joined with `+`", "write `sig S in A + B`")
        if kind in (":", "COMPARISON", "<:", "(") or (kind == "NAME" and m.kind(1) == "NAME"):
            return m.say(
                "a parent is named after `extends` or `in`", f"write `sig {m.text(-1)} extends Parent`"
            )
        if kind == "NAME" and "," in m.expected and m.kind(1) in ("{", ",", "extends", "in"):
            return m.say("a name cannot contain a space", "to declare several signatures, put commas between")
        if kind in (END, ";") or m.starts_paragraph(0):
            name = m.text(m.paragraph + 1)
            hint = f"add `{{}}` after `{m.text(-1)}` on line {m.span(-1).line}"
            return m.say(f"the signature `{name}` needs braces, even if it has no fields", hint)
    if m.within == "fun" and ":" in m.expected and kind != "." and "sig" not in m.expected:
        hint = "write `fun name[...]: set Type { ... }`, or use `pred` for something that is true or false"
        return m.say("a function must declare its result, after a colon", hint)
    if m.within == "pred" and kind == ":" and "{" in m.expected:
        return m.say("a predicate has no result type: it is true or false", "use `fun` to return a value")
    if m.within in ("fact", "assert") and kind in ("[", "(") and "{" in m.expected:
        hint = "quantify inside it, as in `all x: Type | ...`, or make it a `pred`"
        return m.say(f"`{m.within}` takes no parameters", hint)
    if m.within in ("run", "check") and kind in ("[", "(") and m.kind(-1) == "NAME":
        hint = f"write `{m.within} {m.text(-1)}`, or make the call in a block: `{m.within} {{ ... }}`"
        return m.say("a command takes no arguments", hint)
    if m.paragraph == -1 and m.within in ("run", "check"):
        return m.say(
            f"`{m.within}` needs a name or a block", f"write `{m.within} Name` or `{m.within} {{ ... }}`"
        )
    if m.paragraph == -1 and m.within == "open":
        return m.say(
            "`open` needs a module's path, without quotes or suffix", "as in `open util/ordering[Step]`"
        )
    if kind == "-" and m.kind(-1) == "NAME" and m.span(-1).end == m.span().start:
        return m.say("a name cannot contain `-`", "use `_`")
    if m.within == "open" and kind == ".":
        return m.say("a module's path has `/` between its parts, and no suffix", "as in `open util/boolean`")
    return None


def _scope(m: Mistake) -> Diagnostic | None:
    if m.open_brackets or m.starts_paragraph(0) and "sig" in m.expected:
        return None
    example = "a scope reads like `for 4`, `for 4 but 2 Book` or `for exactly 3 Person, 2 Book`"
    if m.kind(-1) == "expect":
        return m.say("`expect` takes 1 if there should be an instance, and 0 if not")
    if "but" in m.expected and m.kind() in (",", "NUMBER", "exactly", "and"):
        return m.say("`but` must come between the overall number and its exceptions", example)
    if (
        "exactly" in m.expected
        and "NUMBER" in m.expected
        or m.kind(-1) == "exactly"
        and "NUMBER" in m.expected
    ):
        return m.say("a number must come first here", example)
    if "steps" in m.expected and "but" not in m.expected:
        return m.say("this number needs a signature after it", example, -1)
    if (
        m.kind(-2) in ("NUMBER", "..")
        and "," in m.expected
        and m.kind() in ("NUMBER", "exactly", "and", "but")
    ):
        return m.say("the items of a scope are separated by commas", example)
    if "for" in m.expected and m.kind() in ("NUMBER", "exactly", "but"):
        return m.say("a scope starts with `for`", example)
    if m.kind() == "for" and "sig" in m.expected:
        return m.say("a scope belongs to a `run` or `check`, before any `expect`", "as in `check Name for 4`")
    return None


def _top_level(m: Mistake) -> Diagnostic | None:
    kind = m.kind()
    if "fact" not in m.expected:
        return None
    if kind == "open":
        return m.say(
            "every `open` must come before the first paragraph", "move this line to the top of the file"
        )
    if kind == "module":
        return m.say("`module` can only be the first line of a model", "move it to the top, or remove it")
    if kind in BRACKETS.values():
        return m.say(
            f"this `{kind}` closes nothing", "remove it, or look above for one that closes too early"
        )
    if kind in (";", ","):
        return m.say(f"paragraphs are not separated by `{kind}`", "remove it")
    if kind == "#":
        return m.say("`#` counts tuples, and does not start a comment", "start a comment with `//` or `--`")
    if kind == "NAME":
        word = m.text().lower()
        near = get_close_matches(
            word, [*_PARAGRAPHS, "abstract", *m.expected & {"for", "expect", "but"}], 1, 0.7
        )
        if meant := _BORROWED_PARAGRAPHS.get(word) or "".join(near):
            return m.say(f"a paragraph cannot start with `{m.text()}`", f"did you mean `{meant}`?")
    return m.say(
        f"a paragraph cannot start with `{m.text()}`",
        "start with `sig`, `fact`, `pred`, `fun`, `assert`, `run` or `check`; a constraint goes in `fact { ... }`",
    )


def _bracket(m: Mistake) -> Diagnostic | None:
    if not m.open_brackets:
        return (
            m.say(f"this `{m.kind()}` closes nothing", "remove it") if m.kind() in BRACKETS.values() else None
        )
    opening = m.open_brackets[-1]
    closer = BRACKETS[m.kind(opening)]
    where = f"the `{m.kind(opening)}` on line {m.span(opening).line}"
    if m.in_file and (m.kind() == END or m.starts_paragraph(0) or m.starts_paragraph(-1)):
        event = "at the end of the file" if m.kind() == END else "when the next paragraph starts"
        what = _PARAGRAPHS.get(m.within, "macro")
        return m.say(f"the {what} is still open {event}", f"close {where} with `{closer}`")
    if m.kind() in (*BRACKETS.values(), END) and m.kind() != closer:
        return m.say(f"{where} is not closed", f"add `{closer}` before this")
    if m.kind() == "," and closer == ")" and m.kind(opening - 1) == "NAME" and ")" in m.expected:
        return _round_call(m, opening)
    if m.kind() == "," and closer in m.expected:
        hint = "write a set as `a + b`, a tuple as `a -> b`, and two formulas as `p and q`"
        return m.say("a comma cannot separate values or formulas", hint)
    return None


def _round_call(m: Mistake, opening: int) -> Diagnostic:
    return m.say("arguments go in square brackets", f"write `{m.text(opening - 1)}[...]`", opening)


def _declaration(m: Mistake) -> Diagnostic | None:
    kind, expected = m.kind(), m.expected
    in_fields = m.within == "sig" and len(m.open_brackets) == 1 and m.seen("}", "{") is None
    if kind == "(" and m.kind(-1) == "NAME" and m.span(-1).end == m.span().start and "[" in expected:
        return _round_call(m, 0)
    if ":" in expected and kind in ("in", "=") and not in_fields:
        return m.say(f"a variable is declared with a colon, not with `{kind}`", f"write `{m.text(-1)}: ...`")
    if kind == "|" and "|" not in expected:
        for word in ("some", "no", "one", "lone", "sum", "{"):
            if (offset := m.seen(word, "NAME", "in")) is not None:
                hint = f"write `{m.text(offset + 1)}: ...`"
                return m.say("a variable is declared with a colon, not with `in`", hint, offset + 2)
    if (
        kind in (":", ",")
        and m.kind(-1) == "NAME"
        and (meant := _BORROWED_QUANTIFIERS.get(m.text(-2).lower()))
    ):
        return m.say(f"`{m.text(-2)}` is not a quantifier", f"write `{meant}`", -2)
    if kind == ":" and "=" in expected and m.kind(-2) == "let":
        return m.say("`let` names a value with `=`", f"write `let {m.text(-1)} = ... | ...`")
    if "," in expected and "." in expected:
        declares = kind in ("var", "private", "disj") or kind == "NAME" and m.kind(1) in (":", ",")
        if declares or kind == ";" and "|" not in expected:
            what = "fields" if in_fields else "declarations"
            return m.say(f"two {what} need a comma between them", f"put `,` after `{m.text(-1)}`")
    if "|" in expected:
        hint = "write `all x: Type | formula`, or put the formula in braces"
        return m.say("a bar `|` must come between the declaration and the body", hint)
    if in_fields and "." not in expected and "(" not in expected and kind not in (":", "}", ",", "NAME"):
        hint = "a field reads `name: set Type`; constraints go in a second pair of braces, or in a `fact`"
        return m.say("only fields can be declared in the first braces of a signature", hint)
    if ":" in expected:
        return m.say(f"`{m.text(-1)}` needs a colon and a type", f"write `{m.text(-1)}: Type`", -1)
    if m.kind(-1) == "int" and m.kind(-2) in (":", "ARROW", *_MULTIPLICITIES):
        return m.say("the type of integers is `Int`", "write it with a capital", -1)
    if kind == ":" and m.kind(1) == "=":
        return m.say("there is no assignment", "state the new value with `=`, as in `x' = y`")
    if kind == ":" and m.kind(-1) == "NAME":
        return m.say(
            "a declaration needs a quantifier before it", f"write `all {m.text(-1)}: Type | formula`", -1
        )
    return None


def _operator(m: Mistake) -> Diagnostic | None:
    kind, before = m.kind(), m.kind(-1)
    wants_operand = "(" in m.expected and "NAME" in m.expected and "." not in m.expected
    if before == ";" and wants_operand:
        hint = "remove it: formulas in a block need nothing between them"
        return m.say('`;` means "and in the next state", and does not end a formula', hint, -1)
    if kind == "else":
        return m.say("`else` needs an implication before it", "write `condition implies this else that`")
    if kind == "|" and not wants_operand:
        return m.say(
            "`|` only starts the body of a quantifier", "write `or` between formulas, `+` between sets"
        )
    if kind in ("*", "^") and before in OPERAND_ENDS:
        message = f"`{kind}` is closure, so it cannot stand between two values"
        return m.say(message, STAR_HINT if kind == "*" else CARET_HINT)
    if kind == "for" and m.kind(1) == "QUANTIFIER":
        return m.say("a quantifier has no `for` before it", "write `all x: Type | formula`")
    if kind == "..":
        return m.say("`..` is only for a range of steps", "write `x >= 1 and x <= 5`, or one dot for a join")
    if not wants_operand:
        return None
    if (m.text(-1), m.text()) == ("<", ">"):
        return m.say("`<>` is not an operator", "write `!=`", -1)
    if kind == "'":
        return m.say("a prime must follow an expression", 'a string is written in double quotes: `"text"`')
    if kind == "-":
        return m.say("a minus sign can stand only before a number", "write `negate[x]`")
    if kind in _MULTIPLICITIES and before in _MULTIPLICITIES:
        return m.say(f"`{before}` and `{kind}` cannot be combined", "keep one of them")
    if kind in (*_PREFIXES, "#", "sum", "int"):
        return m.say(
            f"`{m.text()}` cannot directly follow `{m.text(-1)}`", f"use brackets: `({m.text()} ...)`"
        )
    if kind == "[":
        return m.say("square brackets must follow a function or a relation", "a set is written `a + b`")
    if not before or before in ("{", "(", "[", ","):
        if kind in (END, ")", "]", ","):
            return m.say("a formula or expression is missing here")
        return m.say(f"a formula or expression cannot start with `{m.text()}`")
    return m.say(f"a formula or expression is missing after `{m.text(-1)}`", offset=-1)


def _unexpected(m: Mistake) -> Diagnostic:
    found = "the text ends" if m.kind() == END else f"`{m.text()}` cannot stand"
    words = {"NAME": "a name", "NUMBER": "a number", "sig": "`sig`"}
    wanted = [
        words.get(kind, f"`{kind}`") for kind in (*words, "{", ",", "}", "]", ")") if kind in m.expected
    ]
    if "." in m.expected and "+" in m.expected:
        wanted = ["an operator", *(word for word in wanted if word in ("`}`", "`]`", "`)`"))]
    return m.say(f"{found} here", "expected " + " or ".join(wanted[:3]) if wanted else "")
