import relmodel


def instance_of(text):
    return relmodel.loads(text).solve().instance


def test_atoms_carry_their_most_specific_signature():
    instance = instance_of(
        "sig A {} sig B extends A {} one sig C extends B {} sig S in A {}"
        "run { #(A - B) = 2 and #B = 2 and S = A } for 6"
    )
    assert instance.atoms == {"A$0": "A", "A$1": "A", "B$0": "B", "C": "C"}


def test_ordered_atoms_carry_their_position():
    instance = instance_of(
        "open util/ordering[E] abstract sig E {} sig Add, Del extends E {}"
        "run { Del = first + last and some Add } for 4"
    )
    assert list(instance.atoms) == ["Del$0", "Add$1", "Add$2", "Del$3"]
    assert instance.eval("Add$1.next") == {("Add$2",)}
    assert [(sig.label, sig.ordered) for sig in instance.schema.signatures][0] == ("E", True)
    assert set(instance.states[0]) == {"E", "Add", "Del"}


def test_an_atom_keeps_its_name_through_a_trace():
    instance = instance_of("var one sig T {} run { T' != T }")
    assert [state["T"] for state in instance.states] in ([{("T$0",)}, {("T$1",)}], [{("T$1",)}, {("T$0",)}])


def test_strings_and_numbers_are_themselves():
    instance = instance_of('one sig A { s: String, n: Int } run { A.s = "A" and A.n = -3 }')
    assert instance["s"] == {("A", '"A"')} and instance["n"] == {("A", -3)}


def test_witnesses_of_one_name_are_told_apart():
    instance = instance_of("one sig A, B {} pred p[x: A] { some x: B | x != A } run p")
    assert instance.witnesses == {"x": {("A",)}, "x_2": {("B",)}}


def test_the_schema_has_columns_and_multiplicities():
    schema = instance_of("enum E { X } sig A { a: E, b: lone A, c: A -> some E, d: seq E, e = a }").schema
    assert [(f.name, f.multiplicity) for f in schema.fields] == [
        ("a", "one"),
        ("b", "lone"),
        ("c", "some"),
        ("d", "seq"),
        ("e", "set"),
    ]
    assert schema.fields[2].columns == (("A",), ("A",), ("E",))
    assert schema.fields[2].declared == "A -> some E"
