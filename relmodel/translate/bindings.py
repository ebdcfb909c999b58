"""All the live bindings of a term's variables, as one array."""

import numpy as np

from relmodel.circuit.arrays import Flags, Ints, classify, columns, filled, reserve
from relmodel.kernel.build import variable
from relmodel.kernel.nodes import Node
from relmodel.translate.table import Table

# The place in the trace is bound like any variable. A lap is one more trip around the loop.
STATE = variable(0, "(state)")
LAP = variable(0, "(lap)")


class Bindings:
    """`cells` [rows, variables] holds atoms. For a variable with a `source`, it holds rows of that table."""

    __slots__ = ("_projections", "cells", "key", "sources", "variables")

    def __init__(self, variables: tuple[Node, ...], cells: Ints, sources: tuple[Table | None, ...]) -> None:
        self.variables, self.cells, self.sources = variables, cells, sources
        self.key = (variables, tuple(map(id, sources)), len(cells), cells.tobytes())
        self._projections: dict[tuple[frozenset[Node], int], tuple[Bindings, Ints | None]] = {}

    @classmethod
    def at(cls, states: Ints) -> "Bindings":
        return cls((STATE, LAP), columns(states, np.zeros_like(states)), (None, None))

    def __len__(self) -> int:
        return len(self.cells)

    def column(self, name: Node) -> Ints:
        return self.cells[:, self.variables.index(name)] if name in self.variables else filled(len(self), 0)

    def source(self, name: Node) -> Table | None:
        return self.sources[self.variables.index(name)]

    def take(self, rows: Ints | Flags) -> "Bindings":
        return Bindings(self.variables, self.cells[rows], self.sources)

    def bind(
        self, name: Node, values: Ints, rows: Ints | None = None, source: Table | None = None
    ) -> "Bindings":
        """Take these rows, and give a variable its values in them."""
        reserve(len(values) * len(self.variables) // 4)
        kept = [place for place, other in enumerate(self.variables) if other is not name]
        variables, cells, sources = self._only(kept)
        cells = columns(cells if rows is None else cells[rows], values)
        return Bindings((*variables, name), cells, (*sources, source))

    def project(self, node: Node) -> tuple["Bindings", Ints | None]:
        """The different bindings of what the node depends on, and which one each row is, if not itself."""
        laps = node.timing.past if node.timing else -1
        if (known := self._projections.get((node.free, laps))) is None:
            known = self._projections[node.free, laps] = self._project(node.free, laps)
        return known

    def _project(self, free: frozenset[Node], laps: int) -> tuple["Bindings", Ints | None]:
        kept = [
            place
            for place, name in enumerate(self.variables)
            if name in free or (name is STATE and laps >= 0) or (name is LAP and laps > 0)
        ]
        if len(kept) == len(self.variables) and laps <= 0:
            return self, None
        variables, cells, sources = self._only(kept)
        if laps > 0:
            # With n nested past operators, every lap after the n-th is like the n-th.
            cells[:, variables.index(LAP)] = np.minimum(self.column(LAP), laps)
        if len(cells) == 1:
            return Bindings(variables, cells, sources), None
        cells, index = classify(cells) if kept else (cells[:1], filled(len(cells), 0))
        return Bindings(variables, cells, sources), index

    def _only(self, kept: list[int]) -> tuple[tuple[Node, ...], Ints, tuple[Table | None, ...]]:
        variables, sources = tuple(self.variables[i] for i in kept), tuple(self.sources[i] for i in kept)
        return variables, self.cells.take(kept, axis=1), sources
