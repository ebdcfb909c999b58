"""Says what a syntax error most likely is, in a beginner's words.

Each rule recognises one kind of slip from the tokens around the place where the parser stopped, and
from the kinds of token that it could have taken there. The first rule that answers wins.
"""

from difflib import get_close_matches

from relmodel.source import Diagnostic
from relmodel.syntax.build import CARET_HINT, STAR_HINT
from relmodel.syntax.lexer import BRACKETS, OPERAND_ENDS, RESERVED
from relmodel.syntax.stop import PARAGRAPHS, QUALIFIERS, Stop
from relmodel.syntax.tables import END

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


def explain(at: Stop) -> Diagnostic:
    if at.kind() == "ERROR":
        return at.say(*at.tokens[at.index].value)
    for rule in (_reserved_word, _heading, _scope, _top_level, _bracket, _declaration, _operator):
        if diagnostic := rule(at):
            return diagnostic
    return _unexpected(at)


def _reserved_word(at: Stop) -> Diagnostic | None:
    def reserved(offset: int) -> Diagnostic:
        word = at.text(offset)
        return at.say(
            f"`{word}` is a reserved word, so it cannot be a name",
            f"choose another, such as `{word}_`",
            offset,
        )

    if at.kind() in (":", ",") and at.text(-1) in RESERVED and at.kind(-1) not in OPERAND_ENDS:
        return reserved(-1) if at.kind() == ":" or at.kind(-2) in ("{", "[", ",") else None
    if at.text() not in RESERVED or at.starts_paragraph(0) and at.kind(-1) not in PARAGRAPHS:
        return None
    if "NAME" in at.expected and "(" not in at.expected and at.kind() != "for":
        return reserved(0) if at.kind(1) in (":", ",", "{", "}", "[", "(", "=", "extends", "in") else None
    if (
        at.kind(1) == ":"
        and at.kind() not in OPERAND_ENDS
        or at.kind(-1) == "."
        and at.span(-1).end == at.span().start
    ):
        return reserved(0)
    return None


def _heading(at: Stop) -> Diagnostic | None:
    """Between a paragraph's first word and its body."""
    kind = at.kind()
    if at.open_brackets:
        return None
    if "sig" in at.expected and "fact" not in at.expected and at.kind(-1) in QUALIFIERS:
        hint = "a constraint goes in `fact { ... }`" if at.kind(-1) in _MULTIPLICITIES else ""
        return at.say(f"outside braces, `{at.text(-1)}` must be followed by `sig`", hint)
    if not at.within:
        return None
    if at.within == "sig" and at.seen("{") is None and "{" in at.expected:
        if kind in (",", "+") and at.kind(-2) == "extends":
            return at.say(
                "a signature can extend only one parent", "a subset may have several: `sig S in A + B`"
            )
        if kind == ",":
            return at.say("the parents of a subset are joined with `+`", "write `sig S in A + B`")
        if kind in (":", "COMPARISON", "<:", "(") or (kind == "NAME" and at.kind(1) == "NAME"):
            return at.say(
                "a parent is named after `extends` or `in`", f"write `sig {at.text(-1)} extends Parent`"
            )
        if kind == "NAME" and "," in at.expected and at.kind(1) in ("{", ",", "extends", "in"):
            return at.say(
                "a name cannot contain a space", "to declare several signatures, put commas between"
            )
        if kind in (END, ";") or at.starts_paragraph(0):
            name = at.text(at.paragraph + 1)
            hint = f"add `{{}}` after `{at.text(-1)}` on line {at.span(-1).line}"
            return at.say(f"the signature `{name}` needs braces, even if it has no fields", hint)
    if at.within == "fun" and ":" in at.expected and kind != "." and "sig" not in at.expected:
        hint = "write `fun name[...]: set Type { ... }`, or use `pred` for something that is true or false"
        return at.say("a function must declare its result, after a colon", hint)
    if at.within == "fun" and "{" in at.expected and at.seen("=") is not None:
        return at.say(
            "the body of a function goes in braces", "write `fun name[...]: Type { ... }`", at.seen("=") or 0
        )
    if at.within == "pred" and kind == ":" and "{" in at.expected:
        return at.say("a predicate has no result type: it is true or false", "use `fun` to return a value")
    if at.within in ("fact", "assert") and kind in ("[", "(") and "{" in at.expected:
        hint = "quantify inside it, as in `all x: Type | ...`, or make it a `pred`"
        return at.say(f"`{at.within}` takes no parameters", hint)
    if at.within in ("run", "check") and kind in ("[", "(") and at.kind(-1) == "NAME":
        hint = f"write `{at.within} {at.text(-1)}`, or make the call in a block: `{at.within} {{ ... }}`"
        return at.say("a command takes no arguments", hint)
    if at.paragraph == -1 and at.within in ("run", "check"):
        return at.say(
            f"`{at.within}` needs a name or a block", f"write `{at.within} Name` or `{at.within} {{ ... }}`"
        )
    if at.paragraph == -1 and at.within == "open":
        return at.say(
            "`open` needs a module's path, without quotes or suffix", "as in `open util/ordering[Step]`"
        )
    if kind == "-" and at.kind(-1) == "NAME" and at.span(-1).end == at.span().start:
        return at.say("a name cannot contain `-`", "use `_`")
    if (
        at.within in ("pred", "fact", "assert")
        and "{" in at.expected
        and kind in ("QUANTIFIER", "=", *_PREFIXES)
    ):
        return at.say(
            f"the body of this {PARAGRAPHS[at.within]} needs braces", "put `{` before it and `}` after it"
        )
    if at.within == "open" and kind == "(":
        return _round_call(at, 0)
    if at.within == "open" and kind == ".":
        return at.say("a module's path has `/` between its parts, and no suffix", "as in `open util/boolean`")
    return None


