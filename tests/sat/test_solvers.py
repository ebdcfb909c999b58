import os
import random
import shutil
import signal
import sys
from itertools import combinations, product

import pytest

from relmodel.sat import NAMES, SolverFailed, open_solver
from relmodel.sat.embedded import BACKENDS

needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is not installed")
KINDS = [*BACKENDS, "kissat404", pytest.param("cadical -q", marks=needs_cadical)]


def pigeons(holes):
    def sits(pigeon, hole):
        return pigeon * holes + hole + 1

    flock = range(holes + 1)
    seated = [[sits(p, h) for h in range(holes)] for p in flock]
    return seated + [[-sits(p, h), -sits(q, h)] for h in range(holes) for p, q in combinations(flock, 2)]


def satisfiable(clauses, variables):
    choices = product(*((v, -v) for v in range(1, variables + 1)))
    return any(all(set(choice) & set(clause) for clause in clauses) for choice in choices)


@pytest.mark.parametrize("name", BACKENDS)
def test_incremental_answers_agree_with_brute_force(name):
    dice = random.Random(1)

    def literals(count):
        return [v * dice.choice((1, -1)) for v in dice.sample(range(1, 7), count)]

    for _ in range(10):
        with open_solver(name) as solver:
            clauses = []
            for _ in range(12):
                more = [literals(dice.randint(2, 3)) for _ in range(2)]
                clauses += more
                solver.add(more)
                solver.prefer(literals(2))
                assumed = literals(dice.randint(0, 3))
                answer = solver.solve(assumed)
                assert answer == satisfiable([*clauses, *zip(assumed)], 6)
                if answer:
                    assert all(set(solver.model()) & set(clause) for clause in [*clauses, *zip(assumed)])
                else:
                    assert set(solver.core()) <= set(assumed)
                    assert not satisfiable([*clauses, *zip(solver.core())], 6)


@pytest.mark.parametrize("name", [name for name in NAMES if name not in BACKENDS])
def test_every_other_named_solver_answers(name):
    with open_solver(name) as solver:
        solver.add([[1, 2], [-1]])
        assert solver.solve() and solver.model() == [-1, 2]


@pytest.mark.parametrize("name", KINDS)
def test_model_and_core_outlive_new_clauses(name):
    with open_solver(name) as solver:
        assert solver.solve() and solver.model() == []
        solver.add([(1, 2), (-1,)])
        assert solver.solve([3])
        solver.add([(-3,)])
        assert solver.model() == [-1, 2, 3]
        assert solver.solve([3]) is False
        solver.add([()])
        assert solver.core() == [3]
        assert solver.solve() is False and solver.core() == []


@pytest.mark.parametrize("name", KINDS)
def test_a_spent_budget_is_unknown_and_the_search_can_go_on(name):
    with open_solver(name) as solver:
        solver.add(pigeons(7))
        assert solver.solve(conflicts=0) is None
        assert solver.solve(conflicts=50) is None
        assert solver.conflicts >= 50
        assert solver.solve() is False


@pytest.mark.parametrize("name", BACKENDS)
@pytest.mark.parametrize("wanted", [[1, -2, 3], [-1, 2, -3]])
def test_preferred_literals_are_tried_first(name, wanted):
    with open_solver(name) as solver:
        solver.add([[1, 2, 3]])
        solver.prefer(wanted)
        assert solver.solve() and solver.model() == wanted


@pytest.mark.parametrize("name", [name for name in BACKENDS if BACKENDS[name].proves])
def test_a_proof_is_text_that_ends_in_the_empty_clause(name):
    with open_solver(name, proof=True) as solver:
        solver.add(pigeons(4))
        assert solver.solve() is False
        lemmas = [line.split() for line in solver.proof() if not line.startswith("d")]
    assert lemmas[-1] == ["0"] and len(lemmas) > 5


def test_a_rejected_clause_closes_the_solver():
    solver = open_solver()
    with pytest.raises(ValueError):
        solver.add([[1, 0, 2]])
    with pytest.raises(SolverFailed):
        solver.solve()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_an_interrupted_solver_stays_usable():
    handler = signal.getsignal(signal.SIGINT)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with open_solver() as solver:
        solver.add([*clause, 500] for clause in pigeons(14))
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            solver.solve([-500])
        assert solver.solve([500])
    signal.signal(signal.SIGALRM, previous)
    assert signal.getsignal(signal.SIGINT) is handler


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("import os; os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("raise SystemExit('no licence')", "exit status 1.*no licence"),
        ("print('s UNKNOWN')", "gave no verdict"),
        ("print('s UNSATISFIABLE'); raise SystemExit(1)", "gave no verdict"),
        ("print('s SATISFIABLE'); print('v -1 0')", "breaks a clause"),
    ],
)
def test_a_failing_program_gives_no_verdict(tmp_path, program, reason):
    (tmp_path / "solver.py").write_text(program)
    with open_solver(f"'{sys.executable}' '{tmp_path}/solver.py'") as solver:
        solver.add([[1]])
        with pytest.raises(SolverFailed, match=reason):
            solver.solve()


@pytest.mark.parametrize("name", ["no-such-solver", "", "'open quote"])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(SolverFailed, match="cadical195"):
        open_solver(name)


def test_a_proof_needs_a_solver_that_gives_one():
    with pytest.raises(SolverFailed, match="gives no proofs"):
        open_solver("minisat22", proof=True)
