"""Labels such as `enter[Worker$1]`: the arguments with which an event makes a step of a trace."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple, cast

from relmodel.engine.outcome import Settings
from relmodel.engine.search import find_witness
from relmodel.instance import Atom, Rows
from relmodel.kernel import build
from relmodel.kernel.evaluate import Evaluator
from relmodel.kernel.nodes import TRUE, Node, Op
from relmodel.kernel.problem import Problem, Solution, TooLarge
from relmodel.model import Function

MOST_VALUES = 1_024  # tried one by one for a variable; past that, the oracle is asked for one that works
MOST_LABELS = 8  # of one event in one step


class Condition(NamedTuple):
    formula: Node


class Binder(NamedTuple):
    variable: Node
    domain: Node
    scalar: bool


Path = tuple[Condition | Binder, ...]


class Event(NamedTuple):
    """A call, which makes a step if `path` leads to it. `chosen` says that a step can be made without it."""

    function: Function
    arguments: tuple[Node, ...]
    path: Path
    chosen: bool


class Reader:
    """Reads events off one trace. `names` are those of its atoms, in reading order."""

    def __init__(self, problem: Problem, solution: Solution, names: Mapping[str, str]) -> None:
        self.steps = len(solution.states) - (solution.loop is None)
        self._oracle = partial(find_witness, problem, Settings(), solution)
        self._evaluator = Evaluator(solution, self._oracle)
        self._names = names
        self._ranks: dict[Atom, int] = {atom: rank for rank, atom in enumerate(names)}

    def labels(self, event: Event, time: int) -> list[str]:
        try:
            return [
                self._label(event, bindings, time)
                for bindings in islice(self._follow(event.path, {}, time), MOST_LABELS)
            ]
        except TooLarge:
            return []  # a trace is worth showing without a label

    def _follow(self, path: Path, bindings: dict[Node, Rows], time: int) -> Iterator[dict[Node, Rows]]:
        if not path:
            yield bindings
        elif isinstance(step := path[0], Binder):
            for value in self._candidates(step, path, bindings, time):
                yield from self._follow(path[1:], bindings | {step.variable: value}, time)
        elif self._evaluator.value(step.formula, bindings, time):
            yield from self._follow(path[1:], bindings, time)

    def _candidates(self, binder: Binder, path: Path, bindings: dict[Node, Rows], time: int) -> list[Rows]:
        size = cast(int, self._evaluator.value(build.make(Op.COUNT, binder.domain), bindings, time))
        if binder.scalar and size <= MOST_VALUES:
            rows = cast(Rows, self._evaluator.value(binder.domain, bindings, time))
            return [frozenset([row]) for row in self._sorted(rows)]
        possible = as_formula(path)
        free = {variable: rows for variable, rows in bindings.items() if variable in possible.free}
        witness = self._oracle(possible, free, time)
        return [] if witness is None else [witness]

    def _label(self, event: Event, bindings: dict[Node, Rows], time: int) -> str:
        values = [self._evaluator.value(argument, bindings, time) for argument in event.arguments]
        name = event.function.name
        return f"{name}[{', '.join(map(self._spell, values))}]" if values else name

    def _spell(self, value: int | Rows) -> str:
        if isinstance(value, int):
            return str(value)
        rows = [
            "->".join(self._names.get(str(atom), str(atom)) for atom in row) for row in self._sorted(value)
        ]
        return rows[0] if len(rows) == 1 else "{" + ", ".join(rows) + "}"

    def _sorted(self, rows: Rows) -> list[tuple[Atom, ...]]:
        unnamed = len(self._ranks)
        return sorted(
            rows,
            key=lambda row: [(self._ranks.get(atom, unnamed), isinstance(atom, str), atom) for atom in row],
        )


def as_formula(path: Path) -> Node:
    formula = TRUE
    for step in reversed(path):
        if isinstance(step, Binder):
            formula = build.make(
                Op.EXISTS if step.scalar else Op.SOME_SET, step.variable, step.domain, formula
            )
        else:
            formula = build.conjunction([step.formula, formula])
    return formula
