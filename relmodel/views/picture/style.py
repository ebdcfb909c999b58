"""Scenes and tables as graphs: fonts, colours, and room for whatever any frame will show."""

import textwrap
from collections.abc import Sequence
from itertools import chain

from relmodel.views.picture import colours
from relmodel.views.picture.frames import Film
from relmodel.views.picture.graph import INK, Attributes, Edge, Graph, Markup, gathered, room, stack, text
from relmodel.views.picture.scene import NOTE, Box, Line, Link, Scene
from relmodel.views.picture.tables import Cell, Table

SIGNS = {"new": "+ ", "gone": "\u2212 "}
_COLOURS = {"new": colours.NEW, "gone": colours.GONE}
_WRAP = 36  # characters
_SIZES = {"title": 14, "tag": 12, "value": 12, "witness": 13}
_MOST_BOXES, _MOST_ARROWS, _MOST_LABELS, _MOST_LINES = 60, 100, 160, 30
_MOST_CYCLES = 40  # arrows beyond one for each box
_MOST_ROWS, _ROWS_PER_TABLE, _MOST_ITEMS = 400, 50, 12


def is_readable(scenes: Sequence[Scene]) -> bool:
    """Whether a graph would serve better than tables. The limits also keep layout quick."""
    boxes = {atom for scene in scenes for atom in scene.boxes}
    links = {link for scene in scenes for link in scene.arrows}
    return (
        len(boxes) <= _MOST_BOXES
        and len(links) <= _MOST_ARROWS
        and all(len(scene.arrows) <= len(scene.boxes) + _MOST_CYCLES for scene in scenes)
        and all(sum(map(len, scene.arrows.values())) <= _MOST_LABELS for scene in scenes)
        and all(len(_wrapped(box.lines)) <= _MOST_LINES for scene in scenes for box in scene.boxes.values())
    )


def graphs(film: Film, scenes: Sequence[Scene]) -> list[Graph]:
    """One per scene. All have the same nodes and edges, of the same sizes, and so the same layout."""
    instance = film.instance
    fills, strokes = colours.fills(instance.schema), colours.strokes(instance.schema)
    present = {atom for scene in scenes for atom in scene.boxes}
    names = {atom: f"n{place}" for place, atom in enumerate((*instance.atoms, NOTE)) if atom in present}
    links = dict.fromkeys(link for scene in scenes for link in scene.arrows)
    several = len(scenes) > 1
    gap = 0.3 if len(links) <= len(names) + 4 else 0.55  # arrows that cross need room, or they run together
    spacing: Attributes = {"rankdir": "LR", "nodesep": 0.3, "ranksep": gap}
    box_sizes = {
        atom: _size([scene.boxes[atom].lines for scene in scenes if atom in scene.boxes]) for atom in names
    }
    label_sizes = {link: _size([scene.arrows.get(link, ()) for scene in scenes]) for link in links}

    def node(atom: str, box: Box | None) -> Attributes:
        width, height = box_sizes[atom]
        least = {"width": round((width + 20) / 72, 2), "height": round((height + 12) / 72, 2)}
        fill = fills.get(instance.atoms.get(atom, ""))
        return {"shape": "box", "margin": "0.1,0.05", **(least if several else {}), **_box(box, fill)}

    def edge(link: Link, lines: Sequence[Line]) -> Edge:
        colour = colours.WITNESS if link.witness else strokes[link.relation]
        size = ' WIDTH="{:.0f}" HEIGHT="{:.0f}"'.format(*label_sizes[link]) if several else ""
        return Edge(names[link.tail], names[link.head], _arrow(link, lines, colour, size))

    empty = {"n0": {"shape": "plain", "label": Markup(text("(nothing to draw)", 13, colours.FAINT))}}
    return [
        gathered(
            Graph(
                {name: node(atom, scene.boxes.get(atom)) for atom, name in names.items()} or empty,
                tuple(edge(link, scene.arrows.get(link, ())) for link in links),
                spacing,
            )
        )
        for scene in scenes
    ]


def _box(box: Box | None, fill: str | None) -> Attributes:
    if box is None:
        return {"style": "invis", "label": "", "fillcolor": fill or "white"}
    lines = _wrapped(box.lines)
    ink = colours.FAINT if box.change == "gone" else INK
    look: dict[str, str | float] = {"style": "rounded,filled", "color": colours.FAINT}
    if fill is None:
        look |= {"shape": "note", "style": "filled"}
    elif box.change:
        look |= {"color": _COLOURS[box.change], "penwidth": 2.5}
    elif any(line.role == "witness" for line in lines):
        look |= {"color": colours.WITNESS, "penwidth": 2.5}
    if box.change == "gone":
        look |= {"style": "rounded,dashed", "penwidth": 1.2}
    cells = [_cell(line, ink, "LEFT" if line.role == "value" else "CENTER") for line in lines]
    return look | {"fillcolor": fill or "white", "label": stack(cells)}


