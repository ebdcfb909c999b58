"""Checks expressions bottom-up. Each formula is resolved on the spot, since no context can change it."""

from collections.abc import Callable, Sequence
from typing import cast

from relmodel.model import INT, STRING, Expr, Function, Op, Sig, Type, Var
from relmodel.source import ModelError, Span
from relmodel.syntax import tree
from relmodel.typecheck import algebra, binders, drafts, formulas, mistakes, names
from relmodel.typecheck.context import Argument, Context
from relmodel.typecheck.drafts import Draft, done
from relmodel.typecheck.macros import Expander
from relmodel.typecheck.namespace import CONSTANTS, Namespace, Routine
from relmodel.typecheck.report import Report
from relmodel.typecheck.resolution import Resolver

_CONSTANTS: dict[str, tuple[Op, Type]] = {
    "iden": ("iden", algebra.ANY_PAIR),
    "number": ("number", algebra.NUMBER),
    "string": ("string", STRING.type),
    "fun/min": ("int_min", algebra.NUMBER),
    "fun/max": ("int_max", algebra.NUMBER),
    "fun/next": ("int_next", ((INT, INT),)),
}
_RELATIONAL = frozenset(["+", "-", "&", "++", "<:", ":>", "~", "^", "*", "'"])
_ARITHMETIC = frozenset(["fun/add", "fun/sub", "fun/mul", "fun/div", "fun/rem", "<<", ">>", ">>>"])


