"""The relational operators. Listed sets take the first branch of each; the rest keeps large sets unlisted.

Where no rule fits two lazy sets, the result is a `Family`: the same operator, one first atom at a time.
"""

from collections.abc import Callable
from functools import reduce
from operator import gt

from relmodel.kernel.evaluate import sets
from relmodel.kernel.evaluate.sets import (
    EMPTY,
    UNIT,
    Closure,
    Family,
    Identity,
    Lazy,
    Order,
    Product,
    Set,
    Table,
    Union,
    Wide,
    arity,
    between,
    combine,
    indexed,
    listed,
    settled,
    widened,
)
from relmodel.kernel.nodes import Row
from relmodel.kernel.problem import Rows


def some(rows: Set) -> bool:
    if isinstance(rows, Product):
        return some(rows.left) and some(rows.right)
    return next(iter(rows), None) is not None


def family(columns: int, atoms: Set, tails: Callable[[Row], Set]) -> Set:
    """Each of `atoms` followed by its `tails`, listed unless something in it is lazy."""
    if isinstance(atoms, Lazy):
        return Family(columns, atoms, tails)
    parts = {atom: tails(atom) for atom in atoms}
    if any(isinstance(part, Lazy) for part in parts.values()):
        return Family(columns, atoms, parts.__getitem__)
    return frozenset([atom + tail for atom, part in parts.items() for tail in part])


def union(*operands: Set) -> Set:
    lazy = [rows for rows in operands if isinstance(rows, Lazy)]
    if not lazy:
        return EMPTY.union(*operands)
    plain = EMPTY.union(*(rows for rows in operands if not isinstance(rows, Lazy)))
    if all(isinstance(rows, Wide) for rows in lazy):
        return reduce(lambda left, right: combine(left, right, max), map(widened, lazy), widened(plain))
    parts: list[Set] = [plain] if plain else []
    for rows in lazy:
        parts += rows.parts if isinstance(rows, Union) else [rows]
    return Union(parts) if len(parts) > 1 else parts[0]


def intersect(left: Set, right: Set) -> Set:
    if not isinstance(left, Lazy):
        return frozenset(filter(right.__contains__, left)) if isinstance(right, Lazy) else left & right
    match left, right:
        case _, frozenset():
            return intersect(right, left)
        case Wide(), Wide():
            return settled(combine(left, right, min))
        case (Union(parts=parts), other) | (other, Union(parts=parts)):
            return union(*(intersect(part, other) for part in parts))
        case (Identity(atoms=atoms), other) | (other, Identity(atoms=atoms)):
            return identity(_looped(other, atoms))
        case Product(), Product() if left.split == right.split:
            return product(intersect(left.left, right.left), intersect(left.right, right.right))
    shared = intersect(_heads(left), _heads(right))
    return family(left.arity, shared, lambda atom: intersect(_tails(left, atom), _tails(right, atom)))


def difference(left: Set, right: Set) -> Set:
    if not isinstance(left, Lazy):
        return (
            frozenset([row for row in left if row not in right]) if isinstance(right, Lazy) else left - right
        )
    match left, right:
        case _ if left is right or not right:
            return EMPTY if right else left
        case Wide(), Wide() | frozenset():
            return settled(combine(left, widened(right), gt))
        case Union(), _:
            return union(*(difference(part, right) for part in left.parts))
        case _, Union():
            rest: Set = EMPTY if any(left is part for part in right.parts) else left
            return reduce(difference, right.parts, rest)
        case Identity(), _:
            return identity(difference(left.atoms, _looped(right, left.atoms)))
        case Product(), Product() if left.split == right.split:
            shared = product(intersect(left.left, right.left), difference(left.right, right.right))
            return union(product(difference(left.left, right.left), left.right), shared)
    touched = intersect(_heads(left), _heads(right))
    changed = family(left.arity, touched, lambda atom: difference(_tails(left, atom), _tails(right, atom)))
    return union(changed, restrict_first(difference(_heads(left), touched), left))


def override(left: Set, right: Set) -> Set:
    if not left or not right:
        return left or right
    replaced = family(1, _heads(right), lambda atom: UNIT if some(_tails(right, atom)) else EMPTY)
    return union(restrict_first(difference(_heads(left), replaced), left), right)


def product(left: Set, right: Set) -> Set:
    if not left or not right:
        return EMPTY
    if left == UNIT or right == UNIT:
        return right if left == UNIT else left
    if isinstance(left, Lazy) or isinstance(right, Lazy) or len(left) * len(right) > sets.SMALL:
        return Product(left, right)
    return frozenset([start + end for start in left for end in right])


def identity(atoms: Set) -> Set:
    return Identity(atoms) if isinstance(atoms, Lazy) else frozenset([atom + atom for atom in atoms])


def successor(span: range) -> Set:
    return Order(span, 1, False) if span[sets.SMALL :] else frozenset((n, n + 1) for n in span[:-1])


