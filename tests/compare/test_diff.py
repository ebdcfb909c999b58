"""What one version of a model allows and another forbids."""

import re

import pytest

import relmodel
from tests.nets.models import WRAP, generate

GRAPH = "sig Node { edge: set Node }\n"
ANSWERS = (
    GRAPH
    + """pred teacher { no n: Node | n in n.^edge }
pred student { no iden & edge }
pred other { no iden & ^edge }
pred from[n: Node] { Node in n.*edge }
pred strictlyFrom[m: Node] { Node in m.^edge }
"""
)


def diff(old, new, **options):
    return relmodel.diff(relmodel.loads(old, "old"), relmodel.loads(new, "new"), **options)


def verdicts(comparison):
    return " ".join(direction.verdict for direction in comparison)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (GRAPH, GRAPH + "fact { edge in Node -> Node }", "UNSAT UNSAT"),
        ("sig A { f: lone A }", "sig A { f: set A } { lone f }", "UNSAT UNSAT"),
        ("sig A { f: lone A }", "sig A { f: one A }", "SAT UNSAT"),
        ("sig A { f: lone A }", "sig A { f: some A }", "SAT SAT"),
        ("one sig A {}", "sig A {}", "UNSAT SAT"),
        ("sig A {} sig B, C extends A {}", "sig A {} sig B, C in A {}", "UNSAT SAT"),
        ("sig A {} sig B extends A {}", "abstract sig A {} sig B extends A {}", "SAT UNSAT"),
        ("sig A {}", "sig A { f: one A }", "UNSAT UNSAT"),
        ("sig A {}", "sig A { f: one A } { f != this }", "SAT UNSAT"),
        ("sig A { n: Int } { n > 100 }", "sig A { n: Int } { n >= 100 }", "UNSAT SAT"),
        (
            "var sig A {} fact { eventually no A }",
            "var sig A {} fact { always eventually no A }",
            "SAT UNSAT",
        ),
        ("sig A {}", "var sig A {}", "UNSAT SAT"),
    ],
)
def test_verdicts(old, new, expected):
    assert verdicts(diff(old, new)) == expected
    assert verdicts(diff(new, old)[::-1]) == expected


def test_the_instance_is_a_smallest_one_and_names_what_it_breaks():
    only_old, _ = diff(GRAPH, GRAPH + "fact { lone edge or some edge }\nfact { edge = ~edge }", scope=6)
    assert (len(only_old.instance["Node"]), len(only_old.instance["edge"])) == (2, 1)
    assert [(cause.span.source.name, cause.line) for cause in only_old.broken] == [("new", 3)]
    assert "`edge = ~edge` does not hold" in only_old.instance.why[0].text


def test_agreement_is_only_in_scope():
    old, new = GRAPH, GRAPH + "fact { #Node < 4 }"
    assert diff(old, new).agree and diff(old, new, scope=4).differ


def test_what_cannot_be_compared_is_undecided():
    comparison = diff("sig A {}", "sig A { var f: set A } fact { always some f }")
    assert comparison.only_old.verdict == "UNKNOWN" and "`A.f`" in comparison.only_old.reason


@pytest.mark.parametrize(
    ("names", "expected"),
    [("teacher student", "UNSAT SAT"), ("teacher other", "UNSAT UNSAT"), ("from strictlyFrom", "SAT UNSAT")],
)
def test_two_predicates(names, expected):
    assert verdicts(relmodel.diff(relmodel.loads(ANSWERS), predicates=names.split())) == expected


def test_one_predicate_of_two_files():
    comparison = diff(
        GRAPH + "pred p { no ^edge & iden }", GRAPH + "pred p { no edge & iden }", predicates="p"
    )
    assert verdicts(comparison) == "UNSAT SAT" and len(comparison.only_new.instance["edge"]) == 2


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("teacher", "give two files"),
        ("teacher nobody", "no predicate `nobody`"),
        ("teacher from", "arguments"),
    ],
)
def test_refusals(names, message):
    with pytest.raises(relmodel.OptionError, match=message):
        relmodel.diff(relmodel.loads(ANSWERS), predicates=names.split())


def compare_with_a_fact_more(seed):
    """A claim, made a fact, forbids something just if it has a counterexample, and allows nothing new."""
    text = str(generate(seed))
    parts = re.fullmatch(r"(.*)(?:check|run) c0 (\{.*\})(?: for (.*))?\n", text, re.S)
    if not parts:
        return None
    model, claim, scope = parts.groups()
    options = {"ints": "wrap" if text.startswith(WRAP) else "exact", "scope": scope}
    try:
        result = relmodel.loads(f"{model}check {claim}").solve(**options)
    except relmodel.ModelError:
        return None
    assert verdicts(diff(model, f"{model}fact {claim}", **options)) == f"{result.verdict} UNSAT"
    return result.verdict


def test_generated_models():
    assert {"SAT", "UNSAT"} <= set(map(compare_with_a_fact_more, range(25)))
