"""Models are given as text, and their other modules as a dictionary, so that no test touches the disk."""

import sys

import pytest

from relmodel.source import Source
from relmodel.typecheck import typecheck


@pytest.fixture
def load():
    def load(text, files=None, name="model.rm"):
        def read(path):
            if path not in (files or {}):
                raise FileNotFoundError(path)
            return Source(path, files[path])

        return typecheck(Source(name, text), read)

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    yield load
    sys.setrecursionlimit(limit)
