"""Random terms get the value that the operators' definitions give, whichever sets are kept lazy."""

import itertools
import random

import pytest

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.evaluate import Evaluator, sets
from relmodel.kernel.nodes import FORMULA, NUMBER, Node, Op, Relation
from relmodel.kernel.problem import Solution

ATOMS = ["a", "b", -1, 0, 1, 2]
RELATIONS = [
    Relation(f"r{arity}{mutable:d}", arity, mutable) for arity in (1, 2, 3) for mutable in (False, True)
]


def defined(node, solution, bound, now):
    """The definitions, with no shortcut. The future is a window long enough for these small terms."""

    def value(term, at=now, **_):
        return defined(term, solution, bound, at)

    op, args = node.op, node.args
    period = len(solution.states) - solution.loop
    window = range(now, now + len(solution.states) + period * (node.timing.past if node.timing else 0))
    match op:
        case Op.RELATION:
            state = now if now < solution.loop else solution.loop + (now - solution.loop) % period
            return solution.states[state][node.data.name]
        case Op.VARIABLE:
            return bound[node]
        case Op.AFTER | Op.PRIME:
            return value(args[0], now + 1)
        case Op.BEFORE:
            return now > 0 and value(args[0], now - 1)
        case Op.ALWAYS:
            return all(value(args[0], t) for t in window)
        case Op.EVENTUALLY:
            return any(value(args[0], t) for t in window)
        case Op.UNTIL:
            return any(value(args[1], t) and all(value(args[0], u) for u in range(now, t)) for t in window)
        case Op.RELEASES:
            return all(value(args[1], t) or any(value(args[0], u) for u in range(now, t)) for t in window)
        case Op.SINCE:
            return any(
                value(args[1], t) and all(value(args[0], u + 1) for u in range(t, now))
                for t in range(now + 1)
            )
        case Op.ALL | Op.EXISTS | Op.CHOOSE | Op.COMPREHENSION | Op.SUM_OVER:
            each = {a: defined(args[2], solution, {**bound, args[0]: {a}}, now) for a in value(args[1])}
            if op is not Op.COMPREHENSION:
                return {Op.ALL: all, Op.SUM_OVER: sum}.get(op, any)(each.values())
            if args[2].arity == FORMULA:
                return {atom for atom in each if each[atom]}
            return {atom + row for atom in each for row in each[atom]}
        case Op.SOME_SET:
            rows = list(value(args[1]))
            subsets = (set(s) for n in range(len(rows) + 1) for s in itertools.combinations(rows, n))
            return any(defined(args[2], solution, {**bound, args[0]: s}, now) for s in subsets)
    values = [value(arg) for arg in args]
    x, y, z = (*values, None, None, None)[:3]
    return {
        Op.AND: lambda: all(values),
        Op.OR: lambda: any(values),
        Op.NOT: lambda: not x,
        Op.IFF: lambda: x == y,
        Op.IN: lambda: x <= y,
        Op.EQUAL: lambda: x == y,
        Op.SOME: lambda: len(x) > 0,
        Op.LONE: lambda: len(x) < 2,
        Op.ONE: lambda: len(x) == 1,
        Op.LESS: lambda: x < y,
        Op.SAME: lambda: x == y,
        Op.INTEGERS: lambda: {(n,) for n in node.data},
        Op.SUCCESSOR: lambda: {(n, n + 1) for n in node.data if n + 1 in node.data},
        Op.IDENTITY: lambda: {a + a for a in x},
        Op.SINGLETON: lambda: {(x,)},
        Op.UNION: lambda: x | y,
        Op.INTERSECT: lambda: x & y,
        Op.DIFFERENCE: lambda: x - y,
        Op.OVERRIDE: lambda: {r for r in x if all(r[0] != s[0] for s in y)} | y,
        Op.PRODUCT: lambda: {r + s for r in x for s in y},
        Op.JOIN: lambda: joined(x, y),
        Op.DOMAIN: lambda: {r for r in y if r[:1] in x},
        Op.RANGE: lambda: {r for r in x if r[-1:] in y},
        Op.TRANSPOSE: lambda: {(b, a) for a, b in x},
        Op.CLOSURE: lambda: closed(x),
        Op.IF: lambda: y if x else z,
        Op.LITERAL: lambda: node.data,
        Op.COUNT: lambda: len(x),
        Op.SUM: lambda: sum(a for (a,) in x if isinstance(a, int)),
        Op.ADD: lambda: x + y,
        Op.SUBTRACT: lambda: x - y,
        Op.DIVIDE: lambda: int(x / y) if y else 0,
    }[op]()


def joined(left, right):
    return {r[:-1] + s[1:] for r in left for s in right if r[-1] == s[0]}


def closed(pairs):
    longer = pairs | joined(pairs, pairs)
    return pairs if longer == pairs else closed(longer)


