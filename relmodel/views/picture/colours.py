"""Colours that depend on the model alone, so that they stay the same from one instance to the next."""

import colorsys

from relmodel.instance import Schema
from relmodel.views.picture.scene import inline_signatures

NEW, GONE, WITNESS, FAINT = "#0a7a2f", "#c22525", "#b34700", "#5b6474"
CHANGED_FILL, PLAIN_FILL = "#ffe970", "#f3f4f6"

_FILLS = (
    *("#cfe3fb", "#fde3bd", "#cdeccf", "#e6d7f7", "#fbd3dc", "#c6eeec"),
    *("#eeeeb5", "#e3d5c6", "#d3d6fb", "#f7cff1", "#dcf2b8", "#d5dde3"),
)
# No green, red or orange: those mean new, gone and witness.
_STROKES = ("#33415c", "#1d5fbf", "#7b3fb5", "#0b7285", "#7a5c1e", "#a82e7c")
_GOLDEN = 0.381966


def fills(schema: Schema) -> dict[str, str]:
    """By signature. A `one` signature has its parent's colour, as it only names one of its atoms."""
    inline, parents = inline_signatures(schema), {sig.parent for sig in schema.signatures}
    named = {sig.parent for sig in schema.signatures if sig.multiplicity == "one"}
    colours: dict[str, str] = {}
    used = 0
    for sig in schema.signatures:
        if sig.multiplicity == "one" and sig.parent in colours:
            colours[sig.label] = colours[sig.parent]
        elif sig.subset_of or sig.label in inline or (sig.abstract and sig.label in parents - named):
            colours[sig.label] = PLAIN_FILL
        else:
            colours[sig.label] = _FILLS[used] if used < len(_FILLS) else _pastel(used * _GOLDEN)
            used += 1
    return colours


def strokes(schema: Schema) -> dict[str, str]:
    """By field."""
    return {field.label: _STROKES[place % len(_STROKES)] for place, field in enumerate(schema.fields)}


def _pastel(hue: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue % 1, 0.86, 0.65)).hex()