def _scope(at: Stop) -> Diagnostic | None:
    if at.open_brackets or at.starts_paragraph(0) and "sig" in at.expected:
        return None
    example = "a scope reads like `for 4`, `for 4 but 2 Book` or `for exactly 3 Person, 2 Book`"
    if at.kind(-1) == "expect":
        return at.say("`expect` takes 1 if there should be an instance, and 0 if not")
    if "but" in at.expected and at.kind() in (",", "NUMBER", "exactly", "and"):
        return at.say("`but` must come between the overall number and its exceptions", example)
    if (
        "exactly" in at.expected
        and "NUMBER" in at.expected
        or at.kind(-1) == "exactly"
        and "NUMBER" in at.expected
    ):
        return at.say("a number must come first here", example)
    if "steps" in at.expected and "but" not in at.expected:
        return at.say("this number needs a signature after it", example, -1)
    if (
        at.kind(-2) in ("NUMBER", "..")
        and "," in at.expected
        and at.kind() in ("NUMBER", "exactly", "and", "but")
    ):
        return at.say("the items of a scope are separated by commas", example)
    if "for" in at.expected and at.kind() in ("NUMBER", "exactly", "but"):
        return at.say("a scope starts with `for`", example)
    if at.kind() == "for" and "sig" in at.expected:
        return at.say(
            "a scope belongs to a `run` or `check`, before any `expect`", "as in `check Name for 4`"
        )
    return None


def _top_level(at: Stop) -> Diagnostic | None:
    kind = at.kind()
    if "fact" not in at.expected:
        return None
    if kind == "open":
        return at.say(
            "every `open` must come before the first paragraph", "move this line to the top of the file"
        )
    if kind == "module":
        return at.say("`module` can only be the first line of a model", "move it to the top, or remove it")
    if kind in BRACKETS.values():
        return at.say(
            f"this `{kind}` closes nothing", "remove it, or look above for one that closes too early"
        )
    if kind in (";", ","):
        return at.say(f"paragraphs are not separated by `{kind}`", "remove it")
    if kind == "#":
        return at.say("`#` counts tuples, and does not start a comment", "start a comment with `//` or `--`")
    if kind == "NAME":
        word = at.text().lower()
        near = get_close_matches(
            word, [*PARAGRAPHS, "abstract", *at.expected & {"for", "expect", "but"}], 1, 0.7
        )
        if meant := _BORROWED_PARAGRAPHS.get(word) or "".join(near):
            return at.say(f"a paragraph cannot start with `{at.text()}`", f"did you mean `{meant}`?")
    return at.say(
        f"a paragraph cannot start with `{at.text()}`",
        "paragraphs start with a word such as `sig`, `pred` or `run`; a constraint goes in `fact { ... }`",
    )


