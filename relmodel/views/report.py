"""What every output format is told, and when."""

from typing import TextIO

from relmodel.instance import Instance, Result
from relmodel.source import Diagnostic, Source, Span
from relmodel.views.terminal import Palette, palette_for


def complaint(name: str, message: str) -> Diagnostic:
    """An error about a whole file or an option, with no place in any text."""
    return Diagnostic("error", Span(Source(name, ""), 0, 0), message)


def has_place(diagnostic: Diagnostic) -> bool:
    return bool(diagnostic.span.source.text)


def explain(diagnostic: Diagnostic, palette: Palette) -> str:
    from relmodel.source.render import printable, render

    if has_place(diagnostic):
        return render(diagnostic, palette.enabled) + "\n"
    return f"{palette.bad(diagnostic.severity)}: {printable(diagnostic.message)}"


class Report:
    """The output of one call. It hears of each instance as it is found, and then of the command's result.

    Instances may be far too many to keep, so the results that it is given hold none.
    """

    def __init__(self, out: TextIO, err: TextIO) -> None:
        self.out = out
        self.err = err

    def file(self, name: str) -> None:
        """One of several files begins."""

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        self.out.flush()
        print(explain(diagnostic, palette_for(self.err)), file=self.err, flush=True)

    def instance(self, result: Result[Instance], instance: Instance, number: int | None) -> None:
        """`result` is what is known so far. `number` counts from 1, and is None if just one was asked for."""

    def result(self, result: Result[Instance], count: int | None) -> None:
        """A command is finished. `count` is how many instances it had, or None if just one was asked for."""

    def close(self) -> None:
        """There is nothing more to come."""
