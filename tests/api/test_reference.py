"""docs/python.md names all that is public, and its example runs."""

import re
from pathlib import Path

import relmodel
from relmodel.api.options import Keywords

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text("utf-8")


def test_every_name_and_option_is_documented():
    documented = set(re.findall(r"`(\w+)", PAGE))
    assert {*relmodel.__all__, *Keywords.__annotations__} - documented == set()


def test_the_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert (
        capsys.readouterr().out.count("friends =")
        == relmodel.load("specs/friends.rm").count(1, scope=2).total
    )
