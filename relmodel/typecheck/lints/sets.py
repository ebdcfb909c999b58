"""Lints for sets that are larger than they look: `iden`, `*r` and ordered signatures."""

from collections.abc import Iterator

from relmodel.model import INT, UNIV, Expr, Scope, Sig
from relmodel.source import Diagnostic
from relmodel.typecheck import algebra
from relmodel.typecheck.lints.survey import Survey, Use
from relmodel.typecheck.wording import excerpt, quote, spell

_DEFAULT_SCOPE = 3


def identity_on_everything(survey: Survey) -> Iterator[Diagnostic]:
    if not (survey.uses["iden"] or survey.uses["*"]):
        return
    for op in ("in", "=", "#", "no", "some", "lone", "one"):
        for use in survey.uses[op]:
            args = use.expr.args
            for side, other in zip(args[:1] if op == "in" else args, reversed(args), strict=False):
                culprit = _whole_identity(side)
                if culprit and (other is side or not algebra.overlap(other.type, ((INT, INT),))):
                    message = (
                        f"{quote(culprit.span)} pairs every atom of `univ` with itself, even the integers"
                    )
                    typed = culprit.args[0] if culprit.args else other
                    domain = "S" if typed is side else spell(algebra.first_columns(typed.type))
                    domain = f"({domain})" if "+" in domain else domain
                    fix = f"restrict it, as in `{domain} <: {excerpt(culprit.span)}`"
                    yield Diagnostic("warning", culprit.span, message, fix)


def _whole_identity(expr: Expr) -> Expr | None:
    """The `iden` or `*r` through which `expr` is sure to hold every pair x -> x."""
    if expr.op in ("iden", "*"):
        return expr
    if expr.op not in ("+", "~", "^", "'", "&", ".", "-") or expr.arity != 2:
        return None
    found = [_whole_identity(arg) for arg in expr.args]
    if expr.op == "-":
        return None if algebra.overlap(expr.args[1].type, ((INT, INT),)) else found[0]
    if expr.op in ("&", ".") and not all(found):
        return None
    return next(filter(None, found), None)


def size_of_ordered_signature(survey: Survey) -> Iterator[Diagnostic]:
    """A formula that asks for fewer atoms than the scope, where an ordering has made the scope exact."""
    ordered = {sig: span for sig, span in survey.model.exact if not sig.enum}
    for use in survey.uses["#"] + survey.uses["no"] + survey.uses["lone"]:
        operand = use.expr.args[0]
        if operand.op != "sig" or operand.value not in ordered:
            continue
        most = _most_atoms(use)
        written = [_written_size(command.scope, operand.value) for command in survey.model.commands]
        if most is not None and any(size > most for size in written):
            name, cause = operand.span.text, quote(ordered[operand.value])
            message = (
                f"`{name}` always has as many atoms as its scope, because {cause} makes that scope exact"
            )
            hint = f"`for N` is read as `exactly N {name}`; choose its size with `but N {name}`"
            yield Diagnostic("warning", use.expr.span, message, hint)


def _most_atoms(use: Use) -> int | None:
    """The size that `no S`, `lone S`, `#S = n`, `#S < n` or `#S <= n` allows."""
    if use.expr.op != "#":
        return 1 if use.expr.op == "lone" else 0
    test = use.parent
    if test is None or test.op not in ("=", "<", "<=") or test.args[1].op != "number":
        return None
    return int(test.args[1].value) - (test.op == "<")


def _written_size(scope: Scope, sig: Sig) -> int:
    """0 where the user has written `exactly`, or where the size has to be derived from other signatures."""
    for item in scope.sigs:
        if item.sig is sig:
            return 0 if item.exact else item.size
    if sig.abstract or sig.multiplicity or (scope.sigs and sig.parent is not UNIV):
        return 0
    return _DEFAULT_SCOPE if scope.overall is None else scope.overall
