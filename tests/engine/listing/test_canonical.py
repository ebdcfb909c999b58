import random

import numpy as np
import pytest

from relmodel.engine.listing.canonical import Album, Structures


def rings(*lengths):
    starts = [sum(lengths[:at]) for at in range(len(lengths))]
    return [(s + i, s + (i + 1) % n) for s, n in zip(starts, lengths, strict=True) for i in range(n)]


def torus(steps):
    cells = [(x, y) for x in range(4) for y in range(4)]
    return [(4 * x + y, 4 * ((x + dx) % 4) + (y + dy) % 4) for x, y in cells for dx, dy in steps]


# Colour refinement cannot tell any two of a family apart.
FAMILIES = {
    "rings": [rings(12), rings(6, 6), rings(3, 3, 6), rings(4, 4, 4), rings(3, 4, 5), rings(3, 3, 3, 3)],
    "rings beside many pairs": [rings(6, *[2] * 7), rings(3, 3, *[2] * 7)],
    "strongly regular": [torus([(0, 1), (1, 0), (1, 1)]), torus([(0, 1), (0, 2), (1, 0), (2, 0)])],
}


@pytest.mark.parametrize("name", FAMILIES)
def test_look_alikes_are_told_apart_and_their_renamings_are_not(name):
    graphs, shuffler = FAMILIES[name], random.Random(1)
    entries = []
    for owner, edges in enumerate(graphs * 5):
        names = shuffler.sample(range(1, 21), 20)
        both_ways = {pair for a, b in edges for pair in ((names[a], names[b]), (names[b], names[a]))}
        entries += [(owner, 0, *pair) for pair in sorted(both_ways)]
    table = np.array(entries)
    new = Album(20, 2).admit(Structures(table[:, 0], table[:, 1], table[:, 2:], 5 * len(graphs)))
    assert new == [True] * len(graphs) + [False] * 4 * len(graphs)
