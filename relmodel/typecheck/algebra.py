"""The relational operators, applied to types in place of values.

Until its overloads are resolved an expression may have products of several arities, or be a formula as
well: here a formula's type is the product of no columns. The type `()` means that nothing fits.
"""

from collections.abc import Iterable

from relmodel.model import INT, NONE, SEQ_INT, UNIV, Product, Sig, Type

FORMULA: Type = ((),)
NUMBER: Type = INT.type
ANY_PAIR: Type = ((UNIV, UNIV),)

# A type with more products is widened, which keeps the checker linear on long literal relations.
MOST_PRODUCTS = 64


def extends(sig: Sig, ancestor: Sig) -> bool:
    """Whether `sig` is `ancestor` or lies below it. Neither is a subset signature."""
    step: Sig | None = sig
    while step is not None:
        if step is ancestor:
            return True
        step = step.parent
    return sig is NONE


def meet(a: Sig, b: Sig) -> Sig:
    if a is b or extends(a, b):
        return a
    return b if extends(b, a) else NONE


def empty(arity: int) -> Product:
    return (NONE,) * arity


def normal(products: Iterable[Product]) -> Type:
    """The union of `products`, without those that another one covers."""
    found = tuple(dict.fromkeys([empty(len(p)) if NONE in p else p for p in products]))
    if len(found) < 2:
        return found
    while len(found) > MOST_PRODUCTS and (wider := _widen(found)) != found:
        found = wider
    sigs = {sig for p in found for sig in p}
    if NONE not in sigs and not any(ancestor in sigs for sig in sigs for ancestor in ancestors(sig)):
        return found
    return tuple(p for p in found if not any(q is not p and _covers(q, p) for q in found))


def _covers(wide: Product, narrow: Product) -> bool:
    return len(wide) == len(narrow) and all(map(extends, narrow, wide))


def _widen(products: Type) -> Type:
    """Replace the deepest signatures by their parents."""
    depths = {sig: len(ancestors(sig)) for sig in dict.fromkeys(sig for p in products for sig in p)}
    deepest = max(depths.values())
    wider = {sig: sig.parent or sig if depth == deepest else sig for sig, depth in depths.items()}
    return tuple(dict.fromkeys(tuple([wider[sig] for sig in p]) for p in products))


def ancestors(sig: Sig) -> list[Sig]:
    above = []
    while sig.parent is not None:
        sig = sig.parent
        above.append(sig)
    return above


def inhabited(type: Type) -> bool:
    """Whether a value of this type can have a tuple (or is a formula)."""
    return any(NONE not in p for p in type)


def holds_integers(type: Type) -> bool:
    """Whether it is a set with integers among its declared members, which `univ` is not."""
    return any(len(p) == 1 and p[0] in (INT, SEQ_INT) for p in type)


def arities(type: Type) -> set[int]:
    return set(map(len, type))


def of_arity(type: Type, arity: int) -> Type:
    return tuple([p for p in type if len(p) == arity])


def relational(type: Type) -> Type:
    return tuple([p for p in type if p]) if () in type else type


def same_arity(type: Type, other: Type) -> Type:
    """The part of `type` whose arities `other` has too."""
    if type is other:
        return type
    wanted = arities(other)
    return tuple([p for p in type if len(p) in wanted])


def union(types: list[Type]) -> Type:
    """The union, at the arities that all of `types` have."""
    distinct = list(dict.fromkeys(types))
    shared = set.intersection(*map(arities, distinct))
    return normal(p for type in distinct for p in type if len(p) in shared)


def intersect(left: Type, right: Type) -> Type:
    if left == right:
        return left
    return normal([tuple(map(meet, p, q)) for p in left for q in right if len(p) == len(q)])


def overlap(left: Type, right: Type) -> bool:
    return any(len(p) == len(q) and NONE not in map(meet, p, q) for p in left for q in right)


def first_columns(type: Type) -> Type:
    return normal(p[:1] for p in type)


def product(left: Type, right: Type) -> Type:
    return normal([p + q for p in left for q in right])


def join(left: Type, right: Type) -> Type:
    return normal(
        [
            p[:-1] + q[1:] if meet(p[-1], q[0]) is not NONE else empty(len(p) + len(q) - 2)
            for p in left
            for q in right
            if len(p) + len(q) > 2
        ]
    )


def restrict_first(sets: Type, relation: Type) -> Type:
    return normal([(meet(s[0], p[0]), *p[1:]) for s in sets if len(s) == 1 for p in relation])


def restrict_last(relation: Type, sets: Type) -> Type:
    return normal([(*p[:-1], meet(s[0], p[-1])) for s in sets if len(s) == 1 for p in relation])


def transpose(type: Type) -> Type:
    return tuple([p[::-1] for p in type if len(p) == 2])


def closure(type: Type) -> Type:
    reached = of_arity(type, 2)
    while set(longer := normal(reached + join(reached, reached))) != set(reached):
        reached = longer
    return reached


def of_operator(op: str, operands: list[Type]) -> Type:
    """The type of a relational operator's result, which is `()` if the operands' arities do not suit it."""
    first, last = operands[0], operands[-1]
    match op:
        case ".":
            return join(first, last)
        case "->":
            return product(first, last)
        case "+" | "++" | "if":
            return union(operands)
        case "-":
            return same_arity(first, last)
        case "&":
            return intersect(first, last)
        case "<:":
            return restrict_first(first, last)
        case ":>":
            return restrict_last(first, last)
        case "~":
            return transpose(first)
        case "^":
            return closure(first)
        case "*":
            return ANY_PAIR if of_arity(first, 2) else ()
        case _:  # a prime, a mark or a `let`
            return last
