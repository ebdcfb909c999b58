"""What random small terms cannot show: wide integers, oracles, division, bounds and large instances."""

import pytest

from relmodel.kernel import build
from relmodel.kernel.build import implication, literal, make, negation
from relmodel.kernel.evaluate import Evaluator, within_bounds
from relmodel.kernel.nodes import Node, Op, Relation
from relmodel.kernel.problem import Bound, Column, Solution, TooLarge

SPAN = range(-(2**63), 2**63)
INT, NEXT = build.integers(SPAN), Node(Op.SUCCESSOR, (), SPAN)
A, R, PRICE = (build.relation(Relation(*named)) for named in [("A", 1), ("r", 2), ("price", 2)])
UNIV = make(Op.UNION, A, INT)
IDEN = make(Op.IDENTITY, UNIV)
STAR = make(Op.UNION, make(Op.CLOSURE, R), IDEN)
X, Y, Z = (build.variable(serial, name) for serial, name in enumerate("xyz"))
STATE = {
    "A": frozenset({("a",), ("b",)}),
    "r": frozenset({("a", "b")}),
    "price": frozenset({("a", 2**40), ("b", -5)}),
}


def value(node, state=STATE, oracle=None):
    return Evaluator(Solution((state,)), oracle).value(node)


def join(left, right):
    return make(Op.JOIN, left, right)


def above(number, variable=X):
    return make(Op.LESS, literal(number), make(Op.SUM, variable))


PRICES = join(A, PRICE)


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (make(Op.COUNT, UNIV), 2**64 + 2),
        (make(Op.COUNT, STAR), 2**64 + 3),
        (make(Op.COUNT, make(Op.DIFFERENCE, make(Op.PRODUCT, A, INT), PRICE)), 2**65 - 2),
        (make(Op.COUNT, make(Op.DIFFERENCE, make(Op.PRODUCT, UNIV, A), R)), 2**65 + 3),
        (make(Op.COUNT, make(Op.COMPREHENSION, X, INT, above(-1))), 2**63),
        (make(Op.SUM, INT), -(2**63)),
        (
            make(
                Op.SUM_OVER,
                X,
                INT,
                make(Op.IF, make(Op.AND, above(0), negation(above(3))), make(Op.SUM, X), literal(0)),
            ),
            6,
        ),
        (join(A, STAR), {("a",), ("b",)}),
        (join(PRICES, NEXT), {(2**40 + 1,), (-4,)}),
        (join(PRICE, make(Op.TRANSPOSE, NEXT)), {("a", 2**40 - 1), ("b", -6)}),
        (make(Op.DIFFERENCE, INT, join(INT, NEXT)), {(-(2**63),)}),
        (make(Op.DIFFERENCE, PRICES, join(make(Op.CLOSURE, NEXT), PRICES)), {(2**40,)}),
        (make(Op.DIFFERENCE, STAR, IDEN), {("a", "b")}),
        (make(Op.IN, PRICE, make(Op.PRODUCT, A, INT)), True),
        (make(Op.IN, IDEN, STAR), True),
        (make(Op.IN, IDEN, R), False),
        (make(Op.EQUAL, join(STAR, STAR), STAR), True),
        (make(Op.SOME, make(Op.INTERSECT, IDEN, make(Op.CLOSURE, R))), False),
        (make(Op.LONE, UNIV), False),
        (make(Op.ALL, X, INT, implication(make(Op.IN, X, PRICES), above(-6))), True),
        (make(Op.EXISTS, X, INT, make(Op.AND, above(2**50), negation(above(2**50 + 1)))), True),
    ],
    ids=lambda case: repr(sorted(case) if isinstance(case, set) else case),
)
def test_wide_sets_are_never_listed(node, expected):
    assert value(node) == expected


def test_listing_a_wide_set_names_it():
    with pytest.raises(TooLarge) as raised:
        value(UNIV)
    assert UNIV in raised.value.terms


def test_an_oracle_settles_a_wide_quantifier_and_its_witness_is_verified():
    square = make(Op.MULTIPLY, make(Op.SUM, X), make(Op.SUM, X))
    root = make(Op.EXISTS, X, INT, make(Op.SAME, square, literal(2**80)))
    assert value(root, oracle=lambda *_: frozenset({(2**40,)})) is True
    assert value(root, oracle=lambda *_: None) is False
    with pytest.raises(AssertionError):
        value(root, oracle=lambda *_: frozenset({(3,)}))
    with pytest.raises(TooLarge):
        value(root)


