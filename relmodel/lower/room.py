"""How wide the default `Int` must be, so that the results which a model stores have room.

A result is stored where it is compared or joined with a cell: a relation or variable over all of `Int`.
Inputs lie in the first range. A stored result may feed a further one, but never one stored where it
came from, so a counter widens the range once and not for ever.
"""

from collections import Counter
from collections.abc import Mapping

from relmodel.kernel.nodes import BINDERS, FORMULA, NUMBER, Node, Op, Row
from relmodel.kernel.problem import Bound, Problem
from relmodel.lower.arithmetic import integers_of, width_for
from relmodel.lower.confined import overlap, variable_range
from relmodel.lower.estimates import (
    ZERO,
    Numbers,
    Shape,
    Slot,
    applied,
    cardinality,
    common,
    hull,
    joined,
    merged,
    set_total,
    total,
)
from relmodel.lower.scopes import MAX_WIDTH
from relmodel.source import Diagnostic, ModelError, Span

_LONGEST_CHAIN = 8

_Variables = Mapping[Node, Shape]


def room_for_results(problem: Problem, width: int) -> tuple[int, list[Diagnostic]]:
    """The width that is needed, given the first one. Refuses a `>>>` whose meaning would depend on it."""
    stored: dict[Node, Numbers] = {}
    needed, culprit = width, None
    for _ in range(_LONGEST_CHAIN):
        survey = _Survey(problem, integers_of(width), stored)
        if survey.width > needed:
            needed, culprit = survey.width, survey.widest
        if survey.stored == stored:
            break
        stored = survey.stored
    if needed <= MAX_WIDTH or culprit is None:
        return needed, []
    message = (
        f"a result stored here may need more than the {MAX_WIDTH} bits of `Int`; such values are not searched"
    )
    return MAX_WIDTH, [Diagnostic("warning", culprit, message, "write a width, as in `for 3 but 32 Int`")]


