"""Exact and wrapping integers, and the default width of `Int`."""

import pytest

import relmodel
from relmodel.kernel.evaluate import Evaluator
from relmodel.kernel.problem import Solution
from relmodel.lower import lower
from relmodel.lower.arithmetic import Arithmetic


def lowered(text, ints="exact"):
    typed = relmodel.loads(text).typed
    return lower(typed, typed.commands[0], ints)


def verdict(text, ints="exact"):
    return relmodel.loads(text).solve(ints=ints).verdict


@pytest.mark.parametrize(
    ("command", "width"),
    [
        ("run {}", 4),
        ("run { some a: A | a.n > 6 }", 4),
        ("run { some a: A | a.n > 7 }", 5),
        ("run { some a: A | a.n < -7 }", 4),
        ("run { some a: A | a.n < -8 }", 5),
        ("run {} for 8", 5),
        ("run {} for 3 but 20 seq", 6),
        ("run { some a: A | a.n = 1000000 }", 21),
        ("run { some a: A | a.n = 9223372036854775807 }", 64),
        ("run { some a: A | a.n = 100 } for 3 but 5 Int", 5),
        ("pred unused { some a: A | a.n = 100 } run {}", 4),
        # Nothing is stored.
        ("run { all a: A | mul[a.n, a.m] > 5 }", 4),
        ("run { all a: A | plus[a.n, a.m] = 5 }", 4),
        ("run { all a, b: A | a.n < b.m }", 4),
        ("run { all a: A | a.n = #A }", 4),
        ("run { all a: A | a.n = div[a.m, 2] }", 4),
        ("run { some a: A, i: Int | 0 =< i and i < 2 and a.n = mul[i, i] }", 4),
        # A counter is widened once.
        ("run { all a: A | a.n = plus[a.n, 1] }", 5),
        ("run { all a: A | a.n = mul[a.m, 2] and a.m = mul[a.n, 2] }", 5),
        ("run { all a: A | a.n = mul[a.m, a.m] }", 8),
    ],
)
def test_default_width(command, width):
    assert lowered("sig A { n, m: Int } " + command).legend.width == width


STORE = """
one sig O { a, b, t, u: one Int, many: set Int, map: O -> one Int, table: Int -> lone O }
fact { O.a >= 5 and O.b >= 5 }
fun area: Int { mul[O.a, O.b] }
"""


@pytest.mark.parametrize(
    "stores",
    [
        "O.t = mul[O.a, O.b]",
        "mul[O.a, O.b] = O.t",
        "O.t = area",
        "O.t in area",
        "area in O.many",
        "some area & O.many",
        "no area - O.many",
        "O -> area in t",
        "O.map = O.map ++ O -> area",
        "t = t ++ O -> area",
        "O.t = (some O => area else 0)",
        "O.t = (some O => area else O.u)",
        "some x: Int | x = area",
        "some x: lone Int | x = area",
        "some x: area | O.t = x",
        "let x = area | O.t = x",
        "O.t > area",
        "O.t >= area",
        "not O.t =< area",
        "eq[O.t, area]",
        "O.t = 1 << O.a",
        "O.t = sum[5 + 6]",
        "O.t = (sum x: 5 + 6 | x)",
        "O.t = #((1 + 2 + 3) -> (1 + 2 + 3))",
        "O.t = negate[area]",
        "some O.table[area]",
        "some { x: Int | x > area }",
        "minus[O.t, 6] = 6",
        "minus[O.t, O.a] = area",
        "O.t = area and O.u = mul[O.t, 6]",
        "some x: Int | x = area and O.u = mul[x, 6]",
    ],
)
def test_a_stored_result_has_room(stores):
    assert verdict(f"{STORE} run {{ {stores} }}") == "SAT"
    assert verdict(f"{STORE} run {{ {stores} }} for 3 but 4 Int") == "UNSAT"


