"""Make a found instance easy to read, with a fixed and modest effort counted in calls and conflicts.

In order of priority: for a run, sets and fields inhabited; fewest atoms; numbers near zero; no needless
tuples. Only assumptions are used, so the search stays good for other questions.
"""

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Ints, classify, filled
from relmodel.circuit.counters import at_least
from relmodel.circuit.gates import TRUE
from relmodel.engine.search import Search
from relmodel.translate.table import Table

_CONFLICTS_PER_CALL = 400
_MOST_CALLS = 150
_CLAUSES_VISITED = 3_000_000  # over all calls, so that a large problem gets fewer of them
_MOST_COUNTED = 200


def shrink(search: Search, inhabit: bool) -> None:
    """Leave the search's answer at a small solution."""
    shrinker = _Shrinker(search)
    if inhabit:
        shrinker.inhabit()
    shrinker.fewest_atoms()
    shrinker.numbers_near_zero()
    shrinker.no_needless_tuples()


class _Shrinker:
    def __init__(self, search: Search) -> None:
        self.search, self.circuit, self.atoms = search, search.translation.circuit, search.translation.atoms
        self.kept: list[int] = []
        self.allowance = max(2, min(_MOST_CALLS, _CLAUSES_VISITED // (search.cnf.clauses + 1)))
        self.calls = 0
        self.tuples = np.concatenate([filled(0, 0), *(each.literals for each in self.tables())])
        self.tuples = self.tuples[self.tuples > TRUE]
        self.absent = search.cnf.dimacs(self.tuples ^ 1)
        search.solver.prefer([*search.cnf.idle().tolist(), *self.absent[np.abs(self.absent) > 1].tolist()])

    def over_time(self, *roles: str) -> list[list[Table]]:
        """For each relation that the solver has a say in, its table in each state."""
        translation = self.search.translation
        states = range(translation.grounder.horizon.states)
        return [
            [
                translation.relations.table(bound.relation.name, state)
                for state in states[: None if bound.relation.mutable else 1]
            ]
            for bound in translation.problem.bounds
            if bound.boxes and (bound.role in roles if roles else bound.role != "hidden")
        ]

    def tables(self, *roles: str) -> list[Table]:
        return [table for history in self.over_time(*roles) for table in history]

    def attempt(self, wishes: list[int]) -> bool | None:
        """Whether the wishes can hold with those kept; None if that is too costly to find out."""
        if self.calls <= 0:
            return None
        self.calls -= 1
        answer = self.search.solve([*self.kept, *wishes], _CONFLICTS_PER_CALL)
        if answer is None:
            self.calls //= 2
        return answer

    def insist(self, wishes: Ints) -> None:
        """Keep as many solver literals as can hold, the earlier ones first."""
        if self.search.is_true(wishes).all() or self.attempt(wishes.tolist()):
            self.kept += wishes.tolist()
        elif len(wishes) > 1 and self.calls > 0:
            self.insist(wishes[: len(wishes) // 2])
            self.insist(wishes[len(wishes) // 2 :])

    def wish(self, literals: Ints) -> None:
        self.calls = self.allowance
        wishes = self.search.cnf.dimacs(literals)
        self.insist(wishes[np.abs(wishes) > 1])

    def inhabit(self) -> None:
        histories = self.over_time("set") + self.over_time("field")
        literals = [np.concatenate([table.literals for table in history]) for history in histories]
        owners = np.arange(len(literals)).repeat([len(each) for each in literals])
        self.wish(self.circuit.any_by(owners, np.concatenate([filled(0, 0), *literals]), len(literals)))

    def fewest_atoms(self) -> None:
        self.calls = self.allowance
        tables = self.tables("set")
        members = np.concatenate([filled(0, 0), *(table.cells[:, 1] for table in tables)])
        literals = np.concatenate([filled(0, 0), *(table.literals for table in tables)])
        named = members < self.atoms.named
        members, literals = members[named], literals[named]
        used = self.circuit.any_by(members, literals, self.atoms.named)
        optional = used > TRUE

        def count() -> int:
            present = np.bincount(members[self.search.holds(literals)], minlength=len(used)) > 0
            return int(np.count_nonzero(present & optional))

        least, most = 0, count()
        if np.count_nonzero(optional) > _MOST_COUNTED:
            self.wish(used[optional][::-1] ^ 1)
        elif optional.any():
            tally = at_least(self.circuit, np.zeros_like(used[optional]), used[optional], 1, most + 1)[0]
            within = self.search.dimacs(tally[1:] ^ 1)
            while least < most and self.calls > 0:
                middle = (least + most) // 2
                least, most = (least, count()) if self.attempt([within[middle]]) else (middle + 1, most)
            self.kept.append(within[most])

    def numbers_near_zero(self) -> None:
        """Clear the bits of the numbers' magnitudes, the highest first, and then their signs."""
        circuit, places, literals = self.circuit, [filled(0, 0)], [filled(0, 0)]
        for table in self.tables():
            for column in np.flatnonzero((table.cells[:, 1:] >= self.atoms.named).any(axis=0)) + 1:
                value = self.atoms.words(table.cells[:, column])
                size = words.negated_if(circuit, value.signs, value).bits
                bits = circuit.both(table.literals[:, None], np.column_stack([value.signs, size]))
                keys, groups = classify(np.delete(table.cells, column, axis=1))
                width = bits.shape[1]
                owners = (groups[:, None] * width + np.arange(width)).ravel()
                literals.append(circuit.any_by(owners, bits.ravel(), len(keys) * width))
                places.append(np.tile(np.arange(width), len(keys)))
        if len(literals) > 1:
            self.wish(np.concatenate(literals)[(-np.concatenate(places)).argsort(kind="stable")] ^ 1)

    def no_needless_tuples(self) -> None:
        """Go on to a solution with a strict subset of the tuples, while there is one."""
        self.calls = self.allowance
        # With a tuple less, a solution need not be the leading one of its renamings any more.
        leading, self.search.leading = self.search.leading, []
        while (present := self.search.holds(self.tuples)).any():
            one_fewer = self.circuit.all_across(self.tuples[present][None, :]) ^ 1
            if not self.attempt([*self.absent[~present].tolist(), *self.search.dimacs(one_fewer)]):
                break
        self.search.leading = leading
