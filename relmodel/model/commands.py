"""Commands and their scopes as written: names are resolved, but no number is checked or derived."""

from typing import Literal, NamedTuple

from relmodel.model.declarations import Claim, Function
from relmodel.model.expressions import Expr
from relmodel.model.signatures import Sig
from relmodel.source import Span


class SigScope(NamedTuple):
    """`exactly 3 Person`. `N Int`, `N seq` and `N String` have INT, SEQ_INT and STRING as their `sig`."""

    sig: Sig
    size: int
    exact: bool
    span: Span


class Steps(NamedTuple):
    """`N steps` is 1 to N, `exactly N steps` is N to N, and `M.. steps` has no `most`."""

    least: int
    most: int | None
    span: Span


class Scope(NamedTuple):
    """`overall` is the written overall number, if any."""

    overall: int | None
    sigs: tuple[SigScope, ...]
    steps: Steps | None
    span: Span


class Command(NamedTuple):
    """A `run` or a `check`.

    `target` is what it names, and None for a block. `body` is the block, or the target's body: it is not
    negated for a `check`, and it is free in the parameters of a target that is a Function.
    """

    kind: Literal["run", "check"]
    name: str
    target: Function | Claim | None
    body: Expr
    scope: Scope
    expect: int | None
    span: Span
