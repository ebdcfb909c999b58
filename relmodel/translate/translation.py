"""One problem as one circuit: the translator's face to the engine."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from relmodel.circuit.arrays import Ints, filled
from relmodel.circuit.cnf import Cnf
from relmodel.circuit.gates import Circuit
from relmodel.kernel.extent import Extents
from relmodel.kernel.nodes import BINDERS, Node, Op, Timing
from relmodel.kernel.problem import Constraint, Problem, Rows, Solution, TooLarge
from relmodel.kernel.rewrite import separated, terms
from relmodel.translate import formulas, numbers, quantifiers, sets, temporal
from relmodel.translate.atoms import Atoms
from relmodel.translate.bindings import LAP, STATE, Bindings
from relmodel.translate.grounder import Grounder, Horizon, Site
from relmodel.translate.lasso import Lasso
from relmodel.translate.relations import Relations, Valuation, read_atoms, read_rows, stored_column
from relmodel.translate.symmetry import break_symmetry

_RULES = {**formulas.RULES, **quantifiers.RULES, **sets.RULES, **numbers.RULES, **temporal.RULES}

# An integer column with more values than this is cheaper as bits; far sooner if it feeds arithmetic.
_MOST_ATOMS = 32
_MOST_ATOMS_IN_ARITHMETIC = 8
_CHEAP_GATES = 30_000


def is_step(formula: Node) -> bool:
    """Whether it is `always F`, where F looks only a few states ahead."""
    timing = formula.args[0].timing if formula.op is Op.ALWAYS else None
    return timing is not None and not timing.future


def is_local(formula: Node) -> bool:
    return formula.timing is None or formula.timing.local


class Translation:
    """What holds in the first state is required at once. `lasso` and `prefix` add the rest of a trace.

    The problem must be in normal form, and `classes` are the atoms whose symmetry is to be broken:
    where the literal `leading` holds, most renamings of a solution are ruled out.
    """

    def __init__(self, problem: Problem, classes: Sequence[Sequence[str]], disabled: frozenset[str]) -> None:
        self.problem = problem
        self.circuit = Circuit()
        self.cnf = Cnf(self.circuit)
        self.atoms = Atoms(self.circuit, problem.atoms)
        in_bits = _stored_as_bits(problem, "atoms" in disabled)
        self.relations = Relations(self.atoms, problem.bounds, in_bits, "select" not in disabled)
        self.grounder = Grounder(self.relations, Extents(problem), _RULES, disabled)
        self._lasso = Lasso(self.relations)
        constraints = separated(problem.constraints)
        self._first = [each for each in constraints if is_local(each.formula)]
        self._steps = {each: 0 for each in constraints if is_step(each.formula)}  # states required so far
        self._lasting = [each for each in constraints if not is_local(each.formula)]
        self._unrolled = Horizon(0, None)
        self._in_states: dict[Node, Ints] = {}
        self._make_states(1)
        self.leading = break_symmetry(self.relations, classes)
        self._require_first_state(self._first)
        self._gates_per_state = 0

    def literals(self, formula: Node, states: Iterable[int] = (0,)) -> Ints:
        """-> [states], for a closed formula with no marks of a pass, or one that only needs to hold."""
        return self.grounder.formula(formula, Bindings.at(np.array(list(states), np.int64)))

    def in_states(self, formula: Node, start: int, stop: int) -> Ints:
        """As `literals`, for a formula with no far future that is needed in one state after another.

        A few small states cost little more than one does, so they are grounded together.
        """
        known = self._in_states.get(formula, filled(0, 0))
        if stop > len(known):
            most = self.problem.steps and self.problem.steps.most or 2 * stop
            end = max(stop, min(most, len(known) + self.cheap_states))
            gates = self.circuit.count
            with self.grounder.within(self._unrolled):
                new = self.literals(formula, range(len(known), end))
            self._gates_per_state = max(self._gates_per_state, (self.circuit.count - gates) // len(new))
            known = self._in_states[formula] = np.concatenate([known, new])
        return known[start:stop]

    @property
    def cheap_states(self) -> int:
        """How many more states can be grounded for about the fixed cost of doing so at all."""
        tuples = sum(len(self.relations.table(name, 0).literals) for name in self.relations.bounds)
        return max(1, _CHEAP_GATES // max(self._gates_per_state, 10 * tuples, 1))

    def lasso(self, length: int) -> Ints:
        """Literals that make the trace a lasso of so many states. Lengths may be tried in any order."""
        self.grounder.horizon = Horizon(length, self._lasso.loops(length))
        self._make_states(length)
        for step in self._steps:
            self._require_step(step, length)
        # A step that looks back sees more of the past on each lap, so it is not done with yet.
        looping = [each for each in self._lasting if each not in self._steps or _timing(each).past]
        beyond = [_timing(each).ahead for each in self._lasting]
        beyond += [_timing(each).ahead + 1 - length for each in self._first]
        return np.concatenate([*map(self._ground, looping), self._lasso.closed(length, max([0, *beyond]))])

    def prefix(self, length: int) -> Ints:
        """Literals that make so many states a possible start of a trace, which need not go on.

        The steps stay required, so no shorter prefix can be asked for after this, or after a lasso.
        """
        self.grounder.horizon = Horizon(length, None)
        self._make_states(length)
        for step in self._steps:
            self._require_step(step, length - _timing(step).ahead)
        others = [each for each in self._lasting if each not in self._steps and not _is_promise(each.formula)]
        return np.concatenate([filled(0, 0), *map(self._ground, others)])

    def solution(self, valuation: Valuation) -> Solution:
        horizon, bounds = self.grounder.horizon, self.problem.bounds

        def read(state: int, mutable: bool) -> dict[str, Rows]:
            names = [bound.relation.name for bound in bounds if bound.relation.mutable == mutable]
            return {
                name: read_rows(self.atoms, self.relations.table(name, state), valuation) for name in names
            }

        static = read(0, False)
        loop = None if horizon.loops is None else int(valuation(horizon.loops).argmax())
        return Solution(tuple({**static, **read(state, True)} for state in range(horizon.states)), loop)

    @property
    def sites(self) -> list[Site]:
        return self.grounder.timeless.sites + self._unrolled.sites + self.grounder.horizon.sites

    def site_bindings(self, site: Site, row: int, valuation: Valuation) -> dict[Node, Rows]:
        """The values of a site's free variables in one of its rows."""
        values = {}
        for name in site.bindings.variables:
            if name not in (STATE, LAP):
                held, source = site.bindings.column(name)[[row]], site.bindings.source(name)
                if source is None:
                    values[name] = frozenset({tuple(read_atoms(self.atoms, held, valuation))})
                else:
                    values[name] = read_rows(self.atoms, source.spread(held), valuation)
        return values

    def _make_states(self, count: int) -> None:
        for state in range(count):
            for name in self.relations.bounds:
                self.relations.table(name, state)

    def _ground(self, constraint: Constraint) -> Ints:
        with _blaming(constraint):
            return self.literals(constraint.formula)

    def _require_step(self, step: Constraint, states: int) -> None:
        if states > self._steps[step]:
            with _blaming(step):
                self.circuit.require(self.in_states(step.formula.args[0], self._steps[step], states))
            self._steps[step] = states

    def _require_first_state(self, constraints: list[Constraint]) -> None:
        """Simple constraints go first, so that the tuples they force are constants in the others."""
        tiers = [_tier(each.formula) for each in constraints]
        for tier in sorted(set(tiers)):
            if tier and "settle" not in self.grounder.disabled and self.relations.settle(self.cnf.settled):
                self.grounder.timeless.memo.clear()
            for constraint, its_tier in zip(constraints, tiers, strict=True):
                if its_tier == tier:
                    self.circuit.require(self._ground(constraint))


