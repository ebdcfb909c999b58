"""The jobs of drawing, which a worker does because Graphviz lets no other thread run."""

from collections.abc import Iterator
from typing import Any

from relmodel.instance import Instance, Schema
from relmodel.views.html.fragments import diagram_html, instance_html
from relmodel.views.picture import colours
from relmodel.views.picture.scene import inline_signatures
from relmodel.views.picture.view import View
from relmodel.workers.job import Context


def diagram(schema: Schema, context: Context) -> Iterator[str]:
    yield diagram_html(schema)


def picture(
    instance: Instance, view: View, mark: str, note: str, context: Context
) -> Iterator[dict[str, Any]]:
    """The drawing, and the controls that change it."""
    schema, view = instance.schema, view.settled(instance)
    names, fills, inline = schema.short_names(), colours.fills(schema), inline_signatures(schema)
    boxed = fills.keys() - inline | {"univ"}
    # The atoms of `one` signatures go with their parent; a list of them all would be long.
    sigs = [sig for sig in schema.signatures if sig.multiplicity != "one" or not sig.parent]

    def entry(label: str, **more: object) -> dict[str, object]:
        return {"label": label, "name": names[label], "hidden": label in view.hidden, **more}

    yield {
        "html": instance_html(instance, view, mark, note=note),
        "signatures": [entry(sig.label, fill=fills[sig.label]) for sig in sigs],
        "fields": [
            entry(
                field.label,
                arrow=sum(not boxed.isdisjoint(column) for column in field.columns) > 1,
                inside=field.label in (view.inside or ()),
            )
            for field in schema.fields
        ],
        "projectable": [sig.label for sig in sigs if not sig.subset_of and sig.multiplicity != "one"],
        "projected": view.projected,
    }
