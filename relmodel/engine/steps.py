"""A problem's clauses and an assignment to them, plain enough for a learner to follow."""

from typing import NamedTuple

import numpy as np

from relmodel.engine.dimacs import Named, named_variables
from relmodel.engine.outcome import EngineFault, Settings
from relmodel.engine.search import Search
from relmodel.kernel import build
from relmodel.kernel.nodes import Op
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Problem, Solution, TooLarge

# Each of these would leave out variables, or add clauses, that the model's text does not account for.
_PUZZLING = frozenset({"symmetry", "settle", "tighten"})


class Transcript(NamedTuple):
    """The variables of tuples are numbered from 1, and helpers follow. `true` is empty with no solution."""

    problem: Problem
    tuples: list[Named]
    variables: int
    clauses: list[list[int]]
    true: frozenset[int]


def transcript(problem: Problem, solution: Solution | None) -> Transcript:
    """The assignment is the one that `solution` stands for. Raises TooLarge if no one CNF will do."""
    problem = name_witnesses(problem)
    with Search(problem, Settings(disabled=_PUZZLING)) as search:
        translation = search.translation
        if problem.steps:
            if not (length := len(solution.states) if solution else problem.steps.most):
                raise TooLarge("no one set of clauses covers traces of every length")
            translation.circuit.require(translation.lasso(length))
        if translation.sites:
            raise TooLarge("a quantifier here is settled by a series of SAT problems, not by one")
        tuples = list(named_variables(translation))
        clauses = [clause for block in search.cnf.drain() for clause in block.tolist()]
        search.solver.add(clauses)
        # Variable 1 is the constant true.
        clauses = [[each for each in clause if each != -1] for clause in clauses if 1 not in clause]
        old = list(
            dict.fromkeys([*(abs(entry[0]) for entry in tuples), *(abs(n) for c in clauses for n in c)])
        )
        new = {sign * number: sign * place for place, number in enumerate(old, 1) for sign in (1, -1)}
        true = _assignment(search, solution, old) if solution else []
    return Transcript(
        problem,
        [(new[number], *rest) for number, *rest in tuples],  # type: ignore[misc]
        len(old),
        sorted(
            (sorted((new[n] for n in clause), key=abs) for clause in clauses),
            key=lambda c: [*map(abs, c[::-1])],
        ),
        frozenset(new[number] for number in true),
    )


def _assignment(search: Search, solution: Solution, variables: list[int]) -> list[int]:
    pins = []
    for bound in search.problem.bounds:
        relation = bound.relation
        states = solution.states if relation.name in solution.states[0] else ()  # a witness may be left out
        for time, state in enumerate(states[: None if relation.mutable else 1]):
            value = build.constant(relation.arity, sorted(state[relation.name], key=repr))
            pinned = build.make(Op.EQUAL, build.relation(relation), value)
            pins += search.dimacs(search.translation.literals(pinned, [time]))
    if not search.solve(pins):
        raise EngineFault("the instance found does not satisfy its own clauses")
    held = search.is_true(np.array(variables, np.int64))
    return [number for number, holds in zip(variables, held, strict=True) if holds]
