import pickle
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice

import pytest

import relmodel
from relmodel.workers.launch import Forker

NODES = "sig Node { edge: set Node }"
SHOP = """
enum Size { Small, Large }
sig Order { items: set Item, total = #items }
sig Item { price: one Int, size: one Size }
sig Gift extends Item {}
pred pick[i: Item] {}
run {} for 2
run pick for 2
"""
LAMPS = """
sig Lamp {}
var sig On in Lamp {}
fact { always lone (On - On') + (On' - On) }
run { some Lamp } for 2 but 3 steps
"""


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (f"{NODES} run {{}} for exactly 4 Node", 3044),  # OEIS A000595
        (f"{NODES} run {{ edge = ~edge and no iden & edge }} for exactly 7 Node", 1044),  # A000088
        (f"{NODES} run {{ edge.edge in edge and no iden & edge }} for exactly 7 Node", 2045),  # A000112
        (f"{NODES} run {{ edge in Node one -> one Node }} for exactly 7 Node", 15),  # the partitions of 7
        ("sig A {} run {} for 40", 41),
        ("run {}", 1),
        ("run { some x: Int | 3 < x and x < 6 }", 2),
        ("check { all x: Int | x < 5 } for 4 Int", 3),
        ("run { some x: Int | 3 < x and x < 6 } for 64 Int", 2),
        ("sig A {} run { no A or some x: Int | x = 3 } for 1", 2),
        ("sig A {} fact { some x: Int | x > 0 } run {} for 1", 2),
    ],
)
def test_known_counts(text, number):
    assert relmodel.loads(text).count().total == number


def test_a_list_streams_and_a_shorter_one_is_its_start():
    model = relmodel.loads(f"{NODES} run {{}} for 9")
    first = list(islice(model.instances(), 20))
    assert [len(each.atoms) for each in first] == [0, 1, 1, *[2] * 10, *[3] * 7]
    result = model.solve(instances=5)
    assert (list(result.instances), result.exhausted) == (first[:5], False)


def test_the_first_counterexample_is_the_one_that_a_single_search_shows():
    model = relmodel.loads(f"{NODES} check {{ edge = ~edge }}")
    assert next(model.instances()) == model.solve().instance


def test_traces_of_any_length_are_never_said_to_be_all():
    model = relmodel.loads("one sig A {} var sig S in A {} run { always no S } for 1.. steps")
    with pytest.raises(relmodel.Undecided, match="were not listed"):
        model.count()


@pytest.mark.parametrize(
    ("command", "by", "number"),
    [
        (0, "Order", 3),
        (0, "Item,Gift", 6),
        (0, "size", 6),  # enum values keep their names
        (0, ["Order", "Item", "items"], 20),  # 0-1 matrices of up to 2 by 2, up to permutation
        (0, "items", 7),  # neither unused atoms nor being a Gift counts
        (0, "total", 10),
        (1, "i,Gift", 4),
    ],
)
def test_by_looks_only_at_what_it_names(command, by, number):
    model = relmodel.loads(SHOP)
    assert model.count(command, by=by).total == len(list(model.instances(command, by=by))) == number


def test_what_by_leaves_out_is_as_small_as_can_be():
    model = relmodel.loads("sig Tag {} sig Item { price: one Int, tags: set Tag } run { some Item } for 4")
    for options in ({}, {"diverse": True}):
        _, *others = model.instances(by="Item", **options)
        assert sorted(len(each["Item"]) for each in others) == [2, 3, 4]
        assert all(each.eval("no Tag and Item.price = 0") for each in others)


def test_a_model_can_be_extended():
    model = relmodel.loads("sig A {}\nrun {}")
    assert model.extended("check Few { lone A }").solve("Few").verdict == "SAT"
    with pytest.raises(relmodel.ModelError, match="<added>:1:12: .*`B`"):
        model.extended("run { some B }")


def test_by_refuses_a_slip_even_for_one_instance():
    with pytest.raises(relmodel.ModelError, match="did you mean `items`"):
        relmodel.loads(SHOP).solve(by="Order,itemz")


def test_diverse_instances_differ_more_than_neighbours_do():
    model = relmodel.loads(f"{NODES} run {{}} for 5")

    def sizes(instances):
        return {(len(each["Node"]), len(each["edge"])) for each in instances}

    diverse = list(model.instances(diverse=True))
    assert len(diverse) == 10 and diverse == list(model.instances(diverse=True))
    assert diverse[0] == model.solve().instance
    assert len(sizes(diverse)) >= 9 > len(sizes(model.instances(instances=10)))
    assert len({nodes for nodes, _ in sizes(diverse)}) >= 4