class _Survey:
    """One pass over the constraints, given what earlier passes found to be stored."""

    def __init__(self, problem: Problem, integers: range, earlier: Mapping[Node, Numbers]) -> None:
        self.stored = dict(earlier)
        self.width = 0
        self.widest: Span | None = None
        self._integers, self._earlier, self._spans = integers, earlier, problem.spans
        self._universe = len(problem.atoms) + integers.stop - integers.start
        self._bounds = {bound.relation: bound for bound in problem.bounds}
        self._shapes: dict[tuple[Node, frozenset[tuple[Node, Shape]]], Shape] = {}
        for constraint in problem.constraints:
            self._span = constraint.span
            self._shape(constraint.formula, {})

    def _shape(self, node: Node, variables: _Variables) -> Shape:
        """A number has the shape of its singleton, and a formula has none."""
        key = (node, frozenset([(free, variables[free]) for free in node.free]))
        if (shape := self._shapes.get(key)) is None:
            around = self._span
            self._span = self._spans.get(node, around) if node.args else around
            if node.op in BINDERS:
                shape = self._binder(node, variables)
            elif node.args:
                shape = self._operator(node, [self._shape(arg, variables) for arg in node.args])
            else:
                shape = self._leaf(node, variables)
            self._shapes[key], self._span = shape, around
        return shape

    def _leaf(self, node: Node, variables: _Variables) -> Shape:
        match node.op:
            case Op.VARIABLE:
                return variables[node]
            case Op.RELATION:
                return self._relation(node, self._bounds[node.data])
            case Op.CONSTANT:
                return _of_rows(*node.data)
            case Op.LITERAL:
                return _number(Numbers(node.data, node.data))
            case Op.INTEGERS | Op.SUCCESSOR:
                size = node.data.stop - node.data.start
                numbers = self._range(node, node.data)
                return (
                    (Slot(size, size, numbers),) if node.op is Op.INTEGERS else (Slot(size, 1, numbers),) * 2
                )
        return ()

    def _grows(self, values: range) -> bool:
        """Whether the range runs to an end of `Int`. One that literals confine does not."""
        return self._integers[0] in values or self._integers[-1] in values

    def _range(self, cell: Node, values: range) -> Numbers | None:
        if not self._grows(values):
            return Numbers(values[0], values[-1]) if values else None
        cells = frozenset([cell])
        first = Numbers(values[0], values[-1], False, cells, cells, 0)
        return hull((first, self._earlier.get(cell) if cell.op in (Op.RELATION, Op.VARIABLE) else None))

    def _relation(self, node: Node, bound: Bound) -> Shape:
        shapes = [_of_rows(node.arity, bound.lower)]
        shapes += [
            tuple(Slot(c.size, c.size, self._range(node, c.integers)) for c in box) for box in bound.boxes
        ]
        shape = merged(shapes, self._universe, together=True)
        return tuple(
            slot._replace(fan=1) if at in bound.determined else slot for at, slot in enumerate(shape)
        )

    def _binder(self, node: Node, variables: _Variables) -> Shape:
        variable, domain, body = node.args
        over = self._shape(domain, variables)
        own = tuple(self._own(variable, slot) for slot in over)
        if node.op is not Op.SOME_SET:
            numbers = own[0].numbers
            if (
                numbers
                and (values := variable_range(node))
                and not self._grows(overlap(values, self._integers))
            ):
                numbers = Numbers(values[0], values[-1])
            own = (Slot(1, 1, numbers),)
        elif any(part.op in (Op.ONE, Op.LONE) and part.args[0] is variable for part in body.args):
            own = tuple(Slot(1, 1, slot.numbers) for slot in own)
        inner = self._shape(body, {**variables, variable: own})
        if node.op is Op.SUM_OVER:
            return _number(total(cardinality(over), inner[0].numbers or ZERO))
        if node.op is Op.COMPREHENSION:
            size = over[0].size
            rest = (slot._replace(size=min(self._universe, slot.size * size)) for slot in inner)
            return (over[0]._replace(numbers=own[0].numbers), *rest)
        return ()

    def _own(self, variable: Node, slot: Slot) -> Slot:
        """A variable over `Int` itself is a cell of its own."""
        if slot.numbers and any(cell.op is Op.INTEGERS for cell in slot.numbers.cells):
            shared = frozenset(cell for cell in slot.numbers.inputs if cell.op is Op.INTEGERS)
            rest = slot.numbers._replace(
                cells=slot.numbers.cells - shared, inputs=slot.numbers.inputs - shared
            )
            return slot._replace(numbers=hull((rest, self._range(variable, self._integers))))
        return slot

    def _operator(self, node: Node, args: list[Shape]) -> Shape:
        first, last = args[0], args[-1]
        match node.op:
            case Op.IN | Op.EQUAL | Op.SAME | Op.LESS | Op.INTERSECT | Op.DIFFERENCE:
                for left, right in zip(first, last, strict=True):
                    self._meet(left, right, margin=int(node.op is Op.LESS))
                if node.op is Op.INTERSECT:
                    return tuple(map(common, first, last))
                return first if node.op is Op.DIFFERENCE else ()
            case Op.JOIN:
                self._meet(first[-1], last[0])
                return joined(first, last)
            case Op.DOMAIN:
                self._meet(first[0], last[0])
                return (common(first[0], last[0]), *last[1:])
            case Op.RANGE:
                self._meet(first[-1], last[0])
                return (*first[:-1], common(first[-1], last[0]))
            case Op.UNION:
                return merged(args, self._universe, together=True)
            case Op.OVERRIDE:
                either = merged(args, self._universe, together=False)
                keys, *rest = merged(args, self._universe, together=True)
                return (keys, *(a._replace(fan=b.fan) for a, b in zip(rest, either[1:], strict=True)))
            case Op.IF:
                return merged(args[1:], self._universe, together=False)
            case Op.PRODUCT:
                return first + last
            case Op.TRANSPOSE:
                return first[::-1]
            case Op.CLOSURE:
                return tuple(slot._replace(fan=slot.size) for slot in first)
            case Op.IDENTITY:
                return (first[0]._replace(fan=1),) * 2
        if node.arity == NUMBER and node.op is not Op.PRIME:
            return _number(self._arithmetic(node.op, first, last))
        return () if node.arity == FORMULA else first

    def _arithmetic(self, op: Op, first: Shape, last: Shape) -> Numbers:
        left = first[0].numbers or ZERO
        match op:
            case Op.COUNT:
                return Numbers(0, cardinality(first), True)
            case Op.SUM:
                return (hull((left, ZERO)) or ZERO) if first[0].fan <= 1 else set_total(first[0].fan, left)
            case Op.UNSIGNED:
                if left.low < 0:
                    raise ModelError.at(
                        self._span,
                        "`>>>` fills with zeros from the top bit, so on a number that may be negative "
                        "it needs a written width",
                        "add one to the scope, as in `for 3 but 8 Int`, or use `>>`",
                    )
                return left
        return applied(op, left, last[0].numbers or ZERO)

    def _meet(self, one: Slot, other: Slot, margin: int = 0) -> None:
        """Two columns are compared. With a `margin`, a cell must be able to go that much further."""
        left, right = one.numbers, other.numbers
        if not left or not right or not (left.computed or right.computed):
            return
        for target, result in ((left, right), (right, left)):
            if result.computed:
                wanted = Numbers(result.low - margin, result.high + margin, True, inputs=result.inputs)
                for cell in target.cells:
                    if not (self._earlier and cell in result.inputs):
                        self._store(cell, wanted)
        # `minus[total, fee] = price` stores in `total` as surely as `total = plus[price, fee]` does.
        if not (self._earlier or left.cells or right.cells) and (left.offset, right.offset) != (None, None):
            size = left.excess + right.excess + margin
            self._need(-size, size)

    def _store(self, cell: Node, result: Numbers) -> None:
        if result.low not in self._integers or result.high not in self._integers:
            self.stored[cell] = hull((self.stored.get(cell), result)) or result
            self._need(result.low, result.high)

    def _need(self, low: int, high: int) -> None:
        if (width := width_for(low, high)) > self.width:
            self.width, self.widest = width, self._span


def _number(numbers: Numbers) -> Shape:
    return (Slot(1, 1, numbers),)


def _of_rows(arity: int, rows: tuple[Row, ...]) -> Shape:
    slots = []
    for at in range(arity):
        atoms = {row[at] for row in rows}
        fans = Counter(row[:at] + row[at + 1 :] for row in rows)
        numbers = hull(Numbers(atom, atom) for atom in atoms if isinstance(atom, int))
        slots.append(Slot(len(atoms), max(fans.values(), default=0), numbers))
    return tuple(slots)
