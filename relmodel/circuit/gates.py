"""A boolean circuit that is built a batch at a time, folds constants and shares equal gates."""

import numpy as np

from relmodel.circuit.arrays import Ints, Overflow, columns, distinct, filled, grown

FALSE, TRUE = 0, 1

# An AND lists its inputs. The other kinds list binary clauses that all hold when the gate does:
# SELECT has (not selector, value) for selectors of which exactly one holds, MAJORITY its three pairs.
INPUT, AND, SELECT, MAJORITY = range(4)

MOST_GATES = 9_000_000
_LOW_HALF = (1 << 32) - 1


class Circuit:
    """Gate `v` has kind `kinds[v]` and inputs `pool[starts[v]:][:sizes[v]]`.

    `required` collects the literals that hold in every solution. Operands of one call have one shape.
    """

    def __init__(self) -> None:
        self.count = 1
        self.kinds, self.starts, self.sizes, self.pool = (np.zeros(4096, np.int64) for _ in range(4))
        self.pool_size = 0
        self.required: list[Ints] = []
        self._shared: dict[int, dict[bytes, int]] = {AND: {}, SELECT: {}, MAJORITY: {}}
        self._made = 0

    def inputs(self, count: int) -> Ints:
        """-> [count] new free variables."""
        self._made += count
        return 2 * self._allocate(count)

    def require(self, literals: Ints) -> None:
        self.required.append(literals.ravel())

    def both(self, left: Ints, right: Ints) -> Ints:
        low, high = np.minimum(left, right), np.maximum(left, right)
        result: Ints = high * ((low == TRUE) | (low == high))
        needed = (low > TRUE) & ((low ^ high) > 1)
        if np.count_nonzero(needed):
            result[needed] = self._fixed(AND, columns(low[needed], high[needed]))
        return result

    def either(self, left: Ints, right: Ints) -> Ints:
        return self.both(left ^ 1, right ^ 1) ^ 1

    def differ(self, left: Ints, right: Ints) -> Ints:
        sign = (left ^ right) & 1
        low, high = np.minimum(left, right) & ~1, np.maximum(left, right) & ~1
        result: Ints = high * (low == FALSE)
        needed = (low != FALSE) & (low != high)
        if np.count_nonzero(needed):
            low, high = low[needed], high[needed]
            result[needed] = self._fixed(SELECT, columns(low ^ 1, high ^ 1, low, high))
        return result ^ sign

    def choose(self, condition: Ints, then: Ints, otherwise: Ints) -> Ints:
        """If-then-else. The operands are broadcast."""
        condition, then, otherwise = np.broadcast_arrays(condition, then, otherwise)
        result: Ints = np.where(condition == TRUE, then, otherwise)
        undecided = (condition > TRUE) & (then != otherwise)
        plain = undecided & ((then <= TRUE) | (otherwise <= TRUE))
        if np.count_nonzero(plain):
            test, yes, no = condition[plain], then[plain], otherwise[plain]
            swap = yes > TRUE
            fixed, other = np.where(swap, no, yes), np.where(swap, yes, no)
            result[plain] = self.both(test ^ swap ^ 1, other ^ fixed) ^ fixed
        needed = undecided ^ plain
        if np.count_nonzero(needed):
            test = condition[needed]
            result[needed] = self._fixed(SELECT, columns(test ^ 1, then[needed], test, otherwise[needed]))
        return result

    def majority(self, first: Ints, second: Ints, third: Ints) -> Ints:
        """[n], [n], [n] -> [n]"""
        ordered = columns(first, second, third)
        ordered.sort(axis=1)
        low, middle, high = ordered.T
        result: Ints = middle.copy()
        fixed = low <= TRUE
        if np.count_nonzero(fixed):
            sign = low[fixed]
            result[fixed] = self.both(middle[fixed] ^ sign, high[fixed] ^ sign) ^ sign
        needed = ~fixed & (low != middle) & (middle != high)
        if np.count_nonzero(needed):
            result[needed] = self._fixed(MAJORITY, ordered[needed][:, [0, 1, 0, 2, 1, 2]])
        return result

    def all_by(self, groups: Ints, literals: Ints, count: int) -> Ints:
        """[n], [n] -> [count], the conjunction of each group's literals."""
        result = filled(count, TRUE)
        keys = distinct((groups << 32 | literals)[literals != TRUE])
        if not len(keys):
            return result
        groups, literals = keys >> 32, keys & _LOW_HALF
        false = literals == FALSE
        false[1:] |= (keys[1:] ^ keys[:-1]) == 1
        result[groups] = literals
        result[groups[false]] = FALSE
        sizes = np.bincount(groups, minlength=count)
        needed = (sizes > 1) & (result != FALSE)
        if np.count_nonzero(needed):
            result[needed] = self._ragged(AND, literals[needed[groups]], sizes[needed])
        return result

    def any_by(self, groups: Ints, literals: Ints, count: int) -> Ints:
        return self.all_by(groups, literals ^ 1, count) ^ 1

    def all_across(self, literals: Ints) -> Ints:
        """[n, k] -> [n]"""
        count, width = literals.shape
        return self.all_by(np.arange(count).repeat(width), literals.ravel(), count)

    def any_across(self, literals: Ints) -> Ints:
        return self.all_across(literals ^ 1) ^ 1

    def select_by(self, groups: Ints, selectors: Ints, values: Ints, count: int) -> Ints:
        """[n] each -> [count]: whether some selector of the group holds together with its value.

        What is required must allow at most one selector per group. The clauses then need no variable
        per pair, and propagate a value as soon as its selector is known.
        """
        live = (selectors != FALSE) & (values != FALSE)
        groups, selectors, values = groups[live], selectors[live], values[live]
        open_pairs = np.bincount(groups[(selectors != TRUE) & (values != TRUE)], minlength=count)
        needed = open_pairs > 1
        plain = ~needed[groups]
        result = self.any_by(groups[plain], self.both(selectors[plain], values[plain]), count)
        if np.count_nonzero(needed):
            groups, selectors, values = groups[~plain], selectors[~plain], values[~plain]
            gated = needed.nonzero()[0]
            some = self.any_by(groups, selectors, count)[gated]
            pairs = np.concatenate([columns(selectors ^ 1, values), columns(some, filled(len(some), FALSE))])
            owners = np.concatenate([groups, gated])
            inputs = pairs[owners.argsort(kind="stable")].ravel()
            result[gated] = self._ragged(SELECT, inputs, 2 * np.bincount(owners)[gated])
        return result

    def _fixed(self, kind: int, inputs: Ints) -> Ints:
        """[n, k] -> [n] gates."""
        count, width = inputs.shape
        keys = inputs.astype(np.int32, order="C").view(f"V{4 * width}").ravel().tolist()
        return self._share(kind, keys, inputs.ravel(), filled(count, width))

    def _ragged(self, kind: int, inputs: Ints, sizes: Ints) -> Ints:
        """[total], [n] -> [n] gates."""
        raw = inputs.astype(np.int32).tobytes()
        ends = (4 * sizes.cumsum()).tolist()
        keys = [raw[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        return self._share(kind, keys, inputs, sizes)

    def _share(self, kind: int, keys: list[bytes], inputs: Ints, sizes: Ints) -> Ints:
        # Each key is offered a number; one that is already known leaves its number unused.
        first = self.count
        offered = self._allocate(len(keys))
        found = map(self._shared[kind].setdefault, keys, range(first, self.count))
        gates = np.fromiter(found, np.int64, len(keys))
        new = gates == offered
        made, inputs, sizes = gates[new], inputs[new.repeat(sizes)], sizes[new]
        self.count = int(made[-1]) + 1 if len(made) else first
        self._made += len(made)
        self.kinds[made], self.sizes[made] = kind, sizes
        self.starts[made] = sizes.cumsum() - sizes + self.pool_size
        end = self.pool_size + len(inputs)
        self.pool = grown(self.pool, end)
        self.pool[self.pool_size : end] = inputs
        self.pool_size = end
        return 2 * gates

    def _allocate(self, count: int) -> Ints:
        if self._made + count > MOST_GATES:
            raise Overflow(f"over {MOST_GATES:,} variables and gates, which is the limit")
        self.count += count
        if self.count > len(self.kinds):
            self.kinds, self.starts, self.sizes = (
                grown(array, self.count) for array in (self.kinds, self.starts, self.sizes)
            )
        return np.arange(self.count - count, self.count)
