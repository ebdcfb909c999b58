"""The answer to whether an invariant is inductive."""

from typing import Literal, NamedTuple

from relmodel.instance.instance import Instance
from relmodel.instance.result import Searched


class Induction(NamedTuple):
    """With `fails_at` "start", `evidence` is a first state that breaks the invariant.

    With "step", it is a step from a state that meets the invariant, and may be unreachable, to one that
    does not. `reason` says why `inductive` is None.
    """

    name: str
    inductive: bool | None = None
    searched: Searched | None = None
    fails_at: Literal["start", "step"] | None = None
    evidence: Instance | None = None
    reason: str = ""
