"""What is drawn, and that it survives Graphviz and each format."""

import io
from xml.etree import ElementTree

import pytest

import relmodel
from relmodel.api.schema import declared_schema
from relmodel.instance import Field, Instance, Result, Schema, Signature
from relmodel.views import open_report
from relmodel.views.html.fragments import instance_html
from relmodel.views.picture import colours, layout, style
from relmodel.views.picture.diagram import diagram
from relmodel.views.picture.frames import cut
from relmodel.views.picture.scene import NOTE, stage
from relmodel.views.picture.tables import tabulate
from relmodel.views.picture.view import WHOLE, View

pygraphviz = pytest.importorskip("pygraphviz")

NAMED = "abstract sig P { %s } one sig A, B, C extends P {}\n"
MOVING = NAMED % "var f: set P, var n: one Int" + (
    "var sig S in P {}\n"
    "run { f = A->B and n = P->1 and no S and after always (f = B->C and n = A->2 + (B + C)->1 and S = C) }"
)


def solved(text):
    return relmodel.loads(text).solve().instance


def scenes(text, view=WHOLE):
    return stage(cut(solved(text), view))


def boxes(scene):
    return {
        atom: [style.SIGNS.get(line.change, "") + line.text for line in box.lines if line.role != "title"]
        for atom, box in scene.boxes.items()
    }


def arrows(scene):
    return {
        f"{link.tail} {'<' * link.mutual}-> {link.head} {style.SIGNS.get(line.change, '')}{line.text}"
        for link, lines in scene.arrows.items()
        for line in lines
    }


def written(format, instance):
    out = io.TextIOWrapper(io.BytesIO())
    report, result = open_report(format, out, io.StringIO()), Result("m.rm", 0, "run", "r", 1, verdict="SAT")
    report.instance(result, instance, None)
    report.result(result, None)
    report.close()
    return out.buffer.getvalue()


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def crowd(size, pairs):
    atoms = [f"N${number}" for number in range(size)]
    schema = Schema((Signature("N"),), (Field("N.f", "f", "N", (("N",), ("N",))),))
    state = {"N": frozenset(zip(atoms)), "N.f": frozenset((atoms[a], atoms[b]) for a, b in pairs)}
    return Instance(schema, dict.fromkeys(atoms, "N"), [state])


def test_values_and_subsets_stand_inside_the_box():
    (scene,) = scenes(
        "open util/boolean\nenum E { X, Y } sig S in A {}\n"
        "one sig A { n: Int, s: String, e: E, b: Bool, q: seq Int }\n"
        'run { A.n = 3 and A.s = "x" and A.e = Y and A.b = True and A.q = 0->5 and S = A }'
    )
    assert boxes(scene) == {"A": ["S", "n: 3", 's: "x"', "e: Y", "b: True", "q: 0->5"]}
    assert not scene.arrows


def test_an_enum_that_is_related_to_itself_is_drawn():
    (scene,) = scenes("enum E { X, Y } one sig G { f: E -> E } run { G.f = X->Y }")
    assert (list(scene.boxes), arrows(scene)) == (["X", "Y"], {"X -> Y f"})


def test_a_symmetric_pair_is_one_arrow():
    (scene,) = scenes(NAMED % "f: set P" + "run { f = A->B + B->A + B->C + C->C }")
    assert arrows(scene) == {"A <-> B f", "B -> C f", "C -> C f"}


@pytest.mark.parametrize(
    ("declaration", "value", "arrow"),
    [
        ("K -> P", "A->K->B", "A -> B f[K]"),
        ("K -> K", "A->K->K", "K -> K A.f"),
        ("P -> Int", "A->B->3", "A -> B f: 3"),
        ("seq P", "A->0->C", "A -> C f[0]"),
        ("K -> K -> P", "A->K->K->B", "A -> B f[K, K]"),
    ],
)
def test_wider_relations_are_labelled_arrows(declaration, value, arrow):
    (scene,) = scenes(NAMED % f"f: {declaration}" + f"one sig K {{}} run {{ f = {value} }}")
    assert arrows(scene) == {arrow}


def test_witnesses_are_marked_and_orderings_are_not_drawn():
    (scene,) = scenes(
        "open util/ordering[T]\nsig T {}\n"
        "pred p[t: T, n: Int, r: T -> T, s: set T] { t = last and n = 2 and r = first->last and no s }\n"
        "run p for 2"
    )
    assert boxes(scene) == {"T$0": [], "T$1": ["t"], NOTE: ["n = 2", "s = {}"]}
    assert arrows(scene) == {"T$0 -> T$1 r"}


