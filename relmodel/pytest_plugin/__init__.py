"""Makes each command of a model a pytest test, for the files that are listed and no others.

pytest loads this in every project where relmodel is installed, so it imports nothing until it is asked.
"""

from collections.abc import Collection
from pathlib import Path

import pytest

_SUFFIXES = (".rm", ".als")
_LISTED = pytest.StashKey[Collection[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("relmodel_files", "models to test, as paths or globs from the root folder", type="args")
    parser.addini("relmodel_timeout", "seconds allowed to each command of a model")
    parser.addini("relmodel_ints", "`exact` integers, or `wrap` as in Alloy", default="exact")
    group = parser.getgroup("relmodel")
    group.addoption("--relmodel", action="store_true", help="test every .rm and .als file that is met")
    group.addoption("--relmodel-scope", metavar="TEXT", help='replace the scopes: 5, or "4 but 2 Book"')
    group.addoption("--relmodel-timeout", metavar="SECONDS", help="overrides relmodel_timeout")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "relmodel: a command of a relmodel model")
    listed: dict[Path, None] = {}
    for pattern in config.getini("relmodel_files"):
        import glob

        matches = sorted(glob.glob(pattern, root_dir=config.rootpath, recursive=True))
        if not (files := [path for name in matches if (path := config.rootpath / name).is_file()]):
            raise pytest.UsageError(f"relmodel_files: no file matches `{pattern}`")
        listed |= dict.fromkeys(path.resolve() for path in files)
    config.stash[_LISTED] = listed
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        searched = [Path(name).resolve() for name in config.args]
        config.args = [
            *config.args,
            *(str(path) for path in listed if not any(map(path.is_relative_to, searched))),
        ]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config, listed = parent.config, parent.config.stash[_LISTED]
    named = file_path.suffix in _SUFFIXES and (
        config.getoption("relmodel") or parent.session.isinitpath(file_path)
    )
    if not (named or (listed and file_path.resolve() in listed)):
        return None
    from relmodel.pytest_plugin.items import ModelFile

    return ModelFile.from_parent(parent, path=file_path)
