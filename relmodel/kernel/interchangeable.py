"""Which atoms a problem cannot tell apart, so that renaming them maps solutions to solutions."""

from collections import defaultdict
from collections.abc import Hashable

from relmodel.kernel.nodes import Atom, Op
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import terms


def interchangeable(problem: Problem) -> list[tuple[str, ...]]:
    """The classes of atoms, each in the problem's order.

    Two atoms are in one class if either can replace the other at any one place of any bound or constant.
    """
    traits: dict[Atom, set[Hashable]] = defaultdict(set)
    formulas = terms(constraint.formula for constraint in problem.constraints)
    tables = [node.data[1] for node in formulas if node.op is Op.CONSTANT]
    for index, rows in enumerate([*tables, *(bound.lower for bound in problem.bounds)]):
        for row in rows:
            for place, atom in enumerate(row):
                traits[atom].add((index, row[:place], row[place + 1 :]))
    listed = dict.fromkeys(column.atoms for bound in problem.bounds for box in bound.boxes for column in box)
    for index, atoms in enumerate(listed):
        for atom in atoms:
            traits[atom].add(index)
    classes: dict[frozenset[Hashable], list[str]] = defaultdict(list)
    for name in problem.atoms:
        classes[frozenset(traits[name])].append(name)
    return [tuple(members) for members in classes.values()]
