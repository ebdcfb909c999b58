"""The optimiser, as a list. `Settings.disabled` may name any of these, and no verdict changes."""

from relmodel.kernel.passes.choose import choose
from relmodel.kernel.passes.closures import closures
from relmodel.kernel.passes.constants import constants
from relmodel.kernel.passes.hoist import hoist
from relmodel.kernel.passes.narrow import narrow
from relmodel.kernel.passes.normalise import normalise
from relmodel.kernel.passes.tighten import tighten
from relmodel.kernel.problem import Problem

PASSES = (constants, hoist, narrow, tighten, choose, closures)

OPTIMISATIONS = (
    *(each.__name__ for each in PASSES),
    "symmetry",  # keep one of the solutions that differ only in the names of atoms
    "atoms",  # give a narrow integer column an atom per value; without it, it is always bits
    "select",  # use that a column is determined, in joins and counts
    "tallies",  # compare sizes in unary
    "settle",  # put constants for the tuples that simple constraints force
    "small first",  # look among a few atoms before translating a large scope
    "race",  # once a search is hard, take turns without symmetry breaking, and use a second core
    "induction",  # for traces of any length, try plain induction before PDR
    "exploration",  # for traces of any length, list the reachable states in turns with PDR
    "prefixes",  # search for a bad prefix before any loop; without it, no stuck prefix is reported
)


def optimised(problem: Problem, disabled: frozenset[str]) -> Problem:
    problem = normalise(problem)
    for each in PASSES:
        if each.__name__ not in disabled:
            problem = each(problem)
    return problem
