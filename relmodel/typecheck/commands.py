"""Resolves what commands and scopes name. The numbers in a scope are checked when it is lowered."""

from relmodel.model import NONE, SEQ_INT, Claim, Command, Expr, Function, Scope, SigScope, Steps
from relmodel.source import ModelError, Span
from relmodel.syntax import tree
from relmodel.typecheck import wording
from relmodel.typecheck.context import Context
from relmodel.typecheck.namespace import Namespace, Routine
from relmodel.typecheck.paragraphs import Paragraphs
from relmodel.typecheck.report import already_reported


def check_commands(root: Namespace, paragraphs: Paragraphs) -> list[Command]:
    written = [paragraph for paragraph in root.written.paragraphs if isinstance(paragraph, tree.Command)]
    if not written:
        start = Span(root.written.source, 0, 0)
        return [
            Command("run", "Default", None, Expr("and", (), start), Scope(None, (), None, start), None, start)
        ]
    commands = []
    for position, command in enumerate(written, start=1):
        with paragraphs.report:
            commands.append(_command(command, position, root, paragraphs))
    return commands


def _command(written: tree.Command, position: int, root: Namespace, paragraphs: Paragraphs) -> Command:
    scope = Scope(None, (), None, written.span)
    if written.scope:
        with paragraphs.report:
            scope = check_scope(written.scope, root)
    target: Function | Claim | None = None
    if isinstance(written.target, tree.Name):
        name = written.target.text.removeprefix("this/")
        target = (
            _assertion(written.target, root)
            if written.kind == "check"
            else paragraphs.heading(_routine(written.target, root))
        )
        paragraphs.finish()
        if not hasattr(target, "body"):
            raise already_reported()
        body = target.body
    else:
        name = f"{written.kind}${position}"
        body = paragraphs.checker(root).formula(written.target, Context(root, {}))
    name = written.label.text if written.label else name
    return Command(
        "run" if written.kind == "run" else "check", name, target, body, scope, written.expect, written.span
    )


def _assertions(name: str, root: Namespace) -> list[Claim | None]:
    owner, last = root.follow(name)
    if owner and last in owner.assertions:
        return [owner.assertions[last]]
    return [m.assertions[last] for m in (owner.visible if owner else ()) if last in m.assertions]


def _routines(name: str, root: Namespace) -> list[Routine]:
    found = [member for member in root.lookup(name) if isinstance(member, Routine)]
    return [routine for routine in found if routine.module is root] or found


def _assertion(name: tree.Name, root: Namespace) -> Claim:
    found = _assertions(name.text, root)
    if len(found) > 1:
        message = f"`{name.text}` is ambiguous: several modules have that assertion"
        raise ModelError.at(name.span, message, f"put a module's alias in front, as in `alias/{name.text}`")
    if found:
        if found[0] is None:
            raise already_reported()
        return found[0]
    if routines := _routines(name.text, root):
        kind = "function" if routines[0].written.result else "predicate"
        hint = f"write `run {name.text}` for an example, or `check {{ {name.text} }}` to test it"
        raise ModelError.at(name.span, f"`check` needs an assertion, but `{name.text}` is a {kind}", hint)
    hint = wording.did_you_mean(name.text, [other for module in root.visible for other in module.assertions])
    raise root.hidden(name) or ModelError.at(name.span, f"there is no assertion `{name.text}`", hint)


def _routine(name: tree.Name, root: Namespace) -> Routine:
    found = _routines(name.text, root)
    if len(found) > 1:
        message = f"`{name.text}` is ambiguous: {len(found)} predicates or functions have that name"
        raise ModelError.at(name.span, message, "rename one, or call it in a block: `run { ... }`")
    if found:
        return found[0]
    if _assertions(name.text, root):
        message = f"`run` needs a predicate or function, but `{name.text}` is an assertion"
        raise ModelError.at(name.span, message, f"write `check {name.text}`")
    hint = wording.did_you_mean(name.text, [n for n, member in root.entries() if isinstance(member, Routine)])
    raise root.hidden(name) or ModelError.at(
        name.span, f"there is no predicate or function `{name.text}`", hint
    )


def check_scope(written: tree.Scope, root: Namespace) -> Scope:
    sigs, steps = [], None
    for bound in written.bounds:
        if bound.name.text != "steps":
            sig = SEQ_INT if bound.name.text == "seq" else root.find_sig(bound.name)
            if sig is NONE:
                raise ModelError.at(bound.span, "`none` is always empty, so it cannot be given a scope")
            sigs.append(SigScope(sig, bound.number or 0, bound.exactly, bound.span))
        elif steps is not None:
            raise ModelError.at(bound.span, "the steps are bounded twice", "keep one of the bounds")
        elif bound.least is not None:
            steps = Steps(bound.least, bound.number, bound.span)
        else:
            steps = Steps((bound.number or 0) if bound.exactly else 1, bound.number, bound.span)
    return Scope(written.overall, tuple(sigs), steps, written.span)
