"""Checks a solution against the part of a problem that is not a formula."""

from itertools import product
from math import prod

from relmodel.kernel.problem import Bound, Rows, Solution


def within_bounds(bound: Bound, solution: Solution) -> bool:
    """Whether the relation obeys its bound in every state, and changes only if it is mutable."""
    values = {state[bound.relation.name] for state in solution.states}
    return (bound.relation.mutable or len(values) == 1) and all(_obeys(bound, rows) for rows in values)


def _obeys(bound: Bound, rows: Rows) -> bool:
    if not rows.issuperset(bound.lower) or not {bound.relation.arity}.issuperset(map(len, rows)):
        return False
    if any(len({row[:at] + row[at + 1 :] for row in rows}) < len(rows) for at in bound.determined):
        return False
    outside = set(rows.difference(bound.lower))
    for box in bound.boxes:
        if prod(column.size for column in box) <= len(outside):
            outside.difference_update(product(*((*column.atoms, *column.integers) for column in box)))
            continue
        inside = list(outside)
        for at, (atoms, integers) in enumerate(box):
            listed = set(atoms)
            inside = [r for r in inside if r[at] in listed or isinstance(r[at], int) and r[at] in integers]
        outside.difference_update(inside)
    return not outside
