"""What a command reaches through calls. Its literals and operators settle `Int`, `String` and time."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relmodel.model import INT, SEQ_INT, Command, Expr, Function, Model
from relmodel.source import Span

_TEMPORAL = frozenset(
    {"'", "always", "eventually", "after", "historically", "once", "before"}
    | {"until", "releases", "since", "triggered"}
)
_ARITHMETIC = frozenset(
    {"#", "int", "sum", "add", "sub", "mul", "div", "rem", "<<", ">>", ">>>", "<", ">", "<=", ">="}
)
_RANGE = frozenset({"int_min", "int_max", "int_next"})


class Reach(NamedTuple):
    """`numbers` gives a place where each literal is written, and `size` counts the expressions."""

    numbers: dict[int, Span]
    strings: tuple[str, ...]
    temporal: bool
    computes: bool
    zero_fills: bool
    uses_int: bool
    uses_seq: bool
    size: int


def reach(model: Model, command: Command) -> Reach:
    found = list(walk(_roots(model, command)))
    ops = {expr.op for expr in found}
    sigs = {expr.value for expr in found if expr.op == "sig"}
    sigs.update(parent for sig in model.sigs for parent in sig.subset_of)
    numbers = [expr for expr in found if expr.op == "number"]
    root = command.span.source
    # Later entries win, so a literal is placed in the root file if it is written there.
    numbers.sort(key=lambda expr: (expr.span.source == root, -expr.span.start))
    mutable = any(sig.var for sig in model.sigs) or any(field.var for field in model.fields)
    stores_int = any(INT in product for field in model.fields for product in field.type)
    return Reach(
        numbers={expr.value: expr.span for expr in numbers},
        strings=tuple(sorted({expr.value for expr in found if expr.op == "string"})),
        temporal=mutable or not ops.isdisjoint(_TEMPORAL),
        computes=not ops.isdisjoint(_ARITHMETIC),
        zero_fills=">>>" in ops,
        uses_int=INT in sigs or stores_int or not ops.isdisjoint(_RANGE),
        uses_seq=SEQ_INT in sigs or "seq" in ops,
        size=len(found),
    )


def walk(roots: Iterable[Expr]) -> Iterator[Expr]:
    """Each expression in the roots, in the functions that they call and in the fields they define."""
    seen: set[Expr] = set()
    pending = list(roots)
    while pending:
        expr = pending.pop()
        if expr in seen:
            continue
        seen.add(expr)
        yield expr
        pending += expr.args
        if expr.decls:
            pending += [decl.bound for decl in expr.decls]
        elif expr.op == "call":
            pending.append(expr.value.body)
        elif expr.op == "field" and expr.value.defined:
            pending.append(expr.value.bound)


def conjuncts(formula: Expr) -> Iterator[Expr]:
    """The parts of nested blocks and conjunctions, each once."""
    seen: set[Expr] = set()
    pending = [formula]
    while pending:
        part = pending.pop()
        if part in seen:
            continue
        seen.add(part)
        if part.op == "and":
            pending += reversed(part.args)
        else:
            yield part


def _roots(model: Model, command: Command) -> Iterator[Expr]:
    yield command.body
    yield from (fact.body for fact in model.facts)
    yield from (sig.fact for sig in model.sigs if sig.fact)
    yield from (field.bound for field in model.fields)
    if isinstance(command.target, Function):
        yield from (decl.bound for decl in command.target.decls)
        if command.target.result:
            yield command.target.result
