"""Lists solutions by size: shortest traces first, and then those with the fewest atoms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from relmodel.circuit.counters import at_least
from relmodel.circuit.gates import TRUE
from relmodel.engine.listing.layout import Layout
from relmodel.engine.listing.lens import Lens
from relmodel.engine.listing.round import Round, rounds
from relmodel.engine.outcome import Settings
from relmodel.kernel.problem import Problem, Solution

# Batches make the sieve cheap. They start small, and end when the solver slows, so that solutions stream.
_FIRST_BATCH, _LARGEST_BATCH = 64, 1024
_CLAUSES_VISITED = 4_000_000
_CONFLICTS_IN_A_BATCH = 200


class Batch(NamedTuple):
    """Solutions of one size, which is a number of states and of atoms. Each size starts with none."""

    size: tuple[int, int]
    bits: list[bytes]
    layout: Layout

    def solutions(self) -> Iterator[Solution]:
        return map(self.layout.solution, self.bits)


def size_of(solution: Solution, lens: Lens) -> tuple[int, int]:
    held = {
        atom for state in solution.states for name in lens.relations for row in state[name] for atom in row
    }
    return len(solution.states), len(held & lens.counted)


def smallest_first(
    problem: Problem, settings: Settings, lens: Lens, known: Sequence[Solution] = ()
) -> Iterator[Batch]:
    """Each solution but the `known` ones, once. Raises TooLarge or Overflow at a limit."""
    wanted = _FIRST_BATCH
    for current in rounds(problem, settings, lens, known):
        layout, search = current.layout, current.search
        search.solver.prefer((-layout.literals[current.free]).tolist())
        most = max(1, min(_LARGEST_BATCH, _CLAUSES_VISITED // (search.cnf.clauses + len(layout.slots) + 1)))
        for atoms, assumptions in _sizes(current):
            yield Batch((layout.states, atoms), [], layout)
            answer: bool | None = True
            while answer is not False:
                settings.progress("listing", search.cnf.clauses)
                answer, wanted = current.find(assumptions, None), min(wanted, most)
                while answer and len(current.found) < wanted:
                    answer = current.find(assumptions, _CONFLICTS_IN_A_BATCH)
                wanted *= 2 if answer else 1
                if bits := current.take():
                    yield Batch((layout.states, atoms), bits, layout)


def _sizes(current: Round) -> Iterator[tuple[int, list[int]]]:
    """Each number of atoms, with the assumptions that allow no more."""
    layout, search = current.layout, current.search
    circuit = search.translation.circuit
    numbers = {atom: number for number, atom in enumerate(sorted(current.lens.counted))}
    uses = [
        (numbers[atom], place)
        for place, slot in enumerate(layout.slots[: layout.shown])
        for atom in slot.row
        if atom in numbers
    ]
    atoms, places = np.array(uses, np.int64).reshape(-1, 2).T
    used = circuit.any_by(atoms, search.cnf.settled(layout.gates[places]), len(numbers))
    certain, optional = int(np.count_nonzero(used == TRUE)), used[used > TRUE]
    within: list[int] = []
    for more in range(len(optional)):
        if more == len(within):
            tally = at_least(circuit, np.zeros_like(optional), optional, 1, 2 * more + 16)[0]
            within = search.dimacs(tally[1:] ^ 1)
            search.load()
        yield certain + more, [within[more]]
    yield certain + len(optional), []
