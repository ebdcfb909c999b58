"""Index arithmetic on flat integer arrays, and the limit on their size."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

MOST_ENTRIES = 12_000_000


class Overflow(Exception):
    """The circuit would pass a limit on size. The message completes "this needs ..."."""


def reserve(entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise Overflow(f"{entries:,} tuples or cases, over the limit of {MOST_ENTRIES:,}")


def filled(count: int | tuple[int, ...], value: int) -> Ints:
    array = np.empty(count, np.int64)
    array.fill(value)
    return array


def columns(*parts: Ints) -> Ints:
    """[n] or [n, k] each -> [n, total k], side by side."""
    return np.concatenate([part[:, None] if part.ndim == 1 else part for part in parts], axis=1)


def runs(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """[n], [n] -> for each place in each run, [total] its run's index and [total] the place."""
    ends = sizes.cumsum()
    total = int(ends[-1]) if len(ends) else 0
    reserve(total)
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(total) + (starts - ends + sizes)[owners]


def firsts(keys: Ints) -> Flags:
    """[n] sorted -> [n], true where a key differs from the one before."""
    flags = np.empty(len(keys), np.bool_)
    flags[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=flags[1:])
    return flags


def distinct(keys: Ints) -> Ints:
    """[n] -> the different keys, sorted. Several times faster than `np.unique` on small arrays."""
    keys = np.sort(keys)
    return keys[firsts(keys)]


def ranks(groups: Ints) -> Ints:
    """[n] sorted -> [n], each entry's place within its group."""
    return np.arange(len(groups)) - groups.searchsorted(groups)


def earlier_pairs(groups: Ints) -> tuple[Ints, Ints]:
    """[n] sorted -> the indices (later, earlier) of every two entries of one group."""
    starts = groups.searchsorted(groups)
    return runs(starts, np.arange(len(groups)) - starts)


def pack(*tables: Ints) -> list[Ints]:
    """[n, k] each, not negative -> [n] each: keys that compare as the rows do, across all the tables."""
    width = tables[0].shape[1]
    if width == 1:
        return [table[:, 0] for table in tables]
    bits = max(int(table.max(initial=0)) for table in tables).bit_length()
    if bits * width > 62:
        lead, bits = bits, max(int(table[:, 1:].max(initial=0)) for table in tables).bit_length()
        if lead + bits * (width - 1) > 62:
            order = np.unique(np.concatenate(tables), axis=0, return_inverse=True)[1].ravel()
            return np.split(order, np.cumsum([len(table) for table in tables[:-1]], dtype=np.int64))
    weights = np.array([1 << bits * place for place in range(width - 1, -1, -1)])
    return [table @ weights for table in tables]


def classify(table: Ints) -> tuple[Ints, Ints]:
    """[n, k] -> its different rows in order [m, k], and [n] which of those each row is."""
    (keys,) = pack(table)
    order = keys.argsort(kind="stable")
    new = firsts(keys[order])
    classes = np.empty(len(keys), np.int64)
    classes[order] = new.cumsum() - 1
    return table[order[new]], classes


def merge(probes: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """[n, k], [m, k] -> the indices (probe, target) of every two equal rows, in order of probe."""
    probe_keys, target_keys = pack(probes, targets)
    order = target_keys.argsort(kind="stable")
    target_keys = target_keys[order]
    starts = target_keys.searchsorted(probe_keys)
    owners, places = runs(starts, target_keys.searchsorted(probe_keys, "right") - starts)
    return owners, order[places]


def grown(array: Ints, size: int) -> Ints:
    """The array itself if it has `size` rows, or else a copy with room to spare, padded with 0."""
    if size <= len(array):
        return array
    larger = np.zeros((2 * size, *array.shape[1:]), np.int64)
    larger[: len(array)] = array
    return larger
