"""Turns a name into its readings: a local, else a macro, else every visible declaration of that name."""

from collections.abc import Callable

from relmodel.model import Expr, Field, Function, Sig, Type, Var
from relmodel.source import ModelError, Span
from relmodel.typecheck import algebra, drafts, hierarchy, wording
from relmodel.typecheck.context import Context
from relmodel.typecheck.drafts import Draft
from relmodel.typecheck.namespace import Broken, Macro, Routine
from relmodel.typecheck.report import already_reported


def variable(var: Var, span: Span) -> Expr:
    return Expr("var", (), span, var.type, var)


def signature(sig: Sig, span: Span) -> Expr:
    return Expr("sig", (), span, sig.type, sig)


def readings(
    name: str, whole: bool, span: Span, context: Context, declare: Callable[[Routine], Function], left: Type
) -> list[Draft]:
    """The readings of a name that is not a local. After `@`, a field is the `whole` relation.

    `left` is the type of what the name is joined to, if that is known.
    """
    module = context.module
    members = module.lookup_after(name, left) if left and not context.sig else module.lookup(name)
    if macros := [member for member in members if isinstance(member, Macro)]:
        if len(macros) > 1:
            spellings = wording.listing((f"`{context.module.qualified(name, m)}`" for m in macros), "or")
            raise ModelError.at(
                span, f"`{name}` is ambiguous: several modules have that macro", f"write {spellings}"
            )
        return [Draft("macro", (), span, (), (macros[0], ()))]
    this = None
    if context.sig and context.sig.this:
        this = drafts.done(variable(context.sig.this, span))
    found = []
    for member in members:
        if isinstance(member, Sig):
            found.append(drafts.done(signature(member, span)))
        elif isinstance(member, Field):
            found += _field(member, None if whole else this, span, context)
        elif isinstance(member, Routine) and not context.bound_of:
            found += _function(declare(member), this, span)
        elif isinstance(member, Broken):
            raise already_reported()
    return found


def _field(field: Field, this: Draft | None, span: Span, context: Context) -> list[Draft]:
    relation = drafts.done(Expr("field", (), span, field.type, field))
    if context.sig is None:
        return [relation]
    if hierarchy.inherits(context.sig, field.sig):
        return [drafts.operator(".", (this, relation), span) if this else relation]
    relation.penalty = 1  # a signature's own fields come first
    return [] if context.bound_of else [relation]


def _function(function: Function, this: Draft | None, span: Span) -> list[Draft]:
    plain = drafts.call(function, (), span)
    if not (this and function.parameters and algebra.overlap(this.type, function.parameters[0].type)):
        return [plain]
    receiver = drafts.done(this.value)
    receiver.penalty = 1  # `this` is supplied only if the call needs it
    return [plain, drafts.call(function, (receiver,), span)]