def _bracket(at: Stop) -> Diagnostic | None:
    closers = {BRACKETS[at.kind(offset)] for offset in at.open_brackets}
    if at.kind() in BRACKETS.values() and at.kind() not in closers and (not closers or at.kind(1) in closers):
        return at.say(f"this `{at.kind()}` closes nothing", "remove it")
    if not closers:
        return None
    opening = at.open_brackets[-1]
    closer = BRACKETS[at.kind(opening)]
    where = f"the `{at.kind(opening)}` on line {at.span(opening).line}"
    if at.in_file and (at.kind() == END or at.starts_paragraph(0) or at.starts_paragraph(-1)):
        event = "at the end of the file" if at.kind() == END else "when the next paragraph starts"
        what = PARAGRAPHS.get(at.within, "macro")
        return at.say(f"the {what} is still open {event}", f"close {where} with `{closer}`")
    if at.kind() in (*BRACKETS.values(), END) and at.kind() != closer:
        return at.say(f"{where} is not closed", f"add `{closer}` before this")
    if at.kind() == "," and closer == ")" and at.kind(opening - 1) == "NAME" and ")" in at.expected:
        return _round_call(at, opening)
    in_braces = at.kind() == "}" and at.kind(-2) == "," and ":" in at.expected and at.within != "sig"
    if (
        in_braces
        or at.kind() == ","
        and closer in at.expected
        and at.text(-2).lower() not in _BORROWED_QUANTIFIERS
    ):
        hint = "write a set as `a + b`, a tuple as `a -> b`, and two formulas as `p and q`"
        return at.say("a comma cannot separate values or formulas", hint)
    return None


def _round_call(at: Stop, opening: int) -> Diagnostic:
    return at.say("arguments go in square brackets", f"write `{at.text(opening - 1)}[...]`", opening)


def _declaration(at: Stop) -> Diagnostic | None:
    kind, expected = at.kind(), at.expected
    in_fields = at.within == "sig" and len(at.open_brackets) == 1 and at.seen("}", "{") is None
    if kind == "(" and at.kind(-1) == "NAME" and at.span(-1).end == at.span().start and "[" in expected:
        return _round_call(at, 0)
    if ":" in expected and kind in ("in", "=") and not in_fields:
        return at.say(
            f"a variable is declared with a colon, not with `{kind}`", f"write `{at.text(-1)}: ...`"
        )
    if kind == "|" and "|" not in expected:
        for word in ("some", "no", "one", "lone", "sum", "{"):
            if (offset := at.seen(word, "NAME", "in")) is not None:
                hint = f"write `{at.text(offset + 1)}: ...`"
                return at.say("a variable is declared with a colon, not with `in`", hint, offset + 2)
    if (
        kind in (":", ",")
        and at.kind(-1) == "NAME"
        and (meant := _BORROWED_QUANTIFIERS.get(at.text(-2).lower()))
    ):
        return at.say(f"`{at.text(-2)}` is not a quantifier", f"write `{meant}`", -2)
    if kind == ":" and "=" in expected and at.kind(-2) == "let":
        return at.say("`let` names a value with `=`", f"write `let {at.text(-1)} = ... | ...`")
    if "," in expected and "." in expected:
        declares = kind in ("var", "private", "disj") or kind == "NAME" and at.kind(1) in (":", ",")
        if declares or kind == ";" and "|" not in expected:
            what = "fields" if in_fields else "declarations"
            return at.say(f"two {what} need a comma between them", f"put `,` after `{at.text(-1)}`")
    after_comma = (
        at.kind(-1) == "," and kind in ("QUANTIFIER", "(", *_PREFIXES) and at.seen("QUANTIFIER") is not None
    )
    if "|" in expected or after_comma:
        in_let = (at.seen("let") or -at.index) > (at.seen("QUANTIFIER") or -at.index)
        hint = (
            f"write `{'let x = value' if in_let else 'all x: Type'} | formula`, or put the formula in braces"
        )
        return at.say("a bar `|` must come between the declaration and the body", hint)
    untyped = ":" in expected and kind in ("}", ",", "NAME", "Int", "String", *_MULTIPLICITIES)
    if in_fields and "(" not in expected and kind != ":" and not untyped:
        hint = "a field reads `name: set Type`; constraints go in a second pair of braces, or in a `fact`"
        return at.say("only fields can be declared in the first braces of a signature", hint)
    if ":" in expected:
        return at.say(f"`{at.text(-1)}` needs a colon and a type", f"write `{at.text(-1)}: Type`", -1)
    if at.kind(-1) == "int" and at.kind(-2) in (":", "ARROW", *_MULTIPLICITIES):
        return at.say("the type of integers is `Int`", "write it with a capital", -1)
    if kind == ":" and at.kind(1) == "=":
        return at.say("there is no assignment", "state the new value with `=`, as in `x' = y`")
    if kind == ":" and at.kind(-1) == "NAME":
        return at.say(
            "a declaration needs a quantifier before it", f"write `all {at.text(-1)}: Type | formula`", -1
        )
    return None


