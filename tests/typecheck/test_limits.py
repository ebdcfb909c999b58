"""Inputs on which a naive checker takes exponential or quadratic time. They finish, or are refused."""

import pytest

from relmodel.source import ModelError
from relmodel.typecheck import algebra, macros, namespace
from relmodel.typecheck.report import MOST_ERRORS
from relmodel.typecheck.wording import spell


def test_a_long_literal_relation_has_a_small_type(load):
    names = ", ".join(f"N{i}" for i in range(300))
    tuples = " + ".join(f"N{i % 300} -> N{i * 7 % 299}" for i in range(3000))
    model = load(f"abstract sig N {{ e: set N }} one sig {names} extends N {{}} fact {{ e = {tuples} }}")
    assert spell(model.facts[0].body.args[1].type) == "N -> N"
    assert model.warnings == ()


def test_a_wide_product_of_unions_has_a_small_type(load):
    body = load(f"sig A, B {{}} run {{ some {' -> '.join(['(A + B)'] * 30)} }}").commands[0].body
    assert body.args[0].arity == 30
    assert len(body.args[0].type) <= algebra.MOST_PRODUCTS


@pytest.mark.parametrize(
    "chain", ["A" + ".f" * 200, "f." * 200 + "A", "A." + "(f." * 200 + "f" + ")" * 200], ids=len
)
def test_a_long_chain_of_overloads_is_resolved(load, chain):
    body = load(f"sig A {{ f: A }} sig B {{ f: B }} run {{ some {chain} }}").commands[0].body
    assert "A.f" in repr(body)
    assert "B.f" not in repr(body)


def test_a_long_ambiguous_chain_is_refused(load):
    with pytest.raises(ModelError, match="ambiguous"):
        load(f"sig A {{ f: A }} sig B {{ f: B }} run {{ some (A + B){'.f' * 200} }}")


def test_diamonds_of_subsets(load):
    diamonds = " ".join(f"sig S{i + 1}, T{i + 1} in S{i} + T{i} {{}}" for i in range(40))
    model = load(f"sig S0, T0 {{}} sig Z {{ g: Z }} {diamonds} sig Q in S40 {{}} {{ some g }}")
    assert repr(model.sigs[-1].fact) == "(some Z.g)"


def doubling(times, body):
    return "let m0 = A\n" + "".join(f"let m{i + 1} = {body.replace('m', f'm{i}')}\n" for i in range(times))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (doubling(40, "m + m") + "run { some m40 }", "`m40` expands more than 20 levels"),
        (doubling(19, "m + m") + "run { some m19 }", "`m19` expands to more than"),
        ("let drop[x] = A " + doubling(19, "drop[m + m]") + "run { some m19 }", "`m19` expands to more than"),
        ("let t[x] = x + x run { some " + "t[" * 40 + "A" + "]" * 40 + " }", "`t` expands to more than"),
        ("run { " + "all x: field$ | " * 20 + "some A }", "over meta signatures expands to more than"),
    ],
    ids=["deep", "wide", "discarded", "arguments", "meta"],
)
def test_runaway_expansion_is_refused_once(load, monkeypatch, text, message):
    monkeypatch.setattr(macros, "LARGEST", 2000)
    with pytest.raises(ModelError) as refusal:
        load("sig A { f, g: A } " + text)
    assert [message in error.message for error in refusal.value.diagnostics] == [True]


def test_nested_arguments_that_are_used_once_cost_nothing_extra(load):
    model = load("sig A {} let same[x] = x run { some " + "same[" * 100 + "A" + "]" * 100 + " }")
    assert repr(model.commands[0].body) == "(some A)"


def test_a_flood_of_errors_is_cut_short(load):
    with pytest.raises(ModelError) as refusal:
        load("fact {" + "".join(f"some Q{i}\n" for i in range(500)) + "}")
    assert len(refusal.value.diagnostics) == MOST_ERRORS


def test_a_macro_that_exhausts_the_stack_is_refused_at_its_use(load):
    layers = "".join(f"let m{i + 1} = {'~' * 900}m{i}\n" for i in range(15))
    with pytest.raises(ModelError, match="nested too deeply") as refusal:
        load(f"sig A {{ f: A }} let m0 = f\n{layers}run {{ some m15 }}")
    assert refusal.value.diagnostics[0].span.line == 17


@pytest.mark.parametrize(
    "formula",
    [
        "all x: S3 | x.f in S3",
        "all x: Below | some x.f.f",
        "some Above.f & S1",
        "some Above.f",
        "some Part.f & S4",
        "some univ.f & S5",
        "some Other.f",
        "some S3.f & S4",
        "S3.f = Wide -> Wide",
        "some none.f",
    ],
)
def test_an_index_of_same_named_fields_changes_no_reading(load, monkeypatch, formula):
    sigs = "".join(f"sig S{i} {'extends Above' * (i < 2)} {{ f: S{i} }}\n" for i in range(20))
    others = "sig Above, Other {} sig Below extends S3 {} sig Part in S4 + S5 {} sig Wide { f: Wide -> Wide }"

    def reading():
        try:
            return repr(load(f"{sigs}{others} run {{ {formula} }}").commands[0].body)
        except ModelError as error:
            return error.diagnostics[0].message.split(":")[0]

    indexed = reading()
    monkeypatch.setattr(namespace, "_FEW_MEANINGS", 100)
    assert indexed == reading()


def test_thousands_of_fields_can_share_a_name(load):
    model = load("".join(f"sig S{i} {{ f: S{i} }} fact {{ some S{i}.f }}\n" for i in range(2000)))
    assert "S1234.f" in repr(model.facts[1234].body)
