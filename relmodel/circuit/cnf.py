"""Clauses for a circuit, made on demand: reachable gates only, in the polarity used.

A gate with a single user gets no variable where its clauses can be folded into that user's.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Flags, Ints, distinct, filled, grown, runs
from relmodel.circuit.gates import AND, FALSE, INPUT, MAJORITY, TRUE, Circuit

# Folding a conjunction into a clause copies the clause's other literals, so they must be few.
_LONGEST_COPIED = 3


class _Clauses(NamedTuple):
    """Clause `c` is the DIMACS literal `heads[c]`, unless 0, or any of `literals[owners == c]`."""

    heads: Ints
    owners: Ints
    literals: Ints


def _joined(parts: Sequence[_Clauses]) -> _Clauses:
    owners, offset = [], 0
    for part in parts:
        owners.append(part.owners + offset)
        offset += len(part.heads)
    heads = np.concatenate([part.heads for part in parts])
    return _Clauses(heads, np.concatenate(owners), np.concatenate([part.literals for part in parts]))


def _kept(clauses: _Clauses, keep: Flags) -> _Clauses:
    inside = keep[clauses.owners]
    owners = (keep.cumsum() - 1)[clauses.owners[inside]]
    return _Clauses(clauses.heads[keep], owners, clauses.literals[inside])


class Cnf:
    """DIMACS variable 1 is always true. `drain` hands over the clauses that were not handed over yet."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.variables = 1
        self.clauses = 0
        self._numbers = np.array([-1])  # by variable: its DIMACS literal, or 0
        self._users = np.zeros(1, np.int64)  # by variable
        self._defined = np.ones(2, np.int64)  # by literal: whether its clauses are out
        self._false = np.array([1, 0])  # by literal: whether it is known to be false
        self._counted = 0
        self._finished = [_Clauses(np.array([1]), filled(0, 0), filled(0, 0))]

    def settled(self, literals: Ints) -> Ints:
        """The literals, with a constant for each that the required ones plainly force."""
        self._catch_up()
        return self._settled(literals)

    def dimacs(self, literals: Ints) -> Ints:
        """[n] -> [n] solver literals, each of which implies its circuit literal."""
        literals = self.settled(literals)
        numbered = self._numbered(literals)
        self._write(self._definitions(literals))
        return numbered

    def numbers(self, inputs: Ints) -> Ints:
        """[n] -> [n] solver literals of inputs, forced or not."""
        self._catch_up()
        return self._numbered(inputs)

    def add_clause(self, literals: Ints) -> None:
        """Require one of the literals, without making a gate for that."""
        self._catch_up()
        self._write(_Clauses(filled(1, 0), filled(len(literals), 0), literals))

    def values(self, literals: Ints, model: Flags) -> Flags:
        """Inputs' values in a model indexed by DIMACS variable. An input in no clause is false."""
        self._make_room()
        numbers = self._numbers[literals >> 1]
        places = np.abs(numbers)
        true = model[np.where(places < len(model), places, 0)] ^ (numbers < 0)
        result: Flags = true ^ (literals & 1 == 1)
        return result

    def idle(self) -> Ints:
        """-> for each gate that is used in one polarity, the solver literal that implies nothing."""
        defined = np.flatnonzero(self._defined[: 2 * self.circuit.count])
        return -self._numbered(defined[self._defined[defined ^ 1] == 0])

    def drain(self) -> Iterator[Ints]:
        """Yield [n, width] blocks of DIMACS clauses."""
        self._catch_up()
        if not self._finished:
            return
        heads, owners, literals = _joined(self._finished)
        self._finished = []
        self.clauses += len(heads)
        headed = heads.nonzero()[0]
        owners, literals = np.concatenate([headed, owners]), np.concatenate([heads[headed], literals])
        sizes = np.bincount(owners, minlength=len(heads))
        literals = literals[(sizes[owners] << 32 | owners).argsort(kind="stable")]
        counts, start = np.bincount(sizes), 0
        for width in counts.nonzero()[0].tolist():
            end = start + width * int(counts[width])
            yield literals[start:end].reshape(-1, width) if width else np.array([[-1]])
            start = end

    def _make_room(self) -> None:
        count = self.circuit.count
        self._numbers, self._users = grown(self._numbers, count), grown(self._users, count)
        self._defined, self._false = grown(self._defined, 2 * count), grown(self._false, 2 * count)

    def _catch_up(self) -> None:
        circuit = self.circuit
        self._make_room()
        np.add.at(self._users, circuit.pool[self._counted : circuit.pool_size] >> 1, 1)
        self._counted = circuit.pool_size
        if circuit.required:
            literals = np.concatenate(circuit.required)
            circuit.required.clear()
            self._write(self._require(literals))

    def _require(self, literals: Ints) -> _Clauses:
        """Take the literals as known, and those that they force; return the clauses that remain."""
        waiting = []
        while True:
            literals = distinct(literals)
            literals = literals[self._false[literals ^ 1] == 0]
            self._false[literals ^ 1] = 1
            if np.count_nonzero(self._false[literals]):
                return _Clauses(filled(1, 0), filled(0, 0), filled(0, 0))
            gates = self.circuit.kinds[literals >> 1] != INPUT
            units = self._numbered(literals[~gates | (self._numbers[literals >> 1] != 0)])
            self._finished.append(_Clauses(units, filled(0, 0), filled(0, 0)))
            clauses = self._simplified(self._expanded(literals[gates], 0 * literals[gates]))
            unit = np.bincount(clauses.owners, minlength=len(clauses.heads)) == 1
            waiting.append(_kept(clauses, ~unit))
            literals = clauses.literals[unit[clauses.owners]]
            if not len(literals):
                return _joined(waiting)

    def _write(self, clauses: _Clauses) -> None:
        kinds = self.circuit.kinds
        while len(clauses.heads):
            heads, owners, literals = clauses = self._simplified(clauses)
            gates = literals >> 1
            kind = kinds[gates]
            private = (kind != INPUT) & (self._users[gates] <= 1) & (self._numbers[gates] == 0)
            flat = private & (kind == AND) & (literals & 1 == 1)
            flattening = np.bincount(owners[flat], minlength=len(heads)) > 0
            others = np.bincount(owners, minlength=len(heads)) + (heads != 0) - 1
            lone = np.bincount(owners[private], minlength=len(heads)) == 1
            splitting = ~flattening & lone & (others <= _LONGEST_COPIED)
            done = _kept(clauses, ~(flattening | splitting))
            self._finished.append(done._replace(literals=self._numbered(done.literals)))
            parts = [self._definitions(done.literals)]
            if np.count_nonzero(flattening):
                parts.append(self._flattened(_kept(clauses, flattening), flat[flattening[owners]]))
            if np.count_nonzero(splitting):
                parts.append(self._split(_kept(clauses, splitting), private[splitting[owners]]))
            clauses = _joined(parts)

    def _settled(self, literals: Ints) -> Ints:
        return np.where(self._false[literals], FALSE, np.where(self._false[literals ^ 1], TRUE, literals))

    def _simplified(self, clauses: _Clauses) -> _Clauses:
        heads, owners, literals = clauses
        unsatisfied = np.bincount(owners[self._false[literals ^ 1] == 1], minlength=len(heads)) == 0
        possible = self._false[literals] == 0
        return _kept(_Clauses(heads, owners[possible], literals[possible]), unsatisfied)

    def _numbered(self, literals: Ints) -> Ints:
        variables = literals >> 1
        new = distinct(variables[self._numbers[variables] == 0])
        self._numbers[new] = np.arange(self.variables + 1, self.variables + 1 + len(new))
        self.variables += len(new)
        numbers: Ints = self._numbers[variables] * (1 - 2 * (literals & 1))
        return numbers

    def _definitions(self, literals: Ints) -> _Clauses:
        wanted = (self._defined[literals] == 0) & (self.circuit.kinds[literals >> 1] != INPUT)
        literals = distinct(literals[wanted])
        self._defined[literals] = 1
        return self._expanded(literals, -self._numbered(literals))

    def _expanded(self, gates: Ints, heads: Ints) -> _Clauses:
        """The clauses that say that each gate literal holds, each with its gate's head."""
        circuit = self.circuit
        starts = circuit.starts[gates >> 1]
        owners, places = runs(starts, circuit.sizes[gates >> 1])
        kind, sign, offsets = circuit.kinds[gates >> 1][owners], gates[owners] & 1, places - starts[owners]
        conjunction, second = kind == AND, offsets & 1 == 1
        literals = circuit.pool[places] ^ (sign & (conjunction | (kind == MAJORITY) | second))
        opens = np.where(conjunction, (sign == 0) | (offsets == 0), ~second)
        return _Clauses(heads[owners[opens]], opens.cumsum() - 1, literals)

    def _flattened(self, clauses: _Clauses, chosen: Flags) -> _Clauses:
        """Replace each chosen literal, a disjunction, by its parts."""
        heads, owners, literals = clauses
        inner = self._expanded(literals[chosen], owners[chosen])
        owners = np.concatenate([owners[~chosen], inner.heads[inner.owners]])
        return _Clauses(heads, owners, np.concatenate([literals[~chosen], inner.literals]))

    def _split(self, clauses: _Clauses, chosen: Flags) -> _Clauses:
        """Replace each clause by one copy for each clause of its one chosen literal."""
        heads, owners, literals = clauses
        inner = self._expanded(literals[chosen], owners[chosen])
        owners, literals = owners[~chosen], literals[~chosen]
        sizes = np.bincount(owners, minlength=len(heads))
        copies, places = runs((sizes.cumsum() - sizes)[inner.heads], sizes[inner.heads])
        copied = literals[owners.argsort(kind="stable")][places]
        owners = np.concatenate([copies, inner.owners])
        return _Clauses(heads[inner.heads], owners, np.concatenate([copied, inner.literals]))
