from itertools import product

import numpy as np
import pytest

from relmodel.circuit.cnf import Cnf
from relmodel.sat import open_solver


@pytest.fixture
def truth_table():
    """For each assignment to the inputs that the clauses allow, the values that they give the outputs."""

    def table(circuit, inputs, outputs):
        cnf, outputs = Cnf(circuit), np.asarray(outputs).ravel()
        holding, failing = cnf.dimacs(outputs).tolist(), cnf.dimacs(outputs ^ 1).tolist()
        variables, rows = cnf.numbers(inputs).tolist(), {}
        with open_solver() as solver:
            solver.add(clause for block in cnf.drain() for clause in block.tolist())
            for values in product((False, True), repeat=len(variables)):
                fixed = [each if value else -each for each, value in zip(variables, values, strict=True)]
                if solver.solve(fixed):
                    rows[values] = [solver.solve([*fixed, each]) for each in holding]
                    assert [not solver.solve([*fixed, each]) for each in failing] == rows[values]
        return rows

    return table
