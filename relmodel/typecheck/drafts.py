"""The bottom-up pass's result: an expression with a bounding type, whose overloads are still open."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from relmodel.model import Expr, Function, Type, Var
from relmodel.source import Span
from relmodel.typecheck import algebra, mistakes

_CONTEXT_MATTERS = frozenset(["choice", "+", "++", "-", "if"])


class Draft:
    """`op` is a relational operator, `call`, `if`, `let` or `mark` as in Expr, or else one of these:

    done      `value` is an Expr, on which context has no bearing
    choice    `args` are the readings of an overloaded name, each applied to the same arguments
    partial   `value` is a Function, and `args` are too few for it
    macro     `value` is a Macro with the arguments that it has so far
    misfit    a reading that failed; `value` makes the error that says why

    Of readings that fit equally well, that with the least `penalty` wins.
    """

    __slots__ = ("args", "needs_context", "op", "penalty", "span", "type", "value")

    def __init__(self, op: str, args: Sequence[Draft], span: Span, type: Type, value: Any = None) -> None:
        self.op = op
        self.args = args
        self.span = span
        self.type = type
        self.value = value
        self.needs_context = op in _CONTEXT_MATTERS
        self.penalty = 0
        for arg in args:
            self.needs_context |= arg.needs_context
            self.penalty += arg.penalty

    @property
    def readings(self) -> Sequence[Draft]:
        return self.args if self.op == "choice" else (self,)


def done(expr: Expr) -> Draft:
    return Draft("done", (), expr.span, expr.type or algebra.FORMULA, expr)


def moved(draft: Draft, span: Span) -> Draft:
    """The same draft, reported at another place."""
    if draft.op == "done":
        expr = draft.value
        return done(Expr(expr.op, expr.args, span, expr.type, expr.value, expr.decls))
    args = [moved(reading, span) for reading in draft.args] if draft.op == "choice" else draft.args
    copy = Draft(draft.op, args, span, draft.type, draft.value)
    copy.penalty = draft.penalty
    return copy


def choice(readings: list[Draft], span: Span) -> Draft:
    """The readings that may yet fit. Raises the most telling error if there is none."""
    alive = [reading for reading in readings if reading.op != "misfit"]
    if not alive:
        raise mistakes.no_reading(readings)
    if len(alive) == 1:
        return alive[0]
    draft = Draft("choice", alive, span, algebra.normal(p for reading in alive for p in reading.type))
    draft.penalty = min(reading.penalty for reading in alive)
    return draft


def relation(draft: Draft) -> Type:
    """The type of a draft that has to be a set or a relation."""
    type = algebra.relational(draft.type)
    if not type:
        raise mistakes.not_a_relation(draft)
    return type


def operator(op: str, operands: Sequence[Draft], span: Span, value: Any = None) -> Draft:
    type = algebra.of_operator(op, [relation(operand) for operand in operands])
    if not type:
        raise mistakes.wrong_arity(op, operands, span)
    return Draft(op, operands, span, type, value)


def call(function: Function, args: Sequence[Draft], span: Span) -> Draft:
    if len(args) < len(function.parameters):
        return Draft("partial", args, span, (), function)
    return Draft("call", args, span, result_type(function, [arg.type for arg in args]), function)


def apply(head: Draft, arg: Draft, span: Span) -> Draft:
    """`arg.head`, which is also `head[arg]`: for each reading of `head`, one more argument or else a join."""
    given = relation(arg)
    return choice([_apply_reading(reading, arg, given, span) for reading in head.readings], span)


def _apply_reading(head: Draft, arg: Draft, given: Type, span: Span) -> Draft:
    if head.op == "partial":
        wanted = head.value.parameters[len(head.args)].type
        fits = algebra.overlap(given, wanted) or (
            algebra.same_arity(given, wanted) and not (algebra.inhabited(given) and algebra.inhabited(wanted))
        )
        if fits:
            return call(head.value, [*head.args, arg], span)
        return Draft("misfit", (head, arg), span, (), lambda: mistakes.wrong_argument(head, arg))
    if type := algebra.join(given, algebra.relational(head.type)):
        return Draft(".", (arg, head), span, type)
    return Draft("misfit", (head, arg), span, (), lambda: mistakes.cannot_join(arg, head, span))


def result_type(function: Function, args: list[Type]) -> Type:
    """A result that is declared in terms of the parameters, as in `fun ran[r: ...]: univ.r`, follows them."""
    if function.result is None:
        return algebra.FORMULA
    given = {p: algebra.same_arity(arg, p.type) for p, arg in zip(function.parameters, args, strict=True)}
    return _retype(function.result, given) or function.result.type


def _retype(expr: Expr, given: dict[Var, Type]) -> Type:
    if expr.op == "var":
        return given.get(expr.value, expr.type)
    if given and expr.op in ("mark", ".", "->", "+", "++", "-", "&", "<:", ":>", "~", "^"):
        return algebra.of_operator(expr.op, [_retype(arg, given) for arg in expr.args])
    return expr.type
