"""Finds the facts that order a signature, as `util/ordering` does, and which of them can be bounds."""

from collections.abc import Iterator
from typing import NamedTuple

from relmodel.lower.reach import conjuncts
from relmodel.lower.scopes import Sizes
from relmodel.model import UNIV, Expr, Field, Model, Sig


class Ordering(NamedTuple):
    """`pred/totalOrder[sig, Ord.first, Ord.next]`. If `pinned`, the atoms are laid out in that order."""

    sig: Sig
    first: Field
    next: Field
    fact: Expr
    pinned: bool = False


def orderings(model: Model, sizes: Sizes) -> list[Ordering]:
    """Pinning renames atoms, so of the orders that share atoms only the outermost can be pinned."""
    found = list(declared_orderings(model))
    chosen: dict[Sig, Ordering] = {}
    for order in found:
        # An enum's own order is the written one; any other order over it is the solver's to choose.
        if (
            order.sig in sizes.exact
            and sizes.most[order.sig]
            and (order.first.sig.library or not order.sig.enum)
        ):
            chosen.setdefault(order.sig, order)
    taken: set[Field] = set()
    result = []
    for order in found:
        pinned = (
            chosen.get(order.sig) is order
            and taken.isdisjoint((order.first, order.next))
            and not any(above in chosen for above in _ancestors(order.sig))
        )
        if pinned:
            taken.update((order.first, order.next))
        result.append(order._replace(pinned=pinned))
    return result


def is_singleton(sig: Sig) -> bool:
    """Whether the signature is one and the same atom in every state."""
    return sig.multiplicity == "one" and not sig.var and sig.parent is not None


def declared_orderings(model: Model) -> Iterator[Ordering]:
    facts = [sig.fact for sig in model.sigs if sig.fact and is_singleton(sig)]
    for body in facts + [fact.body for fact in model.facts]:
        for fact in conjuncts(body):
            if fact.op == "total_order" and fact.args[0].op == "sig":
                sig = fact.args[0].value
                first, successor = _own_field(fact.args[1], sig), _own_field(fact.args[2], sig)
                if first and successor:
                    yield Ordering(sig, first, successor, fact)


def _own_field(expr: Expr, ordered: Sig) -> Field | None:
    """The `f` of `Owner.f`, if it is a static field of a singleton and holds only ordered atoms."""
    if expr.op != "." or expr.args[1].op != "field":
        return None
    owner, field = expr.args[0].value, expr.args[1].value
    if not isinstance(field, Field) or field.var or field.defined or not is_singleton(field.sig):
        return None
    if owner is None or (owner is not field.sig and owner is not field.sig.this):
        return None
    fits = {sig for product in field.type for sig in product[1:]} == {p[0] for p in ordered.type}
    return field if fits and field.sig.parent is UNIV and field.sig is not ordered else None


def _ancestors(sig: Sig) -> Iterator[Sig]:
    while sig.parent:
        sig = sig.parent
        yield sig
