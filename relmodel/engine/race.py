"""Settling a question that has proved hard, in two ways at once.

Symmetry breaking is what makes UNSAT feasible, but it also removes nearly all solutions, and the few that
remain can take a hundred times longer to find. So the search takes turns with and without it. Given a
second core, a partner does the same with another solver.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from relmodel.sat import PARTNER, Solver, open_solver
from relmodel.sat.partner import Model, Partner

_SHORTEST_TURN = 1_000
_LONGEST_TURN = 20_000
_MOST_CLAUSES_COPIED = 4_000_000
_FAINT_HOPE = 0.25  # below this, the turns without symmetry breaking are left to the partner


class Question(NamedTuple):
    """`leading` are the assumptions that break symmetry. `hope` is the share of conflicts without them."""

    assumptions: list[int]
    leading: list[int]
    hope: float


def race(
    solver: Solver, question: Question, load: Callable[[Solver], None], clauses: int, cores: int
) -> bool:
    """Whether there is a solution; `solver` then has one. `load` gives another solver the same clauses."""
    if cores < 2 or clauses > _MOST_CLAUSES_COPIED or not hasattr(os, "fork"):
        return _alone(solver, question)

    def partner_search() -> Model | None:
        load(other := open_solver(PARTNER))
        return other.model() if _alone(other, question) else None

    with closing(Partner(partner_search)) as partner:
        turns = _turns(solver, question._replace(hope=0) if question.hope < _FAINT_HOPE else question)
        while not partner.poll():
            if (answer := next(turns)) is not None:
                return answer
    if partner.model is None:
        return False
    # This checks the partner's model, and makes it where the next search starts.
    return solver.solve([*question.assumptions, *partner.model]) or _alone(solver, question)


def _alone(solver: Solver, question: Question) -> bool:
    return next(answer for answer in _turns(solver, question) if answer is not None)


def _turns(solver: Solver, question: Question) -> Iterator[bool | None]:
    """Turns stay short against the time spent, since the partner is heard only between them."""
    assumptions, leading, hope = question
    size = _SHORTEST_TURN
    while True:
        if leading and hope:
            yield solver.solve(assumptions, int(size * hope))
        yield solver.solve([*leading, *assumptions], int(size * (1 - hope)))
        size = min(size + size // 8, _LONGEST_TURN)
