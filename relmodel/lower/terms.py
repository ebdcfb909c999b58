"""Typed expressions to kernel terms. Calls and `let` are inlined, sharing the terms of their arguments."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from relmodel.kernel import build
from relmodel.kernel.build import conjunction, make, negation
from relmodel.kernel.nodes import FORMULA, NUMBER, Node, Op
from relmodel.lower import formulas
from relmodel.lower.arithmetic import Arithmetic
from relmodel.lower.atoms import string_atom
from relmodel.lower.formulas import MULTIPLICITY, Binder, depth_of, exists, for_all
from relmodel.lower.marks import Marked, obeys
from relmodel.model import SEQ_INT, UNIV, Decl, Expr, Field, Function, Sig, Var
from relmodel.source import ModelError, Span

MAX_INLINED = 250_000

_ON_SETS = {
    "+": Op.UNION,
    "-": Op.DIFFERENCE,
    "++": Op.OVERRIDE,
    ".": Op.JOIN,
    "<:": Op.DOMAIN,
    ":>": Op.RANGE,
    "->": Op.PRODUCT,
    "~": Op.TRANSPOSE,
    "^": Op.CLOSURE,
    **MULTIPLICITY,
}
_ON_FORMULAS = {
    "iff": Op.IFF,
    "always": Op.ALWAYS,
    "eventually": Op.EVENTUALLY,
    "after": Op.AFTER,
    "before": Op.BEFORE,
    "until": Op.UNTIL,
    "releases": Op.RELEASES,
    "since": Op.SINCE,
}


class Names:
    """The terms that local names stand for. A variable bound here gets `depth` as its serial number."""

    __slots__ = ("depth", "library", "lowered", "values")

    def __init__(self, values: Mapping[Var, Node], library: bool = False, depth: int | None = None) -> None:
        self.values = values
        self.library = library
        self.depth = depth_of(values.values()) if depth is None else depth
        self.lowered: dict[Expr, Node] = {}

    def plus(self, values: Mapping[Var, Node], binders: int = 0) -> "Names":
        return Names({**self.values, **values}, self.library, self.depth + binders)


class Terms:
    """Lowers expressions for one command. A field missing from `fields` is replaced by its definition."""

    def __init__(
        self, sigs: Mapping[Sig, Node], fields: Mapping[Field, Node], arithmetic: Arithmetic, written: int
    ) -> None:
        self.sigs = sigs
        self.fields = dict(fields)
        self.arithmetic = arithmetic
        self.univ = sigs[UNIV]
        self.spans: dict[Node, Span] = {}
        self._calls: dict[tuple[Function, tuple[Node, ...]], Node] = {}
        self._active: list[Expr] = []
        self._set_variables: set[Node] = set()
        self._allowance = self._left = MAX_INLINED + 2 * written

    def outermost(self, expr: Expr, values: Mapping[Var, Node]) -> Node:
        """Lower one more expression, whatever became of the earlier ones."""
        self._active, self._left = [], self._allowance
        return self.term(expr, Names(values))

    def term(self, expr: Expr, names: Names) -> Node:
        """A formula, a set, or a number where the expression is sure to be one."""
        if (node := names.lowered.get(expr)) is None:
            self._left -= 1
            if self._left < 0:
                self._refuse_size(expr)
            node = names.lowered[expr] = self._lower(expr, names)
            if not names.library:
                self.spans.setdefault(node, expr.span)
        return node

    def tuples(self, expr: Expr, names: Names) -> Node:
        return self.arithmetic.as_set(self.term(expr, names))

    def _number(self, term: Node) -> Node:
        if term.op is Op.VARIABLE and term not in self._set_variables:
            return make(Op.SUM, term)  # one atom cannot overflow, and a guard on it stays in plain view
        return self.arithmetic.as_number(term)

    def field(self, field: Field) -> Node:
        if field not in self.fields:
            assert field.sig.this
            owner, this = self.sigs[field.sig], build.variable(0, "this")
            value = self.tuples(field.bound, Names({field.sig.this: this}))
            dependent = this in value.free
            self.fields[field] = (
                make(Op.COMPREHENSION, this, owner, value) if dependent else make(Op.PRODUCT, owner, value)
            )
        return self.fields[field]

    def marked(self, bound: Expr, names: Names) -> Marked:
        match bound.op:
            case "mark":
                return self.marked(bound.args[0], names).marked(bound.value)
            case "seq":
                left, right = Marked(self.sigs[SEQ_INT]), self.marked(bound.args[0], names).marked("lone")
            case "->":
                left, right = self.marked(bound.args[0], names), self.marked(bound.args[1], names)
                if bound.value:
                    left, right = left.marked(bound.value[0]), right.marked(bound.value[1])
            case _:
                return Marked(self.tuples(bound, names))
        return Marked(make(Op.PRODUCT, left.within, right.within), (), (left, right), bound.op == "seq")

    def conforms(self, value: Node, bound: Expr, names: Names) -> Node:
        """`value in bound`, marks included."""
        marked = self.marked(bound, names)
        return conjunction([make(Op.IN, value, marked.within), *obeys(value, marked, self.univ)])

    def declare(self, decls: Sequence[Decl], names: Names) -> tuple[list[Binder], Names]:
        binders: list[Binder] = []
        for decl in decls:
            bound = self.marked(decl.bound, names)
            scalar = bound.marks == ("one",) and bound.within.arity == 1
            declared: dict[Var, Node] = {}
            for serial, var in enumerate(decl.variables, names.depth):
                name = build.variable(serial, var.name, bound.within.arity)
                guards = [] if scalar else obeys(name, bound, self.univ)
                if not scalar and name not in self._set_variables:
                    self._set_variables.add(name)
                    self._calls.clear()  # they may have read this name as one atom
                for other in declared.values() if decl.disjoint else ():
                    guards.append(
                        negation(make(Op.EQUAL, other, name)) if scalar else formulas.apart(other, name)
                    )
                binders.append(Binder(name, bound.within, scalar, tuple(guards)))
                declared[var] = name
            names = names.plus(declared, len(declared))
        return binders, names

    def _lower(self, expr: Expr, names: Names) -> Node:
        op, args = expr.op, expr.args
        if op in _ON_SETS:
            return Node(_ON_SETS[op], tuple([self.tuples(arg, names) for arg in args]))
        match op:
            case "var":
                return names.values[expr.value]
            case "field":
                return self.field(expr.value)
            case "sig":
                return self.sigs[expr.value]
            case "call":
                return self._call(expr, names)
            case "let":
                return self.term(args[1], names.plus({expr.value: self.term(args[0], names)}))
            case "quantifier":
                return self._quantifier(expr, names)
            case "comprehension":
                binders, inner = self.declare(expr.decls, names)
                return formulas.comprehension(binders, self.term(args[0], inner))
            case "sum":
                return self._sum(expr, names)
            case "in" if args[1].op in ("mark", "seq", "->"):
                return self.conforms(self.tuples(args[0], names), args[1], names)
            case "mark" | "seq":
                return self.marked(expr, names).within
        operands = [self.term(arg, names) for arg in args]
        if op == "if":
            return self._conditional(*operands)
        if not operands and expr.arity:
            return self._constant(expr)
        if not operands or operands[0].arity == FORMULA:
            return _connective(op, operands)
        return self._operator(op, operands)

    def _constant(self, expr: Expr) -> Node:
        integers = self.arithmetic.integers
        match expr.op:
            case "number":
                return self.arithmetic.literal(expr.value)
            case "string":
                return build.constant(1, [(string_atom(expr.value),)])
            case "iden":
                return make(Op.IDENTITY, self.univ)
            case "int_next":
                return Node(Op.SUCCESSOR, (), integers)
        return build.literal(integers[0 if expr.op == "int_min" else -1]) if integers else build.constant(1)

    def _operator(self, op: str, operands: list[Node]) -> Node:
        """Any operator on values whose lowering depends on whether they are numbers or sets."""
        arithmetic = self.arithmetic
        match op:
            case "'":
                return make(Op.PRIME, *operands) if operands[0].timing else operands[0]
            case "=" | "in" if operands[0].arity == operands[1].arity == NUMBER and (
                op == "=" or arithmetic.has_atoms
            ):
                return make(Op.SAME, *operands)
            case "int":
                return self._number(operands[0])
            case "<" | ">" | "<=" | ">=":
                left, right = map(self._number, operands)
                less = make(Op.LESS, left, right) if op in ("<", ">=") else make(Op.LESS, right, left)
                return less if op in ("<", ">") else negation(less)
            case "add" | "sub" | "mul" | "div" | "rem" | "<<" | ">>" | ">>>":
                return arithmetic.apply(op, *map(self._number, operands))
        sets = [arithmetic.as_set(operand) for operand in operands]
        match op:
            case "=" | "in":
                return make(Op.EQUAL if op == "=" else Op.IN, *sets)
            case "no":
                return build.empty(sets[0])
            case "#":
                return arithmetic.result(make(Op.COUNT, *sets))
            case "&":
                return _intersection(sets)
            case "*":
                return make(Op.UNION, make(Op.CLOSURE, *sets), make(Op.IDENTITY, self.univ))
            case "disj":
                return conjunction(formulas.disjoint(sets))
        assert op == "total_order", op
        return formulas.total_order(*sets)

    def _conditional(self, condition: Node, then: Node, otherwise: Node) -> Node:
        if then.arity == FORMULA:
            return make(Op.AND, build.implication(condition, then), make(Op.OR, condition, otherwise))
        if then.arity != otherwise.arity:
            then, otherwise = self.arithmetic.as_set(then), self.arithmetic.as_set(otherwise)
        return make(Op.IF, condition, then, otherwise)

    def _quantifier(self, expr: Expr, names: Names) -> Node:
        binders, inner = self.declare(expr.decls, names)
        body = self.term(expr.args[0], inner)
        match expr.value:
            case "all":
                return for_all(binders, body)
            case "no":
                return for_all(binders, negation(body))
            case "some":
                return exists(binders, body)
        if all(binder.scalar for binder in binders):
            return make(MULTIPLICITY[expr.value], formulas.comprehension(binders, body))
        # Sets cannot be counted, so say that a second solution is the first one again.
        rivals, innermost = self.declare(expr.decls, names.plus({}, len(binders)))
        same = conjunction(
            make(Op.EQUAL, a.variable, b.variable) for a, b in zip(binders, rivals, strict=True)
        )
        unique = for_all(rivals, build.implication(self.term(expr.args[0], innermost), same))
        if expr.value == "one":
            return exists(binders, make(Op.AND, body, unique))
        return for_all(binders, build.implication(body, unique))

    def _sum(self, expr: Expr, names: Names) -> Node:
        binders, inner = self.declare(expr.decls, names)
        total = self._number(self.term(expr.args[0], inner))
        for name, domain, scalar, guards in reversed(binders):
            if not scalar:
                raise ModelError.at(expr.span, f"`sum` adds once per atom, but `{name.data.name}` is a set")
            if guards:
                total = make(Op.IF, conjunction(guards), total, build.literal(0))
            total = make(Op.SUM_OVER, name, domain, total)
        return self.arithmetic.result(total)

    def _call(self, call: Expr, names: Names) -> Node:
        function: Function = call.value
        arguments = tuple([self.term(arg, names) for arg in call.args])
        if (node := self._calls.get((function, arguments))) is None:
            if any(active.value is function for active in self._active):
                self._refuse_recursion(call)
            self._active.append(call)
            inner = Names(dict(zip(function.parameters, arguments, strict=True)), function.library)
            node = self._calls[function, arguments] = self.term(function.body, inner)
            self._active.pop()
        return node

    def _refuse_recursion(self, call: Expr) -> NoReturn:
        chain = [active.value for active in self._active]
        between = ", ".join(f"`{function.name}`" for function in chain[chain.index(call.value) + 1 :])
        raise ModelError.at(
            call.span,
            f"`{call.value.name}` calls itself{f' through {between}' if between else ''}, "
            "and a function or predicate cannot be recursive",
            "follow a relation any number of times with a closure, as in `x.^parent`",
        )

    def _refuse_size(self, expr: Expr) -> NoReturn:
        culprit = self._active[0] if self._active else expr
        raise ModelError.at(
            culprit.span,
            f"with its calls and macros written out, this has more than {MAX_INLINED:,} parts",
            "each level that uses the one below twice doubles the size",
        )


def _intersection(sets: Sequence[Node]) -> Node:
    half = len(sets) // 2
    return make(Op.INTERSECT, _intersection(sets[:half]), _intersection(sets[half:])) if half else sets[0]


def _connective(op: str, parts: list[Node]) -> Node:
    match op:
        case "and":
            return conjunction(parts)
        case "or":
            return build.disjunction(parts)
        case "not":
            return negation(*parts)
        case "implies":
            return build.implication(*parts)
        case "once":
            return build.once(*parts)
        case "historically":
            return build.historically(*parts)
        case "triggered":
            return build.triggered(*parts)
        case "'":
            return make(Op.AFTER, *parts)
    return make(_ON_FORMULAS[op], *parts)
