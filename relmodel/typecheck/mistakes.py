"""The errors for expressions that do not fit together, each with the likeliest fix."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from relmodel.model import Field, Function, Sig, Type
from relmodel.source import ModelError, Span
from relmodel.typecheck import algebra
from relmodel.typecheck.wording import describe, excerpt, heading, kind, listing, quote, spell, takes

if TYPE_CHECKING:
    from relmodel.typecheck.drafts import Draft
    from relmodel.typecheck.namespace import Namespace

_CONNECTIVES = {"=": "`iff`", "+": "`or`", "&": "`and`", "in": "`implies`", "-": "`and not`"}


def _is(draft: Draft) -> str:
    return f"{quote(draft.span)} is {describe(draft.type)}"


def unfinished(draft: Draft) -> ModelError:
    """For a function or macro that lacks arguments."""
    if draft.op == "macro":
        macro, given = draft.value
        name, wanted = macro.written.name.text, len(macro.written.params)
        message = f"the macro `{name}` {takes(wanted, len(given))}"
        shape = f"`{name}[{', '.join(parameter.text for parameter in macro.written.params)}]`"
    else:
        call = min(draft.readings, key=lambda reading: reading.value.library)
        function, shape = call.value, heading(call.value)
        name, wanted = function.name, len(function.parameters)
        message = f"the {kind(function)} `{name}` {takes(wanted, len(call.args))}"
    if draft.span.source.text[draft.span.end :].lstrip(" \t").startswith("("):
        message = f"the arguments of `{name}` go in square brackets, not round ones"
        return ModelError.at(draft.span, message, f"write `{excerpt(draft.span)}[...]`")
    return ModelError.at(draft.span, message, f"it is declared as {shape}")


def not_a_relation(draft: Draft, op: str = "") -> ModelError:
    if not draft.type:
        return unfinished(draft)
    message = f"{quote(draft.span)} is a formula (true or false), but a set or relation is needed here"
    bracketed = draft.span.text.startswith(("(", "{"))
    if draft.op == "done" and draft.value.op in ("some", "one", "lone", "no") and not (bracketed and op):
        test, tested = draft.value.op, excerpt(draft.value.args[0].span)
        hint = f"`{test}` tests a set; the set itself is `{tested}`"
        if op == "in":
            hint = f"to count what two sets share, write `{test} {tested} & ...`; or drop `{test}`"
        return ModelError.at(draft.span, message, hint)
    if op in _CONNECTIVES:
        return ModelError.at(
            draft.span, message, f"between formulas, write {_CONNECTIVES[op]} instead of `{op}`"
        )
    return ModelError.at(draft.span, message, "the atoms for which a formula holds are `{ x: S | formula }`")


def not_a_formula(draft: Draft) -> ModelError:
    if not draft.type:
        return unfinished(draft)
    text = excerpt(draft.span)
    hint = f"write `some {text}` to say that it is not empty, or compare it with `in` or `=`"
    if text == "none":
        hint = "`none` is the empty set; to say that a set is empty, write `no S`"
    elif draft.type == algebra.NUMBER:
        hint = f"compare it with something, as in `{text} > 0`"
    elif any(sig.name == "Bool" or sig.parent and sig.parent.name == "Bool" for sig in draft.type[0]):
        hint = f"write `{text} = True`"
    return ModelError.at(draft.span, f"{_is(draft)}, but a formula (true or false) is needed here", hint)


def not_a_number(draft: Draft, op: str) -> ModelError:
    if not algebra.relational(draft.type):
        return not_a_relation(draft)
    hint = f"`#({excerpt(draft.span)})` is its size"
    if algebra.overlap(draft.type, algebra.NUMBER):
        hint = f"`{excerpt(draft.span)} & Int` is its integers"
    elif op in ("<", ">", "<=", ">=") and algebra.arities(draft.type) == {1}:
        hint += "; to order atoms, open util/ordering and use `lt`, `gt`, `lte` or `gte`"
    return ModelError.at(draft.span, f"`{op}` needs integers, but {_is(draft)}", hint)


def not_a_set(draft: Draft, what: str) -> ModelError:
    return ModelError.at(draft.span, f"{what} needs a set (one column), but {_is(draft)}")


def wrong_arity(op: str, operands: Sequence[Draft], span: Span) -> ModelError:
    first, last = operands[0], operands[-1]
    if op in ("~", "^", "*"):
        name = "transpose" if op == "~" else "closure"
        hint = _implicit_this(first) or f"apply `{op}` to the field itself, as in `x.{op}field`"
        if 1 not in algebra.arities(first.type):
            hint = f"join its other columns away first, as in `{op}(x.{excerpt(first.span)})`"
        return ModelError.at(span, f"the {name} `{op}` needs a binary relation, but {_is(first)}", hint)
    if op == ".":
        return cannot_join(first, last, span)
    if op in ("<:", ":>"):
        side, operand = ("left", first) if op == "<:" else ("right", last)
        return not_a_set(operand, f"the {side} side of `{op}`")
    other = next((o for o in operands if not algebra.same_arity(o.type, first.type)), last)
    what = "the branches of `else`" if op == "if" else f"both sides of `{op}`"
    message = f"{what} must have the same number of columns, but {_is(first)} and {_is(other)}"
    if not (algebra.relational(first.type) and algebra.relational(other.type)):
        message = f"{what} must both be formulas or both be sets, but {_is(first)} and {_is(other)}"
        return ModelError.at(span, message)
    narrow, wide = sorted((first, other), key=lambda operand: len(operand.type[0]))
    hint = _implicit_this(narrow)
    if not hint and wide.op == "done" and wide.value.op == "field":
        name, owner = wide.value.value.name, wide.value.value.sig.name
        hint = f"`{name}` alone is the whole relation; `x.{name}` is its value for one {owner} x"
    return ModelError.at(span if len(operands) == 2 else other.span, message, hint)


def _implicit_this(draft: Draft) -> str:
    if draft.op != "." or draft.args[0].span != draft.span:
        return ""
    name = _origin(draft).name
    return (
        f"inside its signature `{name}` already means `this.{name}`; write `@{name}` for the whole relation"
    )


def cannot_join(left: Draft, right: Draft, span: Span) -> ModelError:
    if right.op == "call" and (right.value.parameters or right.value.result is None):
        function = right.value
        given = len(function.parameters)
        message = f"the {kind(function)} `{function.name}` {takes(given, given + 1)}"
        return ModelError.at(span, message, f"it is declared as {heading(function)}")
    if not algebra.relational(right.type):
        return not_a_relation(right)
    message = f"two sets cannot be joined: {_is(left)}, and {_is(right)}"
    hint = _implicit_this(right) or _implicit_this(left) or "one side of a join has to be a field or relation"
    return ModelError.at(span, message, hint)


def wrong_argument(call: Draft, arg: Draft) -> ModelError:
    function = call.value
    parameter = function.parameters[len(call.args)]
    needs = f"`{function.name}` needs {describe(parameter.type)} for its parameter `{parameter.name}`"
    return ModelError.at(arg.span, f"{needs}, but {_is(arg)}", f"it is declared as {heading(function)}")


def no_reading(misfits: list[Draft]) -> ModelError:
    """Blame the reading that the user most likely meant: one of their own, rather than a built-in one."""

    def remoteness(misfit: Draft) -> tuple[bool, bool]:
        function = misfit.args[0].value
        built_in = isinstance(function, Function) and function.library
        return built_in, built_in and function.module == "util/integer"

    error: ModelError = min(misfits, key=remoteness).value()
    return error


def _origin(reading: Draft) -> Sig | Field | Function:
    """The declaration that a reading stands for."""
    while reading.op == ".":
        reading = reading.args[1]
    origin: Sig | Field | Function = reading.value.value if reading.op == "done" else reading.value
    return origin


def ambiguous(readings: list[Draft], span: Span, module: Namespace) -> ModelError:
    meanings, spellings = [], []
    for origin in map(_origin, readings):
        if isinstance(origin, Field):
            meanings.append(f"the field of {origin.sig.label}")
            spellings.append(f"`({origin.sig.label} <: {origin.name})`")
            continue
        if isinstance(origin, Sig):
            meanings.append(f"the signature {module.qualified(origin.name, origin)}")
        else:
            over = f" ({spell(origin.result.type)})" if origin.result else ""
            place = f"of {origin.module}{over}" if origin.module else f"on line {origin.span.line}"
            meanings.append(f"the {kind(origin)} {place}")
        spellings.append(f"`{module.qualified(origin.name, origin)}`")
    distinct = len(set(spellings)) == len(spellings)
    hint = (
        f"write {listing(spellings, 'or')}"
        if distinct
        else "rename one, or give the modules aliases with `as`"
    )
    message = f"`{_origin(readings[0]).name}` is ambiguous here: it could be {listing(meanings, 'or')}"
    return ModelError.at(span, message, hint)


def nothing_fits(draft: Draft, wanted: Type) -> ModelError:
    return ModelError.at(draft.span, f"{_is(draft)}, but {describe(wanted)} is needed here")


def misplaced_mark(draft: Draft) -> ModelError:
    message = f"{quote(draft.span)} has a multiplicity, which is allowed only in a declaration or after `in`"
    return ModelError.at(draft.span, message, "use `in` (not `=` or `!in`), or drop the multiplicity")
