"""Symmetry breaking: of the renamings of a solution, keep those that no swap of two neighbours improves.

The variables are read as one word, with true before false. Witnesses come first in it, so the n-th
witness lies among the first n atoms of its class, and the first is a constant. Then come the sets, so
the atoms in use are the first ones.
"""

from collections.abc import Sequence

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Ints, columns, distinct, filled, merge, ranks
from relmodel.circuit.gates import FALSE, TRUE
from relmodel.kernel.problem import Bound
from relmodel.translate.relations import Relations

_LONGEST_COMPARED = 40


def break_symmetry(relations: Relations, classes: Sequence[Sequence[str]]) -> Ints:
    """-> [1] literal. Atoms of one class must be interchangeable in the bounds and in every formula."""
    atoms, circuit = relations.atoms, relations.atoms.circuit
    groups = [atoms.ids(members) for members in classes if len(members) > 1]
    if not groups:
        return filled(1, TRUE)
    bounds = sorted((bound for bound in relations.bounds.values() if bound.boxes), key=_precedence)
    _pin_witnesses(relations, [bound for bound in bounds if _is_scalar_witness(bound)], groups)
    swaps = np.concatenate([columns(group[:-1], group[1:]) for group in groups])
    compared = filled((len(swaps), 2, _LONGEST_COMPARED + 1), FALSE)
    lengths = filled(len(swaps), 0)
    for bound in bounds:
        unfinished = (lengths < _LONGEST_COMPARED).nonzero()[0]
        owners, pairs = _moved(relations, bound, swaps[unfinished])
        owners = unfinished[owners]
        places = lengths[owners] + ranks(owners)
        room = places < _LONGEST_COMPARED
        compared[owners[room], :, places[room] + 1] = pairs[room]
        lengths += np.bincount(owners, minlength=len(swaps))
    used = min(int(lengths.max()), _LONGEST_COMPARED)
    word, swapped = (words.Words(compared[:, side, used::-1], 0, (1 << used) - 1) for side in (0, 1))
    return circuit.any_across(words.less(circuit, word, swapped)[None, :]) ^ 1


def _is_scalar_witness(bound: Bound) -> bool:
    scalar = bound.relation.arity == 1 and bool(bound.determined) and not bound.lower
    return scalar and bound.role in ("witness", "parameter") and not bound.relation.mutable


def _precedence(bound: Bound) -> tuple[bool, bool, bool, int]:
    return not _is_scalar_witness(bound), bound.role != "set", bound.relation.mutable, bound.relation.arity


def _pin_witnesses(relations: Relations, witnesses: list[Bound], groups: list[Ints]) -> None:
    """State outright what the comparisons imply, so that it is known before formulas are grounded."""
    allowed = [0] * len(groups)
    for bound in witnesses:
        slots = relations.slots(bound.relation.name, 0)
        for index, group in enumerate(groups):
            _, places = merge(group[:, None], slots.cells)
            allowed[index] += len(places) > 0
            relations.atoms.circuit.require(slots.literals[places[allowed[index] :]] ^ 1)


def _moved(relations: Relations, bound: Bound, swaps: Ints) -> tuple[Ints, Ints]:
    """[swaps, 2] -> [n] sorted swaps, and [n, 2] each variable that one moves to a later variable's place."""
    cells, parts, literals = relations.slots(bound.relation.name, 0)
    ends, places = merge(swaps.reshape(-1, 1), cells.reshape(-1, 1))
    keys = distinct(ends // 2 << 32 | places // cells.shape[1])
    owners, places = keys >> 32, keys & (1 << 32) - 1
    first, second, before = swaps[owners, :1], swaps[owners, 1:], cells[places]
    after = np.where(before == first, second, np.where(before == second, first, before))
    found, images = merge(columns(after, parts[places]), columns(cells, parts))
    forward = places[found] < images
    return owners[found[forward]], columns(literals[places[found[forward]]], literals[images[forward]])
