"""What can be asked of sets and numbers: inclusion, size, sums and arithmetic."""

from relmodel.kernel.evaluate.algebra import difference, some, union
from relmodel.kernel.evaluate.sets import Family, Identity, Lazy, Order, Product, Set, Union, Wide, listed
from relmodel.kernel.nodes import Row
from relmodel.kernel.problem import TooLarge

_LONGEST_SHIFT = 1 << 16


def subset(left: Set, right: Set) -> bool:
    if isinstance(left, Lazy):
        return not some(difference(left, right))
    if isinstance(right, Product):
        starts = frozenset([row[: right.split] for row in left])
        return subset(starts, right.left) and subset(frozenset([r[right.split :] for r in left]), right.right)
    return all(map(right.__contains__, left)) if isinstance(right, Lazy) else left <= right


def equal(left: Set, right: Set) -> bool:
    if isinstance(left, Lazy) or isinstance(right, Lazy):
        return subset(left, right) and subset(right, left)
    return left == right


def none_one_or_many(rows: Set) -> int:
    """The size if it is 0 or 1, and otherwise a larger number."""
    if not isinstance(rows, Lazy):
        return len(rows)
    seen: set[Row] = set()
    for row in rows:
        seen.add(row)
        if len(seen) > 1:
            break
    return len(seen)


def count(rows: Set) -> int:
    match rows:
        case Wide():
            return rows.size
        case Product():
            return count(rows.left) * count(rows.right)
        case Identity():
            return count(rows.atoms)
        case Order():
            steps = rows.span.stop - rows.span.start - 1
            return steps * (steps + 1) // 2 if rows.far else steps
        case Union():
            *rest, last = rows.parts
            return count(last) + count(difference(union(*rest), last))
        case Family():
            return sum(count(rows.tails(head)) for head in listed(rows.heads))
    return len(listed(rows))


def total(atoms: Set) -> int:
    if isinstance(atoms, Wide):
        return sum((run.start + run.stop - 1) * (run.stop - run.start) // 2 for run in atoms.runs())
    return sum([atom for (atom,) in listed(atoms) if isinstance(atom, int)])


def quotient(dividend: int, divisor: int) -> int:
    size = abs(dividend) // abs(divisor) if divisor else 0
    return size if (dividend < 0) == (divisor < 0) else -size


def remainder(dividend: int, divisor: int) -> int:
    return dividend - divisor * quotient(dividend, divisor)


def shift(number: int, places: int) -> int:
    """floor(number * 2**places)."""
    if places <= 0 or not number:
        return number >> abs(places)
    if places > _LONGEST_SHIFT:
        raise TooLarge(f"it shifts by more than {_LONGEST_SHIFT:,} places")
    return number << places
