"""Where an expression stands, which decides what its names can mean."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from relmodel.model import Sig, Var
from relmodel.typecheck.drafts import Draft
from relmodel.typecheck.namespace import Macro, Namespace


class Argument(NamedTuple):
    """What a macro's parameter stands for. `size` counts the nodes that each use of it adds."""

    draft: Draft
    size: int


class Context(NamedTuple):
    """`sig` is the signature whose fact or field this is. `macros` are those being expanded around it.

    The bound of a `field` or of a `parameter` cannot call functions, and the former sees only its own
    signature's fields.
    """

    module: Namespace
    locals: Mapping[str, Var | Argument]
    sig: Sig | None = None
    bound_of: Literal["field", "parameter"] | None = None
    macros: tuple[Macro, ...] = ()

    def binding(self, variables: Iterable[Var]) -> "Context":
        return self._replace(locals={**self.locals, **{variable.name: variable for variable in variables}})
