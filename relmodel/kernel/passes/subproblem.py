"""The question whether one quantifier has a witness in a solution that is already found."""

from collections.abc import Mapping

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.extent import box_around
from relmodel.kernel.nodes import Node, Op, Relation, Row
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Bound, Constraint, Problem, Rows, Solution, Steps, TooLarge
from relmodel.kernel.rewrite import substituted, terms

# Numbers the states, so that the loop is pinned even where two states are alike.
_CLOCK = Relation("(clock)", 1, mutable=True)


def witness_problem(
    problem: Problem, solution: Solution, binder: Node, bindings: Mapping[Node, Rows], state: int
) -> tuple[Problem, str]:
    """A problem whose solutions hold a witness, or for ALL a counterexample; and that relation's name."""
    variable, domain, body = binder.args
    values = {name: build.constant(name.arity, _listed(rows)) for name, rows in bindings.items()}
    op = Op.SOME_SET if binder.op is Op.SOME_SET else Op.EXISTS
    formulas = [
        substituted(make(op, variable, domain, build.negation(body) if binder.op is Op.ALL else body), values)
    ]
    relations = [node.data for node in terms(formulas) if node.op is Op.RELATION]
    bounds = [Bound(each, _listed(solution.states[0][each.name])) for each in relations if not each.mutable]
    steps = None
    if binder.timing:
        length, loop = (
            len(solution.states),
            len(solution.states) - 1 if solution.loop is None else solution.loop,
        )
        steps, formulas = Steps(length, length), [_later(formulas[0], state)]
        states = [{**held, _CLOCK.name: frozenset({(index,)})} for index, held in enumerate(solution.states)]
        for relation in [_CLOCK, *(each for each in relations if each.mutable)]:
            history = [_listed(held[relation.name]) for held in (*states, states[loop])]
            bounds.append(Bound(relation, (), (box_around(sum(history, ()), relation.arity),)))
            for index, rows in enumerate(history):
                pinned = make(Op.EQUAL, build.relation(relation), build.constant(relation.arity, rows))
                formulas.append(_later(pinned, index))
    span = problem.spans.get(binder, problem.constraints[-1].span)
    constraints = tuple(Constraint(formula, span, "goal") for formula in formulas)
    named = name_witnesses(Problem(problem.atoms, tuple(bounds), constraints, steps))
    if len(named.bounds) == len(bounds):
        raise TooLarge("this quantifier ranges over integers that have no known limit", binder)
    return named, named.bounds[len(bounds)].relation.name


def _listed(rows: Rows) -> tuple[Row, ...]:
    return tuple(sorted(rows, key=repr))


def _later(formula: Node, states: int) -> Node:
    for _ in range(states):
        formula = make(Op.AFTER, formula)
    return formula
