"""Names for atoms. The kernel's names mean nothing; a reader wants each atom named for what it is."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from relmodel.instance import Atom, State
from relmodel.lower.legend import Legend, Order, SigEntry


class Naming(NamedTuple):
    """Both mappings are in reading order."""

    names: Mapping[str, str]  # by the kernel's atom
    sigs: Mapping[str, str]  # by name: the most specific signature


def name_atoms(legend: Legend, universe: Sequence[str], states: Sequence[State]) -> Naming:
    """Name each atom that is in a signature in some state. `states` hold every signature, by label."""
    homes: dict[Atom, SigEntry] = {}
    bare: dict[Atom, str] = {}
    roots: dict[str, int] = {}
    for number, sig in enumerate(legend.sigs):
        if not sig.subset_of:
            roots[sig.label] = roots.get(sig.parent or "", number)
            members = {atom for state in states for (atom,) in state[sig.label]}
            homes.update(dict.fromkeys(members, sig))  # parents come first, so the deepest wins
            if sig.multiplicity == "one" and len(members) == 1:
                bare.update(dict.fromkeys(members, sig.label))
    present = [atom for atom in universe if atom in homes]
    bare.update({atom: atom for atom in legend.given})

    positions: dict[Atom, int] = {}
    for order in legend.orders:
        for position, atom in enumerate(_chain(order, states[0])):
            positions.setdefault(atom, position)
    numbers = _numbers([atom for atom in present if atom not in bare], homes, positions, legend.given)
    places = {sig.label: place for place, sig in enumerate(legend.sigs)}

    def reading_order(atom: str) -> tuple[int, ...]:
        label = homes[atom].label
        return roots[label], positions.get(atom, len(universe)), places[label], numbers.get(atom, 0)

    present.sort(key=reading_order)
    names = {atom: bare.get(atom) or f"{homes[atom].label}${numbers[atom]}" for atom in present}
    return Naming(names, {name: homes[atom].label for atom, name in names.items()})


def _chain(order: Order, state: State) -> Iterable[Atom]:
    following = {row[-2]: row[-1] for row in state[order.next]}
    atom = next((row[-1] for row in state[order.first]), None)
    while atom is not None:
        yield atom
        atom = following.pop(atom, None)


def _numbers(
    atoms: Sequence[str],
    homes: Mapping[Atom, SigEntry],
    positions: Mapping[Atom, int],
    taken: Collection[str],
) -> dict[str, int]:
    """An ordered atom has its position; the others of its signature have the least numbers left."""
    by_sig: dict[str, list[str]] = {}
    for atom in atoms:
        by_sig.setdefault(homes[atom].label, []).append(atom)
    numbers = {}
    for label, members in by_sig.items():
        placed = {positions[atom]: atom for atom in members if atom in positions}
        numbers.update({atom: position for position, atom in placed.items()})
        spare = (number for number in count() if number not in placed and f"{label}${number}" not in taken)
        numbers.update({atom: next(spare) for atom in members if atom not in numbers})
    return numbers
