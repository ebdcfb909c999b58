"""The quick run of the brute-force net, and the failures that it once found."""

from collections import Counter
from pathlib import Path

import pytest

from relmodel.translate import formulas
from tests.nets.models import generate
from tests.nets.net import Disagreement, check
from tests.nets.text import shrink
from tests.nets.variants import DEFAULT, EVERY, some_variants

BATCH = 20


@pytest.mark.parametrize("first", range(0, 80, BATCH))
def test_generated_models(first):
    tally = Counter()
    for seed in range(first, first + BATCH):
        tally += check(str(generate(seed)), some_variants(seed))
    assert tally["instance sets"] >= BATCH // 4 and tally["UNSAT"] >= BATCH // 4


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("kept").glob("*.rm")), ids=lambda path: path.stem
)
def test_kept_failures(path):
    tally = check(path.read_text(), EVERY)
    assert tally and tally.keys().isdisjoint({"refused", "too large"})


def test_a_fault_that_only_loses_instances_is_caught(monkeypatch):
    monkeypatch.setattr(formulas, "at_most_one", lambda circuit, *group: circuit.any_by(*group) ^ 1)
    with pytest.raises(Disagreement, match="lost instance"):
        check("sig A { f: set A } run { lone f + ~f } for 2", [DEFAULT])


def test_shrinking_keeps_little_but_the_cause():
    tree = next(tree for tree in map(generate, range(100)) if " iff " in str(tree) and len(str(tree)) > 300)
    shrunk = str(shrink(tree, lambda each: " iff " in str(each)))
    assert "({} iff {})" in shrunk and len(shrunk) < 100
