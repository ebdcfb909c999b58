"""What can be said of a set from the bounds alone: which atoms it may hold, and whether to list it."""

from collections.abc import Iterable, Sequence

from relmodel.kernel.nodes import Node, Op, Row
from relmodel.kernel.problem import Box, Column, Problem

ANY_INTEGER = range(-(1 << 4095), 1 << 4095)

_WIDEST_LISTED = 32
_LONGEST_WALK = 16
_SOURCES = frozenset({Op.INTEGERS, Op.SUCCESSOR, Op.PRODUCT, Op.IDENTITY})
_COMBINING = frozenset(
    {Op.UNION, Op.INTERSECT, Op.DIFFERENCE, Op.DOMAIN, Op.RANGE, Op.TRANSPOSE, Op.OVERRIDE, Op.IF, Op.PRIME}
)


def covering(parts: Iterable[Column]) -> Column:
    parts = list(parts)
    ranges = [part.integers for part in parts if part.integers]
    hull = range(min((r.start for r in ranges), default=0), max((r.stop for r in ranges), default=0))
    return Column(tuple(dict.fromkeys(atom for part in parts for atom in part.atoms)), hull)


def common(left: Column, right: Column) -> Column:
    listed = set(right.atoms)
    atoms = [
        atom for atom in left.atoms if atom in listed or (isinstance(atom, int) and atom in right.integers)
    ]
    atoms += [atom for atom in right.atoms if isinstance(atom, int) and atom in left.integers]
    start, stop = max(left.integers.start, right.integers.start), min(left.integers.stop, right.integers.stop)
    return Column(tuple(dict.fromkeys(atoms)), range(start, stop) if start < stop else range(0))


def box_around(rows: Sequence[Row], arity: int) -> Box:
    return tuple(Column(tuple(dict.fromkeys(row[place] for row in rows))) for place in range(arity))


class Extents:
    def __init__(self, problem: Problem) -> None:
        self.bounds = {bound.relation: bound for bound in problem.bounds}
        self._anything = Column(problem.atoms, ANY_INTEGER)
        self._columns: dict[Node, Box] = {}
        self._wide: dict[Node, bool] = {}
        self._walks: dict[Node, int] = {}

    def columns(self, node: Node) -> Box:
        """A box that holds every value of the set, in every state and for every binding."""
        if (box := self._columns.get(node)) is None:
            box = self._columns[node] = self._box(node)
        return box

    def wide(self, node: Node) -> bool:
        """Whether the set is spelt with a range of integers that had better not be listed."""
        if (wide := self._wide.get(node)) is None:
            wide = self._wide[node] = self._is_wide(node)
        return wide

    def implicit(self, node: Node) -> bool:
        """Whether testing tuples against the set's parts is cheaper than listing it."""
        return self.wide(node) or 0 < self._walk(node) <= _LONGEST_WALK

    def _box(self, node: Node) -> Box:
        args, box = node.args, self.columns
        match node.op:
            case Op.RELATION:
                bound = self.bounds[node.data]
                return _across([box_around(bound.lower, node.arity), *bound.boxes])
            case Op.CONSTANT:
                return box_around(node.data[1], node.arity)
            case Op.INTEGERS | Op.SUCCESSOR:
                return (Column((), node.data),) * node.arity
            case Op.SINGLETON:
                return (Column((args[0].data,)) if args[0].op is Op.LITERAL else Column((), ANY_INTEGER),)
            case Op.IDENTITY:
                return box(args[0]) * 2
            case Op.UNION | Op.OVERRIDE | Op.IF:
                return _across([box(arg) for arg in args if arg.arity])
            case Op.INTERSECT:
                return tuple(map(common, box(args[0]), box(args[1])))
            case Op.DIFFERENCE | Op.CLOSURE | Op.CLOSURE_ABOVE | Op.PRIME:
                return box(args[0])
            case Op.DOMAIN:
                return (common(box(args[1])[0], box(args[0])[0]), *box(args[1])[1:])
            case Op.RANGE:
                return (*box(args[0])[:-1], common(box(args[0])[-1], box(args[1])[0]))
            case Op.PRODUCT:
                return box(args[0]) + box(args[1])
            case Op.JOIN:
                left, right = (box(arg) if arg.arity > 1 else () for arg in args)
                return left[:-1] + right[1:]
            case Op.TRANSPOSE:
                return box(args[0])[::-1]
            case Op.COMPREHENSION:
                return box(args[1]) + (box(args[2]) if args[2].arity else ())
        return (self._anything,) * node.arity

    def _is_wide(self, node: Node) -> bool:
        match node.op:
            case Op.INTEGERS | Op.SUCCESSOR:
                return bool(node.data.stop - node.data.start > _WIDEST_LISTED)
            case Op.INTERSECT:
                return all(map(self.wide, node.args))
            case Op.DIFFERENCE | Op.RANGE:
                return self.wide(node.args[0])
            case Op.DOMAIN:
                return self.wide(node.args[1])
            case op if op in _COMBINING or op in _SOURCES or op is Op.COMPREHENSION:
                return any(self.wide(arg) for arg in node.args if arg.arity > 0)
        return False

    def _walk(self, node: Node) -> int:
        """How many terms a membership test would visit, or 0 if it would save nothing."""
        if (walk := self._walks.get(node)) is None:
            walk = 0
            if node.op in _SOURCES or node.op in _COMBINING:
                inner = sum(self._walk(arg) for arg in node.args if arg.arity > 0)
                walk = inner + len(node.args) + 1 if inner or node.op in _SOURCES else 0
            self._walks[node] = walk
        return walk


def _across(boxes: list[Box]) -> Box:
    return tuple(map(covering, zip(*boxes, strict=True)))
