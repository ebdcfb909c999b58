"""What the reader chose to see, and what is chosen for a reader who says nothing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from relmodel.instance import Field, Instance, Schema, Signature
from relmodel.source.render import printable

NOTHING = "none"
_CLOCK_NAMES = ("time", "state", "tick", "step")
_MOST_TICKS = 64
_BUSY, _TANGLED = 10, 18  # tuples, in all frames together


class View(NamedTuple):
    """A name that a model lacks has no effect. None leaves a choice to `settled`, and NOTHING declines it."""

    hidden: tuple[str, ...] = ()  # signatures and fields
    projected: str | None = None  # a signature
    inside: tuple[str, ...] | None = None  # fields that are written inside boxes, and not drawn as arrows

    @staticmethod
    def parse(hide: Sequence[str], project: str | None = None, inside: Sequence[str] = ()) -> "View":
        """From options, each of which may list several names."""
        hidden, written = (tuple(",".join(lists).replace(",", " ").split()) for lists in (hide, inside))
        return View(hidden, project, written or None)

    def warnings(self, schemas: Sequence[Schema]) -> Iterator[str]:
        """A line for each name that means nothing in any of these models."""
        entries = [entry for schema in schemas for entry in schema.entries]
        for name in self.hidden:
            if not any(is_named(entry, [name]) for entry in entries):
                yield f"warning: cannot hide `{printable(name)}`: no signature or field has that name\n"
        for name in self.inside or ():
            if name != NOTHING and not any(is_named(f, [name]) for each in schemas for f in each.fields):
                yield f"warning: cannot write `{printable(name)}` inside boxes: no field has that name\n"
        sigs = [entry.label for entry in entries if isinstance(entry, Signature) and not entry.subset_of]
        if self.projected not in (None, NOTHING, *sigs):
            listed = ", ".join(dict.fromkeys(sigs))
            yield f"warning: cannot project over `{printable(str(self.projected))}`; choose among {listed}\n"

    def settled(self, instance: Instance) -> "View":
        """With every open choice made."""
        projected = self.projected or _clock(instance) or NOTHING
        inside = _attributes(instance, projected, self.hidden) if self.inside is None else self.inside
        return View(self.hidden, projected, inside)


WHOLE = View()


def lineage(schema: Schema) -> dict[str, tuple[str, ...]]:
    """For each signature, itself and then its ancestors."""
    lines: dict[str, tuple[str, ...]] = {}
    for sig in schema.signatures:
        lines[sig.label] = (sig.label, *lines.get(sig.parent or "", ()))
    return lines


def is_named(entry: Signature | Field, names: Iterable[str]) -> bool:
    return any(name == entry.label or (isinstance(entry, Field) and name == entry.name) for name in names)


def projected_column(field: Field, projected: str | None, lines: dict[str, tuple[str, ...]]) -> int | None:
    """The first column that holds only atoms of the projected signature."""
    fits = (all(projected in lines.get(sig, ()) for sig in sigs) for sigs in field.columns)
    return next((place for place, fit in enumerate(fits) if fit), None)


def clocks(schema: Schema) -> list[str]:
    """The ordered signatures with which a static model seems to play time, the likeliest first.

    Such a one is named like `Time` or `State`, or owns wide fields and is the value of no field.
    """
    values = {label for field in schema.fields for sigs in field.columns[1:] for label in sigs}
    used = values | {field.owner for field in schema.fields}
    wide = {field.owner for field in schema.fields if len(field.columns) > 2}
    ordered = [sig.label for sig in schema.signatures if sig.ordered and not sig.enum and sig.label in used]
    named = [label for label in ordered if label.lower().endswith(_CLOCK_NAMES)]
    return named + [label for label in ordered if label in wide - values]


def _clock(instance: Instance) -> str | None:
    few = (label for label in clocks(instance.schema) if 1 < len(instance[label]) <= _MOST_TICKS)
    return None if instance.is_trace else next(few, None)


def _attributes(instance: Instance, projected: str, hidden: Sequence[str]) -> tuple[str, ...]:
    """The fields whose arrows would crowd the graph, only to end at atoms from which no arrow starts.

    Ordered atoms, such as keys and identifiers, read like numbers, and so are the first to go inside.
    """
    schema, lines = instance.schema, lineage(instance.schema)
    sources: set[str] = set()
    targets: dict[str, set[str]] = {}
    tuples = 0
    for field in schema.fields:
        at = projected_column(field, projected, lines)
        kept = [place for place in range(len(field.columns)) if place != at]
        roots = [{lines.get(sig, (sig,))[-1] for sig in field.columns[place]} for place in kept]
        if len(kept) > 1 and not is_named(field, hidden):
            sources.update(*roots[:-1])
            if roots[-1] <= lines.keys():
                targets[field.label] = roots[-1]
                rows = frozenset().union(*(state[field.label] for state in instance.states))
                tuples += len(rows if at is None else {row[:at] + row[at + 1 :] for row in rows})
    leaves = {sig.label for sig in schema.signatures if tuples > (_BUSY if sig.ordered else _TANGLED)}
    return tuple(label for label, ends in targets.items() if ends <= leaves - sources)
