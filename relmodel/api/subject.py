"""What passes between the side that asks about a model and the side that answers."""

from collections.abc import Mapping
from typing import NamedTuple

from relmodel.api.options import Options
from relmodel.instance import Instance, State
from relmodel.model import Model, Scope


class Subject(NamedTuple):
    """What the jobs for one model's commands share. `scope` is `options.scope`, resolved."""

    model: Model
    scope: Scope | None
    options: Options
    stem: str  # starts the names of the files that are written for it


class Found(NamedTuple):
    """An instance, with what it takes to evaluate terms in it."""

    instance: Instance
    states: tuple[State, ...]  # as the kernel has them
    names: Mapping[str, str]  # from the kernel's atoms to the instance's
    arities: Mapping[str, int]  # of the witnesses, which an empty one does not show
