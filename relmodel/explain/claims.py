"""What a claim takes for granted: the signatures that it quantifies over, and its premises."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from relmodel.explain.parts import as_lets
from relmodel.model import Expr, Op, Sig
from relmodel.source import Span

_MOST_PREMISES = 6


class Premise(NamedTuple):
    """`reached` is a closed formula: that the claim, somewhere, gets past the text at `span`."""

    span: Span
    reached: Expr
    is_domain: bool  # whether it is a quantifier's declarations, and not the left of `implies`


def quantified(claim: Expr) -> list[tuple[Sig, ...]]:
    """Each group of signatures that, if all were empty, would make a quantifier hold for want of a case."""
    found: dict[tuple[Sig, ...], None] = {}
    seen: set[tuple[Expr, bool, bool]] = set()
    pending = [(claim, True, False)]
    while pending:
        formula, positive, called = entry = pending.pop()
        if entry in seen or formula.arity:
            continue
        seen.add(entry)
        signs = [positive] * len(formula.args)
        match formula.op, formula.value:
            case "quantifier", kind:
                if kind in (("all", "no", "lone") if positive else ("some", "one")):
                    scalars = (decl.bound for decl in formula.decls if decl.bound.value in ("one", "some"))
                    found |= dict.fromkeys(group for bound in scalars for group in _holders(bound.args[0]))
                signs = [positive if kind in ("all", "some") else not positive]
            case "or" | "implies" | "if" | "iff", _ if called and not positive and len(formula.args) > 1:
                continue  # one alternative of something assumed, such as an event, is not the claim's subject
            case "not" | "implies", _:
                signs[0] = not positive
            case "iff", _:
                pending += [(arg, not positive, called) for arg in formula.args]
            case "call", function if not function.library:
                pending.append((function.body, positive, True))
        pending += reversed([(arg, sign, called) for arg, sign in zip(formula.args, signs, strict=True)])
    return [group for group in found if group and not any(sig.builtin or sig.meta for sig in group)]


def _holders(domain: Expr) -> list[tuple[Sig, ...]]:
    """Groups of signatures, each of which holds all of the domain."""
    match domain.op:
        case "sig":
            return [(domain.value,)]
        case "-":
            return _holders(domain.args[0])
        case "&":
            return [group for arg in domain.args for group in _holders(arg)]
        case "+" if all(parts := [_holders(arg) for arg in domain.args]):
            return [tuple(dict.fromkeys(sig for groups in parts for sig in groups[0]))]
        case "." if domain.arity == 1 and domain.args[1].op == "field" and not domain.args[1].value.defined:
            return [tuple(dict.fromkeys(product[-1] for product in domain.args[1].type))]
    return []


def premises(claim: Expr) -> list[list[Premise]]:
    """For each thing that the claim concludes, the premises on the way to it, the outermost first."""
    chains = {chain[-1]: chain for chain in _chains(claim, lambda reached: reached, [], True) if chain}
    inner = {premise for chain in chains.values() for premise in chain[:-1]}
    return [chain for last, chain in chains.items() if last not in inner][:_MOST_PREMISES]


def _chains(
    formula: Expr, closed: Callable[[Expr], Expr], chain: list[Premise], calls: bool
) -> Iterator[list[Premise]]:
    """`closed` puts a formula in its context. Calls are opened only before the first premise."""
    op, args, span = formula.op, formula.args, formula.span
    match op:
        case "and":
            for part in args:
                yield from _chains(part, closed, chain, calls and len(args) == 1)
        case "always" | "after" | "let":
            dual: Op = "eventually" if op == "always" else op

            def within(reached: Expr) -> Expr:
                return closed(Expr(dual, (*args[:-1], reached), span, (), formula.value))

            yield from _chains(args[-1], within, chain, calls)
        case "call" if calls and not formula.value.library:
            yield from _chains(
                formula.value.body, lambda reached: closed(as_lets(formula, reached)), chain, calls
            )
        case "quantifier" if formula.value in ("all", "no"):

            def for_some(reached: Expr) -> Expr:
                return closed(Expr("quantifier", (reached,), span, (), "some", formula.decls))

            place = formula.decls[0].span.through(formula.decls[-1].span)
            chain = [*chain, Premise(place, for_some(Expr("and", (), span)), True)]
            yield from _chains(args[0], for_some, chain, calls) if formula.value == "all" else [chain]
        case "implies":

            def given(reached: Expr) -> Expr:
                return closed(Expr("and", (args[0], reached), span))

            yield from _chains(args[1], given, [*chain, Premise(args[0].span, closed(args[0]), False)], False)
        case _:
            yield chain
