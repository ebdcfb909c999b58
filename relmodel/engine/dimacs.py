"""A problem as DIMACS clauses, and the proof that they have no solution."""

from collections.abc import Iterator
from pathlib import Path

from relmodel.engine.outcome import EngineFault, Settings
from relmodel.engine.search import Search, translated
from relmodel.kernel.nodes import Row
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Problem, TooLarge
from relmodel.sat import open_solver
from relmodel.translate.relations import PARTS_PER_BOX
from relmodel.translate.translation import Translation

# A DIMACS variable, and its relation, tuple, state and bit. An integer that is stored as bits has "?"
# for its atom, and no bit for the variable that says whether the tuple is there at all.
Named = tuple[int, str, Row, int | None, int | None]


def export(problem: Problem, settings: Settings) -> tuple[list[Named], list[list[int]]]:
    """Clauses that are satisfiable exactly when the problem is. Raises TooLarge if there are none."""
    translation = translated(name_witnesses(problem), settings)
    translation.circuit.require(translation.leading)
    if problem.steps:
        if problem.steps.most is None:
            raise TooLarge("no one set of clauses covers traces of every length; give a number of steps")
        translation.circuit.require(translation.lasso(problem.steps.most))
    if sites := translation.sites:
        raise TooLarge("this quantifier is settled by a series of SAT problems, not by one", sites[0].node)
    named = list(named_variables(translation))
    return named, [clause for block in translation.cnf.drain() for clause in block.tolist()]


def named_variables(translation: Translation) -> Iterator[Named]:
    relations, values = translation.relations, translation.atoms.values
    for name, bound in relations.bounds.items():
        mutable, stored = bound.relation.mutable, relations.stored(name)
        for state in range(translation.grounder.horizon.states if mutable else 1):
            cells, parts, literals = relations.slots(name, state)
            free = literals > 1
            numbers = translation.cnf.numbers(literals[free]).tolist()
            for number, ids, part in zip(numbers, cells[free].tolist(), parts[free].tolist(), strict=True):
                row = tuple(
                    "?" if part and place == stored else values[atom] for place, atom in enumerate(ids)
                )
                bit = part % PARTS_PER_BOX - 2
                yield number, name, row, state if mutable else None, bit if bit >= 0 else None


def write_proof(problem: Problem, settings: Settings) -> None:
    """Write PATH.cnf and PATH.drat. The clauses are solved afresh, since a proof allows no assumptions."""
    with Search(problem, settings) as search:
        if problem.steps and problem.steps.most:
            search.as_lasso(problem.steps.most)
        if search.translation.sites:
            search.solve()
        write_refutation(search)


def write_refutation(search: Search) -> None:
    """As `write_proof`, for a search that has no solution under what it always assumes."""
    search.load()
    clauses = [clause for block in search.loaded for clause in block.tolist()]
    refute([*clauses, *([literal] for literal in (*search.leading, *search.assumed))], search.settings.proof)


def refute(clauses: list[list[int]], proof: str | None) -> None:
    """Confirm on a fresh solver that the clauses have no solution; write them and the proof, if asked."""
    with open_solver(None, proof=proof is not None) as solver:
        solver.add(clauses)
        if solver.solve() is not False:
            raise EngineFault("the clauses of an UNSAT verdict turned out to be satisfiable")
        if proof is not None:
            variables = max(abs(literal) for clause in clauses for literal in clause)
            lines = [f"p cnf {variables} {len(clauses)}", *(" ".join(map(str, [*c, 0])) for c in clauses)]
            Path(f"{proof}.cnf").write_text("\n".join(lines) + "\n", encoding="ascii")
            Path(f"{proof}.drat").write_text("\n".join(solver.proof()) + "\n", encoding="ascii")
