"""A few solutions that differ as much as possible: sample many, then keep taking the farthest one.

Distance is measured on traits that no renaming changes. The sampling is seeded, so it can be repeated.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from math import log1p

import numpy as np

from relmodel.engine.listing.lens import Lens
from relmodel.engine.listing.round import Round, rounds
from relmodel.engine.outcome import Settings
from relmodel.kernel.nodes import Atom
from relmodel.kernel.problem import Problem, Solution, Steps, TooLarge

_SAMPLES_PER_PICK = 20
_FEWEST_SAMPLES = 200
_CLAUSES_VISITED = 10_000_000
_LENGTHS = 4
_WISHES = 24
_CONFLICTS_PER_WISH = 300

# For each aspect of a solution, such as one relation, how strongly it has each trait.
Traits = dict[Hashable, dict[Hashable, float]]


def diverse(
    problem: Problem, settings: Settings, lens: Lens, first: Solution, wanted: int
) -> Iterator[Solution]:
    """Those to show after `first`. There are fewer than `wanted - 1` only if there are no more."""
    pool = list(_samples(problem, settings, lens, first, wanted))
    traits = [_traits(solution, lens) for solution in pool]
    latest, nearest = _traits(first, lens), [float("inf")] * len(pool)
    while pool:
        nearest = [min(known, _distance(latest, each)) for known, each in zip(nearest, traits, strict=True)]
        farthest = nearest.index(max(nearest))
        del nearest[farthest]
        latest = traits.pop(farthest)
        yield pool.pop(farthest)
    if problem.steps and problem.steps.most is None:
        raise TooLarge(f"traces of more than {len(first.states) + wanted} states were not sampled")


def _samples(
    problem: Problem, settings: Settings, lens: Lens, first: Solution, wanted: int
) -> Iterator[Solution]:
    lengths = [1]
    if steps := problem.steps:
        most = steps.most or len(first.states) + wanted
        problem = problem._replace(steps=Steps(steps.least, most))
        # Each length needs a solver of its own. The longest also has every shorter trace, unrolled.
        lengths = sorted(set(np.linspace(len(first.states), most, _LENGTHS).round().astype(int).tolist()))
    random = np.random.default_rng(0)
    for current in rounds(problem, settings, lens, [first], lengths):
        clauses = current.search.cnf.clauses + 1
        affordable = min(max(_FEWEST_SAMPLES, _SAMPLES_PER_PICK * wanted), _CLAUSES_VISITED // clauses)
        missing, more = max(wanted, affordable // len(lengths)), True
        while missing > 0 and more:
            settings.progress("sampling", clauses)
            more = all(_sample(current, random) for _ in range(missing))
            new = current.take()
            missing -= len(new)
            yield from map(current.layout.solution, new)


def _sample(current: Round, random: np.random.Generator) -> bool:
    """Find a solution near a random point, at which each relation has a density of its own."""
    slots, solver = current.layout.slots, current.search.solver
    names = [slots[place].relation for place in current.free.tolist()]
    density = {name: random.beta(0.7, 0.7) for name in dict.fromkeys(names)}
    present = random.random(len(names)) < np.array([density[name] for name in names])
    point = current.layout.literals[current.free] * np.where(present, 1, -1)
    solver.prefer(point.tolist())
    wishes = list(dict.fromkeys(random.permutation(point)[:_WISHES].tolist()))
    while not (answer := current.find(wishes, _CONFLICTS_PER_WISH if wishes else None)):
        if not wishes:
            return False
        clashing = set(solver.core()).intersection(wishes) if answer is False else set()
        dropped = [wish for wish in wishes if wish in clashing][-1:] or wishes[len(wishes) // 2 :]
        wishes = [wish for wish in wishes if wish not in dropped]
    return True


def _traits(solution: Solution, lens: Lens) -> Traits:
    """A relation's size, the patterns of its tuples and its degrees; and the parts that atoms play."""
    kinds: dict[Atom, Hashable] = {atom: (at,) for at, members in enumerate(lens.classes) for atom in members}
    counts: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    roles: dict[Atom, set[Hashable]] = defaultdict(set)
    for name in lens.relations:
        history = [state[name] for state in solution.states]
        rows, traits = frozenset().union(*history), counts[name]
        degrees = Counter((place, atom) for row in rows for place, atom in enumerate(row))
        traits["values over time"] = len(set(history)) - 1
        traits["mutual"] = sum(len(set(row)) > 1 and row[::-1] in rows for row in rows)
        traits.update(("pattern", *map(row.index, row)) for row in rows)
        for (place, atom), degree in degrees.items():
            kind = kinds.get(atom, (atom > 0) - (atom < 0) if isinstance(atom, int) else atom)
            traits.update([("degree", place, degree), ("holds", place, kind)])
            if atom in lens.counted:
                roles[atom].add((name, place))
    counts["parts played"].update(map(frozenset, roles.values()))
    if solution.loop is not None:
        counts["lasso"].update({"before": solution.loop, "loop": len(solution.states) - solution.loop})
    # Whole numbers, so that no sum depends on the order of a set.
    return {
        aspect: {trait: round(100 * log1p(count)) for trait, count in traits.items() if count}
        for aspect, traits in counts.items()
    }


def _distance(one: Traits, other: Traits) -> float:
    """The sum, over the aspects, of the weighted Jaccard distances."""
    total = 0.0
    for aspect, left in one.items():
        right = other[aspect]
        shared = sum(min(weight, right.get(trait, 0)) for trait, weight in left.items())
        either = sum(left.values()) + sum(right.values()) - shared
        total += 1 - shared / either if either else 0
    return total
