"""The walk over a term: project the bindings onto what the term depends on, then apply its rule once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from relmodel.circuit.arrays import Ints, Overflow
from relmodel.circuit.words import Words
from relmodel.kernel.extent import Extents
from relmodel.kernel.nodes import Node, Op
from relmodel.kernel.problem import TooLarge
from relmodel.translate.bindings import Bindings
from relmodel.translate.relations import Relations
from relmodel.translate.table import Table, View

Rule = Callable[["Grounder", Node, Bindings], Any]


class Site(NamedTuple):
    """A quantifier too large to expand. Where `found` is false, it may still have a witness."""

    node: Node
    bindings: Bindings
    horizon: "Horizon"
    found: Ints
    tried: set[tuple[int, object]]


class Horizon:
    """The shape of the trace, and what was grounded for that shape.

    `loops` [states] says which state follows the last. With None the trace is a prefix: nothing is known
    of what comes after it.
    """

    def __init__(self, states: int, loops: Ints | None) -> None:
        self.states, self.loops = states, loops
        self.memo: dict[object, tuple[Any, Bindings]] = {}
        self.sites: list[Site] = []


class Grounder:
    """Each method takes bindings with at least one row, and gives a value for each row."""

    def __init__(
        self, relations: Relations, extents: Extents, rules: Mapping[Op, Rule], disabled: frozenset[str]
    ) -> None:
        self.relations, self.extents, self.disabled = relations, extents, disabled
        self.atoms, self.circuit = relations.atoms, relations.atoms.circuit
        self.timeless = Horizon(0, None)  # for the terms that are the same in a trace of any shape
        self.horizon = Horizon(1, None)
        self._rules = rules

    def formula(self, node: Node, bindings: Bindings) -> Ints:
        literals, index = self._value(node, bindings)
        return literals if index is None else literals[index]  # type: ignore[no-any-return]

    def number(self, node: Node, bindings: Bindings) -> Words:
        value, index = self._value(node, bindings)
        return value if index is None else value.take(index)  # type: ignore[no-any-return]

    def view(self, node: Node, bindings: Bindings) -> View:
        return View(*self._value(node, bindings))

    def table(self, node: Node, bindings: Bindings) -> Table:
        return self.view(node, bindings).spread()

    @contextmanager
    def within(self, horizon: Horizon) -> Iterator[None]:
        current, self.horizon = self.horizon, horizon
        try:
            yield
        finally:
            self.horizon = current

    def horizon_of(self, node: Node) -> Horizon:
        return self.timeless if node.timing is None or node.timing.local else self.horizon

    def _value(self, node: Node, bindings: Bindings) -> tuple[Any, Ints | None]:
        own, index = bindings.project(node)
        memo = self.horizon_of(node).memo
        if (known := memo.get((node, own.key))) is None:
            try:
                # The bindings are kept too, since the key names their sources by identity.
                known = memo[node, own.key] = self._rules[node.op](self, node, own), own
            except Overflow as overflow:
                raise TooLarge(f"this needs {overflow}", node) from None
            except MemoryError:
                raise TooLarge("this needs more memory than there is", node) from None
            except TooLarge as limit:
                limit.terms.append(node)
                raise
        return known[0], index
