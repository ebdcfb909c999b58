"""The rows to blame for a formula's value, found with the evaluator."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

from relmodel.instance.given import Offence
from relmodel.kernel.build import make, negation
from relmodel.kernel.evaluate import Evaluator
from relmodel.kernel.nodes import Atom, Node, Op, Row
from relmodel.kernel.problem import Rows, Solution, TooLarge
from relmodel.lower.data import Data

_MOST_ROWS = 8  # of one offence that is about some variables' values


class Blame:
    """`solution` is the one that `evaluator` reads."""

    def __init__(self, evaluator: Evaluator, solution: Solution, data: Data) -> None:
        self._evaluator, self._places = evaluator, data.places
        self._states = len(solution.states)
        self._ranks: dict[Atom, int] = {atom: rank for rank, atom in enumerate(data.atoms)}

    def offences(self, formula: Node, value: bool) -> Iterator[Offence]:
        """Why the formula has this value, in the data's order. Two atoms are reported in one order only."""
        seen = set()
        with suppress(TooLarge):
            for offence in self._causes(formula, value, {}, 0):
                key = (frozenset(offence.values.values()), offence.rows, offence.state)
                if key not in seen:
                    seen.add(key)
                    yield offence

    def _causes(self, node: Node, value: bool, bindings: Mapping[Node, Rows], time: int) -> Iterator[Offence]:
        def evaluated(term: Node, when: int = time) -> object:
            return self._evaluator.value(term, bindings, when)

        match node.op, value:
            case Op.NOT, _:
                yield from self._causes(node.args[0], not value, bindings, time)
            case (Op.AND, False) | (Op.OR, True):
                for part in node.args:
                    if evaluated(part) == value:
                        yield from self._causes(part, value, bindings, time)
            case (Op.AND | Op.OR, _) if node.args:
                yield from self._causes(node.args[-1], value, bindings, time)  # an implication's conclusion
            case (Op.ALL, False) | (Op.EXISTS, True):
                variable, domain, body = node.args
                culprits = make(Op.COMPREHENSION, variable, domain, body if value else negation(body))
                for row in self._sorted(evaluated(culprits)):
                    yield from self._causes(body, value, {**bindings, variable: frozenset([row])}, time)
            case (Op.ALWAYS, False) | (Op.EVENTUALLY, True):
                times = range(time, time + self._states * (2 + node.timing.past if node.timing else 1))
                first = next(when for when in times if evaluated(node.args[0], when) == value)
                for offence in self._causes(node.args[0], value, bindings, first):
                    yield offence if offence.state is not None else offence._replace(state=first)
            case _:
                rows = [row for term in _culpable(node, value) for row in self._sorted(evaluated(term))]
                if bindings:
                    yield self._offence(bindings, rows[:_MOST_ROWS])
                else:
                    yield from (self._offence({}, [row]) for row in rows)

    def _offence(self, bindings: Mapping[Node, Rows], rows: list[Row]) -> Offence:
        values = {variable.data.name: next(iter(value)) for variable, value in bindings.items()}
        whole = [(*value, *row) for value in values.values() for row in rows] if values else rows
        places = [self._places[row] for row in whole if row in self._places and (len(row) > 1 or not values)]
        if not places or len(values) > 1:
            atoms = [(atom,) for row in values.values() or rows for atom in row]
            places = [self._places[atom] for atom in atoms if atom in self._places]
        return Offence(values, tuple(rows), tuple(dict.fromkeys(places)))

    def _sorted(self, rows: object) -> list[Row]:
        last = len(self._ranks)
        return sorted(cast(Rows, rows), key=lambda row: [(self._ranks.get(a, last), str(a)) for a in row])


def _culpable(node: Node, value: bool) -> list[Node]:
    """The sets whose tuples give a test on sets this value."""
    match node.op, value:
        case Op.IN, False:
            return [make(Op.DIFFERENCE, *node.args)]
        case Op.EQUAL, False:
            return [make(Op.DIFFERENCE, *node.args), make(Op.DIFFERENCE, *node.args[::-1])]
        case (Op.SOME, True) | (Op.LONE | Op.ONE, False):
            return [node.args[0]]
    return []