@pytest.mark.parametrize("text", [f"{NODES} run {{}} for 2", LAMPS])
def test_diverse_gives_all_if_there_are_few(text):
    model = relmodel.loads(text)
    result = model.solve(diverse=True, instances=500)
    assert (len(result.instances), result.exhausted) == (model.count().total, True)


def test_diverse_does_not_call_its_traces_all_if_longer_ones_may_exist():
    result = relmodel.loads("var lone sig A {} run { always no A } for 1.. steps").solve(diverse=True)
    assert (len(result.instances), result.exhausted) == (1, False)


def test_require_adds_formulas_that_may_name_parameters():
    model = relmodel.loads(SHOP)
    assert model.solve(require=["#Item = 2", "some i: Item | i.price = 100"]).instance.eval(
        "100 in Item.price"
    )
    assert model.solve(1, require="i not in Gift and some Gift").instance.eval("i not in Gift")
    assert model.solve(require="some Item and no Item").verdict == "UNSAT"
    with pytest.raises(relmodel.ModelError, match="only a formula"):
        model.solve(require="Item")


@pytest.fixture(scope="module")
def dark():
    return relmodel.loads(LAMPS).solve(require="#Lamp = 2 and always no On").instance


def test_other_configurations_first_states_and_paths():
    model = relmodel.loads(LAMPS)
    start = next(each for each in model.instances() if len(each["Lamp"]) == 2 and each.eval("always no On"))
    assert [len(each["Lamp"]) for each in start.others("configuration")] == [1]
    firsts = list(start.others("first state"))
    assert sorted(len(each["On"]) for each in firsts) == [1, 2]
    paths = list(start.others("path"))
    assert len(paths) == model.count(require="#Lamp = 2").total - 1
    assert all(each["Lamp"] == start["Lamp"] for each in firsts + paths)


@pytest.mark.parametrize("state", [0, 1])
def test_a_fork_keeps_the_states_so_far(dark, state):
    assert list(dark.forks(state)) == []  # what was required still is
    (fork,) = dark.forks(state, require=())
    assert [len(fork["On", time]) for time in range(state + 2)] == [0] * (state + 1) + [1]


def test_only_a_trace_forks():
    with pytest.raises(relmodel.OptionError, match="only a trace"):
        relmodel.loads(NODES).solve().instance.forks(0)


def test_a_tour_goes_forwards_back_and_aside():
    model = relmodel.loads(LAMPS)
    with relmodel.Tour(model) as tour:
        first, second = tour.next(), tour.next()
        assert first == model.solve().instance != second
        assert (tour.back(), tour.back(), tour.number) == (first, None, 1)
        assert len(tour.turn("configuration")["Lamp"]) != len(first["Lamp"])
        assert tour.turn("configuration") is None


GROWS = "sig A {} check { #A < 7 } for 2 check { A in A } one sig B {} "


def test_growing_finds_a_counterexample_past_the_scope():
    result = relmodel.loads(GROWS).solve(grow=60)
    assert (result.verdict, result.searched.summary, result.instance.eval("#A")) == ("SAT", "up to 7 A", 7)


def test_growing_raises_steps():
    text = "one sig C { var n: Int } fact { C.n = 0 and always C.n' = (C.n < 6 => C.n.plus[1] else 6) }"
    result = relmodel.loads(f"{text} check {{ always C.n < 6 }} for 2 steps").solve(grow=60)
    assert (result.verdict, result.searched.steps, result.vacuous) == ("SAT", (1, 8), False)


def test_growing_says_how_far_it_got():
    result = relmodel.loads(GROWS).solve(1, grow=1)
    assert result.ok and result.searched.sizes[0].most > 3 and "time limit" in result.growth
    assert "no size to raise" in relmodel.loads("one sig A {} check { one A }").solve(grow=60).growth


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_gives_the_same_results(kind):
    models = [relmodel.loads(SHOP), relmodel.loads(LAMPS)]
    with kind(2) as executor:
        spread = relmodel.solve_all(models, executor, instances=2)
        assert models[1].solve_all(executor)[0].ok
    assert [each.instances for each in spread] == [
        each.instances for each in relmodel.solve_all(models, instances=2)
    ]
    assert pickle.loads(pickle.dumps(spread[2])).instance.eval("some Lamp")


def test_an_instance_is_kept_if_time_runs_out_in_the_search_for_a_smaller_one(monkeypatch):
    monkeypatch.setattr("relmodel.api.listing.smallest_first", lambda *_: time.sleep(60))
    monkeypatch.setattr("relmodel.workers.pool.launcher", Forker)  # so that the worker has the patch too
    result = relmodel.loads("sig A {} run { some A }").solve(0, instances=2, timeout=1.5)
    assert (result.verdict, len(result.instances), result.exhausted) == ("SAT", 1, False)
    assert "time limit" in result.reason
