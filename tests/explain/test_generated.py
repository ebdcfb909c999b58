"""Explanations of generated models are true, and their conflicts are minimal."""

from collections import Counter
from contextlib import suppress

import pytest

from relmodel import ModelError
from tests.explain.audit import audit
from tests.nets.models import WRAP, generate

BATCH = 25


@pytest.mark.parametrize("first", range(0, 50, BATCH))
def test_generated_models(first):
    tally = Counter()
    for text in map(str, map(generate, range(first, first + BATCH))):
        with suppress(ModelError):
            tally += audit(text, ints="wrap" if text.startswith(WRAP) else "exact")
    assert all(tally[kind] for kind in ("statement", "conflict", "needed", "hollow", "not hollow"))