def test_few_subsets_are_all_tried_whatever_the_oracle_says():
    size = [make(Op.SOME_SET, X, A, make(Op.SAME, make(Op.COUNT, X), literal(n))) for n in (2, 3)]
    assert [value(formula, oracle=lambda *_: None) for formula in size] == [True, False]


@pytest.mark.parametrize("guarded", [True, False])
def test_division_by_zero_is_reported_only_where_reached(guarded):
    divisor = make(Op.COUNT, join(X, R))
    parts = [make(Op.SOME, join(X, R)), make(Op.SAME, make(Op.DIVIDE, literal(7), divisor), literal(3))]
    evaluator = Evaluator(Solution((STATE,)))
    assert not evaluator.value(make(Op.EXISTS, X, A, make(Op.AND, *(parts if guarded else parts[::-1]))))
    assert evaluator.divided_by_zero is not guarded


@pytest.mark.parametrize(
    ("op", "left", "right", "expected"),
    [
        (Op.DIVIDE, -7, 2, -3),
        (Op.DIVIDE, 7, 0, 0),
        (Op.REMAINDER, -7, 2, -1),
        (Op.REMAINDER, 7, -2, 1),
        (Op.REMAINDER, -7, 0, -7),
        (Op.SHIFT_RIGHT, -7, 1, -4),
        (Op.SHIFT_RIGHT, 3, -2, 12),
        (Op.SHIFT_LEFT, -7, -1, -4),
        (Op.SHIFT_LEFT, 0, 2**60, 0),
    ],
)
def test_arithmetic(op, left, right, expected):
    assert value(make(op, literal(left), literal(right))) == expected


def test_wrapping():
    assert [value(Node(op, (literal(-9),), 4)) for op in (Op.WRAP, Op.UNSIGNED)] == [7, 7]
    assert [value(Node(op, (literal(8),), 4)) for op in (Op.WRAP, Op.UNSIGNED)] == [-8, 8]


def test_a_prefix_stutters_in_its_last_state():
    some = make(Op.SOME, build.relation(Relation("A", 1, mutable=True)))
    evaluator = Evaluator(Solution(({"A": frozenset()}, STATE)))
    assert [evaluator.value(make(Op.ALWAYS, some), state=at) for at in (0, 1, 5)] == [False, True, True]


def test_guards_keep_a_large_table_linear():
    """Trying every binding would take 10**12 steps."""
    rows = [f"row{n}" for n in range(10_000)]
    state = {
        "A": frozenset(zip(rows)),
        "r": frozenset(zip(rows, rows[1:], strict=False)),
        "price": frozenset(zip(rows, range(10_000), strict=True)),
    }
    path = make(Op.AND, make(Op.IN, Y, join(X, R)), make(Op.IN, make(Op.PRODUCT, Y, Z), R))
    dearer = make(Op.LESS, make(Op.SUM, join(X, PRICE)), make(Op.SUM, join(Z, PRICE)))
    assert value(make(Op.ALL, X, A, make(Op.ALL, Y, A, make(Op.ALL, Z, A, implication(path, dearer)))), state)
    clash = make(Op.AND, negation(make(Op.EQUAL, X, Y)), make(Op.EQUAL, join(X, PRICE), join(Y, PRICE)))
    assert not value(make(Op.EXISTS, X, A, make(Op.EXISTS, Y, A, clash)), state)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([{("a", 1), ("b", 2**50)}], True),
        ([{("b", 2)}], False),
        ([{("a", 1), ("c", 2)}], False),
        ([{("a", 1), ("b", "a")}], False),
        ([{("a", 1), ("a", 2)}], False),
        ([{("a", 1)}, {("a", 1), ("b", 2)}], False),
    ],
)
def test_bounds(values, expected):
    bound = Bound(PRICE.data, (("a", 1),), ((Column(("a", "b")), Column((), SPAN)),), determined=(1,))
    assert within_bounds(bound, Solution(tuple({"price": frozenset(rows)} for rows in values))) is expected
