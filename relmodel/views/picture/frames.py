"""An instance as a series of still frames: one per state, or per atom of the projected signature."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relmodel.instance import Atom, Field, Instance, Rows, Schema, Signature
from relmodel.source.render import printable


class View(NamedTuple):
    """What the reader chose. Both name signatures or fields; a name that a model lacks has no effect."""

    hidden: tuple[str, ...] = ()
    projected: str | None = None  # None leaves the choice to `clock`, and "none" projects nothing

    def warnings(self, schemas: Sequence[Schema]) -> Iterator[str]:
        """A line for each name that means nothing in any of these models."""
        entries = [entry for schema in schemas for entry in schema.entries]
        for name in self.hidden:
            if not any(is_named(entry, [name]) for entry in entries):
                yield f"warning: cannot hide `{printable(name)}`: no signature or field has that name\n"
        sigs = [entry.label for entry in entries if isinstance(entry, Signature) and not entry.subset_of]
        if self.projected not in (None, "none", *sigs):
            listed = ", ".join(dict.fromkeys(sigs))
            yield f"warning: cannot project over `{printable(str(self.projected))}`; choose among {listed}\n"


WHOLE = View()
_CLOCK_NAMES = ("time", "state", "tick", "step")
_MOST_TICKS = 64


class Frame(NamedTuple):
    """`before` is the index of the frame against which this one's changes are marked."""

    state: int
    atom: str | None  # of the projected signature
    values: Mapping[str, Rows]
    before: int | None


class Film(NamedTuple):
    """`schema` has only what is shown, and its fields have lost the projected column."""

    instance: Instance
    schema: Schema
    frames: tuple[Frame, ...]
    hidden: frozenset[Atom]
    projected: tuple[str, ...]  # the atoms that have frames of their own

    def title(self, frame: Frame) -> str:
        """Such as "state 2, by enter[Process$0]". Empty for the only frame of a static instance."""
        parts = [f"state {frame.state}"] if self.instance.is_trace else []
        if frame.state and (events := self.events(frame.state - 1)):
            parts.append(f"by {events}")
        return ", ".join([*parts, *filter(None, [frame.atom])])

    def events(self, state: int) -> str:
        """What makes the step from `state`."""
        return ", ".join(self.instance.events[state]) if state < len(self.instance.events) else ""

    def is_marked(self, state: int) -> bool:
        return self.instance.marked is not None and self.instance.position(self.instance.marked) == state

    def ending(self) -> str:
        """What follows a trace's last state."""
        instance = self.instance
        if instance.loop is None:
            return "stuck here: these steps cannot go on for ever" if instance.stuck else ""
        events = self.events(len(instance.states) - 1)
        return f"loops back to state {instance.loop}{events and ', by '}{events}, and so on for ever"


def lineage(schema: Schema) -> dict[str, tuple[str, ...]]:
    """For each signature, itself and then its ancestors."""
    lines: dict[str, tuple[str, ...]] = {}
    for sig in schema.signatures:
        lines[sig.label] = (sig.label, *lines.get(sig.parent or "", ()))
    return lines


def is_named(entry: Signature | Field, names: Iterable[str]) -> bool:
    return any(name == entry.label or (isinstance(entry, Field) and name == entry.name) for name in names)


def clock(instance: Instance) -> str | None:
    """The ordered signature with which a static model plays time, if it seems to have one.

    That is one named like `Time` or `State`, or one that owns wide fields and is the value of no field.
    """
    schema = instance.schema
    values = {label for field in schema.fields for sigs in field.columns[1:] for label in sigs}
    used = values | {field.owner for field in schema.fields}
    wide = {field.owner for field in schema.fields if len(field.columns) > 2}
    ordered = [sig.label for sig in schema.signatures if sig.ordered and not sig.enum and sig.label in used]
    likely = [label for label in ordered if label.lower().endswith(_CLOCK_NAMES)]
    likely += [label for label in ordered if label in wide - values]
    few = (label for label in likely if 1 < len(instance[label]) <= _MOST_TICKS)
    return None if instance.is_trace else next(few, None)


def cut(instance: Instance, view: View = WHOLE) -> Film:
    view = view._replace(projected=view.projected or clock(instance))
    schema, lines = instance.schema, lineage(instance.schema)
    gone = {sig.label for sig in schema.signatures if set(lines[sig.label]) & set(view.hidden)}
    hidden = frozenset[Atom](atom for atom, sig in instance.atoms.items() if sig in gone)
    projected = tuple(
        atom for atom, sig in instance.atoms.items() if view.projected in lines[sig] and atom not in hidden
    )
    fields, dropped = [], {}
    for field in schema.fields:
        if not is_named(field, view.hidden) and not any(set(sigs) <= gone for sigs in field.columns):
            for place, sigs in enumerate(field.columns if projected else ()):
                if all(view.projected in lines.get(sig, ()) for sig in sigs):
                    dropped[field.label] = place
                    field = field._replace(columns=field.columns[:place] + field.columns[place + 1 :])
                    break
            fields.append(field)
    shown = Schema(tuple(sig for sig in schema.signatures if sig.label not in gone), tuple(fields))
    ordered = any(
        sig.ordered and sig.label in lines.get(view.projected or "", ()) for sig in shown.signatures
    )

    def frames() -> Iterator[Frame]:
        width = len(projected) or 1
        for time, state in enumerate(instance.states):
            whole = {entry.label: state[entry.label] for entry in shown.entries}
            if hidden:
                whole = {label: frozenset(filter(hidden.isdisjoint, rows)) for label, rows in whole.items()}
            for place, atom in enumerate(projected or [None]):
                sliced = {
                    label: frozenset(row[:at] + row[at + 1 :] for row in whole[label] if row[at] == atom)
                    for label, at in dropped.items()
                }
                index = time * width + place
                before = index - width if time else index - 1 if place and ordered else None
                yield Frame(time, atom, whole | sliced, before)

    return Film(instance, shown, tuple(frames()), hidden, projected)
