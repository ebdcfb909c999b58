"""Top-down types: given the part of a result that its context can use, the part of each operand that can.

These choose between overloads, and show which operands cannot matter. Where nothing of an operand can
matter it gets a looser type, so that an overload is still chosen by arity.
"""

from collections.abc import Sequence

from relmodel.model import NONE, Product, Sig, Type
from relmodel.typecheck import algebra
from relmodel.typecheck.algebra import inhabited, intersect, meet, normal


def of_operands(op: str, operands: list[Type], wanted: Type) -> list[Type]:
    first, last = operands[0], operands[-1]
    match op:
        case ".":
            return _join(first, last, wanted)
        case "->":
            return _product(first, last, wanted)
        case "+" | "++" | "&" | "if":
            narrowed = {type: intersect(type, wanted) for type in dict.fromkeys(operands)}
            return [narrowed[type] for type in operands]
        case "-":
            return [wanted, intersect(wanted, last)]
        case "<:":
            return _restriction(first, last, algebra.restrict_first(first, last), wanted, 0)
        case ":>":
            return _restriction(last, first, algebra.restrict_last(first, last), wanted, -1)[::-1]
        case "~":
            return [intersect(first, algebra.transpose(wanted))]
        case "^" | "*":
            return [_closure(algebra.of_arity(first, 2), algebra.of_arity(wanted, 2))]
        case _:  # a prime, a mark or a `let`
            return [wanted]


def of_comparison(op: str, left: Type, right: Type) -> tuple[Type, Type]:
    """For `=` and `in`. All of the left side of `in` matters: any tuple of it can be the missing one."""
    shared = intersect(left, right)
    if op == "in":
        return algebra.same_arity(left, right), shared
    if inhabited(shared):
        return shared, shared
    return algebra.same_arity(left, right), algebra.same_arity(right, left)


def _sides(pairs: Sequence[tuple[Product, Product]]) -> list[Type]:
    return [normal(p for p, _ in pairs), normal(q for _, q in pairs)]


def _join(left: Type, right: Type, wanted: Type) -> list[Type]:
    arities = algebra.arities(wanted)
    fitting = [(p, q) for p in left for q in right if len(p) + len(q) - 2 in arities]
    meeting = [(p, q) for p, q in fitting if meet(p[-1], q[0]) is not NONE]
    useful = []
    for p, q in meeting:
        middle, cut = meet(p[-1], q[0]), len(p) - 1
        for result in intersect((p[:-1] + q[1:],), wanted):
            if NONE not in result:
                useful.append(((*result[:cut], middle), (middle, *result[cut:])))
    return _sides(useful or meeting or fitting)


def _product(left: Type, right: Type, wanted: Type) -> list[Type]:
    useful = [
        (result[: len(p)], result[len(p) :])
        for p in left
        for q in right
        for result in intersect((p + q,), wanted)
        if NONE not in result
    ]
    return _sides(useful) if useful else [left, right]


def _restriction(sets: Type, relation: Type, result: Type, wanted: Type, column: int) -> list[Type]:
    useful = [((p[column],), p) for p in intersect(result, wanted) if NONE not in p]
    return _sides(useful) if useful else [algebra.of_arity(sets, 1), algebra.same_arity(relation, wanted)]


def _closure(steps: Type, wanted: Type) -> Type:
    """The steps that lie on some path between the ends of a wanted pair."""
    sigs = list(dict.fromkeys(sig for pair in steps + wanted for sig in pair))
    edges = {a: [b for b in sigs if meet(a, b) is not NONE or (a, b) in steps] for a in sigs}
    reach = {sig: _reachable(sig, edges) for sig in sigs}
    useful = tuple((a, b) for a, b in steps if any(a in reach[x] and y in reach[b] for x, y in wanted))
    return useful or steps


def _reachable(start: Sig, edges: dict[Sig, list[Sig]]) -> set[Sig]:
    seen, frontier = {start}, [start]
    while frontier:
        new = [sig for sig in edges[frontier.pop()] if sig not in seen]
        seen.update(new)
        frontier += new
    return seen
