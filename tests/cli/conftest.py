import io
import json
import sys
from typing import NamedTuple

import pytest

import relmodel.api.dimacs  # noqa: F401 (forked workers then start with the engine loaded)
from relmodel.cli.main import run


class Call(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in a scratch folder. Keywords are files to put there, without `.rm`."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin="", **files):
        for name, text in files.items():
            (tmp_path / f"{name}.rm").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Call(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return call