def test_changes_are_marked():
    film = cut(solved(MOVING))
    _, second = stage(film)
    assert arrows(second) == {"A -> B \u2212 f", "B -> C + f"}
    assert boxes(second) == {"A": ["n: 2 (was 1)"], "B": ["n: 1"], "C": ["+ S", "n: 1"]}
    assert tabulate(film, film.frames[1])[1].rows[0] == [
        [("A", "")],
        [("B", "gone")],
        [("2", "new"), ("1", "gone")],
    ]


def test_atoms_come_and_go():
    trace = scenes("var sig V {} run { no V; one V; always no V }")
    assert [[box.change for box in scene.boxes.values()] for scene in trace] == [[], ["new"], ["gone"]]


def test_boxes_stay_put_in_the_dot_of_each_state():
    graphs = written("dot", solved(MOVING)).decode().split("digraph")[1:]
    places = []
    for text in graphs:
        graph = pygraphviz.AGraph(string="digraph" + text)
        graph.graph_attr["label"] = ""
        graph.layout("dot")
        places.append({str(node): node.attr["pos"] for node in graph.nodes()})
    assert len(places) == 2 and places[0] == places[1]


def test_boxes_stay_put_when_drawn():
    film = cut(solved(MOVING))
    drawn = [ElementTree.fromstring(layout.svg(p)) for p in layout.place(style.graphs(film, stage(film)))]
    first, second = (
        [path.get("d") for path in svg.iterfind(".//{*}g[@class='node']/{*}path")] for svg in drawn
    )
    assert len(first) == 3 and first == second


def test_hiding_and_projection():
    model = NAMED % "f: P -> P, g: set P" + "run { f = A->B->C + B->C->A and g = A->C }"
    assert arrows(scenes(model, View(("f",)))[0]) == {"A -> C g"}
    assert arrows(scenes(model, View(("C",)))[0]) == set()
    model = NAMED % "" + "abstract sig K { f: P -> P, g: set P } one sig K1, K2 extends K {}\n"
    first, second = scenes(model + "run { f = K1->A->B and g = K2->C }", View((), "K"))
    assert (arrows(first), arrows(second)) == ({"A -> B f"}, set())
    assert (boxes(first)["C"], boxes(second)["C"]) == ([], ["g"])


def test_an_ordered_time_is_projected_unless_that_is_declined():
    model = (
        "open util/ordering[Time]\nsig Time {}\n" + NAMED % "f: P -> Time" + "run { f = A->B->last } for 2"
    )
    assert list(map(arrows, scenes(model))) == [set(), {"A -> B + f"}]
    assert list(map(arrows, scenes(model, View((), "none")))) == [{"A -> B f.Time$1"}]


def test_a_field_may_be_written_inside_and_its_values_then_need_no_box():
    model = NAMED % "f, g: set P" + "run { f = A->B + A->C and g = A->C }"
    (scene,) = scenes(model, View(inside=("f",)))
    assert (boxes(scene), arrows(scene)) == ({"A": ["f: B, C"], "C": []}, {"A -> C g"})


def test_ordered_values_go_inside_a_busy_graph_unless_that_is_declined():
    model = (
        "open util/ordering[Id]\nsig Id {} sig N { id: disj Id, succ: disj N } run {} for exactly %d N, 6 Id"
    )
    busy, calm = solved(model % 6), solved(model % 2)
    assert (cut(busy).view.inside, cut(calm).view.inside) == (("N.id",), ())
    assert sorted(stage(cut(busy))[0].boxes) == [f"N${n}" for n in range(6)]
    assert len(stage(cut(busy, View.parse([], None, ["none"])))[0].boxes) == 12


def test_the_arrows_of_a_box_to_itself_are_one():
    (scene,) = scenes("one sig A { f, g: A } run {}")
    assert len(scene.arrows) == 1 and arrows(scene) == {"A -> A f", "A -> A g"}


def test_quotes_in_names_and_backticks_in_strings_do_not_confuse_the_reasons():
    model = 'one sig A { s: String } { s = "`" }\ncheck { all a": A | a".s != "`" and no a" }'
    page = ElementTree.fromstring(instance_html(solved(model)))
    assert 'a".s != "`"' in [code.text for code in page.iter("code")]
    page = ElementTree.fromstring(instance_html(solved('sig A {} check { all a": A | some a" => no a" }')))
    assert {'some a"', 'no a"'} <= {code.text for code in page.iter("code")}


def test_a_signature_keeps_a_colour_of_its_own():
    model = relmodel.loads("sig A, B {} run { one B and no A } run { one B and one A }")
    fills = colours.fills(declared_schema(model.typed))
    assert fills["A"] != fills["B"]
    alone, both = (written("svg", result.instance).decode() for result in model.solve_all())
    assert fills["B"] in alone and fills["A"] not in alone
    assert fills["B"] in both and fills["A"] in both


