"""What a model declares: fields, functions, facts and assertions, and the model that gathers them."""

from typing import TYPE_CHECKING, NamedTuple

from relmodel.model.expressions import Decl, Expr, Var
from relmodel.model.signatures import Sig, Type
from relmodel.source import Diagnostic, Source, Span

if TYPE_CHECKING:
    from relmodel.model.commands import Command


class Field:
    """`all this: sig | this.f in bound`, or `= bound` if `defined`. Compared by identity.

    `bound` is free in `sig.this`. Unless the field is defined, a unary bound is always a `mark`.
    """

    def __init__(self, name: str, span: Span, sig: Sig, bound: Expr, type: Type) -> None:
        self.name = name
        self.span = span
        self.sig = sig
        self.bound = bound
        self.type = type  # of the whole relation
        self.defined = False
        self.var = False
        self.private = False
        self.disjoint = False  # `f: disj e`: different atoms have disjoint values
        self.disjoint_from: tuple[Field, ...] = ()  # `disj e, f: ...`: the earlier fields of that list

    @property
    def label(self) -> str:
        return f"{self.sig.label}.{self.name}"

    def __repr__(self) -> str:
        return self.label


class Function:
    """A function, or a predicate if `result` is None. Compared by identity. It may be recursive.

    A receiver is the first parameter, named `this`. A unary `result` is always a `mark`.
    """

    body: Expr

    def __init__(
        self, name: str, span: Span, module: str, decls: tuple[Decl, ...], result: Expr | None
    ) -> None:
        self.name = name
        self.span = span
        self.module = module  # its module's path, such as `util/ordering`; "" in the root module
        self.decls = decls
        self.parameters: tuple[Var, ...] = tuple(v for decl in decls for v in decl.variables)
        self.result = result
        self.private = False
        self.library = False  # declared in a built-in `util` module

    def __repr__(self) -> str:
        return self.name


class Claim(NamedTuple):
    """A fact or an assertion. `name` is "" if it has none."""

    name: str
    body: Expr
    span: Span
    library: bool = False


class Model(NamedTuple):
    """A root module with all that it opens.

    `sigs` omits the five constants, and has parents before their children and subsets. `functions`
    omits those of built-in modules, which calls still reach. `exact` lists each signature passed to an
    `exactly` parameter, with the place of the `open`. `commands` is never empty: a file without one has
    `Default`. `sources` is every file read, the root first, without built-in modules. `names` is the type
    checker's own record of what is visible, kept for checking further expressions.
    """

    sigs: tuple[Sig, ...]
    functions: tuple[Function, ...]
    facts: tuple[Claim, ...]
    assertions: tuple[Claim, ...]
    commands: tuple["Command", ...]
    exact: tuple[tuple[Sig, Span], ...]
    sources: tuple[Source, ...]
    warnings: tuple[Diagnostic, ...]
    names: object

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple(field for sig in self.sigs for field in sig.fields)
