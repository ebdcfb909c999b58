import json
import pickle
import sqlite3
from collections import namedtuple
from contextlib import closing
from dataclasses import dataclass
from enum import Enum
from types import SimpleNamespace

import pytest

import relmodel
from relmodel.views.json import instance_json

SHOP = relmodel.loads("""
enum Status { Open, Paid }
sig Customer { email: disj String, referrer: lone Customer }
sig Vip extends Customer {}
sig Order { customer: one Customer, total: one Int, status: one Status }
fact Positive { all o: Order | o.total > 0 }
fact Acyclic { no c: Customer | c in c.^referrer }
run Any {}
check PaidAreSmall { all o: Order | o.status = Paid implies o.total < 1000 }
run TwoVips { #Vip = 2 }
""")
CUSTOMERS = [
    {"id": "ann", "email": "a@x", "referrer": None},
    {"id": "bob", "email": "b@x", "referrer": "ann"},
]


def shop(*orders, **more):
    records = [dict(zip(("id", "customer", "total", "status"), each, strict=True)) for each in orders]
    return {"Customer": CUSTOMERS, "Vip": [], "Order": records, **more}


def breaches(result):
    return {each.label: [(dict(o.values), o.rows) for o in each.offences] for each in result.given.breaches}


def test_whole_data_is_the_only_instance():
    (instance,) = SHOP.instances(given=shop((1, "ann", 250_000, "Open"), (2, "bob", 5, "paid")))
    assert instance["total"] == {("Order$1", 250_000), ("Order$2", 5)}
    assert instance["email"] == {("ann", '"a@x"'), ("bob", '"b@x"')}
    assert instance.eval("(customer.bob).status") == {("Paid",)}
    assert pickle.loads(pickle.dumps(instance)).eval("sum o: Order | o.total") == 250_005


def test_each_broken_constraint_is_reported_with_its_rows():
    data = shop(
        (1, "ann", -1, "Open"), (2, "eve", 5, "Lost"), (3, None, 5, "Open"), referrer=[("ann", "bob")]
    )
    result = SHOP.solve(given=data)
    assert (result.verdict, result.ok) == ("UNSAT", False)
    assert breaches(result) == {
        "Order.customer is declared as `one Customer`": [({}, (("Order$2", "eve"),))],
        "Order.status is declared as `one Status`": [({}, (("Order$2", "Lost"),))],
        "each Order has exactly one customer": [({"this": ("Order$3",)}, ())],
        "fact Positive": [({"o": ("Order$1",)}, ())],
        "fact Acyclic": [({"c": ("ann",)}, ()), ({"c": ("bob",)}, ())],
    }
    assert "Order[0]: o = Order$1" in str(result)


def test_a_check_is_never_ok_on_data_that_the_facts_rule_out():
    result = SHOP.solve(1, given=shop((1, "ann", -1, "Open")))
    assert (result.verdict, result.ok, result.given.broken) == ("UNSAT", False, True)
    assert SHOP.solve(1, given=shop((1, "ann", 1, "Open"))).ok


def test_a_false_claim_names_every_row():
    result = SHOP.solve(
        1, given=shop((1, "ann", 2000, "Paid"), (2, "ann", 3, "Paid"), (3, "bob", 1000, "Paid"))
    )
    assert (result.verdict, result.given.broken) == ("SAT", False)
    assert breaches(result) == {"check PaidAreSmall": [({"o": ("Order$1",)}, ()), ({"o": ("Order$3",)}, ())]}


def test_what_is_not_given_is_completed():
    data = shop((1, "?", 5, "Open"), (2, "ann", ..., "Paid"))
    del data["Vip"]
    instance = SHOP.solve("TwoVips", given=data).instance
    assert instance["Vip"] == {("ann",), ("bob",)} and instance.eval(
        "Order$2.total > 0 and Order$1.total = 5"
    )
    assert SHOP.count(given=data, by="customer,Vip").total == 8  # named atoms are never renamed
    assert SHOP.solve(1, given=data).instance.eval("Order$2.total >= 1000")


def test_a_signature_that_is_not_mentioned_keeps_its_scope():
    assert SHOP.count(given={"Customer": CUSTOMERS}, by="Order").total == 4


