"""Tables from a folder of CSV files, from JSON or from Python, before anything is known of the model."""

import csv
import io
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from relmodel.instance import Instance
from relmodel.source import Diagnostic, ModelError, Source, Span

_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t|"


class Place(NamedTuple):
    """A line of a file, from 1. Where there is no text, `number` is the index of a row, or None."""

    source: Source
    number: int | None = None

    def __str__(self) -> str:
        if self.source.text:
            return f"{os.path.basename(self.source.name)}:{self.number}"
        return self.source.name + ("" if self.number is None else f"[{self.number}]")

    @property
    def span(self) -> Span:
        if not self.source.text:
            return Span(Source(str(self), ""), 0, 0)
        lines = self.source.text.split("\n")[: self.number]
        start = sum(map(len, lines[:-1])) + len(lines) - 1
        return Span(self.source, start, start + len(lines[-1]))

    def diagnostic(self, message: str, hint: str = "") -> Diagnostic:
        if self.source.text:
            return Diagnostic("error", self.span, message, hint)
        return Diagnostic("error", self.span, f"{self}: {message}{hint and '; '}{hint}")

    def error(self, message: str, hint: str = "") -> ModelError:
        return ModelError([self.diagnostic(message, hint)])


class Table(NamedTuple):
    """`place` is the header's. In a file's table every cell is text, and `typed` is false."""

    name: str
    place: Place
    header: tuple[str, ...] | None
    rows: list[tuple[Sequence[object], Place]]
    typed: bool


Reading = tuple[list[list[Table]], int | None, list[Diagnostic]]  # each state's tables, the loop, warnings


def read_tables(given: object) -> Reading:
    if isinstance(given, Instance):
        states = [{label: given.ordered(rows) for label, rows in state.items()} for state in given.states]
        return _document({"states": states, "loop": given.loop}, "")
    if isinstance(given, Mapping):
        return _document(given, "")
    if not isinstance(given, str | os.PathLike):
        raise _whole("given").error(f"this is a {type(given).__name__}, not a path, an instance or a mapping")
    path = os.fspath(given)
    try:
        if not os.path.isdir(path):
            return ([[_csv(path)]], None, []) if path.lower().endswith(_SUFFIXES) else _json(path)
        names = [name for name in sorted(os.listdir(path)) if name.lower().endswith(_SUFFIXES)]
        tables = [_csv(os.path.join(path, name)) for name in names if not name.startswith((".", "~$"))]
    except OSError as error:
        raise _whole(error.filename or path).error(f"cannot read it: {error.strerror}") from None
    if not tables:
        raise _whole(path).error(
            "there is no CSV file in this folder", "name one for each signature or field"
        )
    return [tables], None, []


def _whole(name: str) -> Place:
    return Place(Source(name, ""))


def _text(path: str) -> Source:
    try:
        with open(path, encoding="utf-8-sig") as file:
            source = Source(path, file.read())
    except UnicodeDecodeError:
        source = None
    if source is None or "\0" in source.text:
        raise _whole(path).error("this file is not UTF-8 text", "save it as UTF-8")
    return source