class Checker:
    """Checks the expressions of one paragraph. `declare` gives a routine's checked heading.

    `meta_atoms` are the singletons over which quantifiers are unrolled.
    """

    def __init__(
        self,
        module: Namespace,
        report: Report,
        declare: Callable[[Routine], Function],
        meta_atoms: Sequence[Sig],
        macros: Expander,
    ) -> None:
        self.report = report
        self.resolver = Resolver(module, report)
        self.declare = declare
        self.meta_atoms = meta_atoms
        self.macros = macros
        self.used: set[Var] = set()
        self.bound_before: list[tuple[str, Span]] = []

    def formula(self, node: tree.Expr, context: Context) -> Expr:
        return self.resolver.formula(self.draft(node, context))

    def relation(self, node: tree.Expr, context: Context) -> Expr:
        return self.resolver.relation(self.draft(node, context))

    def number(self, node: tree.Expr, context: Context, op: str) -> Expr:
        return self.resolver.number(self.draft(node, context), op)

    def draft(self, node: tree.Expr, context: Context) -> Draft:
        try:
            return self._draft(node, context)
        except RecursionError:
            if context.macros:
                raise  # so that the place shown is the macro's use
            raise ModelError.at(node.span, "with its macros written out, this is nested too deeply") from None

    def _draft(self, node: tree.Expr, context: Context) -> Draft:
        op, span, args = node.op, node.span, node.args
        self.macros.checked += 1
        match op:
            case "name" | "@" | "this":
                return self._name(node.value or "this", op == "@", span, context)
            case "." | "[]":
                return self._application(node, context)
            case "block" if len(args) == 1:
                return self.draft(args[0], context)
            case "quantifier" | "comprehension":
                return done(binders.quantified(self, node, context))
            case "let":
                return binders.let(self, node, context)
            case "->":
                marks = None if node.value == ("set", "set") else node.value
                return drafts.operator(op, [self.draft(arg, context) for arg in args], span, marks)
            case "set":
                operand = self.draft(args[0], context)
                # An arrow is a set of tuples anyway, and keeps its own marks.
                return operand if operand.op == "->" else drafts.operator("mark", [operand], span, op)
            case "seq":
                element = self.draft(args[0], context)
                return Draft(
                    op, [element], span, algebra.product(CONSTANTS["seq/Int"].type, drafts.relation(element))
                )
            case "if":
                return self._conditional(node, context)
            case "#":
                return done(Expr("#", (self.relation(args[0], context),), span, algebra.NUMBER))
            case "sum" | "int" | "disj" | "pred/totalOrder":
                return done(formulas.built_in(self, op, args, span, context))
            case _ if op in _RELATIONAL:
                return drafts.operator(op, self.operands(op, args, context), span)
            case _ if op in _ARITHMETIC:
                terms = tuple(self.number(arg, context, op) for arg in args)
                return done(Expr(cast(Op, op.removeprefix("fun/")), terms, span, algebra.NUMBER))
            case _ if op in _CONSTANTS:
                return done(Expr(_CONSTANTS[op][0], (), span, _CONSTANTS[op][1], node.value))
            case _ if op in CONSTANTS:
                return done(names.signature(CONSTANTS[op], span))
            case _:
                return done(formulas.check(self, node, context))

    def operands(self, op: str, nodes: Sequence[tree.Expr], context: Context) -> list[Draft]:
        """The operands of an operator on relations."""
        operands = [self.draft(node, context) for node in nodes]
        for operand in operands:
            if not algebra.relational(operand.type):
                raise mistakes.not_a_relation(operand, op)
        return operands

    def _conditional(self, node: tree.Expr, context: Context) -> Draft:
        condition = done(self.formula(node.args[0], context))
        branches = [self.draft(arg, context) for arg in node.args[1:]]
        for branch in branches:
            if not branch.type:
                raise mistakes.unfinished(branch)
        type = algebra.union([branch.type for branch in branches])
        if not type:
            raise mistakes.wrong_arity("if", branches, node.span)
        return Draft("if", [condition, *branches], node.span, type)

    def _name(self, name: str, whole: bool, span: Span, context: Context, left: Type = ()) -> Draft:
        """Primes belong to the name if it was declared with them, and are the operator otherwise."""
        stem = name
        while (
            draft := self._declared(stem, whole, _without_primes(span, name, stem), context, left)
        ) is None:
            if not stem.endswith("'"):
                from relmodel.typecheck import unknown_names  # only a refused model pays for the import

                raise unknown_names.explain(
                    stem, _without_primes(span, name, stem), context, self.bound_before
                )
            stem = stem[:-1]
        for _ in name[len(stem) :]:
            draft = drafts.operator("'", [draft], span)
        return draft

    def _declared(self, name: str, whole: bool, span: Span, context: Context, left: Type) -> Draft | None:
        local = None if whole else context.locals.get(name)
        if isinstance(local, Var):
            self.used.add(local)
            return done(names.variable(local, span))
        if local is not None:
            self.macros.copied += local.size
            return local.draft
        readings = names.readings(name, whole, span, context, self.declare, left)
        if not readings:
            return None
        return self.macros.expand(self, drafts.choice(readings, span), (), span, context)

    def _application(self, node: tree.Expr, context: Context) -> Draft:
        """`a.f` and `f[a, b]`: a call, a macro's expansion or a join, as the head turns out."""
        head, *args = node.args if node.op == "[]" else node.args[::-1]
        while head.op in (".", "[]") and _built_in_head(head):
            head, *earlier = head.args if head.op == "[]" else head.args[::-1]
            args = earlier + args
        if _is_built_in(head):
            return done(formulas.built_in(self, head.op, args, node.span, context))
        arguments = [self._argument(arg, context) for arg in args] if node.op == "." else []
        if arguments and head.op == "name":
            self.macros.checked += 1
            draft = self._name(head.value, False, head.span, context, arguments[0].draft.type)
        else:
            draft = self.draft(head, context)
        for argument in arguments or [self._argument(arg, context) for arg in args]:
            if draft.op == "macro":
                draft = self.macros.expand(self, draft, (argument,), node.span, context)
            elif head.op == "Int" and len(args) == 1 and algebra.holds_integers(argument.draft.type):
                draft = done(self.resolver.number(argument.draft, "Int"))
            else:
                draft = drafts.apply(draft, argument.draft, node.span)
        return draft

    def _argument(self, node: tree.Expr, context: Context) -> Argument:
        before = self.macros.size
        return Argument(self.draft(node, context), self.macros.size - before)


def _without_primes(span: Span, name: str, stem: str) -> Span:
    if name is stem or not span.text.endswith(name[len(stem) :]):
        return span
    return Span(span.source, span.start, span.end - len(name) + len(stem))


def _is_built_in(head: tree.Expr) -> bool:
    return head.op in ("sum", "int", "disj", "pred/totalOrder") and not head.args


def _built_in_head(node: tree.Expr) -> bool:
    """Whether `node` is `a.disj` or the like, which takes further arguments from brackets after it."""
    head = node.args[0 if node.op == "[]" else 1]
    return head.op in ("disj", "pred/totalOrder")