def _operator(at: Stop) -> Diagnostic | None:
    kind, before = at.kind(), at.kind(-1)
    wants_operand = "(" in at.expected and "NAME" in at.expected and "." not in at.expected
    if before == ";" and wants_operand:
        hint = "remove it: formulas in a block need nothing between them"
        return at.say('`;` means "and in the next state", and does not end a formula', hint, -1)
    if kind == "else":
        if any(at.text(offset) == "if" for offset in range(at.paragraph or -at.index, 0)):
            return at.say("there is no `if ... then`", "write `condition implies this else that`")
        return at.say("`else` needs an implication before it", "write `condition implies this else that`")
    if kind == "|" and not wants_operand:
        return at.say(
            "`|` only starts the body of a quantifier", "write `or` between formulas, `+` between sets"
        )
    if kind in ("*", "^") and before in OPERAND_ENDS:
        message = f"`{kind}` is closure, so it cannot stand between two values"
        return at.say(message, STAR_HINT if kind == "*" else CARET_HINT)
    if kind == "for" and at.kind(1) == "QUANTIFIER":
        return at.say("a quantifier has no `for` before it", "write `all x: Type | formula`")
    if kind == "..":
        return at.say("`..` is only for a range of steps", "write `x >= 1 and x <= 5`, or one dot for a join")
    if not wants_operand:
        return None
    if before == "in" and at.seen("let") is not None and (at.seen("|") or -at.index) < (at.seen("let") or 0):
        return at.say("the body of a `let` follows a bar, not `in`", "write `let x = value | formula`", -1)
    if kind == "'":
        return at.say("a prime must follow an expression", 'a string is written in double quotes: `"text"`')
    if kind == "-":
        return at.say("a minus sign can stand only before a number", "write `negate[x]`")
    if kind in _MULTIPLICITIES and before in _MULTIPLICITIES:
        return at.say(f"`{before}` and `{kind}` cannot be combined", "keep one of them")
    if kind in (*_PREFIXES, "#", "sum", "int"):
        return at.say(
            f"`{at.text()}` cannot directly follow `{at.text(-1)}`", f"use brackets: `({at.text()} ...)`"
        )
    if kind == "[":
        return at.say("square brackets must follow a function or a relation", "a set is written `a + b`")
    if not before or before in ("{", "(", "[", ","):
        if kind in (END, ")", "]", ","):
            return at.say("a formula or expression is missing here")
        return at.say(f"a formula or expression cannot start with `{at.text()}`")
    return at.say(f"a formula or expression is missing after `{at.text(-1)}`", offset=-1)


def _unexpected(at: Stop) -> Diagnostic:
    found = "the text ends" if at.kind() == END else f"`{at.text()}` cannot stand"
    words = {"NAME": "a name", "NUMBER": "a number", "sig": "`sig`"}
    wanted = [
        words.get(kind, f"`{kind}`") for kind in (*words, "{", ",", "}", "]", ")") if kind in at.expected
    ]
    if "." in at.expected and "+" in at.expected:
        wanted = ["an operator", *(word for word in wanted if word in ("`}`", "`]`", "`)`"))]
    return at.say(f"{found} here", "expected " + " or ".join(wanted[:3]) if wanted else "")
