"""A frame as tables: the sets, then each signature's binary fields side by side, then wider relations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relmodel.instance import Field, Row
from relmodel.views.picture.frames import Film, Frame
from relmodel.views.picture.scene import Change, compare, inline_signatures

Cell = list[tuple[str, Change]]


class Table(NamedTuple):
    title: str
    heads: tuple[str, ...]
    rows: list[list[Cell]]


def tabulate(film: Film, frame: Frame) -> list[Table]:
    return [table for table in _Tabulator(film, frame).tables() if table.rows]


class _Tabulator:
    def __init__(self, film: Film, frame: Frame) -> None:
        self._film = film
        self._now = frame.values
        self._then = frame.values if frame.before is None else film.frames[frame.before].values

    def tables(self) -> Iterator[Table]:
        schema = self._film.schema
        names = self._film.instance.schema.short_names()
        inline = inline_signatures(self._film.instance.schema)
        binary: dict[tuple[str, ...], list[Field]] = defaultdict(list)
        for field in schema.fields:
            if len(field.columns) == 2:
                binary[field.columns[0]].append(field)
        sets = [
            sig.label
            for sig in schema.signatures
            if (sig.label,) not in binary
            and sig.label not in (*inline, self._film.view.projected)
            and (sig.var or sig.subset_of or sig.multiplicity != "one")
        ] + [field.label for field in schema.fields if len(field.columns) == 1]
        empty = [label for label in sets if not any(frame.values[label] for frame in self._film.frames)]
        rows = [
            [_plain(names[label]), self._cells(label).get((), [])] for label in sets if label not in empty
        ]
        if empty:
            rows.append([[(names[label], "") for label in empty], []])
        yield Table("", ("set", "atoms"), rows)
        for sigs, fields in binary.items():
            yield self._side_by_side(sigs, fields)
        for field in schema.fields:
            if len(field.columns) > 2:
                yield Table(
                    names[field.label],
                    tuple(map(" + ".join, field.columns)),
                    [[*map(_plain, key), cell] for key, cell in self._cells(field.label).items()],
                )

    def _side_by_side(self, sigs: Sequence[str], fields: Sequence[Field]) -> Table:
        columns = [self._cells(field.label) for field in fields]
        members = {
            text: change for sig in sigs if sig in self._now for text, change in self._cells(sig).get((), [])
        }
        keys = dict.fromkeys([*members, *(key[0] for column in columns for key in column)])
        return Table(
            "",
            (" + ".join(sigs), *(field.name for field in fields)),
            [
                [[(key, members.get(key, ""))], *(column.get((key,), []) for column in columns)]
                for key in keys
            ],
        )

    def _cells(self, label: str) -> dict[tuple[str, ...], Cell]:
        """The last column's values, for each value of the others."""
        then, now = self._then[label], self._now[label]
        groups: dict[Row, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for row in self._film.instance.ordered(then | now):
            for values, rows in zip(groups[row[:-1]], (then, now), strict=True):
                if row in rows:
                    values.append(str(row[-1]))
        return {tuple(map(str, key)): compare(*values) for key, values in groups.items()}


def _plain(text: str) -> Cell:
    return [(text, "")]
