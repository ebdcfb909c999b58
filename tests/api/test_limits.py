import re
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

import relmodel

GRAPH = "sig A { r: set A }\n"


@pytest.mark.parametrize(
    "formula",
    [
        "some A" + ".r" * 990,
        "not " * 990 + "some A",
        "some " + "(A + " * 490 + "A" + ")" * 490,
        "".join(f"all x{i}: A | x{i} in A.r or (" for i in range(200)) + "some A" + ")" * 200,
    ],
    ids=["joins", "negations", "brackets", "quantifiers"],
)
def test_deep_nesting_works_whatever_the_recursion_limit(formula):
    limit = sys.getrecursionlimit()
    result = relmodel.loads(f"{GRAPH}run {{ {formula} }} for 1").solve(timeout=120)
    assert result.instance.eval(formula) is True
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("run { some r } for 1000000", "scope of `A`"),
        ("run { some " + "(" * 100_000 + "A" + ")" * 100_000 + " }", "1,000 levels"),
        ("let twice[x] = x.x run { some " + "twice[" * 40 + "r" + "]" * 40 + " }", "`twice`"),
    ],
    ids=["scope", "brackets", "macro"],
)
def test_past_a_limit_a_model_is_refused_at_its_line(text, culprit):
    with pytest.raises(relmodel.ModelError, match=f":2:.*{culprit}"):
        relmodel.loads(GRAPH + text).solve()


def test_a_large_fact_of_tuples_is_answered():
    edges = {(f"N{a}", f"N{(a * 7 + b * b) % 2000}") for a in range(2000) for b in range(10)}
    text = f"""
    abstract sig N {{ e: set N }}
    one sig {", ".join(f"N{a}" for a in range(2000))} extends N {{}}
    fact {{ e = {" + ".join(map("->".join, sorted(edges)))} }}
    """
    assert len(edges) == 20_000 and relmodel.loads(text).solve().instance["e"] == edges


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "m.rm").write_bytes(bytes(range(255, -1, -1)) * 1000)
    with pytest.raises(relmodel.ModelError, match="UTF-8"):
        relmodel.load(tmp_path / "m.rm")


@pytest.mark.parametrize(
    ("formula", "culprit", "hint"),
    [
        ("1 << 1000000 > 0", "1 << 1000000", ""),
        ("let a = r->r, b = a->a, c = b->b, d = c->c | #d > 5", "->", "`A`"),
    ],
)
def test_too_large_a_term_is_unknown_and_pointed_at(formula, culprit, hint):
    result = relmodel.loads(f"{GRAPH}run {{ {formula} }}").solve()
    assert result.verdict == "UNKNOWN" and "limit" in result.reason
    assert culprit in result.diagnostics[-1].span.text and hint in result.diagnostics[-1].hint


@pytest.mark.parametrize("ints", ["exact", "wrap"])
def test_a_sum_over_several_wide_integers_is_narrowed_by_its_guard(ints):
    total = "sum x, y: Int | (x > 0 and x < 3 and y > 0 and y < 4) implies x else 0"
    result = relmodel.loads(f"run {{ ({total}) = 9 }} for 64 Int").solve(ints=ints)
    assert result.verdict == "SAT" and result.instance.eval(total) == 9


@pytest.mark.parametrize(
    ("row", "name"),
    [
        ("Nesting", "syntax.lexer:MAX_NESTING"),
        ("Digits", "syntax.lexer:MAX_DIGITS"),
        ("Depth of macro", "typecheck.macros:DEEPEST"),
        ("Operators and names", "typecheck.macros:LARGEST"),
        ("Parts of a command", "lower.terms:MAX_INLINED"),
        ("Modules", "typecheck.modules:_MOST_INSTANCES"),
        ("Atoms", "lower.atoms:MAX_ATOMS"),
        ("Tuples that one field", "lower.fields:MAX_TUPLES"),
        ("Width of `Int`", "lower.scopes:MAX_WIDTH"),
        ("Width of a computed", "circuit.words:MOST_BITS"),
        ("Width of the factors", "circuit.products:_WIDEST_FACTOR"),
        ("Integers that must", "translate.atoms:MOST_LISTED"),
        ("Tuples or cases", "circuit.arrays:MOST_ENTRIES"),
        ("Variables and gates", "circuit.gates:MOST_GATES"),
        ("Tuples that must", "kernel.evaluate.sets:LISTABLE"),
        ("Least length", "engine.traces:MOST_STATES"),
        ("Rounds", "engine.search:MOST_REFINEMENTS"),
    ],
)
def test_the_manual_states_each_limit(row, name):
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
    stated = re.search(rf"^\| {row}[^|]*\| ([\d,]+)", page, re.M)[1]
    assert stated == f"{resolve_name('relmodel.' + name):,}"
