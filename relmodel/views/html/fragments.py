"""Verdicts, instances and diagnostics as HTML that reads well with no script. `viewer.js` adds a stepper."""

import html
import re
from collections.abc import Iterable, Sequence

from relmodel.instance import Instance, Result, Schema
from relmodel.source import Diagnostic
from relmodel.source.render import printable
from relmodel.views import captions
from relmodel.views.explanation import pipeline_lines
from relmodel.views.images import TOO_CROWDED
from relmodel.views.picture import layout, style
from relmodel.views.picture.diagram import diagram
from relmodel.views.picture.frames import Film, Frame, cut
from relmodel.views.picture.scene import stage
from relmodel.views.picture.tables import Cell, Table, tabulate
from relmodel.views.picture.view import WHOLE, View
from relmodel.views.report import has_place

_ELEMENTS = {"new": "ins", "gone": "del"}
_CONTEXT, _LONGEST_LINE = 2, 400  # lines on either side of a diagnostic's; characters


def escape(words: str) -> str:
    return html.escape(printable(words))


def result_html(result: Result[Instance], view: View = WHOLE, brief: bool = False) -> str:
    shown = "".join(
        f"<h3>{title}</h3>" * bool(title) + instance_html(instance, view, captions.mark_words(result), brief)
        for title, instance in captions.exhibits(result)
    )
    steps = "\n".join(map(escape, pipeline_lines(result)))
    steps = f"<pre>{steps}</pre>" * bool(steps)
    return f'<section class="rm-result">{verdict_html(result)}{steps}{shown}</section>'


def verdict_html(result: Result[Instance]) -> str:
    return (
        f'<h2 class="rm-verdict rm-{captions.tone(result)}">{escape(captions.heading(result))}</h2>'
        f'<p class="rm-faint">{escape(captions.coverage(result))}</p>{_prose(captions.remarks(result))}'
    )


def instance_html(
    instance: Instance, view: View = WHOLE, mark: str = "marked", brief: bool = False, note: str = ""
) -> str:
    """Every frame has a graph and tables. If `brief`, it has the tables only where it has no graph.

    A `note` says why there is to be no graph.
    """
    film = cut(instance, view)
    scenes = stage(film)
    if not style.is_readable(scenes):
        note = TOO_CROWDED
    elif not layout.is_available():
        note = layout.INSTALL_HINT
    graphs = [] if note else [layout.svg(p, "transparent") for p in layout.place(style.graphs(film, scenes))]
    frames = "".join(
        _frame(film, frame, graphs[index] if graphs else "", mark, brief)
        for index, frame in enumerate(film.frames)
    )
    loop = "" if instance.loop is None else f' data-loop="{instance.loop}"'
    return (
        f'<div class="rm-instance{" rm-trace" * instance.is_trace}{" rm-undrawn" * bool(note)}"{loop}>'
        + _prose(captions.reasons(instance))
        + f'<p class="rm-faint">{escape(note)}</p>' * bool(note)
        + f'<div class="rm-frames">{frames}</div>'
        + f'<p class="rm-ending">{escape(film.ending())}</p>' * instance.is_trace
        + "</div>"
    )


def diagram_html(schema: Schema, hidden: Sequence[str] = ()) -> str:
    if not layout.is_available():
        return f'<p class="rm-faint">{escape(layout.INSTALL_HINT)}</p>'
    drawn = layout.svg(layout.place([diagram(schema, hidden)])[0], "transparent")
    return f'<div class="rm-graph" role="img" aria-label="A diagram of the model">{drawn}</div>'


def diagnostics_html(diagnostics: Iterable[Diagnostic]) -> str:
    return "".join(map(_diagnostic, diagnostics))


def table_html(table: Table) -> str:
    heads = "".join(f'<th scope="col">{escape(head)}</th>' for head in table.heads)
    rows = "".join(
        "<tr>" + "".join(f"<td>{_cell(cell)}</td>" for cell in row) + "</tr>" for row in table.rows
    )
    caption = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    return f"<table>{caption}<thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>"


def _frame(film: Film, frame: Frame, graph: str, mark: str, brief: bool) -> str:
    marked, title = film.is_marked(frame.state), escape(film.title(frame))
    badge = f' <span class="rm-mark">{mark}</span>' * marked
    badge += ' <span class="rm-faint">the loop starts here</span>' * (frame.state == film.instance.loop)
    atom = "" if frame.atom is None else f' data-atom="{escape(frame.atom)}"'
    event = f' data-event="{escape(film.events(frame.state - 1))}"' if frame.state else ""
    tables = "" if brief and graph else "".join(map(table_html, [*tabulate(film, frame), *_witnesses(film)]))
    return (
        f'<div class="rm-frame{" rm-marked" * marked}" data-state="{frame.state}"{atom}{event}>'
        + f"<h4>{title}{badge}</h4>" * bool(title)
        + '<div class="rm-panes">'
        + f'<div class="rm-graph" role="img" aria-label="A graph of the instance">{graph}</div>' * bool(graph)
        + f'<div class="rm-tables">{tables}</div>' * bool(tables)
        + "</div></div>"
    )


def _witnesses(film: Film) -> list[Table]:
    instance = film.instance
    rows: list[list[Cell]] = [
        [[(name, "")], [("->".join(map(str, row)), "") for row in instance.ordered(value)]]
        for name, value in instance.witnesses.items()
    ]
    return [Table("", ("where", "is"), rows)] if rows else []


def _cell(cell: Cell) -> str:
    return ", ".join(
        f"<{_ELEMENTS[change]}>{escape(words)}</{_ELEMENTS[change]}>" if change else escape(words)
        for words, change in cell
    )


def _prose(lines: Sequence[str]) -> str:
    paragraphs = "".join(f"<p>{_with_code(line)}</p>" for line in lines)
    return f'<div class="rm-reasons">{paragraphs}</div>' if lines else ""


def _with_code(words: str) -> str:
    """A backtick inside a string's quotes is part of the string. A quote in a name, as in b", opens none."""
    parts = re.split(r'`((?:(?<![\w"])"(?:\\.|[^"\\])*"|[^`])++)`', words)
    return "".join(f"<code>{escape(part)}</code>" if n % 2 else escape(part) for n, part in enumerate(parts))


def _diagnostic(diagnostic: Diagnostic) -> str:
    severity, span, message, hint = diagnostic
    place = f"{span.source.name}:{span.line}:{span.column}"
    return (
        f'<div class="rm-diagnostic rm-{severity}"><p><b>{severity}:</b> {_with_code(message)}</p>'
        + (f'<p class="rm-faint">{escape(place)}</p>{_excerpt(diagnostic)}' if has_place(diagnostic) else "")
        + f"<p>help: {_with_code(hint)}</p>" * bool(hint)
        + "</div>"
    )


def _excerpt(diagnostic: Diagnostic) -> str:
    span, shown = diagnostic.span, []
    line, start = span.line, span.column - 1
    context = _CONTEXT if diagnostic.severity == "error" else 0
    for number, words in list(enumerate(span.source.text.split("\n"), 1))[
        max(0, line - 1 - context) : line + context
    ]:
        if number == line:
            end = start + len(span.text)
            parts = [words[max(0, start - _LONGEST_LINE) : start], words[start:end] or " ", words[end:]]
        else:
            parts = [words]
        first, *rest = (escape(part[:_LONGEST_LINE].replace("\t", "    ")) for part in parts)
        marked = "<mark>{}</mark>{}".format(*rest) if rest else ""
        shown.append(f'<span class="rm-faint">{number:>4} | </span>{first}{marked}')
    return "<pre>" + "\n".join(shown) + "</pre>"
