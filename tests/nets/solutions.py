"""Every solution of a problem that the engine's clauses allow, with no shrinking and no canonical forms."""

import numpy as np

from relmodel.engine.search import Search
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Solution


def solutions(problem, settings):
    """Every solution that symmetry breaking leaves; for time, every lasso of the greatest length."""
    names = [bound.relation.name for bound in problem.bounds]
    with Search(name_witnesses(problem), settings) as search:
        if problem.steps:
            search.as_lasso(problem.steps.most or problem.steps.least)
        seen = set()
        while search.solve():
            states, loop = search.solution()[:2]
            solution = Solution(tuple({name: state[name] for name in names} for state in states), loop)
            if (key := (loop, *(tuple(state.values()) for state in solution.states))) not in seen:
                seen.add(key)
                yield solution
            deciding = _deciding(search.translation, names, search.holds)
            search.cnf.add_clause(deciding ^ search.holds(deciding).astype(np.int64))


def _deciding(translation, names, valuation):
    """The inputs whose values make these relations, and the loop, what they are in a solution."""
    horizon = translation.grounder.horizon
    parts = [np.zeros(0, np.int64) if horizon.loops is None else horizon.loops]
    for name in names:
        for state in range(horizon.states if translation.relations.bounds[name].relation.mutable else 1):
            table = translation.relations.table(name, state)
            parts.append(table.literals)
            if (column := translation.relations.stored(name)) is not None:
                parts.append(
                    translation.atoms.words(table.cells[valuation(table.literals), 1 + column]).bits.ravel()
                )
    return np.concatenate(parts)
