"""Gathers diagnostics, so that one run reports every independent error."""

from types import TracebackType

from relmodel.source import Diagnostic, ModelError, Source, Span

MOST_ERRORS = 50


def already_reported() -> ModelError:
    """For a mistake that only follows from another one."""
    return ModelError([])


class Report:
    """`with report:` runs one independent step, and keeps its errors instead of raising them."""

    def __init__(self) -> None:
        self.errors: dict[Diagnostic, None] = {}
        self.warnings: dict[Diagnostic, None] = {}
        self.failed = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not isinstance(error, ModelError):
            return False
        self.failed = True
        self.errors.update(dict.fromkeys(error.diagnostics))
        if len(self.errors) >= MOST_ERRORS:
            self.raise_errors()
        return True

    def warn(self, span: Span, message: str, hint: str = "") -> None:
        self.warnings[Diagnostic("warning", span, message, hint)] = None

    def raise_errors(self) -> None:
        if self.failed:
            sources = list(dict.fromkeys(error.span.source for error in self.errors))
            raise ModelError(in_order(list(self.errors), sources)) from None


def in_order(diagnostics: list[Diagnostic], sources: list[Source]) -> list[Diagnostic]:
    """Those that lie in `sources`, file by file and from the top."""
    rank = {source: index for index, source in enumerate(sources)}
    kept = [d for d in diagnostics if d.span.source in rank]
    return sorted(kept, key=lambda d: (rank[d.span.source], d.span.start))
