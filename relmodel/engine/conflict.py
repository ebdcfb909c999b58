"""A minimal set of constraints that cannot hold together.

Each constraint is guarded by a selector, a formula that the solver is free to make false. Assuming a
selector switches its constraint on, so one translation serves for every subset.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relmodel.circuit.arrays import Overflow
from relmodel.engine.budget import Budget
from relmodel.engine.outcome import Settings
from relmodel.engine.search import Search
from relmodel.kernel import build
from relmodel.kernel.nodes import Node, Op, Relation
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Bound, Column, Problem, TooLarge

# Traces of any length are refuted by showing that none gets this far.
_PREFIX = 12


class Conflict(NamedTuple):
    """`satisfiable` is None if that was not settled. If it is False, `selectors` conflict."""

    satisfiable: bool | None
    selectors: tuple[Node, ...] = ()
    minimal: bool = True


def selector(number: int) -> Node:
    return build.make(Op.SOME, build.relation(Relation(f"(selector {number})", 1)))


def with_selectors(problem: Problem, selectors: Sequence[Node]) -> Problem:
    box = (Column((), range(1)),)
    bounds = (Bound(each.args[0].data, (), (box,), (), "hidden") for each in selectors)
    return problem._replace(bounds=(*problem.bounds, *bounds))


def guarded(guard: Node, formula: Node) -> Node:
    """`guard implies formula`, with `always` kept outermost so that a step is still known as one."""
    if formula.op is Op.ALWAYS or (formula.op is Op.AND and formula.timing):
        return formula.with_args(tuple(guarded(guard, part) for part in formula.args))
    return build.implication(guard, formula)


def minimal_conflict(problem: Problem, selectors: Sequence[Node], budget: Budget) -> Conflict:
    """Earlier selectors are the first to be tried without."""
    if not budget.pay_for(problem):
        return Conflict(None)
    unbounded = problem.steps is not None and problem.steps.most is None
    try:
        with Search(name_witnesses(with_selectors(problem, selectors)), Settings()) as search:
            if problem.steps and problem.steps.most:
                search.as_lasso(problem.steps.most)
            elif unbounded:
                search.as_prefix(_PREFIX)
                if search.translation.sites:
                    return Conflict(None)
            conflict = _shrunk(search, selectors, budget)
    except (TooLarge, Overflow):
        return Conflict(None)
    return Conflict(None) if unbounded and conflict.satisfiable else conflict


def _shrunk(search: Search, selectors: Sequence[Node], budget: Budget) -> Conflict:
    grounded = [search.translation.literals(each) for each in selectors]
    numbers = search.dimacs(np.concatenate(grounded)) if grounded else []
    literals = dict(zip(selectors, numbers, strict=True))

    def in_core(candidates: Sequence[Node]) -> list[Node]:
        core = set(search.solver.core())
        return [each for each in candidates if literals[each] in core]

    if (answer := budget.solve(search, numbers)) is not False:
        return Conflict(answer)
    needed: list[Node] = []
    open_, minimal = in_core(selectors), True
    while open_:
        first, *open_ = open_
        answer = budget.solve(search, [literals[each] for each in (*needed, *open_)])
        if answer is False:
            open_ = in_core(open_)
        else:
            needed.append(first)
            minimal = minimal and answer is True
    return Conflict(False, tuple(needed), minimal)
