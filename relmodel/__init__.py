"""A bounded relational model finder for the Alloy 6 language.

    model = relmodel.load("friends.rm")
    result = model.solve("Symmetric")
    result.verdict, result.instance["friends"]

Each name is imported when it is first used, so that the command line loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relmodel.api.counts import Count as Count
    from relmodel.api.diff import diff as diff
    from relmodel.api.instance import Instance as Instance
    from relmodel.api.instance import Result as Result
    from relmodel.api.model import Command as Command
    from relmodel.api.model import Model as Model
    from relmodel.api.model import Undecided as Undecided
    from relmodel.api.model import load as load
    from relmodel.api.model import loads as loads
    from relmodel.api.mutate import mutate as mutate
    from relmodel.api.options import OptionError as OptionError
    from relmodel.api.spread import solve_all as solve_all
    from relmodel.api.tour import Tour as Tour
    from relmodel.engine.outcome import EngineFault as EngineFault
    from relmodel.source import Diagnostic as Diagnostic
    from relmodel.source import ModelError as ModelError

__version__ = "0.1.0"

_HOMES = {
    "Command": "api.model",
    "Count": "api.counts",
    "Diagnostic": "source",
    "EngineFault": "engine.outcome",
    "Instance": "api.instance",
    "Model": "api.model",
    "ModelError": "source",
    "OptionError": "api.options",
    "Result": "api.instance",
    "Tour": "api.tour",
    "Undecided": "api.model",
    "diff": "api.diff",
    "load": "api.model",
    "loads": "api.model",
    "mutate": "api.mutate",
    "solve_all": "api.spread",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'relmodel' has no attribute {name!r}")
    return getattr(import_module(f"relmodel.{_HOMES[name]}"), name)


def load_ipython_extension(shell: object) -> None:
    """`%load_ext relmodel` adds the cell magic `%%relmodel`."""
    import_module("relmodel.notebook").register(shell)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
