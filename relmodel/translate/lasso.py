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

    def closed(self, length: int, beyond: int) -> Ints:
        """-> literals that make so many states beyond the last one repeat the loop."""
        circuit, loops = self._circuit, self.loops(length)
        conditions = [circuit.any_across(loops[None, :])]
        for name in (name for name, bound in self._relations.bounds.items() if bound.relation.mutable):
            for offset in range(beyond):
                key = (name, offset)
                if key not in self._copies:
                    self._copies[key] = circuit.inputs(len(self._relations.slots(name, 0).literals))
                tied = min(length, self._tied.get(key, 0))
                matches = self._matches(key, range(tied, length + 1))
                circuit.require(circuit.either(matches[:-1], loops[tied:, None] ^ 1))
                self._tied[key] = max(length, self._tied.get(key, 0))
                conditions.append(matches[-1])
        return circuit.all_across(np.concatenate(conditions)[None, :])

    def _matches(self, key: tuple[str, int], states: range) -> Ints:
        """-> [states, variables] literals: whether each variable of each state agrees with the copy."""
        name, offset = key
        variables = np.stack([self._relations.slots(name, state + offset).literals for state in states])
        return self._circuit.differ(variables, self._copies[key]) ^ 1
