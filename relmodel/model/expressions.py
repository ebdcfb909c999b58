"""Typed expressions and formulas: one record, told apart by `op`.

Macros, implicit `this`, box joins, overloads and quantifiers over meta signatures are resolved away.
Calls and `let` stay. Nodes may be shared, and so may the variables that they bind.

Leaves
    sig           `value` is the Sig, which may be UNIV, NONE, INT, SEQ_INT or STRING
    field         `value` is the Field: the whole relation
    var           `value` is the Var
    number        `value` is the int
    string        `value` is the str, without quotes or escapes
    iden, int_min, int_max, int_next      `iden`, `fun/min`, `fun/max`, `fun/next`
Relations
    + &           two or more operands
    - ++ . <: :>  two operands
    ->            two operands; `value` is None, or the marks (left, right), each set, one, lone or some
    ~ ^ * '       one operand; `'` may also wrap a formula, and then means `after`
    comprehension `decls`, and `args` = (formula,)
Bounds, which occur only in declarations, to the right of `in` and inside a marked `->` in those places
    mark          `value` is set, one, lone or some; one operand
    seq           `seq E`; one operand
Integers. There are no casts: each of these is the singleton set of its value, and sums its operands
    #             counts its one operand's tuples
    int           `sum e`, `int e`; one operand
    sum           `decls`, and `args` = (term,)
    add sub mul div rem << >> >>>     two operands
Formulas
    and or        any number of operands: `{}` is an empty `and`, and `p ; q` is `p and after q`
    not implies iff
    in = < > <= >=     two operands; `a != b` is `not` around `=`, both with the same span
    no some lone one   one operand
    quantifier    `value` is all, no, some, lone or one; `decls`, and `args` = (formula,)
    disj          two or more operands
    total_order   (set, first, next)
    always eventually after historically once before      one operand
    until releases since triggered                        two operands
Either
    if            (condition, then, else)
    let           `value` is the Var, which may name a formula; `args` = (definition, body)
    call          `value` is the Function; one operand per parameter
"""

from typing import Any, Literal, NamedTuple

from relmodel.model.signatures import Type
from relmodel.source import Span

# fmt: off
Op = Literal[
    "sig", "field", "var", "number", "string", "iden", "int_min", "int_max", "int_next",
    "+", "&", "-", "++", ".", "<:", ":>", "->", "~", "^", "*", "'", "comprehension", "mark", "seq",
    "#", "int", "sum", "add", "sub", "mul", "div", "rem", "<<", ">>", ">>>",
    "and", "or", "not", "implies", "iff", "in", "=", "<", ">", "<=", ">=", "no", "some", "lone", "one",
    "quantifier", "disj", "total_order",
    "always", "eventually", "after", "historically", "once", "before",
    "until", "releases", "since", "triggered",
    "if", "let", "call",
]
# fmt: on


class Var:
    """A quantified variable, parameter, `let` name or `this`, compared by identity."""

    __slots__ = ("name", "span", "type")

    def __init__(self, name: str, span: Span, type: Type) -> None:
        self.name = name
        self.span = span
        self.type = type

    def __repr__(self) -> str:
        return self.name


class Decl(NamedTuple):
    """`disj x, y: bound`. A unary bound is always a `mark`: the implied `one` is written out."""

    variables: tuple[Var, ...]
    bound: "Expr"
    disjoint: bool
    span: Span


class Expr:
    """An expression or a formula, compared by identity and never changed."""

    __slots__ = ("args", "decls", "op", "span", "type", "value")

    def __init__(
        self,
        op: Op,
        args: tuple["Expr", ...],
        span: Span,
        type: Type = (),
        value: Any = None,
        decls: tuple[Decl, ...] = (),
    ) -> None:
        self.op = op
        self.args = args
        self.span = span
        self.type = type
        self.value = value
        self.decls = decls

    @property
    def arity(self) -> int:
        """0 for a formula."""
        return len(self.type[0]) if self.type else 0

    def __repr__(self) -> str:
        if not self.args and self.value is not None:
            return repr(self.value)
        parts = [self.op] if self.value is None else [self.op, str(self.value)]
        parts += [f"[{' '.join(v.name for v in decl.variables)}: {decl.bound}]" for decl in self.decls]
        return f"({' '.join([*parts, *map(repr, self.args)])})"