@contextmanager
def _blaming(constraint: Constraint) -> Iterator[None]:
    try:
        yield
    except TooLarge as limit:
        limit.span = limit.span or constraint.span
        raise


def _timing(constraint: Constraint) -> Timing:
    return constraint.formula.timing or Timing(0, 0, False)


def _is_promise(formula: Node) -> bool:
    """Whether it is `eventually F` or `always eventually F`, which no prefix can break."""
    return formula.op is Op.EVENTUALLY or (formula.op is Op.ALWAYS and _is_promise(formula.args[0]))


def _tier(formula: Node) -> int:
    """0 for a statement about bare relations, 1 if it may pin one to a plain expression, else 2."""
    atom = formula.args[0] if formula.op is Op.NOT else formula
    if atom.op not in (Op.SOME, Op.IN, Op.EQUAL):
        return 2
    if all(arg.op is Op.RELATION for arg in atom.args):
        return 0
    return (
        2
        if any(term.op in BINDERS or Op.CLOSURE <= term.op <= Op.CLOSURE_ABOVE for term in terms([atom]))
        else 1
    )


def _stored_as_bits(problem: Problem, always: bool) -> set[str]:
    candidates = [bound for bound in problem.bounds if stored_column(bound, 0) is not None]
    if always or not candidates:
        return {bound.relation.name for bound in candidates}
    summed = [node for node in terms(each.formula for each in problem.constraints) if node.op is Op.SUM]
    in_arithmetic = {node.data for node in terms(summed) if node.op is Op.RELATION}
    limits = {True: _MOST_ATOMS_IN_ARITHMETIC, False: _MOST_ATOMS}
    return {
        bound.relation.name
        for bound in candidates
        if stored_column(bound, limits[bound.relation in in_arithmetic]) is not None
    }
