import operator
import random
from itertools import product

import numpy as np
import pytest

from relmodel.circuit import gates
from relmodel.circuit.arrays import Overflow
from relmodel.circuit.counters import at_least, at_most_one
from relmodel.circuit.gates import FALSE, TRUE, Circuit

MEANINGS = {
    "both": (2, operator.and_),
    "either": (2, operator.or_),
    "differ": (2, operator.xor),
    "choose": (3, lambda test, then, otherwise: np.where(test, then, otherwise)),
    "majority": (3, lambda a, b, c: a & b | a & c | b & c),
}
ASSIGNMENTS = list(product((False, True), repeat=4))


@pytest.mark.parametrize("seed", range(40))
def test_clauses_mean_what_random_gates_do(seed, truth_table):
    rng, circuit = random.Random(seed), Circuit()
    inputs = circuit.inputs(4)
    signals = [(FALSE, np.zeros(16, bool)), *zip(inputs.tolist(), np.array(ASSIGNMENTS).T, strict=True)]

    def pick():
        (literal, values), sign = rng.choice(signals), rng.random() < 0.5
        return literal ^ sign, values ^ sign

    for _ in range(25):
        name = rng.choice(sorted(MEANINGS))
        count, meaning = MEANINGS[name]
        literals, values = zip(*(pick() for _ in range(count)), strict=True)
        (made,) = getattr(circuit, name)(*(np.array([each]) for each in literals))
        signals.append((int(made), meaning(*values)))
    required, allowed = pick() if seed % 2 else (TRUE, np.ones(16, bool))
    circuit.require(np.array([required]))
    outputs, values = zip(*signals[-3:], strict=True)
    expected = {
        row: [each[place] for each in values] for place, row in enumerate(ASSIGNMENTS) if allowed[place]
    }
    assert truth_table(circuit, inputs, outputs) == expected


def test_equal_gates_are_shared_and_constants_folded():
    circuit = Circuit()
    a, b = circuit.inputs(2)
    made = circuit.both(np.array([a, b, a, a, a]), np.array([b, a, TRUE, FALSE, a ^ 1])).tolist()
    assert made == [made[0], made[0], a, FALSE, FALSE] and made[0] > b


def test_selecting_gives_the_value_of_the_one_selector(truth_table):
    circuit, group = Circuit(), np.zeros(3, np.int64)
    inputs = circuit.inputs(6)
    circuit.require(at_most_one(circuit, group, inputs[:3], 1))
    rows = truth_table(circuit, inputs, circuit.select_by(group, inputs[:3], inputs[3:], 1))
    assert len(rows) == 4 * 8
    assert all(value == [any(map(operator.and_, row[:3], row[3:]))] for row, value in rows.items())


def test_at_most_one_of_a_long_group(truth_table):
    circuit = Circuit()
    inputs = circuit.inputs(11)
    rows = truth_table(circuit, inputs, at_most_one(circuit, np.zeros(11, np.int64), inputs, 1))
    assert len(rows) == 2**11 and all(value == [sum(row) <= 1] for row, value in rows.items())


def test_a_totalizer_counts_each_group_with_its_constants(truth_table):
    circuit = Circuit()
    inputs = circuit.inputs(7)
    literals = np.array([*inputs[:5], TRUE, FALSE, *inputs[5:]])
    tallies = at_least(circuit, np.array([0] * 5 + [2] * 4), literals, 3, 4)
    for row, values in truth_table(circuit, inputs, tallies).items():
        assert values == [
            count >= least for count in (sum(row[:5]), 0, 1 + sum(row[5:])) for least in range(5)
        ]


def test_the_number_of_gates_is_limited(monkeypatch):
    monkeypatch.setattr(gates, "MOST_GATES", 10)
    with pytest.raises(Overflow, match="over 10 variables and gates"):
        Circuit().inputs(11)
