"""Results as DOT, SVG or PNG: every verdict, instance and state on one page."""

from collections.abc import Iterator, Sequence

from relmodel.instance import Instance, Result
from relmodel.views import captions
from relmodel.views.gathering import GatheringReport
from relmodel.views.picture import colours, layout, style
from relmodel.views.picture.frames import Film, Frame, cut
from relmodel.views.picture.graph import INK, Graph, dot, stack, text
from relmodel.views.picture.scene import stage
from relmodel.views.picture.sheet import Sheet
from relmodel.views.picture.tables import tabulate
from relmodel.views.picture.view import WHOLE, View

TOO_CROWDED = "A graph of this would be too crowded to read, so here are its tables."
_TONES = {"good": colours.NEW, "bad": colours.GONE, "unsure": colours.WITNESS}


def results_panel(results: Sequence[Result[Instance]], view: View = WHOLE) -> layout.Panel:
    sheet, files = Sheet(), {result.file for result in results}
    for index, result in enumerate(results):
        if index:
            sheet.skip(26)
        if len(files) > 1 and (not index or result.file != results[index - 1].file):
            sheet.write(result.file, 13, colours.FAINT, "B")
        sheet.write(captions.heading(result), 15, _TONES[captions.tone(result)], "B")
        sheet.write(captions.coverage(result), 12, colours.FAINT)
        for line in captions.remarks(result):
            sheet.write(line)
        for title, instance in captions.exhibits(result):
            sheet.skip(10)
            sheet.write(title, 13, faces="B")
            _exhibit(sheet, cut(instance, view), captions.mark_words(result))
    return sheet.panel()


def _exhibit(sheet: Sheet, film: Film, mark: str) -> None:
    scenes = stage(film)
    if style.is_readable(scenes):
        panels = layout.place(style.graphs(film, scenes))
    else:
        sheet.write(TOO_CROWDED, 12, colours.FAINT)
        panels = [layout.place([style.table_graph(tabulate(film, frame))])[0] for frame in film.frames]
    sheet.show(panels, [_title(film, frame, mark) for frame in film.frames])
    sheet.skip(8)
    sheet.write(film.ending(), 12, faces="B")
    for line in captions.reasons(film.instance):
        sheet.write(line)


def _title(film: Film, frame: Frame, mark: str) -> list[tuple[str, str]]:
    title = film.title(frame)
    lines = [(title if len(title) <= 90 else title[:87] + "...", INK)] if title else []
    if film.is_marked(frame.state):
        lines.append((mark, colours.WITNESS))
    if frame.state == film.instance.loop:
        lines.append(("the loop starts here", colours.FAINT))
    return lines


class SvgReport(GatheringReport):
    def document(self, results: list[Result[Instance]]) -> bytes:
        return layout.svg(results_panel(results, self.view)).encode()


class PngReport(GatheringReport):
    def document(self, results: list[Result[Instance]]) -> bytes:
        return layout.png(results_panel(results, self.view))


class DotReport(GatheringReport):
    """One graph per state, with no layout: that is left to whatever reads it."""

    def document(self, results: list[Result[Instance]]) -> bytes:
        return "".join(dot(graph) for result in results for graph in self._graphs(result)).encode()

    def _graphs(self, result: Result[Instance]) -> Iterator[Graph]:
        heading = [captions.heading(result), captions.coverage(result), *captions.remarks(result)]
        if not (exhibits := captions.exhibits(result)):
            yield _labelled(Graph({}), heading)
        for title, instance in exhibits:
            film = cut(instance, self.view)
            for frame, graph in zip(film.frames, style.graphs(film, stage(film)), strict=True):
                state = "; ".join(words for words, _ in _title(film, frame, captions.mark_words(result)))
                yield _labelled(graph, [*heading, title, state, film.ending()])


def _labelled(graph: Graph, lines: Sequence[str]) -> Graph:
    label = stack([f'<TD ALIGN="LEFT">{text(line, 12)}</TD>' for line in lines if line])
    return graph._replace(attributes={**graph.attributes, "label": label, "labelloc": "t", "labeljust": "l"})
