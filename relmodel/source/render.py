"""A diagnostic as a terminal shows it: the cause, the place, the line with a caret, and the fix."""

import unicodedata

from relmodel.source.diagnostic import Diagnostic
from relmodel.source.span import Span

_CONTEXT = 60  # characters kept on either side of the start of the span
_STYLES = {"error": "1;31", "warning": "1;33", "frame": "1;34", "message": "1"}


def printable(text: str) -> str:
    """Spell out each character that a terminal would obey or hide, line ends included."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1]
        for char in text
    )


def render(diagnostic: Diagnostic, colour: bool = False) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text

    severity, span, message, hint = diagnostic
    number = str(span.line)
    margin = " " * len(number)
    before, marked, after = _excerpt(span)
    carets = " " * _width(before) + paint(severity, "^" * max(1, _width(marked)))
    lines = [
        f"{paint(severity, severity)}: {paint('message', printable(message))}",
        f"{margin}{paint('frame', '-->')} {printable(span.source.name)}:{number}:{span.column}",
        f"{margin} {paint('frame', '|')}",
        f"{paint('frame', number + ' |')} {before}{marked}{after}".rstrip(),
        f"{margin} {paint('frame', '|')} {carets}",
    ]
    if hint:
        lines.append(f"{margin} {paint('frame', '=')} help: {printable(hint)}")
    return "\n".join(lines)


def _excerpt(span: Span) -> tuple[str, str, str]:
    """The span's first line, ready to print: what is before the span, in it, and after it."""
    text = span.source.text
    line_start = span.start - span.column + 1
    line_end = text.find("\n", span.start)
    line_end = len(text) if line_end < 0 else line_end
    start = max(line_start, min(span.start - _CONTEXT, line_end - 2 * _CONTEXT))
    end = min(line_end, start + 2 * _CONTEXT)
    cut = min(span.end, end)
    before, marked, after = (
        printable(part.replace("\t", "    "))
        for part in (text[start : span.start], text[span.start : cut], text[cut:end])
    )
    return "..." * (start > line_start) + before, marked, after + "..." * (end < line_end)


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(char) in ("W", "F") else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me")
    )
