"""Grouping, tokens, paragraphs and limits."""

import pytest

from relmodel import stdlib
from relmodel.source import ModelError, source_from_text
from relmodel.syntax import parse, parse_expression, parse_scope, tree


def source(text):
    return source_from_text("m.rm", text)


def shape(node):
    if node.op in ("name", "number", "string"):
        return repr(node.value) if node.op == "string" else str(node.value)
    head = {"quantifier": node.value, "@": f"@{node.value}"}.get(node.op, node.op)
    if node.op == "->":
        head = "->".join(node.value).replace("set", "")
    decls = [f"{'disj ' * d.disj}{','.join(n.text for n in d.names)}:{shape(d.bound)}" for d in node.decls]
    parts = [*decls, *map(shape, node.args)]
    return f"({head} {' '.join(parts)})" if parts else head


GROUPINGS = r"""
{ p ; q  r }                        (block (; p q) r)
p ; q ; r                           (; p (; q r))
all x: A | p ; q                    (; (all x:A p) q)
p or q iff r implies s and t        (or p (iff q (implies r (and s t))))
p || !q && r => s <=> t             (or p (iff (implies (and (not q) r) s) t))
p iff q iff r                       (iff (iff p q) r)
p => q => r else s                  (implies p (if q r s))
p => q else r => s else t           (if p q (if r s t))
p => q else r or s                  (or (if p q r) s)
p and q until r since s             (and p (since (until q r) s))
always p until not q                (until (always p) (not q))
p and always some x: S | q or r     (and p (always (some x:S (or q r))))
A - let v = X | v + A               (- A (let v:X (+ v A)))
all x: A { p } and q                (and (all x:A (block p)) q)
! a in b                            (not (in a b))
a not /* gap */ in b                (!in a b)
a ! = b and a =< b and a !>= b      (and (!= a b) (<= a b) (!>= a b))
no a + b                            (no (+ a b))
a << b + c = d                      (= (<< a (+ b c)) d)
a + b + c - d + e + f               (+ (- (+ a b c) d) e f)
(a + b) + c                         (+ (+ a b) c)
a fun/add b fun/mul c               (fun/add a (fun/mul b c))
#a & b + c                          (+ (# (& a b)) c)
a ++ b & c -> d -> e                (++ a (& b (-> c (-> d e))))
a one -> lone b                     (one->lone a b)
a -> b <: c :> d.e                  (-> a (<: b (:> c (. d e))))
a.b[c].d                            (. ([] (. a b) c) d)
~r.s::t                             (. (. (~ r) s) t)
a.r' + (a.r)’ + b ' + this'         (+ (. a r') (' (. a r)) (' b) (' this))
3 -1                                (- 3 1)
3 = - 1                             (= 3 -1)
(a)' - 1 + String - 1               (- (+ (- (' a) 1) String) 1)
0b110 + 0x0f + 1_000                (+ 6 15 1000)
A--B                                A
s" + "a\"b\\\n"                     (+ s" 'a"b\\\n')
this/x + seq/Int + a / b + @f       (+ this/x seq/Int a/b @f)
some disj x, y: A, z: one B | p     (some disj x,y:A z:(one B) p)
some disjoint x, y: A | disjoint    (some disj x,y:A disjoint)
sum x: A | sum[x] + x.sum           (sum x:A (+ ([] sum x) (. x sum)))
{ x: A, y: B }                      (comprehension x:A y:B block)
{ disj[a, b] }                      (block ([] disj a b))
हिन्दी + 友達                        (+ हिन्दी 友達)
""".strip().splitlines()


@pytest.mark.parametrize("line", GROUPINGS)
def test_grouping(line):
    text, expected = line.rsplit("    ", 1)
    assert shape(parse_expression(source(text))) == expected


def test_a_name_is_the_same_composed_or_not():
    assert parse_expression(source("Schu\u0308ler")).value == "Sch\u00fcler"


