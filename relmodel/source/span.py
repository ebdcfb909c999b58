"""A place in a model's text. Every later stage carries these, so that it can point back."""

from typing import NamedTuple


class Source(NamedTuple):
    """A model's text, with `\\n` as its only line end."""

    name: str
    text: str

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Span(NamedTuple):
    """The characters `start` up to `end` of a source. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def through(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)
