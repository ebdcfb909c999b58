"""Every solution of a problem, found by trying all candidates on the evaluator."""

from functools import cache
from itertools import chain, combinations, product

from relmodel.kernel.evaluate import Evaluator, within_bounds
from relmodel.kernel.nodes import Op
from relmodel.kernel.problem import Solution


class OverBudget(Exception):
    """There are too many candidates to try."""


def key(problem, solution):
    """A hashable form of a solution, on the problem's own relations."""
    names = [bound.relation.name for bound in problem.bounds]
    return tuple(tuple(state[name] for name in names) for state in solution.states), solution.loop


def satisfies(problem, solution):
    evaluator = Evaluator(solution)
    bounded = all(within_bounds(bound, solution) for bound in problem.bounds)
    return bounded and all(evaluator.value(constraint.formula) for constraint in problem.constraints)


def all_solutions(problem, length, budget):
    """The keys of all solutions with `length` states. Each constraint prunes once its relations are set."""
    bounds = problem.bounds
    position = {bound.relation: index + 1 for index, bound in enumerate(bounds)}
    ready = [[] for _ in range(len(bounds) + 1)]
    for formula in (constraint.formula for constraint in problem.constraints):
        ready[max((position[n.data] for n in subterms(formula) if n.op is Op.RELATION), default=0)].append(
            formula
        )
    values = [_values(bound, budget) for bound in bounds]
    states = tuple({} for _ in range(length))
    evaluator, found = Evaluator(Solution(states)), set()

    def extend(solution, index):
        nonlocal budget
        if (budget := budget - 1) < 0:
            raise OverBudget
        if ready[index]:
            evaluator.load(solution)
            if not all(map(evaluator.value, ready[index])):
                return
        if index == len(bounds):
            found.add(key(problem, solution))
            return
        relation, options = bounds[index].relation, values[index]
        if relation.mutable and len(options) ** length > budget:
            raise OverBudget
        for trace in (
            product(options, repeat=length) if relation.mutable else ((v,) * length for v in options)
        ):
            for state, rows in zip(states, trace, strict=True):
                state[relation.name] = rows
            extend(solution, index + 1)

    for loop in range(length) if problem.steps else [None]:
        extend(Solution(states, loop), 0)
    return found


def subterms(root):
    seen, pending = {root}, [root]
    while pending:
        fresh = set(pending.pop().args) - seen
        seen |= fresh
        pending += fresh
    return seen


def _values(bound, budget):
    if sum(column.size for box in bound.boxes for column in box) > budget:
        raise OverBudget
    groups = {}
    for row in dict.fromkeys(bound.upper()):
        if row not in bound.lower:
            at = bound.determined[0] if bound.determined else len(row)
            groups.setdefault(row[:at] + row[at + 1 :], [()]).append((row,))
    values = []
    for choice in product(*groups.values()):
        values.append(frozenset(chain(bound.lower, *choice)))
        if len(values) > budget:
            raise OverBudget
    return [rows for rows in values if within_bounds(bound, Solution(({bound.relation.name: rows},)))]


def up_to_symmetry(problem, survivors, solutions):
    """`survivors`, and all that they become under swaps of atoms that map `solutions` to itself."""

    def swapped(solution, swap):
        states, loop = solution
        return tuple(tuple(renamed(rows, swap) for rows in state) for state in states), loop

    @cache
    def renamed(rows, swap):
        names = dict((swap, swap[::-1]))
        return frozenset(tuple(names.get(atom, atom) for atom in row) for row in rows)

    swaps = [
        s for s in combinations(problem.atoms, 2) if all(swapped(each, s) in solutions for each in solutions)
    ]
    reached, pending = set(survivors), list(survivors)
    while pending:
        solution = pending.pop()
        fresh = {swapped(solution, swap) for swap in swaps} - reached
        reached |= fresh
        pending += fresh
    return reached
