"""Completes long tables without grounding a fact for every pair of rows.

A fact with nested quantifiers is first left out. The evaluator finds the atoms for which a completion
breaks it, and the solver is asked again with the fact for those atoms only.
"""

from collections.abc import Collection
from functools import cache
from typing import cast

from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.recheck import evaluator_for
from relmodel.engine.solve import solve
from relmodel.kernel.build import constant, empty, make, negation
from relmodel.kernel.nodes import BINDERS, TRUE, Node, Op, Relation, Row
from relmodel.kernel.problem import Problem, Rows
from relmodel.kernel.rewrite import terms, with_formulas

_FEWEST_ADDED = 32


def completed(problem: Problem, settings: Settings) -> Outcome:
    """The same verdict as `solve`'s."""
    rules = (each.formula for each in problem.constraints if each.kind != "goal")
    enforced: dict[Node, list[Row]] = {formula: [] for formula in rules if _is_nested(formula)}

    functions = {
        each.relation for each in problem.bounds if each.determined == (1,) and each.relation.arity == 2
    }
    bodies = {formula: _looking_up(formula.args[2], formula.args[0], functions) for formula in enforced}

    def relaxed(formula: Node) -> Node:
        if formula not in enforced:
            return formula
        variable, domain, _ = formula.args
        some = make(Op.INTERSECT, domain, constant(1, enforced[formula]))
        return make(Op.ALL, variable, some, bodies[formula]) if enforced[formula] else TRUE

    while (outcome := solve(with_formulas(problem, relaxed), settings)).solution:
        evaluator, is_whole = evaluator_for(problem, outcome.solution), True
        for formula, atoms in enforced.items():
            variable, domain, body = formula.args
            culprits = cast(Rows, evaluator.value(make(Op.COMPREHENSION, variable, domain, negation(body))))
            atoms += sorted(culprits, key=repr)[: max(_FEWEST_ADDED, len(atoms))]
            is_whole = is_whole and not culprits
        if is_whole:
            break
    return outcome


def _looking_up(body: Node, variable: Node, functions: Collection[Relation]) -> Node:
    """Rewrite `a.f = e` to look e up in `a.f`. Otherwise each candidate for `a.f` meets each other row."""

    def is_value(term: Node) -> bool:
        return (
            term.op is Op.JOIN
            and term.args[0] is variable
            and term.args[1].op is Op.RELATION
            and term.args[1].data in functions
        )

    @cache
    def rewritten(term: Node) -> Node:
        for value, other in (term.args, term.args[::-1]) if term.op is Op.EQUAL else ():
            if is_value(value):
                both_or_neither = make(Op.OR, make(Op.SOME, other), empty(value))
                return make(Op.AND, make(Op.IN, other, value), both_or_neither)
        return term.with_args(tuple(map(rewritten, term.args)))

    return rewritten(body)


def _is_nested(formula: Node) -> bool:
    if formula.op is not Op.ALL or formula.timing or formula.args[1].op is not Op.RELATION:
        return False
    return formula.args[1].arity == 1 and any(term.op in BINDERS for term in terms(formula.args[2:]))
