"""Runs the type checker's stages in order, for a model and for text that is typed against one later."""

from collections.abc import Callable, Mapping
from typing import cast

from relmodel.model import Claim, Expr, Model, Scope, Sig, Var
from relmodel.source import ModelError, Source, read_source
from relmodel.syntax import parse_expression, parse_scope
from relmodel.typecheck import commands, hierarchy
from relmodel.typecheck.context import Context
from relmodel.typecheck.lints import lint
from relmodel.typecheck.modules import Loader
from relmodel.typecheck.namespace import Namespace
from relmodel.typecheck.paragraphs import Paragraphs
from relmodel.typecheck.report import Report, in_order


def typecheck(source: Source, read: Callable[[str], Source] = read_source) -> Model:
    """Check a model and all that it opens. Raises ModelError with every independent error.

    `read` gives the text of the file at a path, or raises OSError.
    """
    report = Report()
    loader = Loader(source, read, report)
    modules = loader.modules
    _check_spelling(modules, report)
    report.raise_errors()
    sigs = hierarchy.link(modules, report)
    homes = {sig: (written, module) for module in modules for sig, written in module.sigs}

    paragraphs = Paragraphs(report, [])
    routines = [routine for module in modules for routine in paragraphs.name_routines(module)]
    for sig in sigs:
        paragraphs.fields(sig, *homes[sig], defined=False)
    functions = []
    for routine in routines:
        if not routine.module.library:
            with report:
                functions.append(paragraphs.heading(routine))
    for sig in sigs:
        paragraphs.fields(sig, *homes[sig], defined=True)
    facts: list[Claim] = []
    if any(module.written.uses_meta for module in modules):
        from relmodel.typecheck import meta  # few models pay for the import

        meta_sigs, facts = meta.reflect(modules)
        sigs += meta_sigs
        paragraphs.meta_atoms += _meta_atoms(sigs)

    for sig, home in homes.items():
        paragraphs.sig_fact(sig, *home)
    facts += [fact for module in modules for fact in paragraphs.claims(module, "fact")]
    assertions = [assertion for module in modules for assertion in paragraphs.claims(module, "assert")]
    checked_commands = commands.check_commands(modules[0], paragraphs)
    paragraphs.finish()
    report.raise_errors()

    sources = list(dict.fromkeys(module.written.source for module in modules if not module.library))
    model = Model(
        sigs=tuple(sigs),
        functions=tuple(functions),
        facts=tuple(facts),
        assertions=tuple(assertions),
        commands=tuple(checked_commands),
        exact=tuple(loader.exact),
        sources=tuple(sources),
        warnings=(),
        names=modules[0],
    )
    return model._replace(warnings=tuple(in_order([*report.warnings, *lint(model)], sources)))


def check_expression(model: Model, source: Source, extra: Mapping[str, Var] | None = None) -> Expr:
    """Check a formula or expression as if it stood in the root module, with `extra` as local names."""
    root, report = cast(Namespace, model.names), Report()
    paragraphs = Paragraphs(report, _meta_atoms(list(model.sigs)))
    checker = paragraphs.checker(root)
    try:
        return checker.resolver.either(checker.draft(parse_expression(source), Context(root, extra or {})))
    finally:
        paragraphs.finish()


def resolve_scope(model: Model, source: Source) -> Scope:
    """Read a scope such as `4 but 2 Book` as if a command of the model had it."""
    return commands.check_scope(parse_scope(source), cast(Namespace, model.names))


def _meta_atoms(sigs: list[Sig]) -> list[Sig]:
    return [sig for sig in sigs if sig.meta and sig.multiplicity == "one"]


def _check_spelling(modules: list[Namespace], report: Report) -> None:
    """What the parser noticed, but could not judge from one file."""
    temporal = any(module.written.has_var for module in modules)
    for module in modules:
        first_uses = {name.text: name.span for name in reversed(module.written.primed) if temporal}
        for name, span in first_uses.items():
            with report:
                why = "in a model with something `var`, a prime means the next state"
                other = name.rstrip("'") + str(name.count("'") + 1)
                raise ModelError.at(span, f"`{name}` cannot be a name: {why}", f"call it `{other}`, say")
        for span in module.written.juxtaposed:
            message = "two formulas stand on one line with no operator between them, so both must hold"
            report.warn(span, message, "write `and` between them if that is meant")
