"""Every script in examples/ runs and prints what it should, and the walkthrough's suite passes."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTED = {
    "executors.py": "ok     sketch.rm Lending\nNOT OK sketch.rm OneHolder\n",
    "given_rows.py": "fact OneLoanAtATime is broken by Loan[0] Loan[1]\nBob's loan could start on day 15\n",
    "grow.py": "UNSAT up to 3 Service\nSAT up to 5 Service\n",
    "instances.py": "8 organisation charts: {1: 1, 2: 1, 3: 2, 4: 4}\n",
    "regression.py": "before the repair: SAT\nafter the repair: UNSAT\n",
    "traces.py": "other first states: [1, 2]\nother numbers of lamps: [1]\n",
}


def python(*arguments, folder):
    finished = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=300
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.mark.parametrize("script", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_a_script(script, tmp_path):
    assert PRINTED[script] in python(EXAMPLES / script, folder=tmp_path)


def test_a_local_dask_cluster(tmp_path):
    pytest.importorskip("distributed")
    assert PRINTED["executors.py"] in python(EXAMPLES / "executors.py", "--dask", folder=tmp_path)


def test_the_walkthroughs_suite():
    assert "10 passed" in python("-m", "pytest", "-p", "no:cacheprovider", folder=EXAMPLES / "lending")
