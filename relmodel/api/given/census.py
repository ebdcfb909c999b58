"""From cells to atoms: which atom each id means, which signatures it is in, and what it is called.

A name means one atom in a whole family of signatures. A number is a key of its own table, and is shown
with that table's name, as in `Order$17`.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from relmodel.api.given.catalogue import Entry, Line, Listings, lineage
from relmodel.api.given.cells import id_in, is_blank, is_quoted, is_unknown, number_in, whole_number
from relmodel.api.given.sources import Place
from relmodel.kernel.nodes import Row
from relmodel.lower.atoms import string_atom
from relmodel.lower.data import Data
from relmodel.model import INT, SEQ_INT, STRING, UNIV, Field, Model, Sig
from relmodel.source import Diagnostic, ModelError


class _Key(NamedTuple):
    """An atom: an id, and the signature within which that id means one thing."""

    space: Sig
    id: str


class _Column(NamedTuple):
    sigs: tuple[Sig, ...]
    numbers: bool
    texts: bool
    indexes: bool


_Value = _Key | int | str  # a str is a string's text


class Census:
    def __init__(
        self, model: Model, states: Sequence[Listings], loop: int | None, partial: frozenset[str]
    ) -> None:
        self._model, self._loop, self._partial = model, loop, partial
        self._sigs = [sig for sig in model.sigs if sig.parent and not sig.meta]
        self._lineages = {sig: lineage(sig) for sig in self._sigs}
        self._tabled = {entry for listings in states for entry in listings if entry in self._lineages}
        self._members: dict[Sig, dict[_Key, None]] = {sig: {} for sig in self._sigs}
        self._keys: dict[str, list[_Key]] = defaultdict(list)
        self._singletons: dict[str, list[_Key]] = defaultdict(list)  # by lower-case name
        self._mentioned = set(self._tabled)
        self._unknown: dict[str, set[_Key]] = defaultdict(set)
        self._places: dict[tuple[_Value, ...], Place] = {}
        self._longest = 0
        self._closed: set[Sig] = set()
        tables: list[dict[Entry, list[tuple[_Value, ...]]]] = [
            {sig: self._enrolled(sig, listings[sig]) for sig in self._sigs if sig in listings}
            for listings in states
        ]
        self._close()
        self._states: list[dict[Entry, list[tuple[_Value, ...]]]] = [
            {
                **sigs,
                **{entry: self._rows(entry, lines) for entry, lines in listings.items() if entry not in sigs},
            }
            for sigs, listings in zip(tables, states, strict=True)
        ]

    def data(self, warnings: tuple[Diagnostic, ...]) -> Data:
        touched = {self._lineages[sig][-1] for sig in self._sigs if sig in self._mentioned}
        sigs = [sig for sig in self._sigs if self._lineages[sig][-1] in touched]
        self._check(sigs)
        names = self._names()
        spelt = {
            row: tuple([names[v] if isinstance(v, _Key) else _atom(v) for v in row]) for row in self._places
        }
        values = [(value, row) for row in self._places for value in row if not isinstance(value, _Key)]
        numbers = {value: row for value, row in values if isinstance(value, int)}
        places: dict[Row, str] = {spelt[row]: str(place) for row, place in self._places.items()}
        return Data(
            states=tuple(
                {
                    entry.label: tuple(dict.fromkeys(map(spelt.__getitem__, rows)))
                    for entry, rows in state.items()
                }
                for state in self._states
            ),
            loop=self._loop,
            members={sig.label: tuple(map(names.__getitem__, self._in_order(sig))) for sig in sigs},
            closed=frozenset(sig.label for sig in sigs if sig in self._closed),
            growing=frozenset(sig.label for sig in sigs if self._grows(sig)),
            partial=self._partial,
            unknown={label: frozenset(map(names.__getitem__, keys)) for label, keys in self._unknown.items()},
            atoms=tuple(name for key, name in names.items() if self._lineages[key.space][-1] in touched),
            strings=tuple(dict.fromkeys(value for value, _ in values if isinstance(value, str))),
            numbers={end(numbers): self._places[numbers[end(numbers)]].span for end in (min, max) if numbers},
            longest=self._longest,
            places=places,
            warnings=warnings,
        )

    def _enrolled(self, sig: Sig, lines: list[Line]) -> list[tuple[_Value, ...]]:
        rows: list[tuple[_Value, ...]] = []
        for (cell,), place, *_ in lines:
            if is_unknown(cell) or is_blank(cell, True):
                raise place.error(f"this row of `{sig.label}` has no id")
            key = self._key(sig, id_in(cell, place))
            self._admit(sig, key)
            self._places.setdefault((key,), place)
            rows.append((key,))
        return rows

    def _key(self, sig: Sig, id: str) -> _Key:
        line = self._lineages[sig]
        tabled = [each for each in line if each in self._tabled] if id.isdecimal() else []
        key = _Key((tabled or line)[-1], id)
        if key not in self._keys[id]:
            self._keys[id].append(key)
        return key

    def _admit(self, sig: Sig, key: _Key) -> None:
        for each in self._lineages[sig]:
            self._members[each][key] = None

    def _close(self) -> None:
        """Give each `one sig` its atom, and settle which signatures have all their members."""
        self._closed = {sig for sig in self._sigs if sig in self._tabled and not self._is_partial(sig)}
        for sig in self._sigs:
            if sig.multiplicity == "one" and not sig.var and not self._members[sig]:
                above = self._lineages[sig]
                alike = [key for key in self._members[above[-1]] if key.id.lower() == sig.name.lower()]
                if sig not in self._tabled and (alike or above[-1].enum or self._closed.isdisjoint(above)):
                    self._admit(sig, key := alike[0] if alike else self._key(sig, sig.label))
                    self._singletons[sig.name.lower()].append(key)
                    self._closed.add(sig)
        for sig in reversed(self._sigs):
            if sig.abstract and sig.children and self._closed.issuperset(sig.children):
                self._closed.add(sig)

    def _is_partial(self, sig: Sig) -> bool:
        return sig.label in self._partial or (sig.var and self._loop is None)

    def _grows(self, sig: Sig) -> bool:
        above = self._lineages[sig]
        if not self._closed.isdisjoint(above):
            return False
        unheard_of = self._mentioned.isdisjoint(above) and not (sig.abstract and sig.children)
        return self._is_partial(sig) or unheard_of

    def _rows(self, entry: Entry, lines: list[Line]) -> list[tuple[_Value, ...]]:
        columns = [self._column(sigs) for sigs in zip(*entry.type, strict=True)]
        if isinstance(entry, Field):
            self._mentioned.update(
                self._lineages[sig][-1] for sig in columns[0].sigs if sig.multiplicity == "one"
            )
        owners = {
            home: self._column([home]) for home in {line.home for line in lines} if home and home.parent
        }
        rows = []
        for line in lines:
            cells, place = line.cells, line.place
            if is_unknown(cells[0]) or is_blank(cells[0], True):
                raise place.error(f"this row of `{entry.label}` does not say whose it is")
            owner = self._value(line.home and owners.get(line.home) or columns[0], cells[0], entry, line)
            if any(map(is_unknown, cells)) and isinstance(owner, _Key):
                self._unknown[entry.label].add(owner)
            elif not any(
                is_blank(cell, c.texts) and cell not in self._keys
                for c, cell in zip(columns[1:], cells[1:], strict=True)
            ):
                rest = [
                    self._value(c, cell, entry, line) for c, cell in zip(columns[1:], cells[1:], strict=True)
                ]
                self._places.setdefault(row := (owner, *rest), place)
                rows.append(row)
        return rows

    def _column(self, sigs: Sequence[Sig]) -> _Column:
        anything = UNIV in sigs
        homes = [sig for sig in self._sigs if (sig.parent is UNIV if anything else sig in sigs)]
        return _Column(
            tuple(homes),
            anything or INT in sigs or SEQ_INT in sigs,
            anything or STRING in sigs,
            SEQ_INT in sigs,
        )

    def _value(self, column: _Column, cell: object, entry: Entry, line: Line) -> _Value:
        homes, place = column.sigs, line.place
        if column.texts and line.typed and is_quoted(cell):
            return str(cell)[1:-1]
        id = id_in(cell, place)
        is_number = column.numbers and whole_number(cell) is not None
        known = [] if is_number and line.typed and not isinstance(cell, str) else self._known(homes, id)
        if len(known) > 1:
            options = " or ".join(f"`{key.space.label}${key.id}`" for key in known)
            raise place.error(f"in `{entry.label}`, `{id}` could be {options}", "write one of those")
        if not known and (is_number or (column.numbers and not homes and not column.texts)):
            number = number_in(cell, entry.label, place)
            self._longest = max(self._longest, number + 1) if column.indexes else self._longest
            return number
        if not known and column.texts:
            return str(cell)
        if not known and len({self._lineages[sig][-1] for sig in homes}) != 1:
            labels = " or ".join(sig.label for sig in homes) or "an atom that it can hold"
            raise place.error(f"in `{entry.label}`, no table says whether `{id}` is {labels}")
        key = known[0] if known else self._key(homes[0], id)
        self._places.setdefault((key,), place)
        if not any(key in self._members[sig] for sig in homes):
            self._mention(homes, key)
        self._mentioned.add(key.space)
        return key

    def _known(self, homes: Sequence[Sig], id: str) -> list[_Key]:
        keys = self._keys.get(id) or self._singletons.get(id.lower())
        if not keys and "$" in id:
            label, _, rest = id.partition("$")
            keys = [key for key in self._keys.get(rest, ()) if key.space.label == label]
        lineages = self._lineages
        return [
            k
            for k in keys or ()
            if any(k.space in lineages[sig] or sig in lineages[k.space] for sig in homes)
        ]

    def _mention(self, homes: Sequence[Sig], key: _Key) -> None:
        """A field shows that an atom is in a signature, unless a table rules that out: then it dangles."""
        family = [sig for sig in homes if self._lineages[sig][-1] is self._lineages[key.space][-1]]
        home = next(sig for sig in self._lineages[family[0]] if all(sig in self._lineages[o] for o in family))
        if all(key in self._members[sig] for sig in self._lineages[home] if sig in self._closed):
            self._admit(home, key)
            self._mentioned.add(home)

    def _in_order(self, sig: Sig) -> list[_Key]:
        first = [key for child in sig.children for key in self._members[child]] if sig.enum else []
        return list(dict.fromkeys([*first, *self._members[sig]]))

    def _names(self) -> dict[_Key, str]:
        def is_clear(key: _Key, rivals: list[_Key]) -> bool:
            label, dollar, _ = key.id.partition("$")
            if dollar:
                return any(sig.label == label and key.space in self._lineages[sig] for sig in self._sigs)
            return len(rivals) == 1 and whole_number(key.id) is None and not key.id.startswith('"')

        return {
            key: key.id if is_clear(key, keys) else f"{key.space.label}${key.id}"
            for keys in self._keys.values()
            for key in keys
        }

    def _check(self, sigs: Sequence[Sig]) -> None:
        for sig, span in self._model.exact:
            if sig in sigs and sig not in self._closed:
                hint = f"give all of `{sig.label}` as a table, with its rows in order"
                raise ModelError.at(span, f"`{sig.label}` is ordered, and the data does not say how", hint)
        for state in self._states[1:]:
            for entry, rows in state.items():
                derived = entry.defined if isinstance(entry, Field) else entry.is_union
                if not (entry.var or derived) and set(rows) != set(self._states[0].get(entry, ())):
                    raise ModelError.at(
                        entry.span, f"`{entry.label}` is not `var`, but the given trace changes it"
                    )


def _atom(value: int | str) -> int | str:
    return value if isinstance(value, int) else string_atom(value)
