"""Scopes, and the bounds that they become."""

import pytest

import relmodel
from relmodel.kernel.problem import Steps
from relmodel.lower import lower
from relmodel.source import Source
from relmodel.typecheck import resolve_scope


def lowered(text, scope=None):
    typed = relmodel.loads(text).typed
    return lower(typed, typed.commands[0], scope=scope and resolve_scope(typed, Source("--scope", scope)))


def bounds(text):
    return {bound.relation.name: bound for bound in lowered(text).problem.bounds}


def labels(text):
    return [constraint.label for constraint in lowered(text).problem.constraints[:-1]]


@pytest.mark.parametrize(
    ("text", "searched"),
    [
        ("sig A, B {} run {} for 3 but exactly 2 B", "up to 3 A, exactly 2 B"),
        ("abstract sig P {} sig C, D extends P {} run {}", "up to 3 P"),
        ("abstract sig P {} sig C, D extends P {} run {} for 2 C, 4 D", "up to 2 C, 4 D"),
        ("abstract sig P {} sig C, D extends P {} run {} for 5 but 2 C", "up to 5 P, 2 C, 3 D"),
        ("abstract sig P {} sig C, D extends P {} run {} for 3 but 5 C", "up to 3 P, 3 C, 0 D"),
        (
            "abstract sig P {} sig C, D extends P {} run {} for 2 but exactly 4 C",
            "up to 4 P, 0 D, exactly 4 C",
        ),
        ("sig P {} sig C extends P {} run {} for 3 but 5 C", "up to 3 P, 3 C"),
        ("open util/ordering[T] sig T {} run {} for 4", "exactly 4 T"),
        ("enum E { X, Y } one sig O {} run {}", ""),
        ('sig A { s: String } run { "x" in A.s }', "up to 3 A, 4 String"),
    ],
)
def test_searched_sizes(text, searched):
    assert lowered(text).legend.searched == searched


def test_an_override_keeps_the_written_width_and_steps_unless_it_names_them():
    text = "var sig A {} sig B {} run {} for 2 but 1 B, 6 Int, 4 steps"
    result = lowered(text, "5")
    assert (result.legend.searched, result.legend.width) == ("up to 5 A, 5 B", 6)
    assert result.problem.steps == Steps(1, 4)
    result = lowered(text, "8 Int, 2 steps")
    assert (result.legend.searched, result.legend.width) == ("up to 2 A, 1 B", 8)
    assert result.problem.steps == Steps(1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sig A {} run {} for 3 but 2 A, 4 A", "two scopes"),
        ("enum E { X } run {} for 3 but 2 E", "is an enum"),
        ("lone sig A {} run {} for 2 A", "0 or 1"),
        ("some sig A {} run {} for 0 A", "cannot be 0"),
        ("var one sig A {} run {} for 0 A", "cannot be 0"),
        ("var sig A {} var sig B extends A {} run {} for 3 but 2 B", "`var` extension"),
        ("open util/ordering[A] var sig A {} run {}", "exact scope"),
        ("run {} for 3 but exactly 4 Int", "cannot be exact"),
        ("run {} for 3 but 100 Int", "width in bits"),
        ("run {} for 3 but 2 String", "must be exact"),
        ("var sig A {} run {} for 0 steps", "at least one state"),
        ("sig A { r: set A } run {} for 1000000", "lower the scope of `A`"),
        ("sig A { r: B -> B } sig B {} run {} for 3 but 9000 B", "lower the scope of `B`"),
        ("pred p { q } pred q { p } run p", "calls itself through"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(relmodel.ModelError, match=message):
        lowered(text)


def test_children_that_fit_an_abstract_parent_share_nothing_and_need_no_constraint():
    text = "abstract sig P {} sig C, D extends P {} one sig O extends P {} run {} for 2 C, 3 D"
    found = bounds(text)
    assert [len(set(found[name].upper())) for name in "CDO"] == [2, 3, 1]
    assert set(found["C"].upper()).isdisjoint(found["D"].upper())
    assert labels(text) == []
    assert list(lowered(text).derived) == ["P"]


def test_each_implicit_fact_and_each_conjunct_has_its_own_label():
    text = """sig P { f: one P } { some f } sig C, D extends P {}
              fact Two { some C and some D } run {} for 3 but 2 C"""
    assert labels(text) == [
        "C extends P",
        "the scope allows at most 2 C",
        "D extends P",
        "the extensions of P share no atom",
        "P.f is declared as `one P`",
        "each P has exactly one f",
        "the fact of P",
        "fact Two",
        "fact Two",
    ]


@pytest.mark.parametrize(
    ("declared", "columns"),
    [
        ("set A", ()),
        ("lone Int", (1,)),
        ("A -> lone Int", (2,)),
        ("A one -> A", (1,)),
        ("A -> A -> one A", (3,)),
        ("A -> one A -> A", (2, 3)),
        ("seq A", (2,)),
        ("disj set A", (0,)),
    ],
)
def test_determined_columns(declared, columns):
    assert bounds(f"sig A {{ f: {declared} }} run {{}}")["A.f"].determined == columns


@pytest.mark.parametrize(
    "sigs", ["sig T {}", "sig P {} sig T extends P {}", "sig T {} one sig X extends T {} sig Y extends T {}"]
)
def test_an_ordering_is_a_bound(sigs):
    text = f"open util/ordering[T] {sigs} run {{}} for 4"
    successor = bounds(text)[lowered(text).legend.orders[0].next]
    assert (len(successor.lower), successor.boxes) == (3, ())


def test_an_order_inside_another_stays_free():
    model = relmodel.loads("""
        open util/ordering[P] as outer
        open util/ordering[C] as inner
        sig P {} sig C extends P {}
        run { inner/first = outer/last and inner/last = outer/first } for 3 but 2 C""")
    assert model.solve().verdict == "SAT"


def test_an_ordering_that_starves_a_sibling_is_warned_of():
    text = "open util/ordering[C] sig P {} sig C, D extends P {} run {} for 3"
    (warning,) = lowered(text).warnings
    assert "`D` can have no atoms" in warning.message
    assert lowered(text + " but 2 C").warnings == ()


def test_many_singletons_are_all_bounds():
    names = ", ".join(f"N{number}" for number in range(2000))
    assert labels(f"abstract sig N {{}} one sig {names} extends N {{}} run {{}}") == []
