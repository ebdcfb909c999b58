"""The top-down pass: turns a draft into an Expr, choosing the overloads that its context can use."""

from typing import cast

from relmodel.model import NONE, SEQ_INT, Expr, Op, Type
from relmodel.source import ModelError, Span
from relmodel.typecheck import algebra, drafts, mistakes, redundancy, relevance
from relmodel.typecheck.drafts import Draft
from relmodel.typecheck.namespace import Namespace
from relmodel.typecheck.report import Report


class Resolver:
    """Resolves drafts of one module. With no report it only tries them, and so warns of nothing."""

    def __init__(self, module: Namespace, report: Report | None) -> None:
        self.module = module
        self.report = report
        # Readings share their arguments, so without this, nested overloads would take exponential time.
        self._tried: dict[tuple[Draft, Type], Expr | ModelError] = {}
        self._trial = Resolver(module, None) if report else self

    def formula(self, draft: Draft) -> Expr:
        if () not in draft.type:
            raise mistakes.not_a_formula(draft)
        return self.resolve(draft, algebra.FORMULA)

    def relation(self, draft: Draft) -> Expr:
        return self.resolve(draft, drafts.relation(draft))

    def number(self, draft: Draft, op: str) -> Expr:
        if not algebra.holds_integers(draft.type):
            raise mistakes.not_a_number(draft, op)
        return self.resolve(draft, algebra.NUMBER)

    def either(self, draft: Draft) -> Expr:
        """A formula or a relation, whichever it is."""
        if not draft.type:
            raise mistakes.unfinished(draft)
        return self.resolve(draft, draft.type)

    def resolve(self, draft: Draft, wanted: Type, marks: bool = False) -> Expr:
        """`wanted` is what the context can use, and `marks` whether it allows multiplicities."""
        match draft.op:
            case "done":
                return cast(Expr, draft.value)
            case "choice":
                return self._choose(draft, wanted) if self.report else self._choose_once(draft, wanted)
            case "call":
                function = draft.value
                args = [self.resolve(a, p.type) for a, p in zip(draft.args, function.parameters, strict=True)]
                type = draft.type
                if draft.needs_context:
                    type = drafts.result_type(function, [arg.type for arg in args])
                return Expr("call", tuple(args), draft.span, algebra.relational(type), function)
            case "partial" | "macro":
                raise mistakes.unfinished(draft)
            case "mark" | "seq" | "->" if (draft.op != "->" or draft.value) and not marks:
                raise mistakes.misplaced_mark(draft)
            case "seq":
                element = self.resolve(draft.args[0], draft.args[0].type, draft.args[0].op != "mark")
                return Expr("seq", (element,), draft.span, algebra.product(SEQ_INT.type, element.type))
            case _:
                return self._operator(draft, wanted, marks and draft.op == "->")

    def _operator(self, draft: Draft, wanted: Type, marks: bool) -> Expr:
        op = draft.op
        # The condition of an `if` and the definition of a `let` are resolved already.
        fixed = [draft.args[0].value] if op in ("if", "let") else []
        operands = draft.args[len(fixed) :]
        relevant = [operand.type if fixed else algebra.relational(operand.type) for operand in operands]
        if draft.needs_context:
            relevant = relevance.of_operands(op, relevant, wanted)
        args = [
            self.resolve(operand, useful, marks and operand.op != "mark")
            for operand, useful in zip(operands, relevant, strict=True)
        ]
        type = draft.type
        if draft.needs_context:
            type = algebra.of_operator(op, [arg.type or algebra.FORMULA for arg in args])
            if not type:
                raise mistakes.wrong_arity(op, [drafts.done(arg) for arg in args], draft.span)
        expr = Expr(cast(Op, op), (*fixed, *args), draft.span, algebra.relational(type), draft.value)
        if self.report and expr.type:
            redundancy.check_operator(expr, relevant, self.report)
        return expr

    def _choose_once(self, draft: Draft, wanted: Type) -> Expr:
        if (draft, wanted) not in self._tried:
            try:
                self._tried[draft, wanted] = self._choose(draft, wanted)
            except ModelError as error:
                self._tried[draft, wanted] = error
        outcome = self._tried[draft, wanted]
        if isinstance(outcome, ModelError):
            raise outcome
        return outcome

    def _choose(self, draft: Draft, wanted: Type) -> Expr:
        readings = _fitting({reading: reading.type for reading in draft.args}, wanted)
        if len(readings) > 1:
            types = self._try(readings, wanted)
            readings = _fitting(types, wanted)
            left = algebra.normal(p for reading in readings for p in types[reading])
            if len(readings) > 1 and len(left) == 1 and not algebra.inhabited(left):
                if self.report:
                    self.resolve(readings[0], wanted)  # for its warnings
                return _nothing(len(left[0]), draft.span)
        if not readings:
            raise mistakes.nothing_fits(draft, wanted)
        if len(readings) > 1:
            raise mistakes.ambiguous(readings, draft.span, self.module)
        return self.resolve(readings[0], wanted)

    def _try(self, readings: list[Draft], wanted: Type) -> dict[Draft, Type]:
        """The exact type of each reading that can be resolved. Raises if none can."""
        types, errors = {}, []
        for reading in readings:
            try:
                types[reading] = self._trial.resolve(reading, wanted).type or algebra.FORMULA
            except ModelError as error:
                errors.append(error)
        if not types:
            raise errors[0]
        return types


def _fitting(types: dict[Draft, Type], wanted: Type) -> list[Draft]:
    """The readings that overlap what is wanted, or failing that have its arity; of those, the most direct."""
    fitting = [reading for reading, type in types.items() if algebra.overlap(type, wanted)]
    fitting = fitting or [reading for reading, type in types.items() if algebra.same_arity(type, wanted)]
    least = min((reading.penalty for reading in fitting), default=0)
    return [reading for reading in fitting if reading.penalty == least]


def _nothing(arity: int, span: Span) -> Expr:
    """The value of an overloaded expression that is empty however it is read."""
    none = Expr("sig", (), span, NONE.type, NONE)
    if arity == 1:
        return none
    return Expr("->", (none, _nothing(arity - 1, span)), span, (algebra.empty(arity),))
