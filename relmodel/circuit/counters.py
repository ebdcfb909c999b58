"""Counting in unary, which propagates far better than adders do. Groups are sorted throughout."""

import numpy as np

from relmodel.circuit.arrays import Ints, columns, earlier_pairs, filled, firsts, ranks
from relmodel.circuit.gates import FALSE, TRUE, Circuit

_MOST_PAIRWISE = 10
_CHUNK = 4


def at_most_one(circuit: Circuit, groups: Ints, literals: Ints, count: int) -> Ints:
    """[n], [n] -> [count]. A long group is cut into chunks, of which at most one may be inhabited."""
    owners, clashes = [], []
    while True:
        places = ranks(groups)
        last_round = places.max(initial=0) < _MOST_PAIRWISE
        opens = places == 0 if last_round else places % _CHUNK == 0
        chunks = opens.cumsum() - 1
        later, earlier = earlier_pairs(chunks)
        owners.append(groups[later])
        clashes.append(circuit.both(literals[later], literals[earlier]))
        if last_round:
            return circuit.any_by(np.concatenate(owners), np.concatenate(clashes), count) ^ 1
        groups = groups[opens]
        literals = circuit.any_by(chunks, literals, len(groups))


def pair_up(groups: Ints, rows: Ints) -> tuple[Ints, Ints, Ints]:
    """[n], [n, k] -> [m] groups and two [m, k] halves: neighbours, with 0 beside an odd one out."""
    even = ranks(groups) & 1 == 0
    left = rows[even]
    right = np.zeros_like(left)
    right[(even.cumsum() - 1)[~even]] = rows[~even]
    return groups[even], left, right


def at_least(circuit: Circuit, groups: Ints, literals: Ints, count: int, most: int) -> Ints:
    """[n], [n] -> [count, most + 1], where column k says that at least k literals hold: a totalizer."""
    certain = np.bincount(groups[literals == TRUE], minlength=count)
    groups, tallies = groups[literals > TRUE], literals[literals > TRUE][:, None]
    needed = most - int(certain.min(initial=most))
    while needed > 0 and not firsts(groups).all():
        groups, left, right = pair_up(groups, tallies)
        tallies = _merged(circuit, left, right, needed)
    result = np.zeros((count, max(most, 1) + 1), np.int64)
    result[groups, 1 : 1 + tallies.shape[1]] = tallies
    result[:, 0] = TRUE
    shifted = np.maximum(np.arange(most + 1) - certain[:, None], 0)
    return np.take_along_axis(result, shifted, axis=1)


def _merged(circuit: Circuit, left: Ints, right: Ints, most: int) -> Ints:
    """[n, k], [n, k] -> [n, min(2k, most)], all in unary."""
    count, width = left.shape
    total = min(2 * width, most)
    first, second = np.divmod(np.arange(1, (width + 1) ** 2), width + 1)
    first, second = first[first + second <= total], second[first + second <= total]
    always = filled(count, TRUE)
    ways = circuit.both(columns(always, left)[:, first], columns(always, right)[:, second])
    sums = np.arange(count)[:, None] * total + (first + second - 1)
    possible = ways != FALSE
    return circuit.any_by(sums[possible], ways[possible], count * total).reshape(count, total)
