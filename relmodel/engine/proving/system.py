"""A reachability problem as clauses over one step: a transition system."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Ints, filled
from relmodel.circuit.gates import TRUE
from relmodel.engine.outcome import Settings
from relmodel.engine.passes import optimised
from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import separated
from relmodel.translate.relations import PARTS_PER_BOX
from relmodel.translate.translation import Translation, is_local, is_step

Cube = list[int]
_Meaning = tuple[object, tuple[int, ...]]  # of a variable: where it belongs, and its tuple of atoms

SOLVER = "minisat22"  # it has the least overhead on many thousands of easy calls


class Reach(NamedTuple):
    """Steps meet the goal within so many `states`; with None, it is proved that none do."""

    states: int | None


class System(NamedTuple):
    """`initial`, `step` and `target` are literals to assume. All are in DIMACS.

    `following` maps each literal of a state to that of the next; a static one maps to itself. Where
    formulas look several states ahead, a state here is a window of that many. `needs` has each variable
    of a state, with the one without which it means nothing, as a bit of an absent integer does; else 1.
    Each of `swaps` maps the literals that change when two interchangeable atoms trade places.
    """

    clauses: list[list[int]]
    variables: int
    following: dict[int, int]
    needs: dict[int, int]
    swaps: list[dict[int, int]]
    initial: int
    step: int
    target: int

    def state_in(self, model: list[int], after_step: bool = False) -> Cube:
        """The state that a solver's model is in, or steps to."""
        true = set(model)
        if after_step:
            true = {1, *(variable for variable in self.needs if self.following[variable] in true)}
        return [each if each in true else -each for each, need in self.needs.items() if need in true]


def transition_system(problem: Problem, settings: Settings) -> System | None:
    """The problem comes from `as_reachability`. None if a quantifier is too large to expand."""
    classes = [] if "symmetry" in settings.disabled else interchangeable(problem)
    problem = optimised(problem, settings.disabled)
    constraints = separated(problem.constraints)
    static = tuple(each for each in constraints if each.formula.timing is None)
    varying = [each.formula for each in constraints if each.formula.timing]
    steps = [formula.args[0] for formula in varying if is_step(formula)]
    targets = [formula.args[0] for formula in varying if formula.op is Op.EVENTUALLY]
    window = max([1, *map(_ahead, [*steps, *targets])])
    # With integers as bits, one learnt clause can exclude a whole range of them.
    translation = Translation(problem._replace(constraints=static), classes, settings.disabled | {"atoms"})
    circuit, cnf = translation.circuit, translation.cnf

    def every(parts: list[Ints]) -> Ints:
        return circuit.all_across(np.concatenate([filled(0, 0), *parts])[None, :])

    held = [translation.literals(formula, range(window + 1 - _ahead(formula))) for formula in steps]
    circuit.require(every([literals[:-1] for literals in held]))
    step = every([literals[-1:] for literals in held])
    initial = every(
        [translation.leading, *(translation.literals(each) for each in varying if is_local(each))]
    )
    moving = any(_ahead(formula) == window for formula in targets)
    target = every([*map(translation.literals, targets), *([step] if moving else [])])
    if translation.sites:
        return None
    now, then, needed = [filled(0, 0)], [filled(0, 0)], [filled(0, 0)]
    meanings: list[_Meaning] = []
    for name, bound in translation.relations.bounds.items():
        for state in range(window if bound.relation.mutable else 1):
            cells, parts, variables = translation.relations.slots(name, state)
            bit = parts % PARTS_PER_BOX - 1  # counted from its integer's presence
            needed.append(
                np.where(bit > 0, variables[np.arange(len(bit)) - bit.clip(0)], TRUE)[variables > 1]
            )
            now.append(variables[variables > 1])
            slots = zip(parts[variables > 1].tolist(), cells[variables > 1].tolist(), strict=True)
            meanings += [((name, state, part), tuple(row)) for part, row in slots]
            then.append(translation.relations.slots(name, state + 1).literals[variables > 1])
    currents, successors, needs = (cnf.numbers(np.concatenate(each)).tolist() for each in (now, then, needed))
    pairs = zip(currents, successors, strict=True)
    following = {sign * current: sign * successor for current, successor in pairs for sign in (1, -1)}
    literals = cnf.dimacs(np.concatenate([initial, step, target])).tolist()
    clauses = [clause for block in cnf.drain() for clause in block.tolist()]
    named = dict(zip(meanings, currents, strict=True))
    neighbours = (pair for members in classes for pair in pairwise(translation.atoms.ids(members).tolist()))
    swaps = [_swap(named, {first: second, second: first}) for first, second in neighbours]
    return System(
        clauses, cnf.variables, following, dict(zip(currents, needs, strict=True)), swaps, *literals
    )


def _swap(variables: dict[_Meaning, int], atoms: dict[int, int]) -> dict[int, int]:
    return {
        sign * variable: sign * variables.get((place, tuple(map(atoms.get, row, row))), variable)
        for (place, row), variable in variables.items()
        if not atoms.keys().isdisjoint(row)
        for sign in (1, -1)
    }


def _ahead(formula: Node) -> int:
    return formula.timing.ahead if formula.timing else 0


def induction_failure(system: System, excluded: list[Cube]) -> list[list[int]]:
    """Clauses with no solution just if "in none of these cubes" is an invariant that misses the target."""
    starts, leaves, hits = range(system.variables + 1, system.variables + 4)
    now = range(hits + 1, hits + 1 + len(excluded))
    then = range(now.stop, now.stop + len(excluded))
    clauses = [*system.clauses, [starts, leaves, hits], [-starts, *now], [-leaves, *then]]
    clauses += [[-starts, system.initial], [-leaves, system.step], [-hits, system.target]]
    for cube, inside, inside_next in zip(excluded, now, then, strict=True):
        clauses.append([starts, *(-literal for literal in cube)])
        clauses += [[-inside, literal] for literal in cube]
        clauses += [[-inside_next, system.following[literal]] for literal in cube]
    return clauses
