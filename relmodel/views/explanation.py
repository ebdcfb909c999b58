"""The reasons for a verdict, in words and as JSON, for every view that shows them."""

import re
from collections.abc import Iterator
from os.path import basename
from typing import Any

from relmodel.instance import Instance, Result
from relmodel.instance.explanation import Cause, Reason
from relmodel.source import Span
from relmodel.source.render import printable

STUCK = (
    "The facts allow the steps below, which break the claim. They are stuck, at a dead end or with too\n"
    "few steps left to loop, and only traces that go on for ever count as counterexamples."
)
STUCK_HINT = "Let the model do nothing in a step (stutter), or allow more steps."

_MOST_CAUSES_QUOTED = 12


def why_lines(instance: Instance, width: int | None = None) -> list[str]:
    """Why the claim is false in a counterexample."""
    return [
        line
        for number, reason in enumerate(instance.why)
        for line in _wrapped("     " if number else "Why: ", reason.text, "       ", width)
    ]


def _wrapped(lead: str, text: str, indent: str, width: int | None) -> Iterator[str]:
    """Lines end between clauses if they can, and never inside a quotation."""
    line, empty = lead, True
    quote = r"`[^`]*`"
    for clause in re.findall(rf"(?:{quote}|.)+?(?:$|(?= (?:because|and|That) ))", printable(text)):
        fits = width is None or len(indent + clause) <= width
        for piece in [clause] if fits else re.findall(rf" *(?:{quote}|\S)+", clause):
            if width is not None and not empty and len(line + piece) > width:
                yield line
                line, piece = indent, piece.lstrip()
            line, empty = line + piece, False
    yield line


def explanation_lines(result: Result[Instance], width: int | None = None) -> list[str]:
    """Why there is no instance, or why the check is hollow."""
    summary, conflict, minimal, scope, settled = result.explanation
    if result.verdict != "UNSAT":
        return []
    if not settled and result.kind == "run" and result.ok:
        return []
    if not settled and not result.vacuous:
        what = "whether this check is hollow" if result.kind == "check" else "which constraints conflict"
        return [f"The budget ran out before it was settled {what}; --explain lifts it."]
    lines = [*_wrapped("", summary, "", width)] if summary else []
    if not minimal and len(conflict) > _MOST_CAUSES_QUOTED:
        places = ", ".join(
            dict.fromkeys(_place(cause, result.file).removeprefix("line ") for cause in conflict)
        )
        lines += _wrapped("  ", f"{len(conflict)} constraints, at lines {places}", "  ", width)
        lines.append("The budget ran out before they were narrowed down; --explain lifts it.")
    else:
        lines += cause_lines(conflict, result.file)
        lines += [] if minimal else ["Some of them may not be needed."]
    if scope:
        found = "there is an instance" if result.kind == "run" else "the conflict is gone"
        lines.append(f"The scope is to blame: {found} with `for {printable(scope)}`.")
    return lines


def pipeline_lines(result: Result[Instance]) -> list[str]:
    """The numbered stages of `--steps`."""
    lines = []
    for number, (title, details) in enumerate(result.pipeline, 1):
        first, *rest = title.split("\n")
        lines += [
            f"{number}. {first}",
            *(f"   {line}" for line in rest),
            *(f"     {line}" for line in details),
        ]
    return list(map(printable, lines))


def cause_lines(causes: tuple[Cause, ...], file: str) -> list[str]:
    """One indented line for each. A cause outside `file` has its file's name."""
    places = [_place(cause, file) for cause in causes]
    room = max(map(len, places), default=0)
    return [
        printable(f"  {place:<{room}}  {cause.text}") for place, cause in zip(places, causes, strict=True)
    ]


def _place(cause: Cause, file: str) -> str:
    name = cause.span.source.name
    return f"line {cause.line}" if name == file else f"{basename(name)}:{cause.line}"


def reason_json(reason: Reason) -> dict[str, Any]:
    return {"text": reason.text, **place_json(reason.span), "state": reason.state}


def cause_json(cause: Cause) -> dict[str, Any]:
    return {"kind": cause.kind, "label": cause.label, "text": cause.text, **place_json(cause.span)}


def explanation_json(result: Result[Instance]) -> dict[str, Any]:
    """The keys that an UNSAT verdict adds to its result, if there is something to say."""
    summary, conflict, minimal, scope, settled = result.explanation
    if result.verdict != "UNSAT" or (settled and not summary):
        return {}
    return {
        "conflict": list(map(cause_json, conflict)),
        "explanation": {"summary": summary, "minimal": minimal, "scope": scope or None, "settled": settled},
    }


def place_json(span: Span) -> dict[str, Any]:
    return {"file": span.source.name, "line": span.line, "column": span.column}
