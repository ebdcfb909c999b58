"""Works out why a name means nothing where it stands, and what was probably meant."""

from relmodel.model import Field
from relmodel.source import ModelError, Span
from relmodel.syntax import tree
from relmodel.typecheck.context import Context
from relmodel.typecheck.namespace import Routine
from relmodel.typecheck.wording import did_you_mean

_FROM_OTHER_LANGUAGES = {
    "true": "there is no built-in `true`: write `{}` for a formula that always holds",
    "false": "there is no built-in `false`: write `not {}` for a formula that never holds",
    "null": "the empty set is `none`, and `no x` says that x is empty",
    "self": "the atom at hand is `this`",
    "string": "the built-in signature is `String`",
    "Integer": "the built-in signature is `Int`",
    "forall": "write `all x: S | ...`",
    "exists": "write `some x: S | ...`",
    **dict.fromkeys(
        ["Bool", "Boolean", "bool", "boolean", "True", "False"],
        "`open util/boolean` declares `Bool`, `True` and `False`",
    ),
    **dict.fromkeys(
        ["first", "last"], "`open util/ordering[S]` declares `first` and `last` for a signature S"
    ),
}


def explain(name: str, span: Span, context: Context, bound_before: list[tuple[str, Span]]) -> ModelError:
    """`bound_before` lists each variable whose body has ended, with that body."""
    module = context.module
    if name == "this":
        message = "`this` exists only in a signature's fields and fact, or in a function with a receiver"
        return ModelError.at(span, message, "name the atom instead, as in `all x: S | ...`")
    error = (
        _out_of_bounds(name, span, context)
        or _out_of_scope(name, span, bound_before)
        or module.hidden(tree.Name(name, span))
    )
    if error:
        return error
    if any(name in other.assertions for other in module.visible):
        message = f"`{name}` is an assertion, which can be checked but not used in a formula"
        return ModelError.at(span, message, "declare it with `pred` instead")
    route, slash, last = name.rpartition("/")
    owner = module.follow(name)[0] if slash else None
    known = [route + slash + other for other in owner.members] if owner else [n for n, _ in module.entries()]
    hint = _FROM_OTHER_LANGUAGES.get(name) or did_you_mean(name, [*known, *context.locals, "Int", "String"])
    if owner and module.lookup(last):
        hint = f"that module does not declare it; did you mean `{last}`?"
    return ModelError.at(span, f"`{name}` is not declared", hint)


def _out_of_bounds(name: str, span: Span, context: Context) -> ModelError | None:
    """For names that exist, but that the bound of a field or parameter may not use."""
    module, sig = context.module, context.sig
    if context.bound_of and any(isinstance(member, Routine) for member in module.lookup(name)):
        message = f"the bound of a {context.bound_of} cannot call a function or predicate such as `{name}`"
        where = "a fact" if context.bound_of == "field" else "the body"
        return ModelError.at(span, message, f"use a signature as the bound, and state the rest in {where}")
    declaring = [
        (owner, decl)
        for other in module.visible
        for owner, written in other.sigs
        for decl in written.fields
        if any(declared.text == name for declared in decl.names)
        and (other is module or not (decl.private or owner.private))
    ]
    if not declaring:
        return None
    owner, decl = next((pair for pair in declaring if pair[0] is sig), declaring[0])
    if decl.defined and context.bound_of:
        message = f"the bound of a {context.bound_of} cannot use `{name}`, a field that is defined with `=`"
        return ModelError.at(span, message, "write out its definition instead")
    if sig and (owner is sig or not context.bound_of):
        message = f"a field's bound can use only fields declared before it, and `{name}` is not one of them"
        return ModelError.at(span, message, f"declare `{name}` first, or state this in a fact")
    if sig and (context.bound_of or any(isinstance(member, Field) for member in module.lookup(name))):
        message = f"the bound of a field of {sig.name} cannot use `{name}`, which is a field of {owner.name}"
        return ModelError.at(span, message, "use a signature as the bound, and state the rest in a fact")
    return None


def _out_of_scope(name: str, span: Span, bound_before: list[tuple[str, Span]]) -> ModelError | None:
    body = next((body for other, body in reversed(bound_before) if other == name), None)
    if body is None or body.source is not span.source or body.end > span.start:
        return None
    end = Span(body.source, body.end - 1, body.end)
    after = body.source.text[body.end : span.end].lstrip(" \t")
    why, hint = (
        f"its scope ended on line {end.line}",
        "put braces around all that should see it, as in `all x: S { ... }`",
    )
    if after.lstrip().startswith(";"):
        why = "a `;` ends the body that it was declared for"
    elif after.startswith("("):
        why, hint = "the `(` begins a new formula", "arguments go in square brackets, not round ones"
    return ModelError.at(span, f"the variable `{name}` is unknown here: {why}", hint)
