"""The values of a model's expressions in one solution, and how to spell them."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast

from relmodel.engine.outcome import Settings
from relmodel.engine.search import find_witness
from relmodel.instance import Atom, Instance, Rows
from relmodel.kernel import build
from relmodel.kernel.evaluate import Evaluator
from relmodel.kernel.nodes import NUMBER, Node, Op
from relmodel.kernel.problem import Problem, Solution
from relmodel.lower import Lowered
from relmodel.lower.formulas import exists
from relmodel.lower.terms import Names
from relmodel.model import Expr, Var

_MOST_TRIED = 256  # values of a variable; past that, a solver is asked for one that works
_MOST_LISTED = 10_000
_MOST_SHOWN = 6


class Place(NamedTuple):
    """Where an expression is read: the terms for its names, their variables' values, and the time."""

    terms: Mapping[Var, Node] = {}
    bindings: Mapping[Node, Rows] = {}
    time: int = 0

    def later(self, steps: int) -> "Place":
        return self._replace(time=self.time + steps)


class Values:
    """`instance` is the solution as the user sees it, and `names` maps the solution's atoms to its own."""

    def __init__(
        self,
        lowered: Lowered,
        problem: Problem,
        solution: Solution,
        instance: Instance,
        names: Mapping[str, str],
    ) -> None:
        self.instance = instance
        self._lowered = lowered
        self._names = cast(Mapping[Atom, Atom], names)
        self._oracle = partial(find_witness, problem, Settings(), solution)
        self._evaluator = Evaluator(solution, self._oracle)
        self._witnesses = [
            (bound.label, solution.states[0][bound.relation.name])
            for bound in problem.bounds
            if bound.role in ("witness", "parameter") and bound.relation.name in solution.states[0]
        ]

    def term(self, expr: Expr, place: Place) -> Node:
        return self._lowered.term(expr, place.terms)

    def holds(self, formula: Expr, place: Place) -> bool:
        return bool(self._value(self.term(formula, place), place))

    def rows(self, term: Node, place: Place) -> Rows | None:
        """None for a set that is too large to list."""
        if term.arity == NUMBER:
            return frozenset({(cast(int, self._value(term, place)),)})
        if cast(int, self._value(build.make(Op.COUNT, term), place)) > _MOST_LISTED:
            return None
        return cast(Rows, self._value(term, place))

    def inside(self, expr: Expr, place: Place) -> tuple[Expr, Place]:
        """The body of a `let` or a call, and where that is read."""
        if expr.op == "let":
            return expr.args[1], place._replace(
                terms={**place.terms, expr.value: self.term(expr.args[0], place)}
            )
        terms = {
            name: self.term(arg, place) for name, arg in zip(expr.value.parameters, expr.args, strict=True)
        }
        return expr.value.body, place._replace(terms=terms)

    def case(self, quantifier: Expr, truth: bool, place: Place) -> Place | None:
        """Values of the variables for which the body is `truth`: the witnesses, if those will do."""
        binders, names = self._lowered.terms.declare(quantifier.decls, Names(place.terms))
        place = place._replace(terms=names.values)
        body = self.term(quantifier.args[0], place)
        wanted = body if truth else build.negation(body)
        for index, binder in enumerate(binders):
            rest = exists(binders[index:], wanted)
            fits = build.conjunction([build.make(Op.IN, binder.variable, binder.domain), rest.args[2]])
            for value in self._candidates(rest, binder.scalar, place):
                trial = place._replace(bindings={**place.bindings, binder.variable: value})
                if self._value(fits, trial):
                    place = trial
                    break
            else:
                return None
        return place

    def is_shown(self, name: str, rows: Rows) -> bool:
        """Whether the instance already gives this name this value."""
        return self.instance.witnesses.get(name) == self._renamed(rows)

    def spelled(self, rows: Rows, braces: bool = True) -> str:
        """Without `braces`, a single tuple stands bare."""
        items = ["->".join(map(str, row)) for row in self.instance.ordered(self._renamed(rows))]
        if len(items) == 1 and not braces:
            return items[0]
        return "{" + ", ".join(items[:_MOST_SHOWN] + ["..."] * (len(items) > _MOST_SHOWN)) + "}"

    def _candidates(self, binder: Node, scalar: bool, place: Place) -> Iterator[Rows]:
        variable, domain, _ = binder.args
        for name, rows in self._witnesses:
            fitting = all(len(row) == variable.arity for row in rows) and (len(rows) == 1 or not scalar)
            if name == variable.data.name and fitting:
                yield rows
        atoms = self.rows(domain, place) if scalar else None
        if atoms is not None and len(atoms) <= _MOST_TRIED:
            yield from (
                frozenset([row]) for row in sorted(atoms, key=lambda row: (isinstance(row[0], str), row))
            )
            return
        free = {name: rows for name, rows in place.bindings.items() if name in binder.free}
        if (witness := self._oracle(binder, free, place.time)) is not None:
            yield witness

    def _value(self, term: Node, place: Place) -> bool | int | Rows:
        return self._evaluator.value(term, place.bindings, place.time)

    def _renamed(self, rows: Rows) -> Rows:
        return frozenset(tuple(map(self._names.get, row, row)) for row in rows)
