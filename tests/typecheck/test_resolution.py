"""What names, calls, macros and meta signatures resolve to."""

import pickle

import pytest

from relmodel.model import INT, SEQ_INT, Var
from relmodel.source import ModelError, Source
from relmodel.typecheck import check_expression, resolve_scope
from relmodel.typecheck.wording import spell

MODEL = """
open util/ordering[A]
sig A { f: set B, items: seq B }
sig B { f: set A }
fun pick[a: A]: set B { a.f }
fun pick[b: B]: set A { b.f }
pred knows[a: A, b: B] { b in a.f }
pred dual { some A }
fun dual: set B { B }
let less[x, y] = x - y
let every[test] = all a: A | test[a, B]
let again[m, x] = m[m[x]]
let flip[x] = ~x
"""


@pytest.fixture
def read(load):
    model = load(MODEL)
    return lambda text, **extra: check_expression(model, Source("input", text), extra)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A.f", "(. A A.f)"),
        ("f.A", "(. B.f A)"),
        ("f[B]", "(. B B.f)"),
        ("A.f.f", "(. (. A A.f) B.f)"),
        ("A <: f", "(<: A A.f)"),
        ("f = A -> B", "(= A.f (-> A B))"),
        ("A.~f", "(. A (~ B.f))"),
        ("Int.f", "none"),
        ("A.knows[B]", "(call knows A B)"),
        ("knows[A][B]", "(call knows A B)"),
        ("B.(A.knows)", "(call knows A B)"),
        ("dual and no dual", "(and dual (no dual))"),
        ("A != first", "(not (= A first))"),
        ("some A ; no A", "(and (some A) (after (no A)))"),
        ("A.f'", "(. A (' A.f))"),
        ("Int[3]", "3"),
        ("A.disj[B]", "(disj A B)"),
        ("less[A, A + A]", "(- A (+ A A))"),
        ("every[knows]", "(quantifier all [a: (mark one A)] (call knows a B))"),
        ("again[flip, A <: f]", "(~ (~ (<: A A.f)))"),
        ("A in (lone A)", "(in A (mark lone A))"),
        ("A <: f in (set A -> one B)", "(in (<: A A.f) (-> ('set', 'one') A B))"),
        ("let x = some A | x", "(let x (some A) x)"),
    ],
)
def test_reading(read, text, expected):
    assert repr(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pick[A]", "B"),
        ("B.pick", "A"),
        ("first.next", "A"),
        ("1.next", "Int"),
        ("A.items", "seq/Int -> B"),
        ("A.items.first", "B"),
        ("A.items.elems.f", "A"),
        ("^(A -> B + B -> Int)", "A -> B + B -> Int + A -> Int"),
        ("A + univ", "univ"),
    ],
)
def test_type(read, text, expected):
    assert spell(read(text).type) == expected


def test_a_macro_does_not_capture_its_argument(load):
    model = load("sig A {} let hits[e] = some a: A | a in e\n run { all a: A | hits[a] }")
    outer = model.commands[0].body
    inner = outer.args[0]
    assert inner.span.text == "hits[a]"
    assert [side.value for side in inner.args[0].args] == [q.decls[0].variables[0] for q in (inner, outer)]


def test_marks_survive_a_macro(load):
    model = load("open util/time sig V { now: dynamic[V] }")
    assert [f.bound.value for f in model.fields if f.name == "now"] == [("one", "set")]


def test_a_signature_supplies_this(load):
    model = load(
        "sig A { f: set A } sig B { g: set A } pred ok[a: A] {}\n"
        "sig C extends A {} { some f and some @f and some g and ok }"
    )
    expected = "(and (some (. this A.f)) (some A.f) (some B.g) (call ok this))"
    assert repr(model.sigs[-1].fact) == expected


def test_a_declared_prime_is_part_of_the_name(load):
    body = load("sig S {} pred p[s, s': S] { s' != s'' }").functions[0].body
    assert repr(body) == "(not (= s' (' s')))"


def test_a_quantifier_over_meta_signatures_is_unrolled(load):
    body = load("sig A { f: A, g: A -> A } run { all x: A$.fields | some x.value }").commands[0].body
    assert [case.args[1].args[1].args[0].arity for case in body.args] == [2, 3]


def test_declarations(load):
    model = load("sig B extends A {} abstract sig A { d = e, disj e, f: A, g: disj A } enum E { X, Y }")
    a, b, e, x, y = model.sigs[:5]
    assert (a.children, b.parent, e.children, e.enum) == ([b], a, [x, y], True)
    assert [sig for sig, _ in model.exact] == [e]
    d, first, second, g = a.fields
    assert (d.defined, second.disjoint_from, g.disjoint) == (True, (first,), True)


def test_commands(load):
    model = load("sig A {} pred p {} assert a {} run p check a for 2 expect 0 run {} named: run p")
    assert [(c.kind, c.name, c.expect) for c in model.commands] == [
        ("run", "p", None),
        ("check", "a", 0),
        ("run", "run$3", None),
        ("run", "named", None),
    ]
    assert [command.name for command in load("sig A {}").commands] == ["Default"]


@pytest.mark.parametrize(
    ("text", "steps"),
    [("5 steps", (1, 5)), ("exactly 5 steps", (5, 5)), ("2..5 steps", (2, 5)), ("1.. steps", (1, None))],
)
def test_scope(load, text, steps):
    model = load("sig A {}")
    scope = resolve_scope(model, Source("--scope", f"4 but exactly 2 A, 5 Int, 3 seq, {text}"))
    assert (scope.overall, scope.steps[:2]) == (4, steps)
    assert [item[:3] for item in scope.sigs] == [
        (model.sigs[0], 2, True),
        (INT, 5, False),
        (SEQ_INT, 3, False),
    ]


def test_an_expression_sees_extra_names_and_checked_library_functions(load):
    model, source = load("sig A { n: Int }"), Source("input", "A$0.n.signum")
    atom = Var("A$0", model.sigs[0].span, model.sigs[0].type)
    call = check_expression(model, source, {"A$0": atom})
    assert (call.args[0].args[0].value, call.value.body.op) == (atom, "if")
    with pytest.raises(ModelError, match="not declared"):
        check_expression(model, source)


def test_a_model_survives_pickling(load):
    model = pickle.loads(pickle.dumps(load("sig A { n: Int } fact { A.n.pos }")))
    assert model.fields[0].type == ((model.sigs[0], INT),)
    assert repr(check_expression(model, Source("input", "A.n"))) == "(. A A.n)"