@pytest.mark.parametrize(
    "text",
    [
        "one sig O { var n: Int } run { O.n = 6 and O.n' = mul[O.n, 6] }",
        "one sig O { a: Int, t = mul[a, a] } run { O.a = 6 }",
        "one sig O { a: Int, t: a fun/mul a } run { O.a = 6 }",
        "one sig O { n: { i: Int | i >= 0 } } run { O.n = mul[6, 6] }",
        "one sig N in Int {} run { N = mul[6, 6] }",
        "fun f: Int { mul[6, 6] } run f",
        "pred p[x: Int] { x = mul[6, 6] } run p",
    ],
)
def test_every_kind_of_place_has_room(text):
    assert verdict(text) == "SAT"
    assert verdict(text + " for 3 but 4 Int") == "UNSAT"


def test_a_literal_that_does_not_fit_a_written_width_is_warned_of():
    (warning,) = lowered("sig A { n: Int }\nrun { A.n = 8 } for 4 Int").warnings
    assert (warning.span.line, warning.span.text, warning.hint) == (2, "8", "`5 Int` holds it")


def test_a_result_past_64_bits_is_warned_of():
    result = lowered("one sig O { a, b: Int } run { O.a > 10000000000 and O.b = mul[O.a, O.a] }")
    assert result.legend.width == 64
    assert "64 bits" in result.warnings[0].message


def test_zero_fill_needs_a_width_only_for_a_number_that_may_be_negative():
    assert verdict("sig A {} run { #A >>> 1 = 1 }") == "SAT"
    assert verdict("run { -1 >>> 1 = 127 } for 8 Int") == "SAT"
    with pytest.raises(relmodel.ModelError, match="needs a written width"):
        verdict("run { some x: Int | x >>> 1 = 1 }")


# What the Alloy Analyzer gives at 3 bits, for a right operand from -4 to 3.
@pytest.mark.parametrize(
    ("operator", "left", "results"),
    [
        ("div", -4, [1, 1, 2, -4, 1, -4, -2, -1]),
        ("div", 0, [0, 0, 0, 0, 0, 0, 0, 0]),
        ("div", 3, [0, -1, -1, -3, -1, 3, 1, 1]),
        ("rem", -3, [-3, 0, -1, 0, -3, 0, -1, 0]),
        ("<<", 3, [3, -2, -4, 0, 3, -2, -4, 0]),
        (">>", -3, [-3, -2, -1, -1, -3, -2, -1, -1]),
        (">>>", -2, [-2, 3, 1, 0, -2, 3, 1, 0]),
    ],
)
def test_wrapping_operators(operator, left, results):
    arithmetic, evaluator = Arithmetic(3, 3), Evaluator(Solution(({},)))
    terms = [arithmetic.apply(operator, *map(arithmetic.literal, (left, right))) for right in range(-4, 4)]
    assert [evaluator.value(term) for term in terms] == results


@pytest.mark.parametrize(
    ("body", "expected"),
    [("some Int", "UNSAT"), ("some 1", "UNSAT"), ("1 = 2", "UNSAT"), ("1 in 2", "SAT"), ("#A > 1", "SAT")],
)
def test_wrapping_without_integer_atoms(body, expected):
    assert verdict(f"sig A {{}} run {{ {body} }} for 3 but 0 Int", "wrap") == expected


def test_a_set_variable_wraps_where_an_atom_of_the_same_name_did_not():
    text = "pred p[x: Int] { x < 0 } run { (some x: Int | p[x]) and (some x: set 6 + 7 | p[x]) }"
    assert verdict(text, "wrap") == "SAT"


def test_a_column_of_literals_stays_small_in_a_wide_model():
    text = "one sig Year { sales: (1 + 2 + 3 + 4) -> one Int } run { Year.sales[2] > 1000000 }"
    (bound,) = [bound for bound in lowered(text).problem.bounds if bound.label == "Year.sales"]
    assert bound.boxes[0][1].integers == range(1, 5)
    assert verdict(text) == "SAT"


@pytest.mark.parametrize(
    ("fact", "width"),
    [("n > 18", 6), ("k > mul[n, m]", 8), ("m = mul[n, n] and k = mul[m, 6]", 10), ("n' = plus[n, 1]", 5)],
)
def test_widths_in_the_manual(fact, width):
    assert lowered(f"sig A {{ var n, m, k: Int }} {{ {fact} }} run {{}}").legend.width == width
