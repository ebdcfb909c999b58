"""Which signature or field each table and column is about. Case, spaces and `_id` make no difference."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import permutations
from typing import NamedTuple, TypeVar

from relmodel.api.given.cells import flag_in
from relmodel.api.given.sources import Place, Table, several
from relmodel.model import SEQ_INT, Field, Model, Sig
from relmodel.source import Diagnostic, ModelError, Source, Span

Entry = Sig | Field
_Meant = TypeVar("_Meant", bound=Entry)


class Line(NamedTuple):
    cells: tuple[object, ...]
    place: Place
    typed: bool  # whether a cell's Python type says what it is
    home: Sig | None = None  # the signature whose table it is from, where the first cell is an id


Listings = dict[Entry, list[Line]]


def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _spellings(sig: Sig) -> tuple[str, ...]:
    """Tables are often named in the plural."""
    name = plain(sig.name)
    return name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies"


def lineage(sig: Sig) -> list[Sig]:
    """The signature and those that it extends or is a subset of, nearest first."""
    above = [parent for parent in (sig.parent, *sig.subset_of) if parent and not parent.builtin]
    return [sig, *(each for parent in above for each in lineage(parent))]


class Catalogue:
    """`warnings` gathers the tables and columns that mean nothing to the model."""

    def __init__(self, model: Model) -> None:
        self._sigs = [sig for sig in model.sigs if not sig.meta]
        self._fields = [field for sig in self._sigs for field in sig.fields]
        self._entries: list[Entry] = [*self._sigs, *self._fields]
        self._strangers: list[tuple[str, str, Place, Sequence[Entry]]] = []
        self.warnings: list[Diagnostic] = []

    def listings(self, tables: Sequence[Table]) -> Listings:
        listings: Listings = {}
        for table in tables:
            entry = self._namesake(table) or _meaning(table.name, self._entries, table.place)
            if entry is None:
                self._strangers.append(("table", table.name, table.place, self._entries))
            elif isinstance(entry, Sig) and table.header:
                self._records(entry, table, listings)
            else:
                listings.setdefault(entry, []).extend(_tuples(entry, table, tables))
        self._account_for_strangers(listings)
        return listings

    def partial(self, names: str | Sequence[str]) -> frozenset[str]:
        source = Source("--partial", names if isinstance(names, str) else ",".join(names))
        labels = set()
        for word in re.finditer(r"[^,\s]+", source.text):
            entry = _meaning(word[0], self._entries, Place(source, 1))
            if entry is None:
                raise ModelError.at(Span(source, *word.span()), f"`{word[0]}` is not a signature or a field")
            labels.add(entry.label)
        return frozenset(labels)

    def _namesake(self, table: Table) -> Sig | None:
        """`member.csv` with ids of its own is about `Member`, even if there is a field `member` too."""
        titles = {plain(title).removesuffix("id") for title in table.header or ()}
        sigs = [sig for sig in self._sigs if plain(table.name) in _spellings(sig)]
        fields = [field for field in self._fields if plain(field.name) == plain(table.name)]
        owners = {plain(each.name) for field in fields for each in lineage(field.sig)}
        has_ids = not titles.isdisjoint(["", *(plain(sig.name) for sig in sigs)])
        return sigs[0] if len(sigs) == 1 and fields and has_ids and titles.isdisjoint(owners) else None

    def _records(self, sig: Sig, table: Table, listings: Listings) -> None:
        """A row for each atom: its id, and columns for some fields and for being in some subsets."""
        header = table.header or ()
        fields = [field for each in lineage(sig) for field in each.fields]
        meant = [_meaning(title, fields, table.place) for title in header]
        for at, field in enumerate(meant):
            if field and (field in meant[:at] or _arity(field) != 2 + (table.typed and _is_sequence(field))):
                why = (
                    "has two columns" if field in meant[:at] else f"needs a table of its own, `{field.name}`"
                )
                raise table.place.error(f"the field `{field.name}` {why}")
        key = _key_column(sig, table, meant)
        ids = [
            Line((number if key is None else cells[key],), place, table.typed, sig)
            for number, (cells, place) in enumerate(table.rows, 1)
        ]
        listings.setdefault(sig, []).extend(ids)
        flags = {
            prefix + plain(other.name): other
            for other in self._sigs
            for prefix in ("", "is")
            if sig in lineage(other)[1:] and other.multiplicity != "one"
        }
        for at, (title, field) in enumerate(zip(header, meant, strict=True)):
            if field:
                listings.setdefault(field, []).extend(
                    line._replace(cells=(*line.cells, *value))
                    for line, (cells, _) in zip(ids, table.rows, strict=True)
                    for value in _values(field, cells[at])
                )
            elif at != key and plain(title) in flags:
                listings.setdefault(flags[plain(title)], []).extend(
                    line
                    for line, (cells, place) in zip(ids, table.rows, strict=True)
                    if flag_in(cells[at], title, place)
                )
            elif at != key:
                self._strangers.append(("column", title, table.place, fields))

    def _account_for_strangers(self, listings: Listings) -> None:
        """A near miss is refused: leaving it out would let the solver invent what the user meant to give."""
        for what, name, place, candidates in self._strangers:
            missing = {plain(entry.name): entry.name for entry in candidates[::-1] if entry not in listings}
            if close := get_close_matches(plain(name), missing, n=1, cutoff=0.75):
                raise place.error(
                    f"the {what} `{name}` is not in the model", f"did you mean `{missing[close[0]]}`?"
                )
            if what == "table" and not listings:
                names = ", ".join(sig.label for sig in self._sigs if not sig.library)
                raise place.error(f"the table `{name}` is not in the model", f"its signatures are: {names}")
            message = f"the {what} `{name}` is not in the model, and is left out"
            self.warnings.append(place.diagnostic(message)._replace(severity="warning"))
        self._strangers = []


def _meaning(name: str, entries: Sequence[_Meant], place: Place) -> _Meant | None:
    """An exact name comes before a loose one."""
    loose = plain(name)
    for meant in (
        [entry for entry in entries if entry.label == name],
        [entry for entry in entries if entry.name == name],
        [entry for entry in entries if loose in (plain(entry.label), plain(entry.name))],
        [entry for entry in entries if isinstance(entry, Field) and loose == f"{plain(entry.name)}id"],
        [entry for entry in entries if isinstance(entry, Sig) and loose in _spellings(entry)],
    ):
        if len(meant) > 1:
            labels = " or ".join(f"`{entry.label}`" for entry in meant)
            raise place.error(f"`{name}` could be {labels}", "use one of those names")
        if meant:
            return meant[0]
    return None


def _key_column(sig: Sig, table: Table, meant: Sequence[Entry | None]) -> int | None:
    """The column of ids; None if the rows are just numbered."""
    titles = [plain(title) for title in table.header or ()]
    own = [f"{plain(each.name)}{suffix}" for each in lineage(sig) for suffix in ("id", "")]
    spare = [title if field is None else None for title, field in zip(titles, meant, strict=True)]
    if "id" in titles:
        return titles.index("id")
    for known in (*own, "key", "name"):
        if known in spare:
            return spare.index(known)
    if not any(meant):
        raise table.place.error(
            f"no column here is called `id`, or is a field of `{sig.label}`",
            "the first line must be a header",
        )
    return 0 if meant[0] is None else None


def _tuples(entry: Entry, table: Table, tables: Sequence[Table]) -> Iterable[Line]:
    arity, header = _arity(entry), table.header
    if header:
        kept = [
            at
            for at, title in enumerate(header)
            if len(header) != arity + 1 or plain(title) not in ("id", "")
        ]
        if len(kept) != arity:
            raise table.place.error(f"`{entry.label}` has {arity} columns, and this table has {len(header)}")
        _check_header(table, tables)
        order = _column_order(entry, {at: header[at] for at in kept})
        return [Line(tuple([cells[at] for at in order]), place, table.typed) for cells, place in table.rows]
    for cells, place in table.rows:
        if len(cells) != arity:
            raise place.error(
                f"a row of `{entry.label}` has {arity} cell{'s' * (arity > 1)}, not {len(cells)}"
            )
    return [Line(tuple(cells), place, table.typed) for cells, place in table.rows]


def _check_header(table: Table, tables: Sequence[Table]) -> None:
    """A first row that is data would otherwise be lost without a word."""
    cells = {cell for each in tables if not each.typed for row, _ in each.rows for cell in row}
    for title in () if table.typed else table.header or ():
        if title and (title in cells or title.lstrip("-").isdecimal()):
            raise table.place.error(f"`{title}` looks like data", "the first line must be a header")


def _column_order(entry: Entry, titles: Mapping[int, str]) -> tuple[int, ...]:
    """As written, unless the titles name the field's own columns in another order."""
    names = [
        {plain(each.name) for sig in sigs for each in lineage(sig)} for sigs in zip(*entry.type, strict=True)
    ]
    names[-1] |= {plain(entry.name), plain(entry.name).removesuffix("s")}

    def agreement(order: tuple[int, ...]) -> int:
        written = (plain(titles[at]) for at in order)
        return sum(
            bool(known & {title, title.removesuffix("id")})
            for title, known in zip(written, names, strict=True)
        )

    return max(permutations(titles), key=agreement) if len(titles) <= 5 else tuple(titles)


def _arity(entry: Entry) -> int:
    return len(entry.type[0])


def _is_sequence(field: Field) -> bool:
    return _arity(field) == 3 and all(row[1] is SEQ_INT for row in field.type)


def _values(field: Field, cell: object) -> Iterable[tuple[object, ...]]:
    """What a record's cell says of a field, as tuples without their owner."""
    values = several(list(cell) if isinstance(cell, tuple) else cell)
    return enumerate(values) if _is_sequence(field) else zip(values)
