"""Warnings for operators whose types show that they do nothing. They leave the meaning alone."""

from relmodel.model import Expr, Type
from relmodel.typecheck.algebra import first_columns, inhabited, join, overlap
from relmodel.typecheck.report import Report
from relmodel.typecheck.wording import describe, quote, spell


def _both(left: Expr, right: Expr) -> str:
    return f"{quote(left.span)} is {describe(left.type)} and {quote(right.span)} is {describe(right.type)}"


def check_operator(expr: Expr, relevant: list[Type], report: Report) -> None:
    """`relevant` holds, for each operand, the part of its type that can affect the enclosing formula."""
    first, last = expr.args[0], expr.args[-1]
    match expr.op:
        case "." | "&" | "<:" | ":>" if not inhabited(expr.type):
            # Where an operand is itself always empty, that is the place to look.
            if not any(arg.op == expr.op and not inhabited(arg.type) for arg in expr.args):
                report.warn(expr.span, f"{quote(expr.span)} is always empty: {_why_empty(expr)}")
        case "->" if inhabited(first.type) != inhabited(last.type):
            empty = last if inhabited(first.type) else first
            report.warn(expr.span, f"{quote(expr.span)} is always empty, because {quote(empty.span)} is")
        case "^" if not inhabited(join(first.type, first.type)):
            message = f"{quote(first.span)} is {describe(first.type)}, so it can never be followed twice"
            report.warn(expr.span, message, "its closure adds nothing: drop the `^`")
        case "-" if not inhabited(relevant[1]):
            why = (
                _both(first, last)
                if not overlap(first.type, last.type)
                else "its context has no use for those tuples"
            )
            report.warn(last.span, f"taking away {quote(last.span)} changes nothing: {why}")
        case "+" | "++" | "if":
            _check_alternatives(expr, relevant, report)


def _why_empty(expr: Expr) -> str:
    left, right = expr.args
    if expr.op == "." and right.op == "field" and left.arity == 1 and inhabited(left.type):
        field = right.value
        return f"`{field.name}` is a field of {field.sig.label}, not of {spell(left.type)}"
    return _both(left, right)


def _check_alternatives(expr: Expr, relevant: list[Type], report: Report) -> None:
    operands = expr.args[-len(relevant) :]
    # A union of which nothing is of use is reported by the operator that makes it so.
    if expr.op == "+" and not any(map(inhabited, relevant)):
        return
    for operand, useful in zip(operands, relevant, strict=True):
        if inhabited(operand.type) and not inhabited(useful):
            message = f"{quote(operand.span)} is {describe(operand.type)}, which its context has no use for"
            report.warn(operand.span, message)
            return
    if expr.op == "++" and not overlap(*(first_columns(operand.type) for operand in operands)):
        report.warn(expr.span, f"`++` can override nothing: {_both(*operands)}", "`+` would do the same")


def check_comparison(expr: Expr, report: Report) -> None:
    left, right = expr.args
    empty = next((side for side in expr.args if not inhabited(side.type)), None)
    if empty is not None and expr.op == "in":
        report.warn(expr.span, f"{quote(empty.span)} is always empty, so this `in` tests little", "use `no`")
    elif empty is None and not overlap(left.type, right.type):
        report.warn(expr.span, f"the two sides can never have anything in common: {_both(left, right)}")
    elif _same(left, right):
        message = f"both sides of this comparison are {quote(left.span)}, so its result is always the same"
        report.warn(expr.span, message)


def _same(left: Expr, right: Expr) -> bool:
    return (
        (left.op, left.value, left.decls, len(left.args))
        == (right.op, right.value, right.decls, len(right.args))
    ) and all(map(_same, left.args, right.args))
