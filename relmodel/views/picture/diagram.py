"""The model itself as a graph: signatures, inheritance, fields and multiplicities."""

from collections.abc import Iterator, Sequence

from relmodel.instance import Field, Schema, Signature
from relmodel.views.picture import colours
from relmodel.views.picture.graph import Attributes, Edge, Graph, Markup, gathered, stack, text
from relmodel.views.picture.scene import inline_signatures
from relmodel.views.picture.view import clocks, is_named, lineage

_NAMES_PER_LINE = 4


def diagram(schema: Schema, hidden: Sequence[str] = ()) -> Graph:
    """A field is an arrow to each signature in its last column, or else a line inside its owner."""
    lines, inline, times = lineage(schema), inline_signatures(schema), set(clocks(schema))
    fills, strokes = colours.fills(schema), colours.strokes(schema)
    shown = [sig for sig in schema.signatures if set(lines[sig.label]).isdisjoint(hidden)]
    mentioned = {field.owner for field in schema.fields} | {sig.parent for sig in shown}
    mentioned.update(label for sig in shown for label in sig.subset_of)
    mentioned.update(label for field in schema.fields for label in field.columns[-1])
    # A `one` signature that only names an atom of its parent is listed there.
    named = [s for s in shown if s.multiplicity == "one" and s.parent and not (s.var or s.label in mentioned)]
    boxed = [sig for sig in shown if sig not in named]
    names = {sig.label: f"n{place}" for place, sig in enumerate(boxed)}

    def targets(field: Field) -> list[str]:
        """The last column that is not made of plain values, nor if possible of time, which most have."""
        columns = (
            [sig for sig in sigs if sig in names and sig not in inline] for sigs in field.columns[:0:-1]
        )
        return min(filter(None, columns), key=times.issuperset, default=[])

    fields = [field for field in schema.fields if field.owner in names and not is_named(field, hidden)]
    nodes = {
        names[sig.label]: _box(
            sig,
            [child.label for child in named if child.parent == sig.label],
            [field for field in fields if field.owner == sig.label and not targets(field)],
            fills[sig.label],
        )
        for sig in boxed
    }
    edges = [edge for sig in boxed for edge in _inheritance(sig, names)]
    arrows: dict[tuple[str, str], list[Field]] = {}
    for field in fields:
        for target in targets(field):
            arrows.setdefault((field.owner, target), []).append(field)
    for (owner, target), group in arrows.items():
        colour = strokes[group[0].label]
        cells = [f'<TD ALIGN="LEFT">{text(f" {_declaration(field)} ", 12, colour)}</TD>' for field in group]
        look: Attributes = {"label": stack(cells), "color": colour, "arrowsize": 0.8}
        tail, head = names[owner], names[target]
        if tail in _below(head, edges):  # to break the cycle, Graphviz might put a parent under its child
            edges.append(Edge(head, tail, {**look, "dir": "back", "arrowtail": "vee"}))
        else:
            edges.append(Edge(tail, head, {**look, "arrowhead": "vee"}))
    empty = {"n0": {"shape": "plain", "label": Markup(text("(no signatures)", 13, colours.FAINT))}}
    spacing: Attributes = {"nodesep": 0.4, "ranksep": 0.35}
    return gathered(Graph(nodes or empty, tuple(edges), spacing))


def _below(node: str, edges: Sequence[Edge]) -> set[str]:
    reached: set[str] = set()
    latest = {node}
    while latest := {head for tail, head, _ in edges if tail in latest and head != tail} - reached:
        reached |= latest
    return reached


def _box(sig: Signature, members: Sequence[str], fields: Sequence[Field], fill: str) -> Attributes:
    kind = "enum" if sig.enum else "abstract" * sig.abstract
    ordered = "ordered" * (sig.ordered and not sig.enum)
    qualifiers = " ".join(filter(None, ["var" * sig.var, sig.multiplicity, kind, ordered]))
    cells = [f"<TD>{text(qualifiers, 11, colours.FAINT, 'I')}</TD>"] if qualifiers else []
    cells.append(f"<TD>{text(sig.label, 14, faces='B')}</TD>")
    rows = [_declaration(field) for field in fields]
    for start in range(0, len(members), _NAMES_PER_LINE):
        lead = "" if start or sig.enum else "one "
        more = "," * (start + _NAMES_PER_LINE < len(members))
        rows.append(lead + ", ".join(members[start : start + _NAMES_PER_LINE]) + more)
    cells += [f'<TD ALIGN="LEFT">{text(row, 12)}</TD>' for row in rows]
    style = "filled,dashed" if sig.subset_of else "filled"
    return {"shape": "box", "style": style, "fillcolor": fill, "color": colours.FAINT, "label": stack(cells)}


def _inheritance(sig: Signature, names: dict[str, str]) -> Iterator[Edge]:
    """Written from the parent, and drawn backwards, so that parents stand above."""
    for parent in (sig.parent, *sig.subset_of):
        if parent in names:
            look: dict[str, str | float] = {
                "dir": "back",
                "arrowtail": "empty",
                "arrowsize": 1.3,
                "weight": 4,
            }
            if sig.subset_of:
                look |= {"style": "dashed", "label": Markup(text(" in", 12, colours.FAINT))}
            yield Edge(names[parent], names[sig.label], look | {"color": colours.FAINT})


def _declaration(field: Field) -> str:
    """As written, but with the `one` that may be left unsaid."""
    written = field.declared if len(field.declared) <= 60 else field.declared[:57] + "..."
    if field.defined:
        return f"{field.name} = {written}"
    unsaid = (
        len(field.columns) == 2 and field.multiplicity == "one" and not written.startswith(("one ", "one("))
    )
    return f"{'var ' * field.var}{field.name}: {'one ' * unsaid}{written}"
