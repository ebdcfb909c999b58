"""Checks what declares variables: bounds, quantifiers, comprehensions and `let`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from relmodel.model import NONE, Decl, Expr, Var
from relmodel.source import ModelError, Span
from relmodel.syntax import tree
from relmodel.typecheck import algebra, drafts, mistakes, names
from relmodel.typecheck.context import Context
from relmodel.typecheck.drafts import Draft
from relmodel.typecheck.wording import describe, quote

if TYPE_CHECKING:
    from relmodel.typecheck.expressions import Checker


def as_bound(draft: Draft) -> Draft:
    """Where a bound is expected, `one e`, `lone e` and `some e` are multiplicities rather than tests."""
    if draft.op != "done" or draft.value.op not in ("one", "lone", "some"):
        return draft
    mark, operand = draft.value.op, draft.value.args[0]
    if operand.arity != 1:
        message = (
            f"`{mark}` can stand only before a set, but {quote(operand.span)} is {describe(operand.type)}"
        )
        raise ModelError.at(draft.span, message, f"put it on the arrow, as in `A -> {mark} B`, or drop it")
    return Draft("mark", [drafts.done(operand)], draft.span, operand.type, mark)


def bound(checker: Checker, node: tree.Expr, context: Context) -> Expr:
    """What follows the colon of a declaration, with the implied `one` written out."""
    draft = as_bound(checker.draft(node, context))
    expr = checker.resolver.resolve(draft, drafts.relation(draft), marks=True)
    if expr.arity == 1 and expr.op != "mark":
        return Expr("mark", (expr,), expr.span, expr.type, "one")
    return expr


def declarations(
    checker: Checker, written: Sequence[tree.Decl], context: Context
) -> tuple[tuple[Decl, ...], Context]:
    """The declarations of variables or parameters, and the context in which they are all visible."""
    decls = []
    for decl in written:
        if decl.disj_bound:
            message = "`disj` after the colon is only for fields"
            raise ModelError.at(decl.span, message, "put it before the names, as in `disj x, y: S`")
        expr = bound(checker, decl.bound, context)
        variables = tuple(Var(name.text, name.span, expr.type) for name in decl.names)
        decls.append(Decl(variables, expr, decl.disj, decl.span))
        context = context.binding(variables)
    return tuple(decls), context


def quantified(checker: Checker, node: tree.Expr, context: Context) -> Expr:
    """A quantified formula, a `sum` or a comprehension."""
    kind = node.value if node.op == "quantifier" else "comprehension"
    decls, inner = declarations(checker, node.decls, context)
    variables = [variable for decl in decls for variable in decl.variables]
    if kind in ("sum", "comprehension"):
        for decl in decls:
            _require_atoms(decl.bound, "a `sum`" if kind == "sum" else "a comprehension")
    if kind in ("all", "some", "comprehension") and len(variables) == 1 and _is_meta(decls[0].bound):
        return _unrolled(checker, kind, node, decls[0], context)
    try:
        body = (
            checker.number(node.args[0], inner, "sum")
            if kind == "sum"
            else checker.formula(node.args[0], inner)
        )
    finally:
        checker.bound_before += [(variable.name, node.span) for variable in variables]
    if kind == "comprehension":
        type = reduce(algebra.product, [variable.type for variable in variables])
        return Expr("comprehension", (body,), node.span, type, None, decls)
    _warn_if_unused(checker, variables)
    if kind == "sum":
        return Expr("sum", (body,), node.span, algebra.NUMBER, None, decls)
    return Expr("quantifier", (body,), node.span, (), kind, decls)


def _require_atoms(expr: Expr, what: str) -> None:
    if expr.arity != 1:
        raise mistakes.not_a_set(drafts.done(expr), f"the variable of {what}")
    if expr.value != "one":
        message = f"the variable of {what} ranges over single atoms, so it cannot be marked `{expr.value}`"
        raise ModelError.at(expr.span, message, f"drop `{expr.value}`")


def _warn_if_unused(checker: Checker, variables: list[Var]) -> None:
    for variable in variables:
        if variable not in checker.used:
            checker.report.warn(variable.span, f"the variable `{variable.name}` is never used")


def let(checker: Checker, node: tree.Expr, context: Context) -> Draft:
    definitions = []
    for decl in node.decls:
        value = checker.resolver.either(checker.draft(decl.bound, context))
        variable = Var(decl.names[0].text, decl.names[0].span, value.type)
        definitions.append((variable, value))
        context = context.binding([variable])
    try:
        draft = checker.draft(node.args[0], context)
    finally:
        checker.bound_before += [(variable.name, node.span) for variable, _ in definitions]
    if not draft.type:
        raise mistakes.unfinished(draft)
    _warn_if_unused(checker, [variable for variable, _ in definitions])
    for variable, value in reversed(definitions):
        draft = Draft("let", [drafts.done(value), draft], node.span, draft.type, variable)
    return draft


def _is_meta(expr: Expr) -> bool:
    return expr.op == "mark" and expr.value == "one" and all(sig.meta for (sig,) in expr.type)


def _unrolled(checker: Checker, kind: str, node: tree.Expr, decl: Decl, context: Context) -> Expr:
    """One copy of the body per meta atom, so that `x.value` has each atom's own type."""
    span, domain, name = node.span, decl.bound.args[0], decl.variables[0]
    cases = []
    expansion = checker.macros.begin("this quantifier over meta signatures", span)
    for sig in checker.meta_atoms:
        if algebra.overlap(sig.type, domain.type):
            atom, variable = names.signature(sig, name.span), Var(name.name, name.span, sig.type)
            body = checker.formula(node.args[0], context.binding([variable]))
            checker.macros.limit(
                expansion, "its body is copied for each signature or field: nest fewer of them"
            )
            body = Expr("let", (atom, body), body.span, (), variable)
            case = Expr(
                "implies" if kind == "all" else "and", (Expr("in", (atom, domain), decl.span), body), span
            )
            if kind == "comprehension":
                case = Expr("if", (case, atom, _none(span)), span, sig.type)
            cases.append(case)
    if kind == "comprehension":
        return Expr("+", (_none(span), *cases), span, domain.type) if cases else _none(span)
    return Expr("and" if kind == "all" else "or", tuple(cases), span)


def _none(span: Span) -> Expr:
    return names.signature(NONE, span)
