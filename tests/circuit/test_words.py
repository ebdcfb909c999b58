import math
import operator
from fractions import Fraction

import numpy as np
import pytest

from relmodel.circuit import products, words
from relmodel.circuit.gates import Circuit


def quotient(a, b):
    return math.trunc(Fraction(a, b)) if b else 0


ARITHMETIC = {
    words.add: operator.add,
    words.subtract: operator.sub,
    products.multiply: operator.mul,
    products.divide: quotient,
    products.remainder: lambda a, b: a - b * quotient(a, b),
    products.shift_left: lambda a, b: math.floor(a * Fraction(2) ** b),
    products.shift_right: lambda a, b: math.floor(a / Fraction(2) ** b),
}


def operands():
    circuit = Circuit()
    inputs = circuit.inputs(7)
    return circuit, inputs, words.Words(inputs[None, :4], -8, 7), words.Words(inputs[None, 4:], -4, 3)


def number(bits):
    return words.numbers(np.array([bits]))[0]


@pytest.mark.parametrize("operation", ARITHMETIC, ids=lambda each: each.__name__)
def test_arithmetic_is_exact_and_within_its_interval(operation, truth_table):
    circuit, inputs, left, right = operands()
    result = operation(circuit, left, right)
    rows = truth_table(circuit, inputs, result.bits)
    assert len(rows) == 128
    for row, bits in rows.items():
        assert (
            result.low
            <= number(bits)
            == ARITHMETIC[operation](number(row[:4]), number(row[4:]))
            <= result.high
        )


def test_comparisons(truth_table):
    circuit, inputs, left, right = operands()
    outputs = [
        words.less(circuit, left, right),
        words.equal(circuit, left, right),
        words.within(circuit, left, range(-3, 6)),
    ]
    for row, values in truth_table(circuit, inputs, outputs).items():
        a, b = number(row[:4]), number(row[4:])
        assert values == [a < b, a == b, -3 <= a < 6]


def test_constants_past_64_bits_stay_exact():
    values = [2**63, -(2**70) - 1, 0]
    product = products.multiply(Circuit(), words.constants(values), words.constants([-3, 2**20, 5]))
    assert words.numbers(product.bits == 1) == [-3 * 2**63, (-(2**70) - 1) * 2**20, 0]


def test_a_product_is_one_circuit_in_either_order():
    circuit, _, left, right = operands()
    assert (
        products.multiply(circuit, left, right).bits == products.multiply(circuit, right, left).bits
    ).all()
