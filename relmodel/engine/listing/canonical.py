"""Recognises a structure that is a renaming of an earlier one, for a whole batch at a time.

Colour refinement gives each structure a fingerprint, and singling out atoms until all colours differ
gives it a form. A new fingerprint is surely a new structure, and a known form surely an old one. What
remains is rare, such as a ring of six beside two rings of three, and gets a complete search. Hashes only
steer: forms are compared in full, so a collision cannot cost an instance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relmodel.circuit.arrays import Flags, Ints, columns, pack

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_SCRAMBLE = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_UNUSED = np.uint64(2**64 - 1)


class Structures(NamedTuple):
    """Entry `i` belongs to structure `owners[i]` and relates `atoms[i]` [n, width] in the way `kinds[i]`.

    Owners are sorted. Atoms count from 1, and 0 fills the places that hold no atom that can be renamed.
    """

    owners: Ints
    kinds: Ints
    atoms: Ints
    number: int

    def only(self, chosen: Flags) -> "Structures":
        """[number] -> the chosen structures."""
        kept = chosen[self.owners]
        owners = (chosen.cumsum() - 1)[self.owners[kept]]
        return Structures(owners, self.kinds[kept], self.atoms[kept], int(np.count_nonzero(chosen)))

    def copies(self, number: int) -> "Structures":
        """Of a single structure."""
        owners = np.arange(number).repeat(len(self.kinds))
        return Structures(owners, np.tile(self.kinds, number), np.tile(self.atoms, (number, 1)), number)


class Album:
    """The structures seen so far, each over at most `atoms` atoms and with `width` places to an entry."""

    def __init__(self, atoms: int, width: int) -> None:
        self._atoms, self._width = atoms, width
        self._forms: set[bytes] = set()
        self._first: dict[int, bytes | None] = {}  # by fingerprint; None once it is in `_canonical`
        self._canonical: set[bytes] = set()

    def admit(self, structures: Structures) -> list[bool]:
        """Take them in, in order, and say of each whether it was new."""
        colours = _refined(structures, self._blank(structures))
        fingerprints = _mixed(colours).sum(axis=1)
        np.add.at(fingerprints, structures.owners, _entry_hashes(structures, colours))
        return list(map(self._is_new, fingerprints.tolist(), _forms(structures, colours)))

    def _is_new(self, fingerprint: int, form: bytes) -> bool:
        if form in self._forms:
            return False
        self._forms.add(form)
        first = self._first.setdefault(fingerprint, form)
        if first is form:
            return True
        if first is not None:
            self._canonical.add(self._least_form(first))
            self._first[fingerprint] = None
        known = len(self._canonical)
        self._canonical.add(self._least_form(form))
        return len(self._canonical) > known

    def _least_form(self, form: bytes) -> bytes:
        entries = np.frombuffer(form, np.uint32).astype(np.int64).reshape(-1, 1 + self._width)
        structure = Structures(np.zeros(len(entries), np.int64), entries[:, 0], entries[:, 1:], 1)
        return _least_form(structure, _refined(structure, self._blank(structure)))

    def _blank(self, structures: Structures) -> Hashes:
        """-> [number, 1 + atoms], one colour for all atoms in use and 0 for the others."""
        colours = np.zeros((structures.number, 1 + self._atoms), np.uint64)
        colours[structures.owners[:, None], structures.atoms] = _ODD
        colours[:, 0] = 0
        return colours


def _mixed(hashes: Hashes) -> Hashes:
    hashes = (hashes ^ hashes >> _HALF) * _SCRAMBLE
    return (hashes ^ hashes >> _HALF) * _SCRAMBLE


def _entry_hashes(structures: Structures, colours: Hashes) -> Hashes:
    """-> [n], from each entry's kind and the colours of its atoms."""
    hashes = (structures.kinds + 1).astype(np.uint64) * _ODD
    rows, flat = structures.owners * colours.shape[1], colours.ravel()
    for atoms in structures.atoms.T:
        hashes = _mixed(hashes + flat[rows + atoms])
    return hashes


def _shared(colours: Hashes) -> Hashes:
    """-> [number, atoms] each structure's colours in order, where the next atom has the same one."""
    ordered = np.sort(colours, axis=1)
    repeats = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0)
    return np.where(repeats, ordered[:, 1:], _UNUSED)


def _refined(structures: Structures, colours: Hashes) -> Hashes:
    """Recolour each atom by its entries, until that splits no colour of its structure."""
    result, places = colours.copy(), np.arange(structures.number)
    ties = (_shared(colours) != _UNUSED).sum(axis=1)
    while len(places):
        hashes, sums = _entry_hashes(structures, colours), colours.flatten()
        rows = structures.owners * colours.shape[1]
        for place, atoms in enumerate(structures.atoms.T):
            np.add.at(sums, rows + atoms, _mixed(hashes + np.uint64(place + 1)))
        result[places] = colours = _mixed(sums.reshape(colours.shape)) * (colours != 0)
        before, ties = ties, (_shared(colours) != _UNUSED).sum(axis=1)
        going = (ties > 0) & (ties < before)
        structures, colours, places, ties = structures.only(going), colours[going], places[going], ties[going]
    return result


def _singled_out(structures: Structures, colours: Hashes, atoms: Ints) -> Hashes:
    """Give one atom of each structure a colour of its own, and refine."""
    colours, rows = colours.copy(), np.arange(structures.number)
    colours[rows, atoms] = _mixed(colours[rows, atoms] + _ODD)
    return _refined(structures, colours)


def _forms(structures: Structures, colours: Hashes) -> list[bytes]:
    """Each structure's entries, with its atoms numbered by one way of breaking the ties in `colours`."""
    result, places, tied = colours.copy(), np.arange(structures.number), structures
    while (going := (least := _shared(colours).min(axis=1, initial=_UNUSED)) != _UNUSED).any():
        tied, colours, places = tied.only(going), colours[going], places[going]
        result[places] = colours = _singled_out(tied, colours, (colours == least[going, None]).argmax(axis=1))
    numbers = result.argsort(axis=1, kind="stable").argsort(axis=1)
    entries = columns(structures.kinds, numbers[structures.owners[:, None], structures.atoms])
    (keys,) = pack(columns(structures.owners, entries))
    raw = entries[keys.argsort()].astype(np.uint32).tobytes()
    ends = structures.owners.searchsorted(np.arange(structures.number + 1)) * 4 * entries.shape[1]
    return [raw[start:end] for start, end in zip(ends.tolist(), ends[1:].tolist(), strict=False)]


def _least_form(structure: Structures, colours: Hashes) -> bytes:
    """The least form over all ways of breaking ties. Of atoms that a symmetry exchanges, one is tried."""
    least = _shared(colours).min(initial=_UNUSED)
    if least == _UNUSED:
        return _forms(structure, colours)[0]
    tied = np.flatnonzero(colours[0] == least)
    copies = structure.copies(len(tied))
    choices = _singled_out(copies, colours.repeat(len(tied), axis=0), tied)
    unlike = dict(zip(_forms(_coloured(copies, choices), choices), choices, strict=True))
    return min(_least_form(structure, choice[None, :]) for choice in unlike.values())


def _coloured(structures: Structures, colours: Hashes) -> Structures:
    """With the colours in the kinds, so that equal forms mean a symmetry that keeps the colours."""
    ranks = np.unique(colours, return_inverse=True)[1].reshape(colours.shape)
    (keys,) = pack(columns(structures.kinds, ranks[structures.owners[:, None], structures.atoms]))
    return structures._replace(kinds=np.unique(keys, return_inverse=True)[1])
