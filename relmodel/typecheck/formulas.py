"""Checks connectives, comparisons, blocks and the built-in calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from relmodel.model import UNIV, Expr, Op
from relmodel.source import ModelError, Span
from relmodel.syntax import tree
from relmodel.typecheck import algebra, binders, drafts, mistakes, redundancy, relevance, wording
from relmodel.typecheck.context import Context
from relmodel.typecheck.report import Report

if TYPE_CHECKING:
    from relmodel.typecheck.expressions import Checker


def check(checker: Checker, node: tree.Expr, context: Context) -> Expr:
    op, span, args = node.op, node.span, node.args
    match op.removeprefix("!"):
        case "in" | "=" as plain:
            formula = _comparison(checker, plain, node, context)
        case "<" | ">" | "<=" | ">=" as plain:
            formula = Expr(plain, tuple(checker.number(arg, context, plain) for arg in args), span)
        case "no" | "some" | "lone" | "one" as test:
            return Expr(test, (checker.relation(args[0], context),), span)
        case "block":
            return Expr("and", _side_by_side(checker, args, context), span)
        case ";":
            now, later = _independent(checker, args, context)
            return Expr("and", (now, Expr("after", (later,), later.span)), span)
        case _:
            return Expr(cast(Op, op), _independent(checker, args, context), span)
    return Expr("not", (formula,), span) if op.startswith("!") else formula


def _independent(checker: Checker, nodes: Sequence[tree.Expr], context: Context) -> tuple[Expr, ...]:
    """Formulas whose errors are all reported, except in a macro, where that could take exponential time."""
    if context.macros or len(nodes) < 2:
        return tuple([checker.formula(node, context) for node in nodes])
    report, checked = Report(), []
    for node in nodes:
        with report:
            checked.append(checker.formula(node, context))
    report.raise_errors()
    return tuple(checked)


def _side_by_side(checker: Checker, nodes: Sequence[tree.Expr], context: Context) -> tuple[Expr, ...]:
    """A block. A slip such as `f(x)` splits one formula into two here, but is one error."""
    try:
        return _independent(checker, nodes, context)
    except ModelError as error:
        errors = list(error.diagnostics)
    for before, node in zip(nodes, nodes[1:], strict=False):
        source, start, end = node.span
        if "\n" in source.text[before.span.end : start]:
            continue
        earlier = [e for e in errors if e.span.source is source and before.span.start <= e.span.start < start]
        own = [e for e in errors if e.span.source is source and start <= e.span.start < end]
        if earlier:
            errors = [e for e in errors if e not in own]
    raise ModelError(errors)


def _comparison(checker: Checker, op: Op, node: tree.Expr, context: Context) -> Expr:
    marks = node.op == "in"
    left, right = (checker.draft(arg, context) for arg in node.args)
    if marks and algebra.relational(left.type):
        right = binders.as_bound(right)
    for side in (left, right):
        if not algebra.relational(side.type):
            raise mistakes.not_a_relation(side, op)
    wanted = relevance.of_comparison(op, drafts.relation(left), drafts.relation(right))
    if not wanted[0]:
        raise mistakes.wrong_arity(node.op, (left, right), node.span)
    sides = checker.resolver.resolve(left, wanted[0]), checker.resolver.resolve(right, wanted[1], marks)
    if sides[0].arity != sides[1].arity:
        raise mistakes.wrong_arity(node.op, [drafts.done(side) for side in sides], node.span)
    formula = Expr(op, sides, node.span)
    redundancy.check_comparison(formula, checker.report)
    return formula


def built_in(checker: Checker, name: str, nodes: Sequence[tree.Expr], span: Span, context: Context) -> Expr:
    """`sum[e]`, `int[e]`, `disj[a, b, ...]` and `pred/totalOrder[S, first, next]`."""
    operands = checker.operands(name, nodes, context)
    if name == "disj":
        if len(operands) < 2:
            raise ModelError.at(span, "`disj[...]` needs at least two arguments")
        shared = algebra.union([drafts.relation(operand) for operand in operands])
        args = tuple(checker.resolver.resolve(operand, shared) for operand in operands) if shared else ()
        if len({arg.arity for arg in args}) != 1:
            raise mistakes.wrong_arity(name, [drafts.done(arg) for arg in args] or operands, span)
        return Expr("disj", args, span)
    arities = (1, 1, 2) if name == "pred/totalOrder" else (1,)
    if len(operands) != len(arities):
        raise ModelError.at(span, f"`{name}` {wording.takes(len(arities), len(operands))}")
    for operand, arity in zip(operands, arities, strict=True):
        if not algebra.of_arity(operand.type, arity):
            raise mistakes.nothing_fits(operand, ((UNIV,) * arity,))
    if name == "pred/totalOrder":
        atoms = checker.resolver.resolve(operands[0], algebra.of_arity(operands[0].type, 1))
        first = checker.resolver.resolve(operands[1], atoms.type)
        step = checker.resolver.resolve(operands[2], algebra.product(atoms.type, atoms.type))
        return Expr("total_order", (atoms, first, step), span)
    summed = checker.resolver.resolve(operands[0], algebra.NUMBER)
    if not algebra.overlap(summed.type, algebra.NUMBER):
        message = f"{wording.quote(summed.span)} holds no integers, so its sum is always 0"
        checker.report.warn(span, message, "`#` counts atoms")
    return Expr("int", (summed,), span, algebra.NUMBER)
