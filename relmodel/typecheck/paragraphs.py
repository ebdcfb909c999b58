"""Checks fields, functions, facts and assertions, in the order in which they can refer to each other."""

from relmodel.model import Claim, Expr, Field, Function, Sig, Var
from relmodel.source import ModelError
from relmodel.syntax import tree
from relmodel.typecheck import algebra, binders
from relmodel.typecheck.context import Context
from relmodel.typecheck.expressions import Checker
from relmodel.typecheck.macros import Expander
from relmodel.typecheck.namesakes import Namesakes
from relmodel.typecheck.namespace import Broken, Macro, Namespace, Routine
from relmodel.typecheck.report import Report, already_reported
from relmodel.typecheck.wording import describe, quote


class Paragraphs:
    """One run of the checker over paragraphs. Call `finish` last: it checks the functions that were named."""

    def __init__(self, report: Report, meta_atoms: list[Sig]) -> None:
        self.report = report
        self.meta_atoms = meta_atoms
        self.macros = Expander()
        self._fields: dict[str, Namesakes] = {}
        self._unchecked: list[tuple[Function, Routine]] = []
        self._refused: set[Routine] = set()

    def checker(self, module: Namespace) -> Checker:
        return Checker(module, self.report, self.heading, self.meta_atoms, self.macros)

    def name_routines(self, module: Namespace) -> list[Routine]:
        """Make a module's functions, macros and assertions known by name. Returns the functions."""
        routines = []
        for paragraph in module.written.paragraphs:
            if isinstance(paragraph, tree.Function):
                routines.append(Routine(paragraph, module))
                module.declare(paragraph.name.text, routines[-1])
            elif isinstance(paragraph, tree.Macro):
                with self.report:
                    name = paragraph.name
                    if any(isinstance(member, Macro) for member in module.members.get(name.text, ())):
                        raise _twice("macro", name)
                    module.declare(name.text, Macro(paragraph, module, paragraph.private))
                    _refuse_repeats(list(paragraph.params))
            elif isinstance(paragraph, tree.Claim) and paragraph.kind == "assert" and paragraph.name:
                with self.report:
                    if paragraph.name.text in module.assertions:
                        raise _twice("assertion", paragraph.name)
                    module.assertions[paragraph.name.text] = None
        return routines

    def fields(self, sig: Sig, written: tree.Sig, module: Namespace, defined: bool) -> None:
        """Declare either the fields that are defined with `=`, or the others."""
        sig.this = sig.this or Var("this", sig.span, sig.type)
        context = Context(module, {"this": sig.this}, sig, None if defined else "field")
        for decl in written.fields:
            if decl.defined == defined:
                declared: list[Field] = []
                with self.report:
                    bound = self._field_bound(decl, context)
                    for name in decl.names:
                        declared.append(self._field(sig, name, decl, bound, tuple(declared)))
                        module.declare(name.text, declared[-1])
                for name in decl.names[len(declared) :]:
                    module.declare(name.text, Broken())
        sig.fields.sort(key=lambda field: field.span.start)

    def _field_bound(self, decl: tree.Decl, context: Context) -> Expr:
        checker = self.checker(context.module)
        if not decl.defined:
            bound = binders.bound(checker, decl.bound, context)
            if not algebra.inhabited(bound.type):
                message = f"a field needs something to hold, but {quote(bound.span)} is always empty"
                raise ModelError.at(bound.span, message)
            return bound
        if decl.var or decl.disj or decl.disj_bound:
            word = "var" if decl.var else "disj"
            raise ModelError.at(
                decl.span, f"a field that is defined with `=` cannot be `{word}`", f"drop `{word}`"
            )
        return checker.relation(decl.bound, context)

    def _field(
        self, sig: Sig, name: tree.Name, decl: tree.Decl, bound: Expr, earlier: tuple[Field, ...]
    ) -> Field:
        namesakes = self._fields.setdefault(name.text, Namesakes())
        for other in namesakes.meeting(owner for (owner,) in sig.type):
            if other.sig is sig:
                raise _twice("field", name)
            both = f"{other.sig.label} and {sig.label}"
            message = f"{both} can share atoms, so they cannot both have a field called `{name.text}`"
            raise ModelError.at(name.span, message, "rename one, or narrow the inherited field in a fact")
        field = Field(name.text, name.span, sig, bound, algebra.product(sig.type, bound.type))
        field.defined, field.var, field.private = decl.defined, decl.var, decl.private or sig.private
        field.disjoint, field.disjoint_from = decl.disj_bound, earlier if decl.disj else ()
        namesakes.add(field)
        sig.fields.append(field)
        if not field.var and not field.defined:
            self._warn_if_pinning(field)
        return field

    def _warn_if_pinning(self, field: Field) -> None:
        varying = field.sig if field.sig.var else _varying_sig(field.bound)
        if varying:
            pinned = f"its atoms can never leave the `var` signature `{varying.name}`"
            message = f"the field `{field.name}` is static, so {pinned}"
            self.report.warn(field.span, message, f"write `var {field.name}` if it should change too")

    def heading(self, routine: Routine) -> Function:
        """A function's parameters and result. Its body is checked by `finish`."""
        if routine.function is None:
            if routine in self._refused:
                raise already_reported()
            self._refused.add(routine)  # until it passes; a macro in the heading may also lead back here
            written, module = routine.written, routine.module
            checker = self.checker(module)
            _refuse_repeats([name for decl in written.params for name in decl.names])
            decls, context = binders.declarations(
                checker, written.params, Context(module, {}, None, "parameter")
            )
            result = binders.bound(checker, written.result, context) if written.result else None
            routine.function = Function(written.name.text, written.name.span, module.path, decls, result)
            routine.function.private, routine.function.library = written.private, module.library
            self._unchecked.append((routine.function, routine))
        return routine.function

    def finish(self) -> None:
        for function, routine in self._unchecked:
            with self.report:
                function.body = self._body(function, routine)
        self._unchecked.clear()

    def _body(self, function: Function, routine: Routine) -> Expr:
        checker = self.checker(routine.module)
        draft = checker.draft(routine.written.body, Context(routine.module, {}).binding(function.parameters))
        result = function.result
        if result is None:
            return checker.resolver.formula(draft)
        if draft.type == algebra.FORMULA:
            message = f"the body of a function must be an expression, but {quote(draft.span)} is a formula"
            raise ModelError.at(
                draft.span, message, "for something true or false, declare a `pred`, with no result"
            )
        body = checker.resolver.relation(draft)
        declared = f"`{function.name}` is declared to give {describe(result.type)}"
        mismatch = f"{declared}, but its body is {describe(body.type)}"
        if body.arity != result.arity:
            raise ModelError.at(body.span, mismatch, "both need the same number of columns")
        if (
            algebra.inhabited(body.type)
            and algebra.inhabited(result.type)
            and not algebra.overlap(body.type, result.type)
        ):
            self.report.warn(body.span, mismatch)
        return body

    def sig_fact(self, sig: Sig, written: tree.Sig, module: Namespace) -> None:
        if written.fact and sig.this:
            with self.report:
                sig.fact = self.checker(module).formula(
                    written.fact, Context(module, {"this": sig.this}, sig)
                )

    def claims(self, module: Namespace, kind: str) -> list[Claim]:
        """A module's facts, or its assertions."""
        claims = []
        for written in module.written.paragraphs:
            if isinstance(written, tree.Claim) and written.kind == kind:
                with self.report:
                    body = self.checker(module).formula(written.body, Context(module, {}))
                    claims.append(
                        Claim(written.name.text if written.name else "", body, written.span, module.library)
                    )
                    if kind == "assert" and written.name:
                        module.assertions[written.name.text] = claims[-1]
        return claims


def _varying_sig(expr: Expr) -> Sig | None:
    if expr.op == "sig" and expr.value.var:
        sig: Sig = expr.value
        return sig
    return next(filter(None, map(_varying_sig, expr.args)), None)


def _twice(what: str, name: tree.Name) -> ModelError:
    return ModelError.at(name.span, f"the {what} `{name.text}` is declared twice", "rename one of them")


def _refuse_repeats(parameters: list[tree.Name]) -> None:
    seen = set()
    for name in parameters:
        if name.text in seen:
            raise _twice("parameter", name)
        seen.add(name.text)
