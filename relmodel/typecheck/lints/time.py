"""Lints for temporal operators that cover less than they seem to."""

from collections import defaultdict
from collections.abc import Iterator

from relmodel.model import UNIV, Expr, Var
from relmodel.source import Diagnostic
from relmodel.typecheck.lints.survey import Survey, Use
from relmodel.typecheck.wording import excerpt, quote

_ABOUT_THE_WHOLE_TRACE = ("always", "eventually", "until", "releases")


def always_before_implies(survey: Survey) -> Iterator[Diagnostic]:
    for use in survey.uses["implies"] + survey.uses["if"]:
        premise, conclusion = use.expr.args[:2]
        if premise.op != "always" or not premise.span.text.startswith("always"):
            continue
        if _is_assumption(use, survey):
            continue
        first, second = excerpt(premise.args[0].span), excerpt(conclusion.span)
        message = f"this is read as `(always {first}) implies {second}`: `always` covers only the premise"
        hint = (
            f"write `always ({first} implies {second})`, or put brackets around the premise if that is meant"
        )
        yield Diagnostic("warning", premise.span, message, hint)


def _is_assumption(use: Use, survey: Survey) -> bool:
    """Whether the implication has a shape in which `always` is usually meant for the premise alone."""
    premise, conclusion = use.expr.args[:2]
    if _outermost(premise.args[0]) in _ABOUT_THE_WHOLE_TRACE or _outermost(conclusion) == "always":
        return True
    # Under another `always`, as in the fairness condition `always (always p implies eventually q)`.
    return any(
        other.paragraph is use.paragraph and other.expr.span.start < premise.span.start < other.expr.span.end
        for other in survey.uses["always"]
    )


def _outermost(formula: Expr) -> str:
    """The main operator, looking through a call and negations."""
    formula = formula.value.body if formula.op == "call" else formula
    while formula.op == "not":
        formula = formula.args[0]
    return formula.op


def prime_on_something_static(survey: Survey) -> Iterator[Diagnostic]:
    if not survey.uses["'"]:
        return
    variability = _Variability(survey)
    for use in survey.uses["'"]:
        operand = use.expr.args[0]
        if not variability.may_change(operand):
            text = excerpt(operand.span)
            why = "a variable keeps its atom" if operand.op == "var" else "nothing in it is `var`"
            fix = f"prime what changes, as in `{text}.field'`" if operand.op == "var" else "declare it `var`"
            message = (
                f"{quote(use.expr.span)} is read as plain `{text}`: {why}, so the next state is no different"
            )
            yield Diagnostic("warning", use.expr.span, message, f"{fix}, or drop the prime")


class _Variability:
    """Whether an expression can differ between states. A parameter can if some call's argument can."""

    def __init__(self, survey: Survey) -> None:
        self._atoms_change = any(sig.var for sig in survey.model.sigs)
        self._values: dict[Var, list[Expr]] = defaultdict(list)
        for variable, definition in survey.definitions.items():
            self._values[variable].append(definition)
        for use in survey.uses["call"]:
            for parameter, argument in zip(use.expr.value.parameters, use.expr.args, strict=True):
                self._values[parameter].append(argument)
        self._known: dict[Expr, bool] = {}

    def may_change(self, expr: Expr) -> bool:
        if expr not in self._known:
            self._known[expr] = True  # in a recursive function, stay silent
            self._known[expr] = self._changes_itself(expr) or any(map(self.may_change, self._parts(expr)))
        return self._known[expr]

    def _changes_itself(self, expr: Expr) -> bool:
        match expr.op:
            case "sig":
                return bool(expr.value.var or expr.value is UNIV and self._atoms_change)
            case "field":
                # A frame condition over meta fields is meant to cover the static ones too.
                return bool(expr.value.var or expr.value.sig.meta)
            case op:
                return op in ("iden", "*") and self._atoms_change

    def _parts(self, expr: Expr) -> list[Expr]:
        match expr.op:
            case "var":
                return self._values[expr.value]
            case "field" if expr.value.defined:
                return [expr.value.bound]
            case "call":
                return [*expr.args, expr.value.body]
            case _:
                return [*expr.args, *(decl.bound for decl in expr.decls)]
