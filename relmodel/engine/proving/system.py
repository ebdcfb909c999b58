"""A reachability problem as clauses over one step: a transition system."""

from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Ints, filled
from relmodel.engine.outcome import Settings
from relmodel.engine.passes import optimised
from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import separated
from relmodel.translate.translation import Translation, is_local, is_step


class System(NamedTuple):
    """`initial`, `step` and `target` are literals to assume. All are in DIMACS.

    `following` maps each literal of a state to that of the next; a static one maps to itself. Where
    formulas look several states ahead, a state here is a window of that many.
    """

    clauses: list[list[int]]
    variables: int
    following: dict[int, int]
    initial: int
    step: int
    target: int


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
    translation = Translation(problem._replace(constraints=static), classes, settings.disabled)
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
    now, then = [filled(0, 0)], [filled(0, 0)]
    for name, bound in translation.relations.bounds.items():
        for state in range(window if bound.relation.mutable else 1):
            variables = translation.relations.slots(name, state).literals
            now.append(variables[variables > 1])
            then.append(translation.relations.slots(name, state + 1).literals[variables > 1])
    pairs = zip(
        cnf.numbers(np.concatenate(now)).tolist(), cnf.numbers(np.concatenate(then)).tolist(), strict=True
    )
    following = {sign * current: sign * successor for current, successor in pairs for sign in (1, -1)}
    literals = cnf.dimacs(np.concatenate([initial, step, target])).tolist()
    clauses = [clause for block in cnf.drain() for clause in block.tolist()]
    return System(clauses, cnf.variables, following, *literals)


def _ahead(formula: Node) -> int:
    return formula.timing.ahead if formula.timing else 0


def induction_failure(system: System, excluded: list[list[int]]) -> list[list[int]]:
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
