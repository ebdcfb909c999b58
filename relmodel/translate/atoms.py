"""Numbers for atoms, so that tuples are rows of an integer array.

Named atoms come first. After them come integers, as they are met. An integer may be *symbolic*: a bit
vector whose value the solver chooses. That is how a wide field costs bits, and how a computed result
outside the range of `Int` is still an atom. Two symbolic atoms may turn out to be equal.
"""

from collections.abc import Sequence

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Flags, Ints, Overflow, classify, columns, distinct, grown
from relmodel.circuit.gates import TRUE, Circuit
from relmodel.circuit.words import Words
from relmodel.kernel.nodes import Atom, Row

MOST_LISTED = 1 << 17


class Atoms:
    """`values[id]` is the atom, or None if it is symbolic."""

    def __init__(self, circuit: Circuit, names: Sequence[str]) -> None:
        self.circuit = circuit
        self.named = len(names)
        self.values: list[Atom | None] = list(names)
        self._ids: dict[Atom, int] = {name: index for index, name in enumerate(names)}
        self._symbols: dict[bytes, int] = {}
        self._intervals = [(0, 0)] * len(names)
        self._bits = np.zeros((len(names) + 1, 1), np.int64)
        self._symbolic = np.zeros(len(names) + 1, np.int64)

    def ids(self, atoms: Sequence[Atom]) -> Ints:
        known = self._ids
        if new := [atom for atom in dict.fromkeys(atoms) if atom not in known and isinstance(atom, int)]:
            known.update(zip(new, range(len(self.values), len(self.values) + len(new)), strict=True))
            self._append(words.constants(new).bits, new, [(value, value) for value in new])
        return np.array([known[atom] for atom in atoms], np.int64)

    def of_rows(self, rows: Sequence[Row], arity: int) -> Ints:
        """-> [n, arity]"""
        return self.ids([atom for row in rows for atom in row]).reshape(-1, arity)

    def of_range(self, values: range) -> Ints:
        if (size := values.stop - values.start) > MOST_LISTED:
            raise Overflow(f"an atom for each of {size:,} integers, over the limit of {MOST_LISTED:,}")
        return self.ids(values)

    def of_words(self, value: Words) -> Ints:
        rows, classes = classify(value.bits)
        fixed = (rows <= TRUE).all(axis=1)
        ids = np.empty(len(rows), np.int64)
        ids[fixed] = self.ids(words.numbers(rows[fixed] == TRUE))
        keys = [row.tobytes() for row in rows[~fixed]]
        new = [place for place, key in enumerate(keys) if key not in self._symbols]
        self._symbols.update((keys[place], len(self.values) + rank) for rank, place in enumerate(new))
        self._append(rows[~fixed][new], [None] * len(new), [(value.low, value.high)] * len(new))
        ids[~fixed] = [self._symbols[key] for key in keys]
        self._symbolic[ids[~fixed]] = 1
        return ids[classes]

    def words(self, ids: Ints) -> Words:
        """[n] -> their values. A named atom counts as 0."""
        lows, highs = zip(
            *[self._intervals[atom] for atom in distinct(ids).tolist()] or [(0, 0)], strict=True
        )
        return words.fitted(self._bits[ids], min(lows), max(highs))

    def symbolic(self, ids: Ints) -> Flags | None:
        """Which of the atoms are symbolic, or None if none is."""
        if not self._symbols:
            return None
        flags: Flags = self._symbolic[ids] == 1
        return flags if flags.any() else None

    def same(self, left: Ints, right: Ints) -> Ints:
        """[n], [n] -> [n] literals."""
        result: Ints = (left == right).astype(np.int64)
        undecided = (self._symbolic[left] | self._symbolic[right] == 1) & (left != right)
        undecided &= np.minimum(left, right) >= self.named
        if undecided.any():
            pairs, classes = classify(np.sort(columns(left[undecided], right[undecided]), axis=1))
            equal = words.equal(self.circuit, self.words(pairs[:, 0]), self.words(pairs[:, 1]))
            result[undecided] = equal[classes]
        return result

    def within(self, ids: Ints, values: range) -> Ints:
        """[n] -> [n] literals, for being an integer of the range."""
        different = distinct(ids)
        inside = words.within(self.circuit, self.words(different), values) * (different >= self.named)
        return inside[different.searchsorted(ids)]

    def _append(self, bits: Ints, values: Sequence[Atom | None], intervals: list[tuple[int, int]]) -> None:
        first = len(self.values)
        self.values += values
        self._intervals += intervals
        if bits.shape[1] > self._bits.shape[1]:
            self._bits = words.resized(self._bits, bits.shape[1])
        self._bits, self._symbolic = (
            grown(self._bits, len(self.values)),
            grown(self._symbolic, len(self.values)),
        )
        self._bits[first : len(self.values)] = words.resized(bits, self._bits.shape[1])
