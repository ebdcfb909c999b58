"""Small models, one rule of the language each. A suite's rows are: model, command index, expected.

`expected` is SAT, UNSAT, `refuse:LINE` or `warn:LINE`. A first line may give `# options: --ints wrap`.
"""

from collections import defaultdict
from pathlib import Path

import pytest

import relmodel

HERE = Path(__file__).parent


def cases():
    for suite in sorted(HERE.glob("*.tsv")):
        lines = suite.read_text(encoding="utf-8").splitlines()
        ints = "wrap" if "# options: --ints wrap" in lines else "exact"
        rows = defaultdict(dict)
        for line in lines:
            if line and not line.startswith("#"):
                model, index, expected = line.split("\t")[:3]
                rows[model][index] = expected
        for model, expected in rows.items():
            yield pytest.param(HERE / model, ints, expected, id=model)


@pytest.mark.parametrize(("path", "ints", "expected"), list(cases()))
def test_model(path, ints, expected):
    kind, _, line = expected.get("-", "").partition(":")
    if kind == "refuse":
        with pytest.raises(relmodel.ModelError) as refusal:
            relmodel.load(path).solve_all(ints=ints)
        errors = [found for found in refusal.value.diagnostics if found.severity == "error"]
        assert errors[0].span.line == int(line)
    elif kind == "warn":
        assert int(line) in [warning.span.line for warning in relmodel.load(path).warnings]
    else:
        model = relmodel.load(path)
        assert {index: model.solve(int(index), ints=ints).verdict for index in expected} == expected
