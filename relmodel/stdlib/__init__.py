"""The modules that any model can open. They are written in the language itself."""

import os

from relmodel.source import Source, source_from_bytes

_FOLDER = os.path.join(os.path.dirname(__file__), "util")


def names() -> list[str]:
    return sorted("util/" + file.removesuffix(".rm") for file in os.listdir(_FOLDER) if file.endswith(".rm"))


def find(path: str) -> Source | None:
    """The built-in module that `open path` means, if there is one."""
    if path not in names():
        return None
    with open(os.path.join(_FOLDER, path.removeprefix("util/") + ".rm"), "rb") as file:
        return source_from_bytes(path + ".rm", file.read())
