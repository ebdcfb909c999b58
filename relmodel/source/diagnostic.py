"""Errors and warnings about a model."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from relmodel.source.span import Span


class Diagnostic(NamedTuple):
    """`message` gives the cause in a beginner's words, and `hint` the fix, where there is one."""

    severity: Literal["error", "warning"]
    span: Span
    message: str
    hint: str = ""

    def __str__(self) -> str:
        place = f"{self.span.source.name}:{self.span.line}:{self.span.column}"
        return f"{place}: {self.severity}: {self.message}" + (f" ({self.hint})" if self.hint else "")


class ModelError(Exception):
    """A model, or a command of it, is refused. `diagnostics` holds each independent cause."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    @classmethod
    def at(cls, span: Span, message: str, hint: str = "") -> "ModelError":
        return cls([Diagnostic("error", span, message, hint)])

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
