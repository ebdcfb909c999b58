"""One walk over the user's own text, which gathers what the lints ask about."""

from collections import defaultdict
from typing import Literal, NamedTuple

from relmodel.model import INT, Decl, Expr, Model, Var
from relmodel.typecheck import algebra

Size = Literal["one", "lone", "set"] | None
"""How many tuples an expression has by declaration; None if its declarations do not say."""

Role = Literal["summed", "number", "set"] | None
"""What a place expects: integers that it adds up, a single number, or a set."""

COMPARISONS = ("<", ">", "<=", ">=")
_ARITHMETIC = ("add", "sub", "mul", "div", "rem", "<<", ">>", ">>>")
_SUMMING = frozenset(["int", "sum", *COMPARISONS, *_ARITHMETIC])
_NUMBERS = frozenset(["number", "#", "int", "sum", "int_min", "int_max", *_ARITHMETIC])
_SET_TESTS = frozenset(["no", "some", "lone", "one", "#", "in", "&", "mark", "<:", ":>", ".", "disj"])
_SIZES: dict[str | None, Size] = {"one": "one", "lone": "lone"}


class Use(NamedTuple):
    """An expression in its place. `paragraph` is the whole body that it belongs to."""

    expr: Expr
    role: Role
    parent: Expr | None
    paragraph: Expr


class Survey:
    """`uses` lists the expressions by operator, and `summed` those that stand where integers are summed."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.uses: dict[str, list[Use]] = defaultdict(list)
        self.summed: list[Use] = []
        self.bounds: dict[Var, Expr] = {}
        self.definitions: dict[Var, Expr] = {}
        self._sizes: dict[Expr, Size] = {}
        bodies = [claim.body for claim in model.facts + model.assertions if not claim.library]
        bodies += [command.body for command in model.commands if command.target is None]
        for sig in model.sigs:
            if not (sig.library or sig.meta):
                bodies += [sig.fact] if sig.fact else []
                bodies += [field.bound for field in sig.fields]
        for body in bodies:
            self._walk(body, None)
        for function in model.functions:
            self._declare(function.decls)
            self._walk(function.body, _declared_role(function.result) if function.result else None)

    def _declare(self, decls: tuple[Decl, ...]) -> None:
        self.bounds.update({variable: decl.bound for decl in decls for variable in decl.variables})

    def _walk(self, paragraph: Expr, role: Role) -> None:
        pending = [Use(paragraph, role, None, paragraph)]
        while pending:
            use = pending.pop()
            expr = use.expr
            self.uses[expr.op].append(use)
            if use.role == "summed":
                self.summed.append(use)
            if not expr.args:
                continue
            if expr.decls:
                self._declare(expr.decls)
                pending += [Use(decl.bound, "set", expr, paragraph) for decl in expr.decls]
            elif expr.op == "let":
                self.definitions[expr.value] = expr.args[0]
            roles = self._roles(expr, use.role)
            pending += [Use(arg, role, expr, paragraph) for arg, role in zip(expr.args, roles, strict=True)]

    def _roles(self, expr: Expr, own: Role) -> list[Role]:
        count = len(expr.args)
        match expr.op:
            case "=" if expr.args[0].type == algebra.NUMBER:
                return [self._role_opposite(other) for other in reversed(expr.args)]
            case "call":
                function = expr.value
                roles = [_declared_role(d.bound) for d in function.decls for _ in d.variables]
                sums = function.library and function.module == "util/integer"
                return ["summed" if sums and role == "number" else role for role in roles]
            case "if" | "let":
                return [None, *[own] * (count - 1)]
            case "+" | "-" if own == "set":
                return [own] * count
            case op if op in _SUMMING:
                return ["summed"] * count
            case op:
                return ["set" if op in _SET_TESTS else None] * count

    def _role_opposite(self, side: Expr) -> Role:
        if self.is_number(side):
            return "number"
        return "set" if self.size(side) == "set" else None

    def is_number(self, expr: Expr) -> bool:
        """Whether it is declared to be a single integer, or at most one."""
        integers = all(len(p) == 1 and algebra.extends(p[0], INT) for p in expr.type)
        return integers and algebra.inhabited(expr.type) and self.size(expr) in ("one", "lone")

    def size(self, expr: Expr) -> Size:
        if expr not in self._sizes:
            self._sizes[expr] = self._size(expr) if expr.arity == 1 else None
        return self._sizes[expr]

    def _size(self, expr: Expr) -> Size:
        match expr.op:
            case "sig":
                return _SIZES.get(expr.value.multiplicity, "set")
            case "var" if expr.value in self.definitions:
                return self.size(self.definitions[expr.value])
            case "var":
                return _declared_size(self.bounds[expr.value]) if expr.value in self.bounds else "one"
            case "call":
                return _declared_size(expr.value.result)
            case "'" | "let":
                return self.size(expr.args[-1])
            case ".":
                return _widest([self.size(key) for key in keys(expr)] + [declared_size_of_join(expr)])
            case "if":
                return _widest([self.size(branch) for branch in expr.args[1:]])
            case "-" | "&":
                return "lone" if self.size(expr.args[0]) in ("one", "lone") else self.size(expr.args[0])
            case "+" | "comprehension":
                return "set"
            case op:
                return "one" if op in _NUMBERS else None


def _declared_size(bound: Expr) -> Size:
    return _SIZES.get(bound.value, "set") if bound.op == "mark" else None


def _declared_role(bound: Expr) -> Role:
    if _declared_size(bound) == "set":
        return "set"
    return "number" if bound.type == algebra.NUMBER else None


def _widest(sizes: list[Size]) -> Size:
    if None in sizes:
        return None
    return "set" if "set" in sizes else "lone" if "lone" in sizes else "one"


def _lookups(expr: Expr) -> tuple[Expr, list[tuple[Expr, bool]]]:
    """A chain of joins as a relation, and the sets joined to it in turn, each with whether from the left."""
    if expr.op == "'":
        return _lookups(expr.args[0])
    if expr.op != "." or 1 not in (expr.args[0].arity, expr.args[1].arity):
        return expr, []
    from_left = expr.args[0].arity == 1
    key, rest = expr.args if from_left else expr.args[::-1]
    relation, earlier = _lookups(rest)
    return relation, [*earlier, (key, from_left)]


def relation_of(join: Expr) -> Expr:
    """The `f` of `a.f[b]`."""
    return _lookups(join)[0]


def keys(join: Expr) -> list[Expr]:
    """The `a` and `b` of `a.f[b]`."""
    return [key for key, _ in _lookups(join)[1]]


def declared_size_of_join(join: Expr) -> Size:
    """The size that a field's declaration gives `a.f[b]` where `a` and `b` are single atoms."""
    relation, lookups = _lookups(join)
    if relation.op in ("^", "*"):
        return "set"
    if relation.op != "field" or not lookups[0][1]:
        return None
    bound = relation.value.bound
    size = _declared_size(bound)
    for _, from_left in lookups[1:]:
        if bound.op == "seq" and from_left:
            bound, size = bound.args[0], "lone"
        elif bound.op == "->" and bound.args[not from_left].arity == 1:
            bound, size = bound.args[from_left], _SIZES.get(bound.value and bound.value[from_left], "set")
        else:
            return None
    return size
