"""What numbers mean: exact, or two's complement at a width, on the kernel's exact integers."""

from typing import NamedTuple

from relmodel.kernel.build import constant, literal, make
from relmodel.kernel.nodes import NUMBER, Node, Op

_OPERATORS = {
    "add": Op.ADD,
    "sub": Op.SUBTRACT,
    "mul": Op.MULTIPLY,
    "div": Op.DIVIDE,
    "rem": Op.REMAINDER,
    "<<": Op.SHIFT_LEFT,
    ">>": Op.SHIFT_RIGHT,
    ">>>": Op.SHIFT_RIGHT,
}
_ZERO = literal(0)


def integers_of(width: int) -> range:
    return range(-(1 << width - 1), 1 << width - 1) if width else range(0)


def width_for(*values: int) -> int:
    """The least width that holds all the values."""
    return max((~value if value < 0 else value).bit_length() for value in values) + 1


class Arithmetic(NamedTuple):
    """`width` is that of `Int`. Results wrap at `wrap` bits, or are exact if that is None."""

    width: int
    wrap: int | None

    @property
    def integers(self) -> range:
        return integers_of(self.width)

    @property
    def has_atoms(self) -> bool:
        """Under `0 Int`, Alloy still computes, but a number used as a set is empty."""
        return self.wrap is None or self.width > 0

    def literal(self, value: int) -> Node:
        if self.wrap is None:
            return literal(value)
        half = 1 << self.wrap - 1
        return literal((value + half) % (2 * half) - half)

    def result(self, number: Node) -> Node:
        return number if self.wrap is None else Node(Op.WRAP, (number,), self.wrap)

    def as_set(self, term: Node) -> Node:
        if term.arity != NUMBER:
            return term
        return make(Op.SINGLETON, term) if self.has_atoms else constant(1)

    def as_number(self, term: Node) -> Node:
        if term.arity == NUMBER:
            return term
        if term.op is Op.SINGLETON:
            return term.args[0]
        if term.op is Op.IF and any(branch.op is Op.SINGLETON for branch in term.args[1:]):
            condition, then, otherwise = term.args
            return make(Op.IF, condition, self.as_number(then), self.as_number(otherwise))
        return self.result(make(Op.SUM, term))

    def apply(self, operator: str, left: Node, right: Node) -> Node:
        op = _OPERATORS[operator]
        if operator == ">>>":
            left = self._zero_filled(left)
        if self.wrap is None:
            return make(op, left, right)
        if op in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT):
            # Like a processor, Alloy reads only the bits of the amount that can count up to the width.
            right = _unsigned(right, (self.wrap - 1).bit_length())
        exact = make(op, left, right)
        if op is Op.DIVIDE and (right.op is not Op.LITERAL or right is _ZERO):
            exact = make(Op.ADD, exact, make(Op.IF, make(Op.SAME, right, _ZERO), _opposite_sign(left), _ZERO))
        return self.result(exact)

    def _zero_filled(self, number: Node) -> Node:
        if self.wrap is not None:
            return _unsigned(number, self.wrap)
        return make(Op.IF, make(Op.LESS, number, _ZERO), _unsigned(number, self.width), number)


def _unsigned(number: Node, width: int) -> Node:
    return Node(Op.UNSIGNED, (number,), width) if width else _ZERO


def _opposite_sign(number: Node) -> Node:
    """What Alloy's divider yields for a divisor of zero."""
    otherwise = make(Op.IF, make(Op.LESS, _ZERO, number), literal(-1), _ZERO)
    return make(Op.IF, make(Op.LESS, number, _ZERO), literal(1), otherwise)
