"""Rules for the temporal operators.

A term that only looks a few states ahead reads the states after the last one directly: `lasso` makes
those equal to the states of the loop. So its circuit is the same for traces of every length.

Any other term follows the loop. One with n nested past operators tells apart n further laps of the
loop, after which it repeats (Latvala, Biere, Heljanko and Junttila's virtual unrolling).
"""

import numpy as np

from relmodel.circuit import words
from relmodel.circuit.arrays import Ints, classify, columns, filled, runs
from relmodel.circuit.gates import FALSE, TRUE
from relmodel.kernel.nodes import FORMULA, NUMBER, Node, Op
from relmodel.translate.bindings import LAP, STATE, Bindings
from relmodel.translate.grounder import Grounder, Rule
from relmodel.translate.table import Table, collect


def _step(grounder: Grounder, node: Node, bindings: Bindings) -> Ints | words.Words | Table:
    (arg,), circuit, loops = node.args, grounder.circuit, grounder.horizon.loops
    states, count = bindings.column(STATE), len(bindings)
    if loops is None or grounder.horizon_of(node) is grounder.timeless:
        ground = {FORMULA: grounder.formula, NUMBER: grounder.number}.get(node.arity, grounder.table)
        return ground(arg, bindings.bind(STATE, states + 1))  # type: ignore[return-value]
    last = states == len(loops) - 1
    owners, targets = runs(np.where(last, 0, states + 1), np.where(last, len(loops), 1))
    guards = np.where(last[owners], loops[targets % len(loops)], TRUE)
    following = bindings.bind(STATE, targets, owners).bind(LAP, (bindings.column(LAP) + last)[owners])
    if node.arity == FORMULA:
        return circuit.select_by(owners, guards, grounder.formula(arg, following), count)
    if node.arity == NUMBER:
        return words.select_by(circuit, owners, guards, grounder.number(arg, following), count)
    table = grounder.table(arg, following)
    cells = columns(owners[table.owners], table.cells[:, 1:])
    return collect(circuit, cells, circuit.both(table.literals, guards[table.owners]), count)


class _Timeline:
    """The bindings of a temporal term, carried to every place in the trace."""

    def __init__(self, grounder: Grounder, node: Node, bindings: Bindings) -> None:
        assert node.timing is not None
        self.grounder, self.loops = grounder, grounder.horizon.loops
        self.states, self.laps = bindings.column(STATE), bindings.column(LAP)
        zeros = filled(len(bindings), 0)
        untimed = bindings.bind(STATE, zeros).bind(LAP, zeros)
        cells, self.classes = classify(untimed.cells)
        laps = 1 if self.loops is None else node.timing.past + 1
        length = max(grounder.horizon.states, int(self.states.max()) + 1)
        self.shape = (len(cells), laps, length)
        owners, places = runs(filled(len(cells), 0), filled(len(cells), laps * length))
        cells = columns(cells[owners, :-2], places % length, places // length)
        self.everywhere = Bindings(untimed.variables, cells, untimed.sources)

    def values(self, formula: Node) -> Ints:
        """-> [bindings, laps, states]"""
        return self.grounder.formula(formula, self.everywhere).reshape(self.shape)

    def asked(self, values: Ints) -> Ints:
        """[bindings, laps, states] -> [rows], at the places that the term was asked for."""
        return values[self.classes, self.laps, self.states]

    def at_loop(self, values: Ints) -> Ints:
        """[bindings, states] -> [bindings], in the state that follows the last."""
        assert self.loops is not None
        count, length = values.shape
        owners = np.arange(count).repeat(length)
        return self.grounder.circuit.select_by(owners, np.tile(self.loops, count), values.ravel(), count)

    def previous(self, values: Ints, lap: int, state: int) -> Ints:
        """[bindings, laps, states] -> [bindings], one place earlier."""
        earlier = values[:, lap, state - 1] if state else filled(len(values), FALSE)
        if self.loops is None or lap == 0:
            return earlier
        return self.grounder.circuit.choose(self.loops[[state]], values[:, lap - 1, -1], earlier)


def _future(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    """All four operators are `until`, or its negation over negated operands."""
    circuit, line = grounder.circuit, _Timeline(grounder, node, bindings)
    sign = int(node.op in (Op.ALWAYS, Op.RELEASES))
    goal = line.values(node.args[-1]) ^ sign
    meanwhile = line.values(node.args[0]) ^ sign if len(node.args) == 2 else filled(line.shape, TRUE)
    count, laps, length = line.shape
    result = filled(line.shape, FALSE)

    def sweep(lap: int, later: Ints) -> None:
        for state in reversed(range(length)):
            later = circuit.either(goal[:, lap, state], circuit.both(meanwhile[:, lap, state], later))
            result[:, lap, state] = later

    sweep(laps - 1, circuit.inputs(count) if line.loops is None else filled(count, FALSE))
    if line.loops is not None:
        # A sweep that starts from false is right up to the loop's first state, and so feeds a second one.
        if (line.states[line.laps == laps - 1] > 0).any():
            sweep(laps - 1, line.at_loop(result[:, laps - 1]))
        for lap in reversed(range(laps - 1)):
            sweep(lap, line.at_loop(result[:, lap + 1]))
    return line.asked(result) ^ sign


def _past(grounder: Grounder, node: Node, bindings: Bindings) -> Ints:
    circuit, line = grounder.circuit, _Timeline(grounder, node, bindings)
    operands = [line.values(arg) for arg in node.args]
    result = filled(line.shape, FALSE)
    for lap, state in np.ndindex(line.shape[1:]):
        if node.op is Op.BEFORE:
            result[:, lap, state] = line.previous(operands[0], lap, state)
        else:
            meanwhile, anchor = (operand[:, lap, state] for operand in operands)
            result[:, lap, state] = circuit.either(
                anchor, circuit.both(meanwhile, line.previous(result, lap, state))
            )
    return line.asked(result)


RULES: dict[Op, Rule] = {
    **dict.fromkeys((Op.AFTER, Op.PRIME), _step),
    **dict.fromkeys((Op.ALWAYS, Op.EVENTUALLY, Op.UNTIL, Op.RELEASES), _future),
    **dict.fromkeys((Op.BEFORE, Op.SINCE), _past),
}
