"""An instance as a series of still frames: one per state, or per atom of the projected signature."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from relmodel.instance import Atom, Instance, Rows, Schema
from relmodel.views.picture.view import WHOLE, View, is_named, lineage, projected_column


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
    view: View  # settled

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
        instance, last = self.instance, len(self.instance.states) - 1
        if instance.loop is None:
            return f"Stuck after state {last}: these steps cannot go on for ever." if instance.stuck else ""
        by = f", by {events}" if (events := self.events(last)) else ""
        if instance.loop == last:
            return f"State {last} loops back to itself{by}, for ever."
        return f"State {last} loops back to state {instance.loop}{by}, and so on for ever."


def cut(instance: Instance, view: View = WHOLE) -> Film:
    view = view.settled(instance)
    schema, lines = instance.schema, lineage(instance.schema)
    gone = {sig.label for sig in schema.signatures if set(lines[sig.label]) & set(view.hidden)}
    hidden = frozenset[Atom](atom for atom, sig in instance.atoms.items() if sig in gone)
    projected = tuple(
        atom for atom, sig in instance.atoms.items() if view.projected in lines[sig] and atom not in hidden
    )
    fields, dropped = [], {}
    for field in schema.fields:
        if not is_named(field, view.hidden) and not any(set(sigs) <= gone for sigs in field.columns):
            if projected and (place := projected_column(field, view.projected, lines)) is not None:
                dropped[field.label] = place
                field = field._replace(columns=field.columns[:place] + field.columns[place + 1 :])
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

    return Film(instance, shown, tuple(frames()), hidden, projected, view)
