"""Decides what is a box, what is written inside one and what is an arrow, and marks what changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from relmodel.instance import Atom, Row, Schema
from relmodel.views.picture.frames import Film, Frame
from relmodel.views.picture.view import is_named, lineage

Change = Literal["", "new", "gone", "changed"]
NOTE = ""  # stands for the box that holds whatever belongs to no atom
_WIDEST_CHANGE = 26  # characters; a box is as wide in every frame as in its widest


class Line(NamedTuple):
    text: str
    role: Literal["title", "tag", "value", "witness"] = "value"
    change: Change = ""


class Box(NamedTuple):
    lines: tuple[Line, ...]
    change: Change


class Link(NamedTuple):
    """Where an arrow runs. `relation` is a field's label or a witness's name."""

    relation: str
    tail: str
    head: str
    witness: bool = False
    mutual: bool = False


class Scene(NamedTuple):
    boxes: dict[str, Box]  # by atom
    arrows: dict[Link, tuple[Line, ...]]


def inline_signatures(schema: Schema) -> set[str]:
    """The signatures whose atoms are mere values: enums, and abstract ones with only `one` children.

    One that has fields or subsets, or that a field relates to itself, has a structure worth drawing.
    """
    lines = lineage(schema)
    parents = {sig.parent for sig in schema.signatures}
    structured = {field.owner for field in schema.fields}
    for sig in schema.signatures:
        structured.update(sig.subset_of)
        listed = sig.abstract if sig.label in parents else sig.multiplicity == "one" and sig.parent
        if sig.var or not listed:
            structured.add(sig.label)
    for field in schema.fields:
        roots = [root for sigs in field.columns for root in {lines.get(sig, (sig,))[-1] for sig in sigs}]
        structured.update(root for root in roots if roots.count(root) > 1)
    drawn = {lines[label][-1] for label in structured if label in lines}
    return {label for label, line in lines.items() if line[-1] not in drawn} if drawn else set()


class _Contents:
    """One frame, before it is compared with another."""

    def __init__(self) -> None:
        self.atoms: set[Atom] = set()
        self.spared: set[Atom] = set()  # these are named in a label or a box, and may need none of their own
        self.tags: dict[str, list[str]] = defaultdict(list)
        self.witnesses: dict[str, list[str]] = defaultdict(list)
        self.values: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self.arrows: dict[Link, list[str]] = defaultdict(list)

    def subjects(self) -> set[Atom]:
        """The atoms of which something is shown."""
        ends = (atom for link in self.arrows for atom in (link.tail, link.head))
        return {*self.tags, *self.values, *self.witnesses, *ends}


class _Stage:
    def __init__(self, film: Film) -> None:
        self._film = film
        instance = film.instance
        lines, inline = lineage(instance.schema), inline_signatures(instance.schema)
        sigs = {sig.label: sig for sig in instance.schema.signatures}
        absent = film.hidden.union(film.projected)
        # Each atom that gets a box, with its top-level signature.
        self._roots: dict[Atom, str] = {
            atom: lines[sig][-1]
            for atom, sig in instance.atoms.items()
            if not (sig in inline or atom in absent)
        }
        self._ordered = {
            atom for atom, sig in instance.atoms.items() if any(sigs[s].ordered for s in lines[sig])
        }
        self._names = instance.schema.short_names()
        self._singletons = {sig.label for sig in sigs.values() if sig.multiplicity == "one" and not sig.var}

    def contents(self, frame: Frame) -> _Contents:
        film, contents = self._film, _Contents()
        ordered = film.instance.ordered
        for sig in film.schema.signatures:
            for row in ordered(frame.values[sig.label]):
                if not sig.subset_of:
                    contents.atoms.update(self._roots.keys() & row)
                elif row[0] not in film.projected:
                    self._place(contents, sig.label, sig.label, row)
                elif row[0] == frame.atom:
                    contents.tags[NOTE].append(sig.label)
        for field in film.schema.fields:
            inside = is_named(field, film.view.inside or ())
            lone_owner = len(field.columns) > 2 and field.columns[0] == (field.owner,)
            for row in ordered(frame.values[field.label]):
                name = field.name
                if lone_owner and field.owner in self._singletons and row[1] in self._roots:
                    # Naming the only owner on every arrow would say nothing.
                    contents.spared.update({row[0]} & {self._roots.get(row[0])})
                    name, row = self._names[field.label], row[1:]
                elif len(field.columns) == 1 or row[0] not in self._roots:
                    name = self._names[field.label]
                self._place(contents, field.label, name, row, inside)
        for name, rows in film.instance.witnesses.items():
            self._place_witness(contents, name, [row for row in ordered(rows) if film.hidden.isdisjoint(row)])
        if empty := [name for name, rows in film.instance.witnesses.items() if not rows]:
            contents.witnesses[NOTE].append(", ".join(empty) + " = {}")
        return contents

    def _place(self, contents: _Contents, relation: str, name: str, row: Row, inside: bool = False) -> None:
        places = [place for place, atom in enumerate(row) if atom in self._roots]
        if inside:
            contents.spared.update(row[place] for place in places[1:])
            del places[1:]
        if len(places) > 1:
            tail, head, text = self._arrow(name, row, places)
            contents.arrows[Link(relation, tail, head)].append(text)
            return
        box = str(row[places[0]]) if places else NOTE
        if rest := [atom for place, atom in enumerate(row) if place not in places]:
            contents.values[box][name].append(_tuple(rest))
        else:
            contents.tags[box].append(name)

    def _place_witness(self, contents: _Contents, name: str, rows: Sequence[Row]) -> None:
        values: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            places = [place for place, atom in enumerate(row) if atom in self._roots]
            if len(places) > 1:
                tail, head, text = self._arrow(name, row, places)
                contents.arrows[Link(name, tail, head, witness=True)].append(text)
            else:
                rest = _tuple(atom for place, atom in enumerate(row) if place not in places)
                values[str(row[places[0]]) if places else NOTE].append(rest)
        for box, texts in values.items():
            verb = ": " if box != NOTE else " = " if len(texts) == len(rows) else " has "
            contents.witnesses[box].append(name + verb * any(texts) + ", ".join(texts))

    def _arrow(self, name: str, row: Row, places: Sequence[int]) -> tuple[str, str, str]:
        """Its ends, and a label that is an expression for the rest: `f[b]`, `a.f`, `f.t` or `f: 3`."""
        tail, head = places[0], places[-1]
        first, middle, last = (self._roots[row[place]] for place in (tail, places[-2], head))
        if len(places) > 2 and first != last:
            if middle == last:
                tail = places[-2]
            elif row[head] in self._ordered and row[tail] not in self._ordered:
                head = places[-2]
            elif row[tail] in self._ordered:
                tail = places[1]
        start = int(tail > 0 and places[0] == 0)
        keys = [str(row[place]) for place in range(start, head) if place != tail]
        text = f"{row[0]}." * start + name + (f"[{', '.join(keys)}]" if keys else "")
        if rest := row[head + 1 :]:
            text += f".{rest[0]}" if len(rest) == 1 and rest[0] in self._roots else f": {_tuple(rest)}"
        return str(row[tail]), str(row[head]), text


def stage(film: Film) -> list[Scene]:
    """A scene for each frame."""
    staging = _Stage(film)
    everything = [staging.contents(frame) for frame in film.frames]
    subjects = [contents.subjects() for contents in everything]
    needless = set().union(*(contents.spared for contents in everything)).difference(*subjects)
    for contents, atoms in zip(everything, subjects, strict=True):
        contents.atoms = (contents.atoms - needless) | atoms
    _join_mutual(everything)
    _join_loops(everything)
    scenes = []
    for frame, now in zip(film.frames, everything, strict=True):
        then = now if frame.before is None else everything[frame.before]
        boxes = {
            atom: _box(atom, then, now)
            for atom in (*film.instance.atoms, NOTE)
            if atom in now.atoms or atom in then.atoms
        }
        arrows = {
            link: tuple(
                Line(text, "value", change)
                for text, change in compare(then.arrows.get(link, []), now.arrows.get(link, []))
            )
            for link in now.arrows | then.arrows
        }
        scenes.append(Scene(boxes, arrows))
    return scenes


def compare(then: Sequence[str], now: Sequence[str]) -> list[tuple[str, Change]]:
    old, new = set(then), set(now)
    kept: list[tuple[str, Change]] = [(text, "" if text in old else "new") for text in now]
    return kept + [(text, "gone") for text in then if text not in new]


def _join_mutual(everything: Sequence[_Contents]) -> None:
    """Make one two-headed arrow of each pair that runs both ways, alike, in every frame."""
    for link in dict.fromkeys(link for contents in everything for link in contents.arrows):
        back = link._replace(tail=link.head, head=link.tail)
        if link != back and all(each.arrows.get(link) == each.arrows.get(back) for each in everything):
            for contents in everything:
                if contents.arrows.pop(back, None):
                    contents.arrows[link._replace(mutual=True)] = contents.arrows.pop(link)


def _join_loops(everything: Sequence[_Contents]) -> None:
    """Make one arrow of a box's arrows to itself, as Graphviz would draw each through the others' labels."""
    firsts: dict[tuple[str, bool], Link] = {}
    for contents in everything:
        for link in [link for link in contents.arrows if link.tail == link.head]:
            labels = contents.arrows.pop(link)
            contents.arrows[firsts.setdefault((link.tail, link.witness), link)] += labels


def _box(atom: str, then: _Contents, now: _Contents) -> Box:
    change: Change = ""
    if atom != NOTE and (atom in then.atoms) != (atom in now.atoms):
        change, then = ("new", now) if atom in now.atoms else ("gone", then)
        now = then
    lines = [Line(atom, "title", change)] if atom != NOTE else []
    if witnesses := now.witnesses.get(atom):
        lines += [Line(text, "witness") for text in (witnesses if atom == NOTE else ["; ".join(witnesses)])]
    lines += _grouped("", "tag", compare(then.tags.get(atom, []), now.tags.get(atom, [])))
    old, new = then.values.get(atom, {}), now.values.get(atom, {})
    for name in new | old:
        was, has = old.get(name, []), new.get(name, [])
        if len(was) == len(has) == 1 and was != has:
            parts = [f"{name}: {has[0]}", f"(was {was[0]})"]
            texts = parts if sum(map(len, parts)) > _WIDEST_CHANGE else [" ".join(parts)]
            lines += [Line(text, "value", "changed") for text in texts]
        else:
            lines += _grouped(f"{name}: ", "value", compare(was, has))
    return Box(tuple(lines), change)


def _grouped(lead: str, role: Literal["tag", "value"], items: Sequence[tuple[str, Change]]) -> Iterator[Line]:
    changes: tuple[Change, ...] = ("", "new", "gone")
    for change in changes:
        if texts := [text for text, its in items if its == change]:
            yield Line(lead + ", ".join(texts), role, change)


def _tuple(atoms: Iterable[Atom]) -> str:
    return "->".join(map(str, atoms))
