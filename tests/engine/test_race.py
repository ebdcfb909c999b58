import os
import time
from contextlib import closing
from itertools import combinations

import pytest

from relmodel.engine import race as racing
from relmodel.engine.race import Question, race
from relmodel.sat import open_solver
from relmodel.sat.partner import Partner


def pigeons(count, holes, guard=()):
    def inside(pigeon, hole):
        return 2 + pigeon * holes + hole

    clauses = [[inside(pigeon, hole) for hole in range(holes)] for pigeon in range(count)]
    pairs = combinations(range(count), 2)
    clauses += [[-inside(a, hole), -inside(b, hole)] for a, b in pairs for hole in range(holes)]
    return [[*guard, *clause] for clause in clauses]


def raced(clauses, question, cores, stalled=False):
    """With `stalled`, the first solver makes no headway on a budget, so that only a partner can answer."""
    with open_solver() as solver:
        solver.add(clauses)
        if stalled:
            solve = solver.solve
            solver.solve = lambda assumptions, conflicts=None: None if conflicts else solve(assumptions)
        answer = race(solver, question, lambda other: other.add(clauses), len(clauses), cores)
        return set(solver.model()) if answer else None


@pytest.mark.parametrize(("cores", "stalled"), [(1, False), (2, False), (2, True)])
def test_the_verdict_is_right_whoever_gives_it(cores, stalled):
    question = Question([-1], [], 0.5)
    assert raced(pigeons(7, 6, [1]), question, cores, stalled) is None
    model = raced(clauses := pigeons(7, 7, [1]), question, cores, stalled)
    assert -1 in model and all(model.intersection(clause) for clause in clauses)


@pytest.mark.parametrize("cores", [1, 2])
def test_a_solution_is_found_where_symmetry_breaking_makes_that_hopeless(cores):
    assert 1 in raced(pigeons(20, 19, [1]), Question([], [-1], 0.1), cores)


def test_the_first_solver_goes_on_if_its_partner_dies(monkeypatch):
    monkeypatch.setattr(racing, "open_solver", lambda name: os._exit(9))
    assert raced(pigeons(8, 7), Question([], [], 0.1), 2) is None
    assert raced(pigeons(8, 8), Question([], [], 0.1), 2)


def test_a_partner_that_is_no_longer_needed_is_ended():
    with closing(Partner(lambda: time.sleep(60))) as partner:
        assert not partner.poll()
    with pytest.raises(ProcessLookupError):
        os.kill(partner._pid, 0)
