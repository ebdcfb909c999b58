"""The only user of Graphviz: places a graph's parts once, and draws graphs whose parts are placed."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, NamedTuple

from relmodel.views.picture.graph import Attributes, Edge, Graph, dot

INSTALL_HINT = 'pictures need Graphviz: pip install "pygraphviz>=2" (the extra `draw` of relmodel)'
_SCREEN = (1100, 620)  # points
_PIXELS_PER_POINT, _MOST_PIXELS, _LONGEST_SIDE = 2, 24e6, 30_000
_POINT = re.compile(r"(-?[\d.]+(?:e[-+]?\d+)?),(-?[\d.]+(?:e[-+]?\d+)?)")
_PLACES = ("pos", "lp")


class Panel(NamedTuple):
    """A graph whose parts lie between (0, 0) and (width, height), in points, with y upwards."""

    graph: Graph
    width: float
    height: float


def is_available() -> bool:
    return find_spec("pygraphviz") is not None


def place(graphs: Sequence[Graph]) -> list[Panel]:
    """Lay out the first, and give its positions to all: they have the same nodes and edges."""
    first = graphs[0]
    layout = _lay_out(first)
    if first.attributes.get("rankdir") == "LR" and first.edges and _zoom(layout) < 1:
        turned = _lay_out(first._replace(attributes={**first.attributes, "rankdir": "TB"}))
        layout = turned if _zoom(turned) > 1.1 * _zoom(layout) else layout
    left, bottom, right, top = _bounds(layout)
    spots = {part["name"]: part for part in layout.get("objects", ())}
    spots |= {part["id"]: part for part in layout.get("edges", ())}

    def at(name: str, attributes: Attributes) -> Attributes:
        return {**attributes, **{key: spots[name][key] for key in _PLACES if key in spots[name]}}

    panels = []
    for graph in graphs:
        nodes = {name: at(name, look) for name, look in graph.nodes.items() if look.get("style") != "invis"}
        edges = tuple(
            edge._replace(attributes=at(f"e{index}", edge.attributes))
            for index, edge in enumerate(graph.edges)
            if edge.attributes.get("style") != "invis"
        )
        panels.append(Panel(moved(Graph(nodes, edges), -left, -bottom), right - left, top - bottom))
    return panels


def moved(graph: Graph, right: float, up: float, prefix: str = "") -> Graph:
    """`prefix` goes before each node's name."""

    def shift(point: re.Match[str]) -> str:
        return f"{float(point[1]) + right:.2f},{float(point[2]) + up:.2f}"

    def at(attributes: Attributes) -> Attributes:
        places = {key: _POINT.sub(shift, str(attributes[key])) for key in _PLACES if key in attributes}
        return {**attributes, **places}

    return Graph(
        {prefix + name: at(attributes) for name, attributes in graph.nodes.items()},
        tuple(Edge(prefix + tail, prefix + head, at(attributes)) for tail, head, attributes in graph.edges),
    )


def svg(panel: Panel, background: str = "white") -> str:
    """An `<svg>` element, fit to be a file or to stand in a page beside others.

    Each node has its name in `data-ends`, and each edge the names of its two nodes.
    """
    drawn = _draw(panel, "svg", {"bgcolor": background}).decode()
    # Users' text is escaped, so none of these patterns can begin inside it.
    drawn = re.sub(r">\s*<title>(\w+)(?:&#45;&gt;(\w+))?</title>", r' data-ends="\1 \2">', drawn)
    drawn = re.sub(r"<!--.*?-->\n?|<title>.*?</title>\n?", "", drawn[drawn.index("<svg") :], flags=re.DOTALL)
    return re.sub(r'<g id="[^"]*"', "<g", drawn)


def png(panel: Panel) -> bytes:
    width, height = panel.width + 20, panel.height + 20
    zoom = min(_PIXELS_PER_POINT, (_MOST_PIXELS / width / height) ** 0.5, _LONGEST_SIDE / max(width, height))
    return _draw(panel, "png", {"bgcolor": "white", "dpi": 72 * zoom})


def _lay_out(graph: Graph) -> Any:
    edges = tuple(
        edge._replace(attributes={**edge.attributes, "id": f"e{index}"})
        for index, edge in enumerate(graph.edges)
    )
    effort = {"nslimit": 8, "nslimit1": 8}
    return json.loads(_graphviz(Graph(graph.nodes, edges, {**graph.attributes, **effort}), "dot", "json0"))


def _bounds(layout: Any) -> list[float]:
    return [float(number) for number in layout["bb"].split(",")]


def _zoom(layout: Any) -> float:
    left, bottom, right, top = _bounds(layout)
    return min(_SCREEN[0] / (right - left), _SCREEN[1] / (top - bottom))


def _draw(panel: Panel, format: str, attributes: Attributes) -> bytes:
    graph, width, height = panel
    # These keep the picture's size when the parts at its rim are absent from a frame.
    corner: Attributes = {"shape": "point", "style": "invis", "width": 0}
    nodes: dict[str, Attributes] = {
        **graph.nodes,
        "low": {**corner, "pos": "0,0"},
        "high": {**corner, "pos": f"{width},{height}"},
    }
    settings = {**attributes, "pad": 0.12, "bb": f"0,0,{width},{height}", "notranslate": "true"}
    return _graphviz(Graph(nodes, graph.edges, settings), "nop2", format)


def _graphviz(graph: Graph, program: str, format: str) -> bytes:
    try:
        import pygraphviz
    except ModuleNotFoundError:
        raise ModuleNotFoundError(INSTALL_HINT) from None

    with _quietly():
        drawn: bytes = pygraphviz.AGraph(string=dot(graph)).draw(format=format, prog=program)
    return drawn


@contextmanager
def _quietly() -> Iterator[None]:
    """The font library in Graphviz's wheel complains of newer systems' settings, straight to the terminal."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
