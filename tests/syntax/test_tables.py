"""The state of the cache changes nothing but speed."""

import pytest

from relmodel.syntax import tables

REAL = tables.load_tables()
load = tables.load_tables.__wrapped__


@pytest.fixture(autouse=True)
def one_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_cache_folders", lambda: [tmp_path / "relmodel"])


@pytest.fixture
def builds(monkeypatch):
    calls = []
    monkeypatch.setattr(tables, "_build", lambda grammar: calls.append(grammar) or REAL)
    return calls


def test_fresh_tables_have_the_rules_of_cached_ones():
    fresh = load()
    assert (fresh.rules, len(fresh.actions)) == (REAL.rules, len(REAL.actions))
    assert load() == fresh


def test_tables_are_built_once(builds):
    assert (load(), load(), len(builds)) == (REAL, REAL, 1)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:500], lambda data: data[:900] + b"\xff\xff" + data[902:]]
)
def test_a_damaged_cache_is_rebuilt(builds, tmp_path, damage):
    load()
    (file,) = (tmp_path / "relmodel").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert (load(), load(), len(builds)) == (REAL, REAL, 2)


def test_an_unwritable_cache_is_done_without(builds, tmp_path):
    (tmp_path / "relmodel").write_text("a file where the folder should be")
    assert (load(), load(), len(builds)) == (REAL, REAL, 2)


def test_a_second_folder_serves_when_the_first_cannot(builds, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tables, "_cache_folders", lambda: [tmp_path / "file", tmp_path / "folder"])
    assert (load(), load(), len(builds)) == (REAL, REAL, 1)
