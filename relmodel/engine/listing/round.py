"""One solver's share of a listing: all solutions, or all traces of one length, taken a batch at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from operator import itemgetter, neg

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Flags, filled
from relmodel.circuit.gates import FALSE, TRUE
from relmodel.engine.listing.layout import Layout, swapped
from relmodel.engine.listing.lens import Lens
from relmodel.engine.listing.sieve import Sieve
from relmodel.engine.outcome import Settings
from relmodel.engine.search import Search
from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.nodes import Atom
from relmodel.kernel.problem import Problem, Solution, TooLarge

_EVERY_PAIR_UP_TO = 9  # atoms in a class; in a larger one, only neighbours are swapped
_LONGEST_COMPARED = 64
_LONGEST_UNBOUNDED = 30  # states, where the steps have no limit


def rounds(
    problem: Problem, settings: Settings, lens: Lens, known: Sequence[Solution], lengths: Sequence[int] = ()
) -> Iterator["Round"]:
    """Shortest traces first, of all lengths or just these. No solution is a `known` one, or given twice."""
    sieve, steps = Sieve(problem, lens), problem.steps
    last = (steps.most or max(steps.least, _LONGEST_UNBOUNDED)) if steps else 1
    # The translator's symmetry breaking is made for finding one solution. A round does its own.
    settings = settings._replace(disabled=settings.disabled | {"symmetry"})
    for length in lengths or range(steps.least if steps else 1, last + 1):
        with Search(problem, settings) as search:
            if steps:
                search.as_lasso(length)
            current = Round(search, lens, sieve)
            for solution in known:
                slots = dict(current.layout.slots_of(solution, lens.relations))
                sieve.for_slots(list(slots))(np.array([list(slots.values())], np.bool_))
            known = ()
            yield current
    if steps and steps.most is None:
        raise TooLarge(f"traces of more than {last} states were not listed")


class Round:
    """`find` gathers solutions, each different in what the lens shows, and `take` hands over the new ones."""

    def __init__(self, search: Search, lens: Lens, sieve: Sieve) -> None:
        self.search, self.lens = search, lens
        self.layout = layout = Layout(search, lens.relations)
        self._sift = sieve.for_slots(layout.slots[: layout.shown])
        self.free = np.flatnonzero(np.abs(layout.literals[: layout.shown]) > 1)
        self._break_symmetry()
        search.load()
        search.solver.add([literal] for literal in search.assumed)
        variables = np.abs(layout.literals)
        self._last = int(variables.max(initial=1))
        # Variable 1 is always true. Reading it twice makes these tuples, however few slots there are.
        self._read_all = itemgetter(0, 0, *(variables - 1).tolist())
        self._read_shown = itemgetter(0, 0, *dict.fromkeys((variables[self.free] - 1).tolist()))
        self.found: list[tuple[int, ...]] = []

    def find(self, assumptions: Sequence[int], conflicts: int | None) -> bool | None:
        """Whether there was one more; None if the budget of conflicts ran out first."""
        search = self.search
        answer = (search if search.translation.sites else search.solver).solve(assumptions, conflicts)
        if answer:
            model = search.solver.model()
            if len(model) < self._last:
                model = [*model, *range(-len(model) - 1, -self._last - 1, -1)]
            self.found.append(self._read_all(model))
            search.solver.add([list(map(neg, self._read_shown(model)))])
        return answer

    def take(self) -> list[bytes]:
        """For `layout.solution`, those with fewer tuples first."""
        if not self.found:
            return []
        shown = self.layout.shown
        bits: Flags = (np.array(self.found)[:, 2:] > 0) ^ (self.layout.literals < 0)
        self.found = []
        bits = bits[bits[:, :shown].sum(axis=1).argsort(kind="stable")]
        return [row.tobytes() for row in bits[self._sift(bits[:, :shown])]]

    def _break_symmetry(self) -> None:
        """Keep a solution only if no swap of two atoms makes its bits a larger word. Some repeats remain."""
        layout = self.layout
        places = {layout.slots[place]: place for place in self.free.tolist()}
        holding: dict[Atom, set[int]] = defaultdict(set)
        for slot, place in places.items():
            for atom in slot.row:
                holding[atom].add(place)
        swaps = list(self._swaps())
        compared = filled((2, len(swaps), _LONGEST_COMPARED + 1), FALSE)
        longest = 0
        for number, (one, other) in enumerate(swaps):
            swap: dict[Atom, Atom] = {one: other, other: one}
            length = 0
            for place in sorted(holding[one] | holding[other]):
                # A slot whose image is settled is settled too, in every solution.
                if (image := places.get(swapped(layout.slots[place], swap), place)) > place:
                    length += 1
                    compared[:, number, length] = layout.gates[[place, image]]
                    if length == _LONGEST_COMPARED:
                        break
            longest = max(longest, length)
        word, image_word = (words.Words(side[:, longest::-1], 0, (1 << longest) - 1) for side in compared)
        circuit = self.search.translation.circuit
        circuit.require(words.less(circuit, word, image_word) ^ TRUE)

    def _swaps(self) -> Iterator[tuple[str, str]]:
        renamed_with = {atom: index for index, members in enumerate(self.lens.classes) for atom in members}
        for members in interchangeable(self.search.problem):
            groups = defaultdict(list)
            for atom in members:
                if atom in renamed_with:
                    groups[renamed_with[atom]].append(atom)
            for group in groups.values():
                yield from combinations(group, 2) if len(group) <= _EVERY_PAIR_UP_TO else pairwise(group)
