"""What a model says, as written: no name is resolved and nothing is typed yet.

Formulas and expressions share one record, `Expr`. Synonyms are reduced to the spelling below, and
round brackets leave no node (they only widen the span).

    op                                  args                other fields
    name                                -                   value: "x", "a/b/x", "this/x", "seq/Int", "S$f"
    @                                   -                   value: the name after the sign
    number                              -                   value: the int, sign included
    string                              -                   value: the text, without quotes or escapes
    this none univ iden Int String      -
    fun/min fun/max fun/next            -
    disj  pred/totalOrder               -                   only as the head of a `[]`
    sum  int                            -                   only as the head of a `[]`, or right of a `.`
    block                               0 or more           `{ ... }`: a conjunction, or mere grouping of one
    and  or  +                          2 or more           a chain is one node
    implies  iff  ;                     2
    if                                  3                   `c => x else y`
    until releases since triggered      2
    not always eventually after         1
    historically once before            1
    in = < > <= >=                      2
    !in != !< !> !<= !>=                2
    no some lone one set seq            1                   a test or a multiplicity, as its place decides
    - & ++ <: :> . << >> >>>            2
    fun/add fun/sub fun/mul             2
    fun/div fun/rem                     2
    ->                                  2                   value: the marks (left, right), "set" if unwritten
    []                                  head, 0 or more     `head[a, b]`: a call or a join
    # ~ ^ * '                           1
    sum  int                            1                   `sum e`, `int e`; `sum[e]` may come either way
    quantifier                          body                value: all no some lone one sum; decls
    comprehension                       body                decls; a missing body is an empty block
    let                                 body                decls, one name each, bound in sequence

Primes written directly after a name stay in its text: `s''` is the name "s''". Where a name with
those primes is declared, that is the one meant; each prime left over is the operator. Declaring
such a name is allowed only in a model with nothing `var`, hence `Module.primed`.
"""

from typing import Any, NamedTuple

from relmodel.source import Source, Span


class Name(NamedTuple):
    text: str
    span: Span


class Expr(NamedTuple):
    op: str
    span: Span
    args: tuple["Expr", ...] = ()
    value: Any = None
    decls: tuple["Decl", ...] = ()


class Decl(NamedTuple):
    """`var private disj a, b: disj bound`. A multiplicity is the outermost op of `bound`."""

    names: tuple[Name, ...]
    bound: Expr
    span: Span
    disj: bool = False  # before the names
    disj_bound: bool = False  # after the colon
    defined: bool = False  # `=` in place of the colon
    var: bool = False
    private: bool = False


class Sig(NamedTuple):
    names: tuple[Name, ...]
    qualifiers: tuple[str, ...]  # of abstract, one, lone, some, var, private; at most one multiplicity
    relation: str  # "extends" (one parent), "in", "=", or "" at the top level
    parents: tuple[Name, ...]  # may be "univ", "Int", "String", "seq/Int" or "none"
    fields: tuple[Decl, ...]
    fact: Expr | None
    span: Span


class Enum(NamedTuple):
    name: Name
    members: tuple[Name, ...]
    private: bool
    span: Span


class Claim(NamedTuple):
    kind: str  # "fact" or "assert"
    name: Name | None
    body: Expr
    span: Span


class Function(NamedTuple):
    """A `fun`, or with no result a `pred`. A receiver has become the first parameter, `this`."""

    name: Name
    params: tuple[Decl, ...]
    result: Expr | None
    body: Expr  # a block
    private: bool
    span: Span


class Macro(NamedTuple):
    name: Name
    params: tuple[Name, ...]
    body: Expr
    private: bool
    span: Span


class Bound(NamedTuple):
    """One item of a scope. `int` is spelled "Int" here. `M..N steps` has `least` M and `number` N."""

    name: Name  # a signature, or "Int", "seq", "String", "steps", "univ", "none"
    number: int | None  # None only in `M.. steps`
    exactly: bool
    least: int | None  # set only by a range, which only steps may have
    span: Span


class Scope(NamedTuple):
    overall: int | None
    bounds: tuple[Bound, ...]
    span: Span


class Command(NamedTuple):
    kind: str  # "run" or "check"
    label: Name | None
    target: Name | Expr  # an Expr is a block
    scope: Scope | None
    expect: int | None
    span: Span


class Open(NamedTuple):
    path: Name
    args: tuple[Name, ...]
    alias: Name | None
    private: bool
    span: Span


Paragraph = Sig | Enum | Claim | Function | Macro | Command


class Module(NamedTuple):
    source: Source
    path: Name | None
    params: tuple[tuple[Name, bool], ...]  # each with whether it is `exactly`
    opens: tuple[Open, ...]
    paragraphs: tuple[Paragraph, ...]
    primed: tuple[Name, ...]  # every declared name that ends in a prime
    has_var: bool  # declares a `var` signature or field
    uses_seq: bool  # has a `seq` multiplicity, and so opens util/sequniv as `seq`
    uses_meta: bool  # mentions a name with a `$`
    juxtaposed: tuple[Span, ...]  # formulas that start on the line where the one before them ends
