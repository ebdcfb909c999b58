"""The forms that a set of tuples takes: listed, or described because it is large.

A `Lazy` set is always truthy, so `not rows` means known to be empty. Inside this package a truth value
also serves as a set of no columns, `UNIT` or `EMPTY`, which spares the algebra its unary cases.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias

from relmodel.kernel.nodes import Row
from relmodel.kernel.problem import Rows, TooLarge

SMALL = 128  # up to this many tuples, listing a set is cheaper than describing it
LISTABLE = 1 << 21  # the most tuples that are ever listed
_PROBES = 1 << 12  # how far a search goes into a set that cannot be listed

EMPTY: Rows = frozenset()
UNIT: Rows = frozenset({()})
Set: TypeAlias = "Rows | Lazy"


class Table(frozenset[Row]):
    """Listed tuples that will be joined again and again. Each index is built when first used."""

    __slots__ = ("by_first", "by_last")
    by_first: dict[Row, Rows]
    by_last: dict[Row, Rows]

    def __getattr__(self, name: str) -> dict[Row, Rows]:
        if name not in Table.__slots__:
            raise AttributeError(name)
        key, rest = (slice(1), slice(1, None)) if name == "by_first" else (slice(-1, None), slice(-1))
        groups: dict[Row, list[Row]] = {}
        for row in self:
            groups.setdefault(row[key], []).append(row[rest])
        index: dict[Row, Rows] = {atom: Table(rows) for atom, rows in groups.items()}
        setattr(self, name, index)
        return index


def indexed(rows: Rows) -> Table:
    return rows if isinstance(rows, Table) else Table(rows)


class Lazy:
    """A set that answers membership at once. Iterating may repeat a tuple, or raise `TooLarge`."""

    arity: int

    def __contains__(self, row: Row) -> bool:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Row]:
        raise NotImplementedError


class Wide(Lazy):
    """A unary set: `others` are not integers, and `cuts` are where runs of integers start and stop."""

    arity = 1

    def __init__(self, others: Rows, cuts: list[int]) -> None:
        self.others, self.cuts = others, cuts
        self.size = len(others) + sum(cuts[1::2]) - sum(cuts[::2])

    def runs(self) -> Iterator[range]:
        return map(range, self.cuts[::2], self.cuts[1::2])

    def __contains__(self, row: Row) -> bool:
        return bisect_right(self.cuts, row[0]) % 2 == 1 if isinstance(row[0], int) else row in self.others

    def __iter__(self) -> Iterator[Row]:
        rows = chain(sorted(self.others), zip(chain.from_iterable(self.runs())))
        yield from rows if self.size <= LISTABLE else islice(rows, _PROBES)
        require_listable(self.size)


class Product(Lazy):
    def __init__(self, left: Set, right: Set) -> None:
        self.left, self.right, self.split = left, right, arity(left)
        self.arity = self.split + arity(right)

    def __contains__(self, row: Row) -> bool:
        return row[: self.split] in self.left and row[self.split :] in self.right

    def __iter__(self) -> Iterator[Row]:
        return (start + end for start in self.left for end in self.right)


class Identity(Lazy):
    arity = 2

    def __init__(self, atoms: Set) -> None:
        self.atoms = atoms

    def __contains__(self, row: Row) -> bool:
        return row[0] == row[1] and row[:1] in self.atoms

    def __iter__(self) -> Iterator[Row]:
        return (atom + atom for atom in self.atoms)


class Order(Lazy):
    """Each integer of `span` paired with the next in `direction`, or if `far` with all that follow."""

    arity = 2

    def __init__(self, span: range, direction: int, far: bool) -> None:
        self.span, self.direction, self.far = span, direction, far

    def __contains__(self, row: Row) -> bool:
        start, end = row
        if not (isinstance(start, int) and isinstance(end, int) and start in self.span and end in self.span):
            return False
        distance = (end - start) * self.direction
        return distance >= 1 if self.far else distance == 1

    def __iter__(self) -> Iterator[Row]:
        return (start + end for start in between(self.span) for end in self.beyond(frozenset((start,))))

    def beyond(self, starts: Set) -> Set:
        """The integers that are paired with one of `starts`."""
        span = Wide(EMPTY, [self.span.start, self.span.stop])
        cuts = [cut + self.direction for cut in combine(widened(starts), span, min).cuts]
        if cuts and self.far:
            cuts = [cuts[0], self.span.stop + 1] if self.direction > 0 else [self.span.start - 1, cuts[-1]]
        return settled(combine(Wide(EMPTY, cuts), span, min))


class Union(Lazy):
    def __init__(self, parts: list[Set]) -> None:
        self.parts, self.arity = parts, arity(parts[0])

    def __contains__(self, row: Row) -> bool:
        return any(row in part for part in self.parts)

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.parts)


class Family(Lazy):
    """Each of the atoms `heads`, followed by each tuple of `tails(atom)`."""

    def __init__(self, arity: int, heads: Set, tails: Callable[[Row], Set]) -> None:
        self.arity, self.heads, self.tails = arity, heads, tails

    def __contains__(self, row: Row) -> bool:
        return row[:1] in self.heads and row[1:] in self.tails(row[:1])

    def __iter__(self) -> Iterator[Row]:
        return (head + tail for head in self.heads for tail in self.tails(head))


class Closure(Family):
    """The transitive closure of `edges`, searched only from the atoms that are asked about."""

    def __init__(self, edges: Table) -> None:
        super().__init__(2, frozenset(edges.by_first), self._reached_from)
        self.edges = edges
        self._reached: dict[Row, Rows] = {}
        self._kept = 0
        self._reversed: Closure | None = None

    def reach(self, starts: Iterable[Row]) -> Rows:
        """The atoms that are one or more steps from `starts`."""
        steps, known = self.edges.by_first, self._reached
        reached: set[Row] = set()
        pending = list(starts)
        while pending:
            atom = pending.pop()
            if atom in known:
                reached |= known[atom]
            elif fresh := steps.get(atom, EMPTY) - reached:
                reached |= fresh
                pending += fresh
        return frozenset(reached)

    def reversed(self) -> "Closure":
        if self._reversed is None:
            self._reversed = Closure(Table(row[::-1] for row in self.edges))
        return self._reversed

    def _reached_from(self, atom: Row) -> Rows:
        if (reached := self._reached.get(atom)) is None:
            reached = self.reach((atom,))
            if self._kept < LISTABLE:
                self._reached[atom] = reached
                self._kept += len(reached)
        return reached


def arity(rows: Set) -> int:
    """The number of columns of a set that is not `EMPTY`."""
    return rows.arity if isinstance(rows, Lazy) else len(next(iter(rows)))


def between(span: range) -> Set:
    return settled(Wide(EMPTY, [span.start, span.stop])) if span else EMPTY


def widened(atoms: Set) -> Wide:
    """A unary set as runs of integers."""
    if isinstance(atoms, Wide):
        return atoms
    rows = listed(atoms)
    numbers = {atom for (atom,) in rows if isinstance(atom, int)}
    return Wide(rows.difference(zip(numbers)), sorted(numbers ^ {number + 1 for number in numbers}))


def combine(left: Wide, right: Wide, keep: Callable[[bool, bool], bool]) -> Wide:
    """The atoms for which `keep(in left, in right)` holds. It must be false of an atom in neither."""
    cuts: list[int] = []
    for cut in sorted({*left.cuts, *right.cuts}):
        if keep((cut,) in left, (cut,) in right) != len(cuts) % 2:
            cuts.append(cut)
    others = left.others | right.others if keep(False, True) else left.others
    return Wide(frozenset(row for row in others if keep(row in left.others, row in right.others)), cuts)


def settled(atoms: Wide) -> Set:
    return atoms if atoms.size - len(atoms.others) > SMALL else frozenset(atoms)


def listed(rows: Set) -> Rows:
    if not isinstance(rows, Lazy):
        return rows
    source = iter(rows)
    result = frozenset(islice(source, LISTABLE))
    require_listable(LISTABLE + (next(source, None) is not None))
    return result


def require_listable(size: int) -> None:
    if size > LISTABLE:
        raise TooLarge(f"it has more than {LISTABLE:,} tuples, too many to list")
