"""Quantifiers, comprehensions and sums: the terms that try values for a variable."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, combinations, islice
from typing import Any

from relmodel.kernel.build import conjunction, make, negation
from relmodel.kernel.evaluate.algebra import family
from relmodel.kernel.evaluate.guards import Planner, Search
from relmodel.kernel.evaluate.measures import count, subset
from relmodel.kernel.evaluate.sets import EMPTY, UNIT, Lazy, Set, Wide, combine, listed, settled
from relmodel.kernel.nodes import FORMULA, TRUE, Node, Op, Row
from relmodel.kernel.problem import Rows, TooLarge

Scope = dict[Node | None, Any]  # each variable's value, and under None the position in the trace
Code = Callable[[Scope], Any]
Compile = Callable[[Node], Code]
# Given a quantifier, its free variables' values and a position: a witness (against ALL, a counterexample).
Oracle = Callable[[Node, Mapping[Node, Rows], int], Rows | None]

_FEW_ATOMS = 1 << 12  # past this many unlisted atoms, ask the oracle
_FEW_TUPLES = 8  # and past the subsets of this many tuples
_MOST_TUPLES = 16  # the most tuples whose subsets are tried when there is no oracle


def binder(node: Node, outer: Compile, inner: Compile, planner: Planner, oracle: Oracle | None) -> Code:
    """`outer` compiles terms that are evaluated once, and `inner` those evaluated for each binding."""
    variable, domain, body = node.args
    search = planner.search(variable, domain, _condition(node), atoms=node.op is not Op.SOME_SET)
    candidates = _candidates(search, outer)
    each = inner(conjunction(search.each) if body.arity == FORMULA else body)
    # Which binding is tried first decides whether a division is reached, so it must not be left to hashes.
    order = _in_order if planner.divides(body) else iter

    def at(scope: Scope) -> Callable[[Row], Any]:
        fixed = scope.copy()  # a lazy set outlives the loop that made it
        return lambda atom: each({**fixed, variable: frozenset((atom,))})

    def comprehension(scope: Scope) -> Set:
        atoms: Set = candidates(scope)
        value = at(scope)
        if body.arity != FORMULA:
            return family(node.arity, atoms, value)
        if not search.each:
            return atoms
        if isinstance(atoms, Lazy):
            return family(1, atoms, lambda atom: UNIT if value(atom) else EMPTY)
        return frozenset(filter(value, atoms))

    def found(scope: Scope) -> bool:
        rows = candidates(scope)
        values: Iterable[Rows]
        if node.op is Op.SOME_SET:
            if not outer_holds(scope):
                return False
            if oracle and not _few(rows, _FEW_TUPLES):
                return asked(oracle, scope, rows)
            values = _subsets(rows)
        elif oracle and isinstance(rows, Lazy) and not _few(rows, _FEW_ATOMS):
            return asked(oracle, scope, rows)
        else:
            values = map(frozenset, zip(rows if isinstance(rows, Lazy) else order(rows)))
        scope = scope.copy()
        for value in values:
            scope[variable] = value
            if each(scope):
                return True
        return False

    def asked(oracle: Oracle, scope: Scope, rows: Set) -> bool:
        witness = oracle(node, {free: scope[free] for free in node.free}, scope[None])
        if witness is None:
            return False
        fits = subset(witness, rows) and (node.op is Op.SOME_SET or len(witness) == 1)
        if not (fits and each({**scope, variable: witness})):
            raise AssertionError(f"the value found for {variable} does not settle its quantifier")
        return True

    outer_holds = outer(conjunction(search.before if node.op is Op.SOME_SET else ()))
    match node.op:
        case Op.COMPREHENSION:
            return comprehension
        case Op.SUM_OVER:
            return lambda scope: sum(map(at(scope), listed(candidates(scope))))
        case Op.ALL:
            return lambda scope: not found(scope)
    return found


def _condition(node: Node) -> Node:
    """What holds of every binding that matters to a binder's value."""
    body = node.args[2]
    if body.arity == FORMULA:
        return negation(body) if node.op is Op.ALL else body
    return _if_not_zero(body)


def _if_not_zero(term: Node) -> Node:
    """What holds whenever a term is not 0."""
    match term:
        case Node(Op.IF, (guard, value, Node(Op.LITERAL, _, 0))):
            return conjunction([guard, _if_not_zero(value)])
        case Node(Op.IF, (guard, Node(Op.LITERAL, _, 0), value)):
            return conjunction([negation(guard), _if_not_zero(value)])
        case Node(Op.SUM_OVER, (variable, domain, body)) if (inner := _if_not_zero(body)) is not TRUE:
            return make(Op.EXISTS, variable, domain, inner)
        case Node(Op.WRAP, (value,)):
            return _if_not_zero(value)
    return TRUE


def _candidates(search: Search, compile: Compile) -> Code:
    before, domain = compile(conjunction(search.before)), compile(search.domain)
    if not search.before and not search.least and not search.most:
        return domain
    lows, highs = [*map(compile, search.least)], [*map(compile, search.most)]

    def candidates(scope: Scope) -> Set:
        atoms: Set = domain(scope) if before(scope) else EMPTY
        if not atoms or not (lows or highs):
            return atoms
        least = max((low(scope) for low in lows), default=None)
        return _clipped(atoms, least, min((high(scope) for high in highs), default=None))

    return candidates


def _clipped(atoms: Set, least: int | None, most: int | None) -> Set:
    """The atoms whose value lies between two limits. One that is not an integer counts as 0."""

    def fits(row: Row) -> bool:
        value = row[0] if isinstance(row[0], int) else 0
        return (least is None or least <= value) and (most is None or value <= most)

    if not isinstance(atoms, Wide):
        return family(1, atoms, lambda row: UNIT if fits(row) else EMPTY)
    start, stop = atoms.cuts[0] if least is None else least, atoms.cuts[-1] if most is None else most + 1
    allowed = Wide(atoms.others if fits((0,)) else EMPTY, [start, stop] if start < stop else [])
    return settled(combine(atoms, allowed, min))


def _in_order(rows: Iterable[Row]) -> Iterable[Row]:
    return sorted(rows, key=repr)


def _subsets(rows: Set) -> Iterator[Rows]:
    if not _few(rows, _MOST_TUPLES):
        raise TooLarge(f"it ranges over the subsets of more than {_MOST_TUPLES} tuples, too many to try")
    pool = list(_in_order(listed(rows)))
    return map(frozenset, chain.from_iterable(combinations(pool, n) for n in range(len(pool) + 1)))


def _few(rows: Set, most: int) -> bool:
    if isinstance(rows, frozenset | Wide):
        return count(rows) <= most
    try:
        return next(islice(rows, most, None), None) is None
    except TooLarge:
        return False
