"""Exact integers as bit vectors. Each carries an interval, which gives it just the width it needs."""

from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Flags, Ints, Overflow, columns, filled, firsts, reserve
from relmodel.circuit.counters import pair_up
from relmodel.circuit.gates import FALSE, TRUE, Circuit

MOST_BITS = 4096


class Words(NamedTuple):
    """[n, width] literals in two's complement, lowest bit first. Each value is in `low`..`high`."""

    bits: Ints
    low: int
    high: int

    @property
    def signs(self) -> Ints:
        return self.bits[:, -1]

    def take(self, rows: Ints | Flags | slice) -> "Words":
        return Words(self.bits[rows], self.low, self.high)


def width_of(low: int, high: int) -> int:
    width = max(high, ~low, 0).bit_length() + 1
    if width > MOST_BITS:
        raise Overflow(f"integers of over {MOST_BITS:,} bits, which is the limit")
    return width


def resized(bits: Ints, width: int) -> Ints:
    """[n, w] -> [n, width], cut short or with the sign repeated."""
    reserve(len(bits) * width)
    return bits[:, np.minimum(np.arange(width), bits.shape[1] - 1)]


def fitted(bits: Ints, low: int, high: int) -> Words:
    """Words for values known to lie in the interval, of which `bits` has at least the low bits."""
    bits = resized(bits, width_of(low, high))
    if low >= 0:
        bits[:, -1] = FALSE
    return Words(bits, low, high)


def constants(values: list[int]) -> Words:
    low, high = min(values, default=0), max(values, default=0)
    width = width_of(low, high)
    size = (width + 7) // 8
    raw = b"".join(value.to_bytes(size, "little", signed=True) for value in values)
    bits = np.unpackbits(np.frombuffer(raw, np.uint8).reshape(-1, size), axis=1, bitorder="little")
    return Words(bits[:, :width].astype(np.int64), low, high)


def repeated(value: int, count: int) -> Words:
    return constants([value]).take(filled(count, 0))


def numbers(bits: Flags) -> list[int]:
    """[n, width] -> the n values."""
    width = bits.shape[1]
    rows = np.packbits(bits, axis=1, bitorder="little")
    values = (int.from_bytes(row.tobytes(), "little") for row in rows)
    return [value - (value >> (width - 1) << width) for value in values]


def aligned(left: Words, right: Words) -> tuple[Ints, Ints]:
    width = max(left.bits.shape[1], right.bits.shape[1])
    return resized(left.bits, width), resized(right.bits, width)


def equal(circuit: Circuit, left: Words, right: Words) -> Ints:
    if left.high < right.low or right.high < left.low:
        return filled(len(left.bits), FALSE)
    return circuit.any_across(circuit.differ(*aligned(left, right))) ^ 1


def less(circuit: Circuit, left: Words, right: Words) -> Ints:
    if left.high < right.low or right.high <= left.low:
        return filled(len(left.bits), int(left.high < right.low))
    first, second = aligned(left, right)
    first[:, -1] ^= 1
    second[:, -1] ^= 1
    below = filled(len(first), FALSE)
    for place in range(first.shape[1]):
        below = circuit.majority(first[:, place] ^ 1, second[:, place], below)
    return below


def within(circuit: Circuit, words: Words, values: range) -> Ints:
    count = len(words.bits)
    below = less(circuit, words, repeated(values.start, count))
    return circuit.either(below, less(circuit, repeated(values.stop - 1, count), words)) ^ 1


def choose(circuit: Circuit, conditions: Ints, then: Words, otherwise: Words) -> Words:
    bits = circuit.choose(conditions[:, None], *aligned(then, otherwise))
    return Words(bits, min(then.low, otherwise.low), max(then.high, otherwise.high))


def masked(circuit: Circuit, conditions: Ints, words: Words) -> Words:
    """Each value where its condition holds, and else 0."""
    bits = circuit.both(conditions[:, None], words.bits)
    return Words(bits, min(words.low, 0), max(words.high, 0))


def add(circuit: Circuit, left: Words, right: Words) -> Words:
    low, high = left.low + right.low, left.high + right.high
    return _ripple(circuit, left.bits, right.bits, filled(len(left.bits), FALSE), low, high)


def subtract(circuit: Circuit, left: Words, right: Words) -> Words:
    low, high = left.low - right.high, left.high - right.low
    return _ripple(circuit, left.bits, right.bits ^ 1, filled(len(left.bits), TRUE), low, high)


def negated_if(circuit: Circuit, conditions: Ints, words: Words) -> Words:
    flipped = circuit.differ(conditions[:, None], words.bits)
    low, high = min(words.low, -words.high), max(words.high, -words.low)
    return _ripple(circuit, flipped, np.zeros_like(flipped), conditions, low, high)


def _ripple(circuit: Circuit, left: Ints, right: Ints, carry: Ints, low: int, high: int) -> Words:
    width = width_of(low, high)
    left, right = resized(left, width), resized(right, width)
    carries = [carry]
    for place in range(width - 1):
        carries.append(circuit.majority(left[:, place], right[:, place], carries[-1]))
    return fitted(circuit.differ(circuit.differ(left, right), columns(*carries)), low, high)


def total_by(circuit: Circuit, groups: Ints, words: Words, count: int) -> Words:
    """[n] sorted, n words -> `count` words, the sum of each group's."""
    longest = int(np.bincount(groups).max(initial=0))
    low, high = min(words.low, 0), max(words.high, 0)
    words = Words(words.bits, low, high)
    while not firsts(groups).all():
        groups, left, right = pair_up(groups, words.bits)
        words = add(circuit, words._replace(bits=left), words._replace(bits=right))
    bits = np.zeros((count, words.bits.shape[1]), np.int64)
    bits[groups] = words.bits
    return fitted(bits, low * longest, high * longest)


def select_by(circuit: Circuit, groups: Ints, selectors: Ints, words: Words, count: int) -> Words:
    """The word of each group's one selector that holds, or 0 if none does."""
    width = words.bits.shape[1]
    places = (groups[:, None] * width + np.arange(width)).ravel()
    bits = circuit.select_by(places, selectors.repeat(width), words.bits.ravel(), count * width)
    return Words(bits.reshape(count, width), min(words.low, 0), max(words.high, 0))


def wrapped(words: Words, width: int) -> Words:
    if width == 0:
        return repeated(0, len(words.bits))
    if words.bits.shape[1] <= width:
        return words
    return Words(words.bits[:, :width], -(1 << width - 1), (1 << width - 1) - 1)


def unsigned(words: Words, width: int) -> Words:
    if words.low >= 0 and words.high < 1 << width:
        return words
    return fitted(words.bits, 0, (1 << width) - 1)
