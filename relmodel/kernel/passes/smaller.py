"""A problem with fewer atoms. Its solutions are solutions of the whole one, and are found sooner."""

from math import prod

from relmodel.kernel.interchangeable import interchangeable
from relmodel.kernel.problem import Problem


def tuple_count(problem: Problem) -> int:
    """Roughly how many variables the relations need. A range of integers may be bits, so counts little."""
    boxes = (box for bound in problem.bounds for box in bound.boxes)
    return sum(prod(len(column.atoms) + bool(column.integers) for column in box) for box in boxes)


def smaller(problem: Problem, most: int) -> Problem:
    """Keep at most so many of each class of interchangeable atoms that the bounds allow to be absent."""
    needed = {atom for bound in problem.bounds for row in bound.lower for atom in row}
    dropped = {atom for members in interchangeable(problem) for atom in members[most:]} - needed
    bounds = [
        bound._replace(
            boxes=tuple(
                tuple(
                    column._replace(atoms=tuple(a for a in column.atoms if a not in dropped))
                    for column in box
                )
                for box in bound.boxes
            )
        )
        for bound in problem.bounds
    ]
    return problem._replace(bounds=tuple(bounds))