@pytest.mark.parametrize(
    "string", ['"</script><b>x"', r'"\N \G \\ \"', '"&lt; ]]> --> <!-- é日"', '"<title>"']
)
def test_strings_stay_text(string):
    schema = Schema((Signature("A"),), (Field("A.s", "s", "A", (("A",), ("String",))),))
    instance = Instance(
        schema, {"A$0": "A"}, [{"A": frozenset({("A$0",)}), "A.s": frozenset({("A$0", string)})}]
    )
    assert f"s: {string}" in texts(written("svg", instance))
    from_dot = pygraphviz.AGraph(string=written("dot", instance).decode()).draw(format="svg", prog="dot")
    assert f"s: {string}" in texts(from_dot)
    labels = [atom.get("label") for atom in ElementTree.fromstring(written("xml", instance)).iter("atom")]
    assert labels.count(string) == 2
    page = written("html", instance).decode()
    body = ElementTree.fromstring(page[page.index("<main") : page.index("<script>")])
    assert string in [cell.text for cell in body.iter("td")]
    assert written("png", instance).startswith(b"\x89PNG")


def test_control_characters_are_spelled_out():
    instance = Instance(Schema(), {}, [{}], witnesses={"s": frozenset({('"\x1b\x00\ufffe"',)})})
    assert r's = "\x1b\x00\ufffe"' in texts(written("svg", instance))
    assert (
        ElementTree.fromstring(written("xml", instance)).find(".//atom").get("label") == r'"\x1b\x00\ufffe"'
    )


def test_crowds_and_tangles_become_tables():
    ring = crowd(200, [(n, (n + 1) % 200) for n in range(200)])
    assert b"<svg" not in written("html", ring) and written("html", ring).count(b"<tr>") == 201
    assert texts(written("svg", ring)).count("N$199") == 2
    assert b"too crowded" in written("svg", crowd(15, [(a, b) for a in range(15) for b in range(a)]))
    assert b"too crowded" not in written("svg", crowd(15, [(a, a - 1) for a in range(15)]))


def test_xml_has_a_state_per_element_and_each_atom_once():
    first, second = ElementTree.fromstring(written("xml", solved(MOVING)))
    assert (first.get("tracelength"), first.get("looplength")) == ("2", "1")
    homes = {sig.get("label"): [atom.get("label") for atom in sig.iter("atom")] for sig in second.iter("sig")}
    assert (homes["this/P"], homes["this/A"], homes["this/S"]) == ([], ["A$0"], ["C$0"])
    assert [atom.get("label") for atom in second.iterfind("field[@label='f']/tuple/atom")] == ["B$0", "C$0"]


def test_xml_keeps_an_ordering():
    model = "open util/ordering[E] abstract sig E {} one sig A, B, C extends E {} run { next = C->A + A->B }"
    (state,) = ElementTree.fromstring(written("xml", solved(model)))
    links = {
        tuple(atom.get("label") for atom in row)[1:] for row in state.iterfind("field[@label='Next']/tuple")
    }
    assert links == {("C$0", "A$0"), ("A$0", "B$0")}


def test_the_diagram_has_inheritance_fields_and_multiplicities():
    model = relmodel.loads(
        "open util/ordering[File]\nenum Mode { Read, Write } sig Name {} abstract sig Node { mode: Mode }\n"
        "sig File extends Node {} sig Dir extends Node { var entries: Name -> lone Node }\n"
        "one sig Root extends Dir {} lone sig Open in File {}"
    )
    graph = diagram(declared_schema(model.typed))
    assert set(texts(layout.svg(*layout.place([graph])))) == {
        *("enum", "Mode", "Read, Write", "Name", "abstract", "Node", "mode: one Mode", "ordered", "File"),
        *("Dir", "one Root", " var entries: Name -> lone Node ", "lone", "Open", " in"),
    }
    assert sum(edge.attributes.get("arrowtail") == "empty" for edge in graph.edges) == 3


def test_the_diagram_keeps_parents_above_and_points_past_time():
    model = relmodel.loads(
        "open util/ordering[Time]\nsig Time, Key {} sig Op {} sig Mem extends Op { keys: Key -> Time }\n"
        "sig Read extends Mem { dep: Op }"
    )
    graph = diagram(declared_schema(model.typed))
    _, key, op, mem, read = sorted(graph.nodes)
    assert {edge[:2] for edge in graph.edges} == {(op, mem), (mem, read), (mem, key), (op, read)}