def term(rng, arity, depth, variables):
    def sub(arity):
        return term(rng, arity, depth - 1, variables)

    def bind(op, body):
        variable = build.variable(rng.randrange(3), "v")
        return make(op, variable, sub(1), term(rng, body, depth - 1, [*variables, variable]))

    some, span = rng.choice([1, 1, 2, 2, 3]), range(rng.randint(-2, 0), rng.randint(0, 4))
    if arity == FORMULA:
        options = [
            lambda: make(rng.choice([Op.IN, Op.EQUAL]), sub(some), sub(some)),
            lambda: make(rng.choice([Op.SOME, Op.LONE, Op.ONE]), sub(some)),
            lambda: make(rng.choice([Op.LESS, Op.LESS, Op.SAME]), sub(NUMBER), sub(NUMBER)),
        ]
        if depth > 0:
            options += [
                lambda: make(rng.choice([Op.AND, Op.OR]), sub(0), sub(0)),
                lambda: make(
                    rng.choice([Op.NOT, Op.NOT, Op.AFTER, Op.BEFORE, Op.ALWAYS, Op.EVENTUALLY]), sub(0)
                ),
                lambda: make(rng.choice([Op.IFF, Op.UNTIL, Op.RELEASES, Op.SINCE]), sub(0), sub(0)),
                lambda: bind(rng.choice([Op.ALL, Op.EXISTS, Op.ALL, Op.CHOOSE, Op.SOME_SET]), FORMULA),
            ]
    elif arity == NUMBER:
        options = [lambda: build.literal(rng.randint(-2, 3)), lambda: make(Op.SUM, sub(1))]
        if depth > 0:
            options += [
                lambda: make(Op.COUNT, sub(some)),
                lambda: make(rng.choice([Op.ADD, Op.SUBTRACT, Op.DIVIDE]), sub(NUMBER), sub(NUMBER)),
                lambda: bind(Op.SUM_OVER, NUMBER),
            ]
    elif depth <= 0 or rng.random() < 0.15:
        leaves = [build.relation(relation) for relation in RELATIONS if relation.arity == arity]
        extra = {1: [build.integers(span), *variables * 3], 2: [Node(Op.SUCCESSOR, (), span)], 3: []}
        return rng.choice(leaves + extra[arity])
    else:
        left = rng.randint(max(1, arity - 1), min(3, arity + 1))
        split = rng.randint(1, max(1, arity - 1))
        options = [
            lambda: make(
                rng.choice([Op.UNION, Op.INTERSECT, Op.DIFFERENCE, Op.OVERRIDE]), sub(arity), sub(arity)
            ),
            lambda: make(rng.choice([Op.UNION, Op.DIFFERENCE]), sub(arity), sub(arity)),
            lambda: make(Op.JOIN, sub(left), sub(arity + 2 - left)),
            lambda: rng.choice([make(Op.DOMAIN, sub(1), sub(arity)), make(Op.RANGE, sub(arity), sub(1))]),
            lambda: rng.choice([make(Op.PRIME, sub(arity)), make(Op.IF, sub(0), sub(arity), sub(arity))]),
            lambda: bind(Op.COMPREHENSION, arity - 1),
            lambda: (
                make(Op.PRODUCT, sub(split), sub(arity - split))
                if arity > 1
                else make(Op.SINGLETON, sub(NUMBER))
            ),
        ]
        if arity == 2:
            options += [
                lambda: make(rng.choice([Op.TRANSPOSE, Op.CLOSURE]), sub(2)),
                lambda: make(Op.IDENTITY, sub(1)),
            ]
    return rng.choice(options)()


def guarded(rng):
    """A binder whose condition has a shape that may narrow its domain."""
    variable, field = build.variable(0, "v"), term(rng, 2, 0, [])
    other = make(Op.INTERSECT, term(rng, 1, 1, []), term(rng, 1, 0, []))
    path = rng.choice([variable, make(Op.JOIN, variable, field), make(Op.JOIN, field, variable)])
    guard = rng.choice(
        [
            make(rng.choice([Op.IN, Op.EQUAL]), *rng.sample([path, other], 2)),
            make(Op.SOME, make(Op.INTERSECT, *rng.sample([path, other], 2))),
            make(Op.IN, make(Op.PRODUCT, *rng.sample([path, other], 2)), term(rng, 2, 0, [])),
            make(rng.choice([Op.LESS, Op.SAME]), *rng.sample([make(Op.SUM, path), make(Op.SUM, other)], 2)),
        ]
    )
    guard = build.negation(guard) if rng.random() < 0.3 else guard
    return make(
        rng.choice([Op.COMPREHENSION, Op.COMPREHENSION, Op.ALL]), variable, term(rng, 1, 1, []), guard
    )


def trace(rng):
    def rows(relation):
        candidates = itertools.product(ATOMS, repeat=relation.arity)
        return frozenset(row for row in candidates if rng.random() < 0.5**relation.arity)

    static = {relation.name: rows(relation) for relation in RELATIONS}
    states = [static | {r.name: rows(r) for r in RELATIONS if r.mutable} for _ in range(rng.randint(1, 3))]
    return Solution(tuple(states), rng.randrange(len(states)))


def disagreements(seeds):
    for seed in seeds:
        rng = random.Random(seed)
        node = term(rng, rng.choice([FORMULA, FORMULA, NUMBER, 1, 2, 3]), rng.randint(2, 4), [])
        node = guarded(rng) if seed % 2 else node
        evaluator = Evaluator(trace(rng))
        for state in (0, rng.randrange(7)):
            solution = trace(rng)
            evaluator.load(solution)
            if evaluator.value(node, state=state) != defined(node, solution, {}, state):
                yield seed, node


@pytest.mark.parametrize("small", [0, 2, sets.SMALL])
def test_random_terms(small, monkeypatch):
    monkeypatch.setattr(sets, "SMALL", small)
    assert list(disagreements(range(small * 400, small * 400 + 400))) == []
