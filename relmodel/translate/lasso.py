"""Closing a sequence of states into a loop, for one length after another on the same clauses.

One copy of the state stands for the state at the loop. Choosing a loop ties that copy to an earlier
state, for good; a length, while it is assumed, ties the copy to the state after its last.
"""

import numpy as np

from relmodel.circuit.arrays import Ints, filled
from relmodel.translate.relations import Relations


class Lasso:
    def __init__(self, relations: Relations) -> None:
        self._relations, self._circuit = relations, relations.atoms.circuit
        self._loops = filled(0, 0)
        self._copies: dict[tuple[str, int], Ints] = {}  # by relation, and states past the loop's first
        self._tied: dict[tuple[str, int], int] = {}

    def loops(self, length: int) -> Ints:
        """-> [length] literals, of which at most one holds: the state that follows the last."""
        while len(self._loops) < length:
            loop = self._circuit.inputs(1)
            self._circuit.require(self._circuit.either(self._loops ^ 1, loop ^ 1))
            self._loops = np.concatenate([self._loops, loop])
        return self._loops[:length]

    def closed(self, length: int) -> Ints:
        """-> literals that make the states past `length`, as far as any was read, repeat the loop."""
        circuit, loops = self._circuit, self.loops(length)
        furthest = {name: state for name, state in sorted(self._relations.tables) if state >= length}
        conditions = [circuit.any_across(loops[None, :])]
        for name, last in furthest.items():
            for offset in range(last - length + 1):
                key = (name, offset)
                if key not in self._copies:
                    self._copies[key] = circuit.inputs(len(self._relations.slots(name, 0).literals))
                for loop in range(self._tied.get(key, 0), length):
                    circuit.require(circuit.either(self._matches(key, loop), loops[[loop]] ^ 1))
                self._tied[key] = max(length, self._tied.get(key, 0))
                conditions.append(self._matches(key, length))
        return np.concatenate(conditions)

    def _matches(self, key: tuple[str, int], state: int) -> Ints:
        """-> [variables] literals: whether each variable of a state agrees with the copy."""
        name, offset = key
        return (
            self._circuit.differ(self._relations.slots(name, state + offset).literals, self._copies[key]) ^ 1
        )
