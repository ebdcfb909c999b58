"""One page that holds several pictures with their captions, for the formats that are a single image."""

import textwrap
from collections.abc import Sequence

from relmodel.views.picture.graph import INK, Attributes, Edge, Graph, room, stack, text
from relmodel.views.picture.layout import Panel, moved

_ROW_WIDTH = 1600  # points
_MARGIN, _GAP = 12, 14
_WRAP = 110  # characters


class Sheet:
    """Filled from the top down, which is towards negative y."""

    def __init__(self) -> None:
        self._nodes: dict[str, Attributes] = {}
        self._edges: list[Edge] = []
        self._width = 1.0
        self._depth = 0.0

    def write(self, words: str, size: float = 12, colour: str = INK, faces: str = "") -> None:
        indent = (len(words) - len(words.lstrip())) * size / 2
        for line in textwrap.wrap(words.lstrip(), round(_WRAP * 12 / size)):
            self._depth += self._caption(line, size, colour, faces, indent, self._depth)

    def skip(self, points: float = _GAP) -> None:
        self._depth += points

    def show(self, panels: Sequence[Panel], titles: Sequence[Sequence[tuple[str, str]]]) -> None:
        """Side by side, in rows. A title is lines with their colours, and puts a frame around its panel."""
        framed = any(titles)
        margin = _MARGIN * framed
        head = max(map(len, titles)) * _line_height(12) + margin / 2
        longest = max((room(words, 12) for title in titles for words, _ in title), default=0)
        width = max(longest, *(panel.width for panel in panels)) + 2 * margin
        height = max(panel.height for panel in panels) + head + 2 * margin
        columns = max(1, int(_ROW_WIDTH // (width + _GAP)))
        for index, (panel, title) in enumerate(zip(panels, titles, strict=True)):
            left, top = index % columns * (width + _GAP), self._depth + index // columns * (height + _GAP)
            if framed:
                size: Attributes = {"width": width / 72, "height": height / 72, "fixedsize": "true"}
                self._add({"shape": "box", "label": "", "color": "#c8ccd4", **size}, left, top, width, height)
            for place, (words, colour) in enumerate(title):
                self._caption(
                    words, 12, colour, "B", left + margin, top + margin / 2 + place * _line_height(12)
                )
            bottom = top + head + margin + panel.height
            graph = moved(panel.graph, left + margin, -bottom, f"p{len(self._nodes)}")
            self._nodes.update(graph.nodes)
            self._edges += graph.edges
            self._width = max(self._width, left + width)
        self._depth += -(-len(panels) // columns) * (height + _GAP) - _GAP

    def panel(self) -> Panel:
        return Panel(moved(Graph(self._nodes, tuple(self._edges)), 0, self._depth), self._width, self._depth)

    def _caption(self, words: str, size: float, colour: str, faces: str, left: float, top: float) -> float:
        width, height = room(words, size) + 4, _line_height(size)
        label = stack([f'<TD ALIGN="LEFT">{text(words, size, colour, faces)}</TD>'], f' WIDTH="{width:.0f}"')
        self._add({"shape": "plain", "label": label}, left, top, width, height)
        self._width = max(self._width, left + width)
        return height

    def _add(self, look: Attributes, left: float, top: float, width: float, height: float) -> None:
        self._nodes[f"s{len(self._nodes)}"] = {**look, "pos": f"{left + width / 2},{-top - height / 2}"}


def _line_height(size: float) -> float:
    return size * 1.2 + 4
