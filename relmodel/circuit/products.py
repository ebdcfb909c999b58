"""Multiplication, division and shifts of exact bit vectors."""

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Overflow, columns, filled, reserve
from relmodel.circuit.gates import FALSE, Circuit
from relmodel.circuit.words import MOST_BITS, Words, fitted

_WIDEST_FACTOR = 320
_GATES_PER_DIGIT = 4


def multiply(circuit: Circuit, left: Words, right: Words) -> Words:
    """Long multiplication, adding the partial products of all rows pairwise."""
    corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    left, right = _in_fixed_order(left, right)
    count, width = right.bits.shape
    _reserve_square(count, width, left.bits.shape[1])
    if width == 1:
        partial = words.repeated(0, count)
    else:
        terms = 1 << (width - 2).bit_length()
        digits = columns(right.bits[:, :-1], filled((count, terms - width + 1), FALSE))
        partial = words.masked(circuit, digits.ravel(), left.take(np.arange(count).repeat(terms)))
        for level in range(terms.bit_length() - 1):
            even, odd = partial.take(slice(0, None, 2)), partial.take(slice(1, None, 2))
            partial = words.add(circuit, even, _doubled(odd, 1 << level))
    if right.low < 0:
        partial = words.subtract(
            circuit, partial, _doubled(words.masked(circuit, right.signs, left), width - 1)
        )
    return fitted(partial.bits, min(corners), max(corners))


def _reserve_square(count: int, width: int, other: int) -> None:
    if width * other > _WIDEST_FACTOR**2:
        raise Overflow(
            f"a product or quotient of {max(width, other):,}-bit numbers; the limit is {_WIDEST_FACTOR}"
        )
    reserve(count * width * other * _GATES_PER_DIGIT)


def _in_fixed_order(left: Words, right: Words) -> tuple[Words, Words]:
    """Order the factors so that `a * b` and `b * a` are one circuit, which no solver would find out."""
    if left[1:] != right[1:]:
        return (
            (left, right)
            if (left.high - left.low, left.low) > (right.high - right.low, right.low)
            else (right, left)
        )
    first, second = words.aligned(left, right)
    rows, place = np.arange(len(first)), (first != second).argmax(axis=1)
    swap = (first[rows, place] < second[rows, place])[:, None]
    return left._replace(bits=np.where(swap, second, first)), left._replace(
        bits=np.where(swap, first, second)
    )


def _doubled(value: Words, times: int) -> Words:
    words.width_of(value.low << times, value.high << times)
    bits = columns(filled((len(value.bits), times), FALSE), value.bits)
    return Words(bits, value.low << times, value.high << times)


def _halved(value: Words, times: int) -> Words:
    bits = value.bits[:, min(times, value.bits.shape[1] - 1) :]
    return Words(bits, value.low >> times, value.high >> times)


def _magnitude(circuit: Circuit, value: Words) -> Words:
    if value.low >= 0:
        return value
    return fitted(words.negated_if(circuit, value.signs, value).bits, 0, max(value.high, -value.low))


def _long_division(circuit: Circuit, dividend: Words, divisor: Words) -> tuple[Words, Words]:
    """The quotient and remainder of the magnitudes. With a divisor of 0 they are 0 and the dividend."""
    dividend, divisor = _magnitude(circuit, dividend), _magnitude(circuit, divisor)
    count, width = dividend.bits.shape
    _reserve_square(count, width, width)
    nonzero = circuit.any_across(divisor.bits)
    rest, digits = words.repeated(0, count), [filled(count, FALSE)]
    for place in reversed(range(width - 1)):
        rest = Words(columns(dividend.bits[:, place], rest.bits), 0, 2 * rest.high + 1)
        reduced = words.subtract(circuit, rest, divisor)
        digits.append(circuit.both(reduced.signs ^ 1, nonzero))
        most = min(rest.high, divisor.high - 1) if divisor.low > 0 else rest.high
        rest = fitted(words.choose(circuit, reduced.signs, rest, reduced).bits, 0, most)
    return fitted(columns(*reversed(digits)), 0, dividend.high // max(divisor.low, 1)), rest


def divide(circuit: Circuit, dividend: Words, divisor: Words) -> Words:
    quotient, _ = _long_division(circuit, dividend, divisor)
    if dividend.low >= 0 and divisor.low >= 0:
        return quotient
    return words.negated_if(circuit, circuit.differ(dividend.signs, divisor.signs), quotient)


def remainder(circuit: Circuit, dividend: Words, divisor: Words) -> Words:
    _, rest = _long_division(circuit, dividend, divisor)
    return rest if dividend.low >= 0 else words.negated_if(circuit, dividend.signs, rest)


def shift_left(circuit: Circuit, value: Words, amount: Words) -> Words:
    """floor(value * 2**amount), for an amount of either sign."""
    size = _magnitude(circuit, amount)
    upward = downward = value
    if amount.high > 0:
        farthest = min(amount.high, MOST_BITS)
        low, high = min(value.low, value.low << farthest), max(value.high, value.high << farthest)
        width = words.width_of(low, high)
        for place in range(farthest.bit_length()):
            moved = columns(filled((len(value.bits), 1 << place), FALSE), upward.bits)
            bits = circuit.choose(
                size.bits[:, [place]], words.resized(moved, width), words.resized(upward.bits, width)
            )
            upward = Words(bits, low, high)
    if amount.low < 0:
        for place in range(size.bits.shape[1] - 1):
            halved = _halved(downward, min(1 << place, MOST_BITS))
            downward = words.choose(circuit, size.bits[:, place], halved, downward)
    return downward if amount.high <= 0 else words.choose(circuit, amount.signs, downward, upward)


def shift_right(circuit: Circuit, value: Words, amount: Words) -> Words:
    return shift_left(circuit, value, words.subtract(circuit, words.repeated(0, len(amount.bits)), amount))