def test_partial_lets_a_relation_grow():
    model = relmodel.loads("sig P { knows: set P } fact { knows = ~knows } run {} for 1")
    data = {"knows": {"ann": {"bob"}}}
    assert breaches(model.solve(given=data)) == {"a fact": [({}, (("ann", "bob"),)), ({}, (("bob", "ann"),))]}
    assert model.count(given=data, partial="knows").total == 4
    assert max(len(each["P"]) for each in model.instances(given=data, partial="knows,P")) == 3


def test_data_that_cannot_be_completed_names_the_obstacle():
    result = SHOP.solve(1, given=shop((1, "ann", "?", "Open"), (2, "ann", 0, "Open")))
    assert not result.ok and not result.given.breaches[0].certain
    assert ({"o": ("Order$2",)}, ()) in breaches(result)["fact Positive"]


def test_a_run_that_the_data_does_not_meet_says_so():
    result = SHOP.solve("TwoVips", given=shop((1, "ann", 1, "Open")))
    assert (result.verdict, result.given.broken, list(breaches(result))) == ("UNSAT", False, ["run TwoVips"])


FAMILY = relmodel.loads("abstract sig Row { link: lone Row } sig User, Task extends Row {} run {}")


def test_numbers_are_keys_of_their_own_table_and_names_are_shared():
    assert FAMILY.solve(given={"User": [1], "Task": [1], "link": [("User$1", "Task$1")]}).instance[
        "link"
    ] == {("User$1", "Task$1")}
    assert list(breaches(FAMILY.solve(given={"User": ["x"], "Task": ["x"]}))) == [
        "User and Task share no atom"
    ]
    assert FAMILY.solve(given={"Row": ["x", "y"], "User": ["x"], "Task": []}).given.broken
    with pytest.raises(relmodel.ModelError, match=r"could be `User\$1` or `Task\$1`"):
        FAMILY.solve(given={"User": [1], "Task": [1], "link": [(1, 1)]})


def test_rows_give_the_order_of_an_ordered_signature():
    model = relmodel.loads("open util/ordering[Day] sig Day {} sig Trip { on: one Day } run {}")
    assert model.solve(given={"Day": ["mon", "tue", "wed", "thu"]}).instance.eval("last.prev") == {("wed",)}
    with pytest.raises(relmodel.ModelError, match="does not say how"):
        model.solve(given={"on": [("t", "mon")]})


@pytest.mark.parametrize(
    "text",
    [
        "abstract sig A { f: set A, d = f.@f } sig B, C extends A {} sig S in A {}"
        " one sig X extends B {} run {}",
        "open util/ordering[T] sig T { n: lone Int } sig U extends T {} run {} for 4",
        'enum E { X, Y } sig A { e: E -> lone A, s: lone String, q: seq A } run { "x" in A.s } for 2',
        "sig A { f: lone univ } sig B {} run {} for 2",
        "sig A { var f: lone A } var sig B {} run { f != f' } for 2 but 3 steps",
    ],
)
def test_an_instance_that_was_written_is_read_back_as_itself(text, tmp_path):
    model = relmodel.loads(text)
    for instance in model.instances(diverse=True, instances=4):
        (path := tmp_path / "saved.json").write_text(json.dumps(instance_json(instance)))
        for given in (path, instance):
            (again,) = model.instances(given=given)
            assert (again.states, again.loop) == (instance.states, instance.loop)


def test_data_is_the_first_state_of_a_trace():
    model = relmodel.loads(
        "sig L {} var sig On in L {} fact { always (On in On' and lone On' - On) and always On != L } "
        "check { always lone On }"
    )
    trace = model.solve(given={"L": ["a", "b", "c"], "On": ["b"]}).instance
    assert trace["On", 0] == {("b",)} and len(trace["On", 1]) == 2
    assert model.solve(given={"L": ["a"], "On": ["a"]}).given.broken


@dataclass
class Record:
    id: int
    status: Enum


def database_rows():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        return database.execute("select 7 id, 'paid' status").fetchall()


class Frame:
    """As much of a pandas DataFrame as is used, with the ids in its index."""

    columns, index = ["status"], SimpleNamespace(names=["id"])

    def reset_index(self, drop):
        records = [{"status": "Paid"} | ({} if drop else {"id": 7})]
        return SimpleNamespace(to_dict={"records": records}.get)


@pytest.mark.parametrize(
    "orders",
    [
        [Record(7, Enum("Status", "Paid").Paid)],
        [namedtuple("Order", "status id")("Paid", 7)],
        database_rows(),
        Frame(),
    ],
)
def test_records_as_programs_hold_them(orders):
    assert SHOP.solve(given={"Order": orders}).instance["status"] == {("Order$7", "Paid")}


