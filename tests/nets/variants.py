"""The ways in which the engine is run on one problem, all of which must give the same answer."""

import random
from contextlib import ExitStack, contextmanager
from typing import NamedTuple
from unittest.mock import patch

from relmodel.engine.outcome import Settings
from relmodel.engine.passes import OPTIMISATIONS

# Sizes past which the engine takes another path. Tiny problems get there only if these are lowered.
LOWERED = {
    "relmodel.circuit.counters._CHUNK": 2,
    "relmodel.circuit.counters._MOST_PAIRWISE": 2,
    "relmodel.engine.proving.unbounded._SHORT": 1,
    "relmodel.engine.race._SHORTEST_TURN": 8,
    "relmodel.engine.search._CONFLICTS_UNTIL_HARD": 1,
    "relmodel.engine.solve._LARGE": 0,
    "relmodel.engine.solve._SMALL_SIZES": (1,),
    "relmodel.kernel.extent._WIDEST_LISTED": 1,
    "relmodel.kernel.passes.choose._SMALLEST_BODY": 0,
    "relmodel.kernel.passes.constants._SHORTEST_FOLDED": 2,
    "relmodel.translate.numbers._LONGEST_TALLY": 2,
    "relmodel.translate.quantifiers._WIDEST_EXPANDED": 2,
    "relmodel.translate.symmetry._LONGEST_COMPARED": 3,
}


class Variant(NamedTuple):
    disabled: frozenset = frozenset()
    lowered: tuple = ()
    cores: int = 1

    def __str__(self):
        lowered = [name.rpartition(".")[2] for name in self.lowered]
        text = f"without {sorted(self.disabled)}" + f" and with {lowered} lowered" * bool(lowered)
        return text + f" on {self.cores} cores" * (self.cores > 1)

    @contextmanager
    def settings(self):
        with ExitStack() as stack:
            for name in self.lowered:
                stack.enter_context(patch(name, LOWERED[name]))
            yield Settings(disabled=self.disabled, inhabit=len(self.disabled) % 2 == 1, cores=self.cores)


DEFAULT = Variant()
PLAIN = Variant(frozenset(OPTIMISATIONS) - {"atoms"})
UNBROKEN = Variant(frozenset({"symmetry"}))
EVERY = [
    DEFAULT,
    PLAIN,
    *(Variant(lowered=(*LOWERED,), cores=cores) for cores in (1, 2)),
    *(Variant(frozenset({name})) for name in OPTIMISATIONS),
]


def some_variants(seed):
    """Over successive seeds, each optimisation is turned off alone."""
    rng = random.Random(seed)
    alone = Variant(frozenset({OPTIMISATIONS[seed % len(OPTIMISATIONS)]}))
    mixed = {name for name in OPTIMISATIONS if rng.random() < (0.6 if name == "atoms" else 0.2)}
    lowered = tuple(name for name in LOWERED if rng.random() < 0.75)
    return [DEFAULT, PLAIN, alone, Variant(frozenset(mixed), lowered, cores=rng.choice([1, 1, 2]))]