def _arrow(link: Link, lines: Sequence[Line], colour: str, size: str) -> Attributes:
    look: dict[str, str | float] = {"color": colour, "penwidth": 1.2, "arrowsize": 0.8}
    changes = {line.change for line in lines}
    if not lines:
        look["style"] = "invis"
    elif changes == {"new"}:
        look |= {"color": colours.NEW, "penwidth": 2.6}
    elif changes == {"gone"}:
        look |= {"color": colours.GONE, "style": "dashed"}
    elif link.witness:
        look["penwidth"] = 2.2
    if link.mutual:
        look["dir"] = "both"
    return look | {"label": stack([_cell(line, colour, "CENTER") for line in _wrapped(lines)], size)}


def _cell(line: Line, ink: str, align: str) -> str:
    bold = line.role in ("title", "witness") or line.change in ("new", "changed")
    colour = colours.WITNESS if line.role == "witness" else _COLOURS.get(line.change, ink)
    words = text(line.text, _SIZES[line.role], colour, "B" * bold + "I" * (line.role == "tag"))
    fill = f' BGCOLOR="{colours.CHANGED_FILL}"' * (line.change == "changed")
    return f'<TD ALIGN="{align}"{fill}>{words}</TD>'


def _wrapped(lines: Sequence[Line]) -> list[Line]:
    return [
        line._replace(text=part)
        for line in lines
        for part in _parts(SIGNS.get(line.change, "") + line.text, line.role == "title")
    ]


def _parts(words: str, whole: bool) -> list[str]:
    if whole or len(words) <= _WRAP + 8:
        return [words]
    return textwrap.wrap(
        words,
        _WRAP,
        subsequent_indent="  ",
        break_on_hyphens=False,
        expand_tabs=False,
        replace_whitespace=False,
    )


def _size(versions: Sequence[Sequence[Line]]) -> tuple[float, float]:
    """The width and height, in points, that hold each version of a label."""
    wrapped = [_wrapped(lines) for lines in versions]
    return (
        max(room(line.text, _SIZES[line.role]) for line in chain(*wrapped)) + 4,
        max(sum(_SIZES[line.role] * 1.2 + 3 for line in lines) for lines in wrapped),
    )


def table_graph(tables: Sequence[Table]) -> Graph:
    """Long tables continue side by side. What no page could hold is counted, not listed."""
    labels = [
        _table(table, start)
        for table in tables
        for start in range(0, min(len(table.rows), _MOST_ROWS), _ROWS_PER_TABLE)
    ]
    nodes = {f"n{place}": {"shape": "plain", "label": label} for place, label in enumerate(labels)}
    return Graph(nodes, (), {"pack": 14, "packmode": "array_it4"})


def _table(table: Table, start: int) -> Markup:
    def across(words: str) -> str:
        return f'<TD ALIGN="LEFT" BORDER="0" COLSPAN="{len(table.heads)}">{words}</TD>'

    head = f'<TD ALIGN="LEFT" BGCOLOR="{colours.PLAIN_FILL}">{{}}</TD>'
    rows = [across(text(table.title, 13, faces="B"))] if table.title else []
    rows.append("".join(head.format(text(title, 12, faces="B")) for title in table.heads))
    rows += ["".join(map(_table_cell, row)) for row in table.rows[start : start + _ROWS_PER_TABLE]]
    if start + _ROWS_PER_TABLE == _MOST_ROWS < len(table.rows):
        rows.append(across(text(f"and {len(table.rows) - _MOST_ROWS:,} more rows", 12, faces="I")))
    body = "".join(f"<TR>{row}</TR>" for row in rows)
    return Markup(
        f'<TABLE BORDER="0" CELLBORDER="1" CELLSPACING="0" CELLPADDING="3" COLOR="#c8ccd4">{body}</TABLE>'
    )


def _table_cell(cell: Cell) -> str:
    listed = sorted(cell, key=lambda item: not item[1]) if len(cell) > _MOST_ITEMS else cell
    words = ", ".join(SIGNS.get(change, "") + item for item, change in listed[:_MOST_ITEMS])
    if len(cell) > _MOST_ITEMS:
        words += f" and {len(cell) - _MOST_ITEMS:,} more"
    fill = f' BGCOLOR="{colours.CHANGED_FILL}"' * any(change for _, change in cell)
    lines = "<BR/>".join(text(part, 12) for part in _parts(words, False))
    return f'<TD ALIGN="LEFT" BALIGN="LEFT"{fill}>{lines}</TD>'