def join(left: Set, right: Set) -> Set:
    if not left or not right:
        return EMPTY
    if not isinstance(left, Lazy) and not isinstance(right, Lazy):
        return _join_listed(left, right)
    columns = arity(left) + arity(right) - 2
    match left, right:
        case _ if columns == 0:
            return UNIT if some(intersect(left, right)) else EMPTY
        case _, Union():
            return union(*(join(left, part) for part in right.parts))
        case Union(), _:
            return union(*(join(part, right) for part in left.parts))
        case _, Identity():
            return restrict_last(left, right.atoms)
        case Identity(), _:
            return restrict_first(left.atoms, right)
        case _, Product():
            return product(join(left, right.left), right.right)
        case Product(), _:
            return product(left.left, join(left.right, right))
        case Order() | Closure(), _ if columns == 1:
            return join(right, transpose(left))
        case frozenset(), _ if arity(right) == 1:
            return frozenset([row[:-1] for row in left if row[-1:] in right])
        case _ if arity(left) > 1:
            return family(columns, _heads(left), lambda atom: join(_tails(left, atom), right))
        case _, Order():
            return right.beyond(left)
    starts = listed(intersect(left, _heads(right)))
    if isinstance(right, Closure) and len(starts) > 1:
        return right.reach(starts)
    return union(*(_tails(right, atom) for atom in starts))


def restrict_first(atoms: Set, rows: Set) -> Set:
    match rows:
        case _ if not atoms or not rows:
            return EMPTY
        case Table() if isinstance(atoms, frozenset) and len(atoms) < len(rows):
            return frozenset([atom + tail for atom in atoms for tail in rows.by_first.get(atom, ())])
        case frozenset():
            return frozenset([row for row in rows if row[:1] in atoms])
        case Union():
            return union(*(restrict_first(atoms, part) for part in rows.parts))
        case Product():
            return product(restrict_first(atoms, rows.left), rows.right)
        case Identity():
            return identity(intersect(atoms, rows.atoms))
        case Wide():
            return intersect(atoms, rows)
    return family(arity(rows), intersect(atoms, _heads(rows)), lambda atom: _tails(rows, atom))


def restrict_last(rows: Set, atoms: Set) -> Set:
    match rows:
        case _ if not atoms or not rows:
            return EMPTY
        case Table() if isinstance(atoms, frozenset) and len(atoms) < len(rows):
            return frozenset([start + atom for atom in atoms for start in rows.by_last.get(atom, ())])
        case frozenset():
            return frozenset([row for row in rows if row[-1:] in atoms])
        case Union():
            return union(*(restrict_last(part, atoms) for part in rows.parts))
        case Product():
            return product(rows.left, restrict_last(rows.right, atoms))
        case Identity() | Order() if isinstance(rows, Identity) or not isinstance(atoms, Lazy):
            return transpose(restrict_first(atoms, transpose(rows)))
        case _ if arity(rows) == 1:
            return intersect(rows, atoms)
    return family(arity(rows), _heads(rows), lambda atom: restrict_last(_tails(rows, atom), atoms))


def transpose(rows: Set) -> Set:
    match rows:
        case Union():
            return union(*map(transpose, rows.parts))
        case Product():
            return product(rows.right, rows.left)
        case Identity():
            return rows
        case Order():
            return Order(rows.span, -rows.direction, rows.far)
        case Closure():
            return rows.reversed()
    return frozenset([row[::-1] for row in listed(rows)])


def closure(rows: Set) -> Set:
    match rows:
        case Identity() | Product() | Closure():
            return rows
        case Order():
            return Order(rows.span, rows.direction, True)
        case Union() if loops := [part for part in rows.parts if isinstance(part, Identity)]:
            return union(closure(union(*(part for part in rows.parts if part not in loops))), *loops)
    edges = indexed(listed(rows))
    return Closure(edges) if len(edges) ** 2 > sets.SMALL else frozenset(Closure(edges))


def _join_listed(left: Rows, right: Rows) -> Rows:
    if (
        len(left) <= len(right)
        if isinstance(left, Table) == isinstance(right, Table)
        else isinstance(right, Table)
    ):
        return _join_forwards(left, right)
    return _join_backwards(left, right)


def _join_forwards(left: Rows, right: Rows) -> Rows:
    if arity(left) > 1:
        tails = indexed(right).by_first
        return frozenset([row[:-1] + tail for row in left for tail in tails.get(row[-1:], ())])
    if isinstance(right, Table):
        return _gather(right.by_first, left)
    return frozenset([row[1:] for row in right if row[:1] in left])


def _join_backwards(left: Rows, right: Rows) -> Rows:
    if arity(right) > 1:
        starts = indexed(left).by_last
        return frozenset([start + row[1:] for row in right for start in starts.get(row[:1], ())])
    if isinstance(left, Table):
        return _gather(left.by_last, right)
    return frozenset([row[:-1] for row in left if row[-1:] in right])


def _gather(index: dict[Row, Rows], atoms: Rows) -> Rows:
    return EMPTY.union(*filter(None, map(index.get, atoms)))


def _heads(rows: Set) -> Set:
    """A set that holds every first atom of `rows`, and perhaps more."""
    match rows:
        case Wide():
            return rows
        case Product():
            return _heads(rows.left)
        case Identity():
            return rows.atoms
        case Order():
            return between(rows.span)
        case Family():
            return rows.heads
        case Union():
            return union(*map(_heads, rows.parts))
    return frozenset([row[:1] for row in rows])


def _tails(rows: Set, atom: Row) -> Set:
    if isinstance(rows, Family):
        return rows.tails(atom) if atom in rows.heads else EMPTY
    return rows.by_first.get(atom, EMPTY) if isinstance(rows, Table) else join(frozenset((atom,)), rows)


def _looped(rows: Set, atoms: Set) -> Set:
    """Those of `atoms` that a binary relation pairs with themselves."""
    match rows:
        case Identity():
            return intersect(atoms, rows.atoms)
        case Product():
            return intersect(atoms, intersect(rows.left, rows.right))
        case Order():
            return EMPTY
    return family(1, intersect(atoms, _heads(rows)), lambda atom: UNIT if atom + atom in rows else EMPTY)
