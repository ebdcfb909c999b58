"""A graph with Graphviz's attributes, and its text in the DOT language. Users' text enters only by `text`."""

import html
import unicodedata
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from relmodel.source.render import printable

INK = "#1f2430"
FONT = "Arial,Liberation Sans,Helvetica,sans-serif"  # all of one width, so a layout suits any viewer


class Markup(str):
    """One of Graphviz's HTML-like labels, whose text is already escaped."""


Attributes = Mapping[str, str | float]


class Edge(NamedTuple):
    tail: str
    head: str
    attributes: Attributes


class Graph(NamedTuple):
    """Nodes have names such as `n3`, never an atom's."""

    nodes: Mapping[str, Attributes]
    edges: tuple[Edge, ...] = ()
    attributes: Attributes = {}


def text(words: str, size: float = 0, colour: str = "", faces: str = "") -> str:
    """Words for a Markup. `faces` has B for bold, I for italic and S for struck out."""
    escaped = html.escape(printable(words)).replace("\\", "\\\\") or " "  # Graphviz would expand \N
    for face in faces:
        escaped = f"<{face}>{escaped}</{face}>"
    font = f' POINT-SIZE="{size}"' * bool(size) + f' COLOR="{colour}"' * bool(colour)
    return f"<FONT{font}>{escaped}</FONT>" if font else escaped


def stack(cells: list[str], attributes: str = "") -> Markup:
    """`<TD>` elements, one under the other."""
    rows = "".join(f"<TR>{cell}</TR>" for cell in cells or ["<TD></TD>"])
    return Markup(f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1"{attributes}>{rows}</TABLE>')


def room(words: str, size: float) -> float:
    """A little more than the width of these words, in points, with no font at hand to measure by."""

    def width(char: str) -> float:
        if char in " iljtfrI.,:;'![]()-":
            return 0.32
        if char in "mwMW@%" or unicodedata.east_asian_width(char) in "WF":
            return 1.0
        return 0.73 if char.isupper() else 0.59

    return size * sum(map(width, printable(words)))


def gathered(graph: Graph) -> Graph:
    """Chain the nodes that have no edge by unseen ones, so that they fill a block and not one long line."""
    linked = {name for edge in graph.edges if edge.tail != edge.head for name in edge[:2]}
    loose = [name for name in graph.nodes if name not in linked]
    length = max(min(3, len(loose)), round(len(loose) ** 0.5))
    rows: list[list[str]] = []
    for _, group in groupby(loose, lambda name: graph.nodes[name].get("fillcolor")):
        alike = list(group)
        if rows and len(rows[-1]) + len(alike) <= length:
            rows[-1] += alike
        else:  # those of one colour stay together
            rows += [alike[start : start + length] for start in range(0, len(alike), length)]
    chains = [Edge(*pair, {"style": "invis"}) for row in rows for pair in pairwise(row)]
    upwards = loose[::-1] if graph.attributes.get("rankdir") == "LR" else loose  # as Graphviz stacks them
    nodes = {name: graph.nodes[name] for name in upwards} | dict(graph.nodes)
    return Graph(nodes, (*graph.edges, *chains), graph.attributes)


def dot(graph: Graph) -> str:
    lines = [
        f"graph [{_listed({'fontname': FONT, **graph.attributes})}]",
        f"node [{_listed({'fontname': FONT, 'fontsize': 14, 'fontcolor': INK})}]",
        f"edge [{_listed({'fontname': FONT, 'fontsize': 12})}]",
        *(f"{name} [{_listed(attributes)}]" for name, attributes in graph.nodes.items()),
        *(f"{tail} -> {head} [{_listed(attributes)}]" for tail, head, attributes in graph.edges),
    ]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _listed(attributes: Attributes) -> str:
    return ", ".join(
        f"{name}=<{value}>" if isinstance(value, Markup) else f'{name}="{value}"'
        for name, value in attributes.items()
    )
