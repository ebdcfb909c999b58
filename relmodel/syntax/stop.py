"""The place where the parser stopped, with what surrounds it and where parsing can start afresh."""

from relmodel.source import Diagnostic, Source, Span
from relmodel.syntax.lexer import BRACKETS, Token

PARAGRAPHS = {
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
QUALIFIERS = ("abstract", "one", "lone", "some", "var", "private")


class Stop:
    """Offsets count tokens from the one that could not be taken."""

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
            elif kind in PARAGRAPHS or (kind == "let" and not self.open_brackets):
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
        while self.kind(word) in QUALIFIERS and word < offset + len(QUALIFIERS):
            word += 1
        if self.kind(word) == "LABEL":
            word += 1
        unnamed = self.kind(word) in ("fact", "assert", "run", "check") and self.kind(word + 1) in (
            "TEXT",
            "{",
        )
        follows = unnamed or self.kind(word + 1) == "NAME"
        return self.kind(word) in PARAGRAPHS and follows and self.kind(offset - 1) != "."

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
