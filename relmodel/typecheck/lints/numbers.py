"""Lints for integers, which are sets in this language and so surprise those who expect arithmetic."""

import re
from collections.abc import Iterator

from relmodel.model import Expr
from relmodel.source import Diagnostic
from relmodel.typecheck import algebra
from relmodel.typecheck.lints.survey import COMPARISONS, Survey, Use, declared_size_of_join, keys, relation_of
from relmodel.typecheck.wording import excerpt, quote


def set_operator_between_numbers(survey: Survey) -> Iterator[Diagnostic]:
    for expr, role, _, _ in survey.uses["+"] + survey.uses["-"]:
        if role == "set" or not all(map(survey.is_number, expr.args)):
            continue
        # `1 + 2 + 3` is the usual way to write a set, so it is suspect only where a number is expected.
        if expr.op == "+" and role is None and all(arg.op == "number" for arg in expr.args):
            continue
        left, right = (excerpt(arg.span) for arg in expr.args[:2])
        if expr.op == "+":
            reading, fix = (
                "the union of sets of numbers, so 1 + 1 is 1",
                f"to add, write `plus[{left}, {right}]`",
            )
        else:
            reading, fix = (
                "a difference of sets, so 3 - 1 is 3",
                f"to subtract, write `minus[{left}, {right}]`",
            )
        yield Diagnostic("warning", expr.span, f"{quote(expr.span)} is read as {reading}", fix)


def empty_counted_as_zero(survey: Survey) -> Iterator[Diagnostic]:
    tests = [use for op in ("no", "some", "one") for use in survey.uses[op]]
    tests += [use for use in survey.uses["="] if any(arg.op == "sig" for arg in use.expr.args)]
    tested = {(use.paragraph, relation_of(arg).value) for use in tests for arg in use.expr.args}
    for use in survey.summed:
        expr = use.expr
        if expr.op != "." or declared_size_of_join(expr) != "lone" or survey.size(expr) != "lone":
            continue
        field = relation_of(expr).value
        if field.bound.op == "mark" and (use.paragraph, field) not in tested and not _zero_is_harmless(use):
            message = (
                f"{quote(expr.span)} may be empty, since `{field.name}` is `lone`, and is then read as 0"
            )
            yield Diagnostic("warning", expr.span, message, f"test `some {excerpt(expr.span)}` first")


def _zero_is_harmless(use: Use) -> bool:
    """In a total, and in a comparison with a literal that 0 fails, as one expects of a missing value."""
    parent = use.parent
    if parent is None or parent.op not in COMPARISONS:
        return parent is not None and parent.op in ("sum", "int")
    if not any(arg.op == "number" for arg in parent.args):
        return False
    left, right = (arg.value if arg.op == "number" else 0 for arg in parent.args)
    return not {"<": left < right, ">": left > right, "<=": left <= right, ">=": left >= right}[parent.op]


def equal_values_merged(survey: Survey) -> Iterator[Diagnostic]:
    for use in survey.summed:
        expr = survey.definitions.get(use.expr.value, use.expr) if use.expr.op == "var" else use.expr
        if expr.op != "." or expr.type != algebra.NUMBER:
            continue
        relation = relation_of(expr)
        many = next((key for key in keys(expr) if survey.size(key) == "set"), None)
        if many is not None and relation.op == "field" and not relation.value.disjoint:
            message = (
                f"{quote(expr.span)} is read as a set of numbers, so equal values count only once in its sum"
            )
            yield Diagnostic("warning", use.expr.span, message, _sum_over(many, expr))


def _sum_over(many: Expr, join: Expr) -> str:
    text, start, end = join.span.source.text, many.span.start, many.span.end
    inside = many.span.source is join.span.source and join.span.start <= start and end <= join.span.end
    used, name = re.findall(r"\w+", f"{join.span.text} {many.span.text}"), "x"
    while name in used:
        name += "x"
    term = f"{text[join.span.start : start]}{name}{text[end : join.span.end]}" if inside else "..."
    return f"to count each one, write `sum {name}: {excerpt(many.span)} | {' '.join(term.split())}`"