def _csv(path: str) -> Table:
    source = _text(path)
    first = next((line for line in source.text.split("\n") if line.strip()), "")
    reader = csv.reader(
        io.StringIO(source.text),
        delimiter=max(_DELIMITERS, key=first.count),
        skipinitialspace=True,
        strict=True,
    )
    rows: list[tuple[Sequence[str], Place]] = []
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                rows.append((cells, Place(source, line)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Place(source, line).error(f"this row is not CSV: {error}", "check its quotes") from None
    if first.strip().lower().startswith("sep="):
        del rows[0]
    if not rows:
        raise _whole(path).error("this file is empty", "a table with no rows still has a header")
    (header, place), *body = rows
    width = max(at for at, title in enumerate(header, 1) if title)
    for values, where in body:
        if not width <= len(values) <= len(header) or any(values[width:]):
            message = f"this row has {len(values)} cells, and the header on line {place.number} has {width}"
            raise where.error(
                message, "the first line must be the header, and a cell with a comma needs quotes"
            )
    name = os.path.splitext(os.path.basename(path))[0]
    return Table(
        name, place, tuple(header[:width]), [(values[:width], where) for values, where in body], False
    )


def _json(path: str) -> Reading:
    source = _text(path)
    if not source.text.strip():
        raise _whole(path).error("this file is empty")

    def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, value in pairs:
            if values.setdefault(key, value) is not value:
                raise _whole(path).error(f"the key `{key}` occurs twice in one object")
        return values

    try:
        document = json.loads(source.text, object_pairs_hook=unrepeated)
    except json.JSONDecodeError as error:
        raise Place(source, error.lineno).error(f"this is not JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise _whole(path).error(f"this JSON cannot be read: {error}") from None
    return _document(document, path)


def _document(document: object, path: str) -> Reading:
    """relmodel's whole output, one of its instances, or one state of that."""
    whole, warnings = _whole(path or "given"), []
    match document:
        case {"version": _, "results": [*results]}:
            lists = [each.get("instances") for each in results if isinstance(each, Mapping)]
            instances = [instance for each in lists if isinstance(each, list) for instance in each]
            if not instances:
                raise whole.error("these results hold no instance")
            if len(instances) > 1:
                message = f"of the {len(instances)} instances here, the first is used"
                warnings.append(whole.diagnostic(message)._replace(severity="warning"))
            document = instances[0]
    match document:
        case {"states": [Mapping(), *_] as states, **rest} if "loop" in rest or not rest:
            loop = rest.get("loop")
        case Mapping():
            states, loop = [document], None
        case _:
            raise whole.error(
                "this is not an instance", 'write an object, such as {"Person": ["ann", "bob"]}'
            )
    if not all(isinstance(state, Mapping) for state in states) or loop not in (None, *range(len(states))):
        raise whole.error("`states` must be a list of objects, and `loop` null or the index of one")
    prefix = f"{path}: " if path else ""
    tables = [[_table(str(name), rows, prefix) for name, rows in state.items()] for state in states]
    return tables, int(loop) if isinstance(loop, int | float) else None, warnings


def _table(name: str, rows: Any, prefix: str) -> Table:
    source = Source(prefix + name, "")
    if hasattr(rows, "columns") and hasattr(rows, "index"):  # a data frame, whose named index is a column too
        rows = rows.reset_index(drop=not any(rows.index.names)).to_dict("records")
    if isinstance(rows, Mapping):
        rows = [(*_cells(key), *_cells(each)) for key, value in rows.items() for each in several(value)]
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
        raise Place(source).error(f"this is {rows!r}, and not a list of rows")
    listed = list(map(_as_record, sorted(rows, key=repr) if isinstance(rows, set | frozenset) else rows))
    if listed and all(isinstance(row, Mapping) for row in listed):
        keys = tuple(dict.fromkeys(key for row in listed for key in row))
        records = [([row.get(key) for key in keys], Place(source, at)) for at, row in enumerate(listed)]
        return Table(name, Place(source), tuple(map(str, keys)), list(records), True)
    return Table(
        name, Place(source), None, [(_cells(row), Place(source, at)) for at, row in enumerate(listed)], True
    )


def _as_record(row: Any) -> Any:
    """A named tuple, a dataclass or a database's row as a dict. Anything else stays as it is."""
    if isinstance(row, Enum):
        return row
    if names := getattr(row, "_fields", None) or getattr(row, "__dataclass_fields__", None):
        return {name: getattr(row, name) for name in names}
    return dict(row) if hasattr(row, "keys") else row


def _cells(row: object) -> Sequence[object]:
    return row if isinstance(row, tuple | list) else (row,)


def several(value: object) -> Iterable[object]:
    """The values in a cell, which from Python may be a collection."""
    return (
        sorted(value, key=repr)
        if isinstance(value, set | frozenset)
        else value
        if isinstance(value, list)
        else [value]
    )
