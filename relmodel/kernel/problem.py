"""A question for the solver, and the shape of an answer."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Literal, NamedTuple

from relmodel.kernel.nodes import Atom, Node, Relation, Row
from relmodel.source import Span

Rows = frozenset[Row]


class Column(NamedTuple):
    """The atoms that a column may hold: those listed, and a range that may be far too wide to list."""

    atoms: tuple[Atom, ...] = ()
    integers: range = range(0)

    @property
    def size(self) -> int:
        return len(self.atoms) + max(0, self.integers.stop - self.integers.start)


Box = tuple[Column, ...]


class Bound(NamedTuple):
    """A relation holds all of `lower`, and may hold any tuple of its `boxes`, in every state.

    `determined` lists columns that the other columns fix: no two tuples differ there alone. It is part
    of the bound, and lets such a column cost less, for instance bits instead of an atom per integer.

    `role` says what the relation is to a reader. Shrinking counts the atoms of each "set" and the
    tuples of each "field"; "parameter" and "witness" relations stand for quantified variables.
    """

    relation: Relation
    lower: tuple[Row, ...] = ()
    boxes: tuple[Box, ...] = ()
    determined: tuple[int, ...] = ()
    role: Literal["set", "field", "parameter", "witness", "hidden"] = "field"
    label: str = ""  # what to call it in a message; for a witness, its variable's name

    def upper(self) -> Iterator[Row]:
        """Every tuple that the relation may hold, perhaps more than once."""
        yield from self.lower
        for box in self.boxes:
            yield from product(*((*column.atoms, *column.integers) for column in box))


class Constraint(NamedTuple):
    """A closed formula that must hold in the first state. `label` says what it is, in a user's words.

    The "goal" is a run's body or a check's negated claim. A "declaration" is implicit in a signature
    or field, and a "scope" constraint limits a size where bounds alone cannot.
    """

    formula: Node
    span: Span
    kind: Literal["goal", "fact", "declaration", "scope"]
    label: str = ""


class Steps(NamedTuple):
    """How many states a trace may have; `most` is None for traces of any length."""

    least: int
    most: int | None


class Problem(NamedTuple):
    """`atoms` lists every atom that is not an integer. `steps` is None for a static problem.

    `parameters` are the variables of a run's parameters, and `spans` says where terms were written.
    """

    atoms: tuple[str, ...]
    bounds: tuple[Bound, ...]
    constraints: tuple[Constraint, ...]
    steps: Steps | None = None
    parameters: tuple[Node, ...] = ()
    spans: Mapping[Node, Span] = {}


class Solution(NamedTuple):
    """The value of every relation, by name, in each state.

    The last state steps back to state `loop`. That is None for a static solution, and for a prefix
    that cannot go on.
    """

    states: tuple[Mapping[str, Rows], ...]
    loop: int | None = None


class TooLarge(Exception):
    """A limit was passed. `terms` are the culprit and the terms around it, innermost first."""

    def __init__(self, reason: str, *terms: Node) -> None:
        super().__init__(reason)
        self.reason = reason
        self.terms = list(terms)
        self.span: Span | None = None  # the constraint that they are in
