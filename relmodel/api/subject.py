"""What passes between the side that asks about a model and the side that answers."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from relmodel.api.options import Options
from relmodel.instance import Instance, State
from relmodel.model import Model, Scope

if TYPE_CHECKING:
    from relmodel.lower.data import Data

# Where a trace parts from another. A number is the last state that they share.
Turn = Literal["configuration", "first state", "path"] | int


class Subject(NamedTuple):
    """What the jobs for one model's commands share. `scope` is `options.scope`, resolved."""

    model: Model
    scope: Scope | None
    options: Options
    stem: str  # starts the names of the files that are written for it
    shared: dict[object, Any]  # starts empty; where a job leaves what later jobs in its process can reuse
    eager: bool = False  # whether a list starts with the instance of a single search, however large

    @property
    def data(self) -> "Data | None":
        """`options.given`, which by now has been read."""
        return self.options.given  # type: ignore[return-value]


class Found(NamedTuple):
    """An instance, with what it takes to evaluate terms in it."""

    instance: Instance
    states: tuple[State, ...]  # as the kernel has them
    names: Mapping[str, str]  # from the kernel's atoms to the instance's
    arities: Mapping[str, int]  # of the witnesses, which an empty one does not show
    held_back: bool = False  # to be shown only if the search stops with nothing else