def test_spans_cover_what_was_written():
    union = parse_expression(source("  (a.b) +\u00a0c[d] // end"))
    assert [node.span.text for node in (union, *union.args)] == ["(a.b) +\u00a0c[d]", "(a.b)", "c[d]"]


def test_paragraphs():
    module = parse(
        source("""
        module a/b[T, exactly U]
        private open ../lib[T, Int] as l
        private abstract sig A, B extends T { , var disj f, g: disj seq A,, h = f, } { some f }
        enum E { X, Y }
        fact "in words" { some A  no B }
        fun A.next(n': Int): lone A { A$ }
        let twice[e] = e + e
        run next for 3
        wide: check named { } for 4 but exactly 2 A, 5 int, 2.. steps expect 1
        """)
    )
    sig, enum, fact, fun, macro, run, check = module.paragraphs
    assert [(name.text, exact) for name, exact in module.params] == [("T", False), ("U", True)]
    assert [(o.path.text, len(o.args), o.alias.text, o.private) for o in module.opens] == [
        ("../lib", 2, "l", True)
    ]
    assert (sig.qualifiers, sig.relation, sig.parents[0].text) == (("private", "abstract"), "extends", "T")
    assert [field[3:] for field in sig.fields] == [
        (True, True, False, True, False),
        (False, False, True, False, False),
    ]
    assert [member.text for member in enum.members] == ["X", "Y"]
    assert (fact.name.text, [span.text for span in module.juxtaposed]) == ("in words", ["no B"])
    assert [(p.names[0].text, shape(p.bound)) for p in fun.params] == [("this", "A"), ("n'", "Int")]
    assert (macro.params[0].text, shape(macro.body)) == ("e", "(+ e e)")
    assert (run.label, run.target.text, run.scope.overall, run.scope.bounds) == (None, "next", 3, ())
    assert (check.label.text, type(check.target), check.expect) == ("wide", tree.Expr, 1)
    assert [(b.name.text, b.number, b.exactly, b.least) for b in check.scope.bounds] == [
        ("A", 2, True, None),
        ("Int", 5, False, None),
        ("steps", None, False, 2),
    ]
    assert [name.text for name in module.primed] == ["n'"]
    assert module.has_var and module.uses_seq and module.uses_meta


def test_an_empty_file_is_an_empty_module():
    assert parse(source("// nothing"))[1:] == (None, (), (), (), (), False, False, False, ())


@pytest.mark.parametrize("text", ["4 but 2 Book", "for 4 but 2 Book"])
def test_a_scope_alone(text):
    scope = parse_scope(source(text))
    assert (scope.overall, scope.bounds[0].name.text, scope.bounds[0].number) == (4, "Book", 2)


@pytest.mark.parametrize("name", stdlib.names())
def test_built_in_modules_parse_under_their_own_name(name):
    module = parse(stdlib.find(name))
    assert (module.path.text, module.juxtaposed) == (name, ())


@pytest.mark.parametrize("operator", ["+", "and", "or"])
def test_a_long_chain_is_one_node(operator):
    assert len(parse_expression(source(f" {operator} ".join(["a"] * 20_000))).args) == 20_000


def test_deep_nesting_within_the_limit():
    node = parse(source("fact {" + "not (" * 900 + "p" + ")" * 900 + "}")).paragraphs[0].body
    for _ in range(901):
        (node,) = node.args
    assert node.value == "p"


@pytest.mark.parametrize(
    "deep",
    [
        "(" * 100_000 + "a" + ")" * 100_000,
        "a" + ".r" * 2_000,
        "~" * 2_000 + "r",
        "let x = a | " * 2_000 + "x",
    ],
    ids=["brackets", "joins", "prefixes", "lets"],
)
@pytest.mark.parametrize("paragraph", ["fact {{ {} }}", "sig A {{ f: {} }}", "let m = {}"])
def test_nesting_past_the_limit_is_refused(paragraph, deep):
    with pytest.raises(ModelError, match="more than 1,000 levels") as refusal:
        parse(source(paragraph.format(deep)))
    assert len(refusal.value.diagnostics) == 1
