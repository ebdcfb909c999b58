"""What to say about a sign that other notations have and this language lacks."""

import unicodedata

_SPELLED = {
    **{"∀": "all", "∃": "some", "∄": "no", "∈": "in", "⊆": "in", "∉": "not in", "∅": "none"},
    **{"∧": "and", "∨": "or", "¬": "not", "⇒": "implies", "⇔": "iff", "≠": "!=", "≤": "<=", "≥": ">="},
    **{"→": "->", "×": "->", "∪": "+", "∩": "&", "−": "-", "–": "-", "—": "--"},
    **{"==>": "=>", "/\\": "and", "\\/": "or", "<>": "!=", "<->": "iff"},
}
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
