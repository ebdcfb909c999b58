"""Signatures, and the types that are made of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from relmodel.source import Source, Span

if TYPE_CHECKING:
    from relmodel.model.declarations import Field
    from relmodel.model.expressions import Expr, Var


class Sig:
    """A signature, compared by identity. The type checker fills it in; nothing changes it afterwards."""

    def __init__(self, name: str, span: Span) -> None:
        self.name = name  # as declared
        self.label = name  # unique in the model: `name`, or `alias/name` where that would clash
        self.span = span
        self.parent: Sig | None = None  # UNIV at top level; None for a subset signature, UNIV and NONE
        self.children: list[Sig] = []  # extensions in written order; always empty for the five constants
        self.subset_of: tuple[Sig, ...] = ()  # `in A + B`, or `= A + B`
        self.is_union = False  # declared with `=`
        self.multiplicity: Literal["one", "lone", "some"] | None = None
        self.abstract = False
        self.var = False
        self.private = False
        self.builtin = False  # one of the five constants below
        self.library = False  # declared in a built-in `util` module
        self.meta = False  # `S$`, `S$f`, `sig$` and the like
        self.enum = False  # the `E` of `enum E { X, Y }`; its order is that of `children`
        self.fields: list[Field] = []  # its own, not inherited ones
        self.this: Var | None = None  # what `this` is in its fields' bounds and in its fact
        self.fact: Expr | None = None  # holds for each `this`, in every state
        self.type: Type = ((self,),)

    def __repr__(self) -> str:
        return self.label

    def __reduce_ex__(self, protocol: Any) -> Any:
        # The constants keep their identity across processes.
        return self.name.upper().replace("/", "_") if self.builtin else super().__reduce_ex__(protocol)


Product = tuple[Sig, ...]
"""One signature per column, never a subset signature. An empty relation has NONE in every column."""

Type = tuple[Product, ...]
"""A union of products that bounds an expression's value. A formula's type is `()`.

A call does not enforce its declarations, so the type of a parameter or a call is a claim, not a guarantee.
"""


def _constant(name: str, parent: Sig | None) -> Sig:
    sig = Sig(name, Span(Source("<built in>", name), 0, len(name)))
    sig.parent = parent
    sig.builtin = True
    return sig


UNIV = _constant("univ", None)
NONE = _constant("none", None)
INT = _constant("Int", UNIV)
SEQ_INT = _constant("seq/Int", INT)
STRING = _constant("String", UNIV)
