import pickle

import pytest

from relmodel.instance import Field, Instance, Result, Schema, Signature

SCHEMA = Schema(
    (Signature("A"), Signature("B")),
    (
        Field("A.f", "f", "A", (("A",), ("Int",))),
        Field("A.g", "g", "A", (("A",), ("B",))),
        Field("B.g", "g", "B", (("B",), ("A",))),
    ),
)


def trace(values, loop):
    states = [{"A": frozenset({("A$0",)}), "A.f": frozenset({("A$0", value)})} for value in values]
    return Instance(SCHEMA, {"A$0": "A"}, states, loop, {"x": frozenset({("A$0",)})})


def test_a_value_goes_by_label_short_name_or_witness():
    instance = trace([5], None)
    assert instance["A.f"] == instance["f"] == {("A$0", 5)}
    assert instance["x"] == {("A$0",)}
    with pytest.raises(KeyError, match=r"A\.g or B\.g"):
        instance["g"]
    with pytest.raises(KeyError, match="there are A, B, f, A.g, B.g"):
        instance["h"]


def test_states_past_the_end_go_round_the_loop():
    assert [trace([5, 6, 7], 1)["f", time] for time in range(6)] == [{("A$0", n)} for n in (5, 6, 7, 6, 7, 6)]
    with pytest.raises(IndexError):
        trace([5], None).state(1)


def test_an_instance_is_an_immutable_picklable_value():
    instance = trace([5, 6], 0)
    copy = pickle.loads(pickle.dumps(instance))
    assert {instance, copy} == {trace([5, 6], 0)} != {trace([5, 6], 1)}
    with pytest.raises(AttributeError):
        copy.loop = 1
    with pytest.raises(TypeError):
        copy.states[0]["A"] = frozenset()


def test_reading_order_is_atoms_then_numbers_then_strings():
    instance = Instance(SCHEMA, {"A$2": "A", "A$10": "A"}, [{}])
    rows = [('"a"',), (10,), (-2,), ("A$10",), ("A$2",)]
    assert instance.ordered(rows) == rows[::-1]


@pytest.mark.parametrize(
    ("kind", "expect", "good"),
    [("run", None, "SAT"), ("run", 0, "UNSAT"), ("check", None, "UNSAT"), ("check", 1, "SAT")],
)
def test_what_is_ok(kind, expect, good):
    for verdict in ("SAT", "UNSAT", "UNKNOWN"):
        result = Result("m.rm", 0, kind, "c", 1, expect, verdict)
        assert result.ok == (verdict == good)
        assert result.failed == (verdict not in (good, "UNKNOWN"))
        assert not result._replace(vacuous=True).ok
