"""Hands out atoms: those that each signature is sure to have, and those that it may have.

Atoms are set aside for a signature only where no other could hold them. So two instances that differ
by a renaming always differ by one that also maps the bounds to themselves.
"""

from collections.abc import Collection
from itertools import count, islice
from typing import NamedTuple

from relmodel.lower.scopes import DEFAULT_SIZE, Sizes
from relmodel.model import STRING, UNIV, Model, Sig
from relmodel.source import Diagnostic, ModelError

MAX_ATOMS = 200_000


class Share(NamedTuple):
    """`contested` says that a sibling may have some of the `possible` atoms instead."""

    certain: tuple[str, ...]
    possible: tuple[str, ...]
    contested: bool = False

    @property
    def fixed(self) -> bool:
        return len(self.certain) == len(self.possible)


def allocate(model: Model, sizes: Sizes, ordered: Collection[Sig]) -> dict[Sig, Share]:
    """Below an `ordered` signature nothing is certain, since that would fix positions in the order."""
    sigs = [sig for sig in model.sigs if sig.parent]
    tops = [sig for sig in sigs if sig.parent is UNIV]
    _limit({sig: sizes.most[sig] for sig in tops}, sizes)
    floating: set[Sig] = set()
    for sig in sigs:
        if sig in floating or (sig in ordered and not sig.enum):
            floating.update(sig.children)
    certain: dict[Sig, tuple[str, ...]] = {}
    for sig in reversed(sigs):
        below = tuple(atom for child in sig.children for atom in certain[child])
        exact = sig in sizes.exact and sig not in floating
        certain[sig] = _padded(sig, below, sizes.most[sig]) if exact else below
    shares = {sig: Share(certain[sig], _padded(sig, certain[sig], sizes.most[sig])) for sig in tops}
    exclusive = set(tops)
    for sig in sigs:
        if sig.children:
            wanted = [sizes.most[child] - len(certain[child]) for child in sig.children]
            reserved = {atom for child in sig.children for atom in certain[child]}
            spare = [atom for atom in shares[sig].possible if atom not in reserved]
            # Spare atoms can be dealt out if each child gets its fill and no one else has a claim on them.
            own = sig.abstract and (sig in exclusive or shares[sig].fixed) and sum(wanted) <= len(spare)
            own = own and sig.children[0] not in floating
            if own:
                exclusive.update(sig.children)
            contested = not own and (shares[sig].contested or sum(map(bool, wanted)) > 1)
            deal = iter(spare)
            for child, more in zip(sig.children, wanted, strict=True):
                extra = tuple(islice(deal, more) if own else spare if more else ())
                shares[child] = Share(certain[child], certain[child] + extra, contested and bool(extra))
    return shares


def starved(model: Model, sizes: Sizes, shares: dict[Sig, Share]) -> list[Diagnostic]:
    """A warning for each module that, by making a scope exact, leaves a sibling without atoms."""
    warnings = []
    for sig, span in dict(model.exact).items():
        parent, size = sig.parent, sizes.most.get(sig, 0)
        if parent not in shares or size < 2 or (sig in sizes.listed and sizes.listed[sig].exact):
            continue
        assert parent
        empty = [
            other for other in parent.children if not shares[other].possible and sizes.written(other) != 0
        ]
        if empty:
            message = (
                f"ordering `{sig.label}` makes its scope exactly {size}, which fills `{parent.label}`, "
                f"so `{empty[0].label}` can have no atoms"
            )
            hint = f"leave room, as in `{sizes.most[parent] + 1} {parent.label}, {size} {sig.label}`"
            warnings.append(Diagnostic("warning", span, message, hint))
    return warnings


def string_atom(text: str) -> str:
    return f'"{text}"'


def strings(model: Model, sizes: Sizes, literals: tuple[str, ...]) -> tuple[str, ...]:
    """The texts in `String`: the literals, and spare ones if they are asked for or can be stored."""
    stored = any(STRING in product for field in model.fields if not field.defined for product in field.type)
    stored = stored or any(STRING in sig.subset_of and not sig.is_union for sig in model.sigs)
    if (written := sizes.written(STRING)) is not None:
        spare = max(0, written - len(literals))
    else:
        spare = (DEFAULT_SIZE if sizes.overall is None else sizes.overall) if stored else 0
    _limit({STRING: spare}, sizes)
    taken = set(literals)
    unused = (text for number in count() if (text := f"String{number}") not in taken)
    return (*literals, *islice(unused, spare))


def _padded(sig: Sig, atoms: tuple[str, ...], size: int) -> tuple[str, ...]:
    return (*atoms, *(f"{sig.label}${number}" for number in range(size - len(atoms))))


def _limit(most: dict[Sig, int], sizes: Sizes) -> None:
    if (total := sum(most.values())) > MAX_ATOMS:
        largest = max(most, key=most.__getitem__)
        raise ModelError.at(
            sizes.place(largest),
            f"this scope needs {total:,} atoms, and the limit is {MAX_ATOMS:,}",
            f"lower the scope of `{largest.label}`, which is {most[largest]:,}",
        )