def test_a_column_of_flags_gives_a_subset_or_an_extension():
    model = relmodel.loads("sig User {} sig Admin in User {} sig Bot extends User {} run {}")
    users = [{"id": 1, "admin": "no", "is_bot": 1}, {"id": 2, "admin": True, "is_bot": None}]
    instance = model.solve(given={"User": users}).instance
    assert (instance["Admin"], instance["Bot"]) == ({("User$2",)}, {("User$1",)})
    with pytest.raises(relmodel.ModelError, match="`maybe` is neither"):
        model.solve(given={"User": [{"id": 1, "admin": "maybe"}]})


def test_extensions_may_number_their_rows_alike():
    model = relmodel.loads("abstract sig Node { size: one Int } sig File, Dir extends Node {} run {}")
    instance = model.solve(given={"File": [{"id": 1, "size": 3}], "Dir": [{"id": 1, "size": 4}]}).instance
    assert instance["size"] == {("File$1", 3), ("Dir$1", 4)}


def test_a_list_in_a_record_is_a_sequence():
    model = relmodel.loads("sig Song {} sig Mix { songs: seq Song } run {}")
    mixes = [{"id": "m", "songs": ["a", "b", "a"]}, {"id": "none", "songs": None}]
    assert model.solve(given={"Mix": mixes}).instance["songs"] == {
        ("m", 0, "a"),
        ("m", 1, "b"),
        ("m", 2, "a"),
    }


BOOKINGS = """
sig Room {}
sig Stay { room: one Room, from, to: one Int }
fact { all s: Stay | s.from < s.to }
fact Apart { all disj a, b: Stay | a.room = b.room implies (a.to <= b.from or b.to <= a.from) }
run {}
"""


def stays(number, **last):
    rows = [{"id": n, "room": n // 2, "from": n % 2 * 10, "to": n % 2 * 10 + 10} for n in range(number)]
    return {"Room": range(number // 2), "Stay": [*rows[:-1], rows[-1] | last]}


def test_a_long_table_is_completed_under_a_fact_about_all_pairs_of_rows():
    result = relmodel.loads(BOOKINGS).solve(given=stays(3600, **{"from": ...}), instances=2)
    assert 10 <= dict(result.instance["from"])["Stay$3599"] < 20
    assert len(result.instances) == 2 or result.reason


@pytest.mark.parametrize("multiplicity", ["one", "lone"])
def test_an_open_reference_in_a_long_table_finds_the_one_free_room(multiplicity):
    data = stays(200, room=...)
    data["Stay"][0] |= {
        "room": None if multiplicity == "lone" else 0,
        "from": 0,
        "to": 20 if multiplicity == "lone" else 10,
    }
    text = BOOKINGS.replace("one Room", f"{multiplicity} Room")
    instance = relmodel.loads(text).solve(given=data).instance  # with `lone`, no room would clash with Stay$0
    assert dict(instance["room"])["Stay$199"] == "Room$99"


def test_a_long_table_that_cannot_be_completed_names_the_fact():
    result = relmodel.loads(BOOKINGS).solve(given=stays(200, **{"from": ..., "to": 5}))
    assert (result.verdict, [breach.label for breach in result.given.breaches]) == ("UNSAT", ["fact Apart"])


def test_ten_thousand_rows():
    customers = [{"id": n, "email": f"{n}@x", "referrer": n // 2 or None} for n in range(1, 2001)]
    data = shop(
        *((n, n % 2000 + 1, n, "Paid" if n == 7777 else "Open") for n in range(1, 8001)), Customer=customers
    )
    result = SHOP.solve(1, given=data)
    assert result.instance["o"] == {("Order$7777",)} and len(str(result).splitlines()) < 20


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"Custommer": []}, "did you mean `Customer`"),
        ({"total": [(1, 2.5)]}, r"total\[0\]: `Order.total` holds whole numbers"),
        ({"total": [(1, 2, 3)]}, "has 2 cells, not 3"),
        ({"total": [(1, 2**70)]}, "does not fit"),
        ({"Order": "abc"}, "not a list of rows"),
        ({"Order": [None]}, "has no id"),
        ({"Order": [object()]}, "one id, number or text"),
        (7, "not a path"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(relmodel.ModelError, match=message):
        SHOP.solve(given=given)
