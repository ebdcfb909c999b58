"""A readable choice among the renamings of a solution: an atom comes after the atoms that it points to.

So a root is `Node$0`, and a lone edge reads `Node$1->Node$0`.
"""

from collections import defaultdict
from collections.abc import Iterator

from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.nodes import Atom
from relmodel.kernel.problem import Problem, Solution


def renamed(problem: Problem, solution: Solution) -> Solution:
    places: dict[Atom, int] = {atom: place for place, atom in enumerate(problem.atoms)}
    targets: dict[Atom, list[Atom]] = defaultdict(list)
    for bound in problem.bounds:
        if bound.role == "field" and bound.relation.arity > 1:
            for state in solution.states[: None if bound.relation.mutable else 1]:
                rows = [
                    [places[atom] for atom in row if atom in places] for row in state[bound.relation.name]
                ]
                for source, *others in filter(None, sorted(rows)):
                    targets[problem.atoms[source]] += [problem.atoms[other] for other in others]
    finished = _postorder(problem.atoms, targets)
    names: dict[Atom, Atom] = {}
    for members in interchangeable(problem):
        names.update(zip(sorted(members, key=finished.__getitem__), members, strict=True))
    states = tuple(
        {name: frozenset(tuple(map(names.get, row, row)) for row in rows) for name, rows in state.items()}
        for state in solution.states
    )
    return solution._replace(states=states)


def _postorder(atoms: tuple[str, ...], targets: dict[Atom, list[Atom]]) -> dict[Atom, int]:
    finished: dict[Atom, int] = {}
    seen: set[Atom] = set()
    stack: list[tuple[Atom | None, Iterator[Atom]]] = [(None, iter(atoms))]
    while stack:
        atom, pending = stack[-1]
        if (following := next((other for other in pending if other not in seen), None)) is not None:
            seen.add(following)
            stack.append((following, iter(targets[following])))
        else:
            stack.pop()
            if atom is not None:
                finished[atom] = len(finished)
    return finished
