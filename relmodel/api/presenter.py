"""From the engine's solution to an instance in the model's own words."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, cast

from relmodel.api.naming import name_atoms
from relmodel.api.schema import schema_of
from relmodel.api.subject import Found
from relmodel.engine.outcome import Outcome
from relmodel.engine.recheck import evaluator_for
from relmodel.explain.values import Values
from relmodel.explain.why import why_false
from relmodel.instance import Atom, Instance, Rows, State
from relmodel.kernel.evaluate import Evaluator
from relmodel.kernel.problem import Bound, Problem, Solution, TooLarge
from relmodel.lower import Lowered
from relmodel.model import Command, Model
from relmodel.workers.job import Stopped

if TYPE_CHECKING:
    from relmodel.api.events import Events

_MOST_EXPLAINED = 100  # counterexamples of one command


class Presenter:
    """Presents the solutions of one command."""

    def __init__(self, model: Model, command: Command, lowered: Lowered, explain: bool = False) -> None:
        self._explain = explain
        self._explained = 0
        self._model = model
        self._command = command
        self._lowered = lowered
        self._schema = schema_of(model, lowered.legend)
        self._shown = [entry.label for entry in self._schema.entries]
        legend = lowered.legend
        self._needed = dict.fromkeys(
            [
                *self._shown,
                *(sig.label for sig in legend.sigs),
                *(label for order in legend.orders for label in (order.first, order.next)),
            ]
        )

    def present(self, outcome: Outcome, solution: Solution) -> Found:
        """`solution` is the outcome's instance or its stuck prefix."""
        problem = outcome.problem
        evaluator = evaluator_for(problem, solution)
        states = [self._values(evaluator, state, time) for time, state in enumerate(solution.states)]
        naming = name_atoms(self._lowered.legend, problem.atoms, states)
        names = cast(Mapping[Atom, Atom], naming.names)

        def renamed(rows: Rows) -> Rows:
            return frozenset(tuple(map(names.get, row, row)) for row in rows)

        witnesses = _witnesses(problem, solution.states[0])
        shown = {signature.label for signature in self._schema.signatures}
        instance = Instance(
            self._schema,
            {name: sig for name, sig in naming.sigs.items() if sig in shown},
            [{label: renamed(state[label]) for label in self._shown} for state in states],
            solution.loop,
            {name: renamed(solution.states[0][bound.relation.name]) for name, bound in witnesses.items()},
            self._labels(outcome, solution, naming.names) if problem.steps else (),
            outcome.broken_at,
            stuck=solution is outcome.stuck,
            divides_by_zero=outcome.divides_by_zero,
        )
        if self._command.kind == "check" and (self._explain or self._explained < _MOST_EXPLAINED):
            self._explained += 1
            values = Values(self._lowered, problem, solution, instance, naming.names)
            instance = instance.explained(
                why_false(self._command.body, values, self._model.sources, self._explain)
            )
        arities = {name: bound.relation.arity for name, bound in witnesses.items()}
        return Found(instance, solution.states, naming.names, arities)

    def _labels(
        self, outcome: Outcome, solution: Solution, names: Mapping[str, str]
    ) -> tuple[tuple[str, ...], ...]:
        from relmodel.api.labels import Reader

        return self._events.labels(Reader(outcome.problem, solution, names))

    @cached_property
    def _events(self) -> "Events":
        from relmodel.api.events import Events

        return Events(self._model, self._command, self._lowered)

    def _values(self, evaluator: Evaluator, state: State, time: int) -> State:
        derived = self._lowered.derived
        try:
            return {
                label: cast(Rows, evaluator.value(derived[label], {}, time))
                if label in derived
                else state[label]
                for label in self._needed
            }
        except TooLarge as error:
            raise Stopped(f"there is an instance, but it is too large to list: {error.reason}") from None


def _witnesses(problem: Problem, state: State) -> dict[str, Bound]:
    """By name, parameters first. A second variable called `a` becomes `a_2`."""
    named: dict[str, Bound] = {}
    for role in ("parameter", "witness"):
        for bound in problem.bounds:
            if bound.role == role and bound.relation.name in state:
                name = label = bound.label or bound.relation.name
                repeats = 1
                while name in named:
                    repeats += 1
                    name = f"{label}_{repeats}"
                named[name] = bound
    return named
