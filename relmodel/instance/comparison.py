"""What comparing two versions of a model finds, and what becomes of a model's mutants, as plain data."""

from typing import Literal, NamedTuple

from relmodel.instance.explanation import Cause
from relmodel.instance.instance import Instance
from relmodel.instance.result import Searched
from relmodel.source import Span


class Direction(NamedTuple):
    """Whether one version allows an instance that the other forbids. SAT means that it does."""

    allowing: str
    forbidding: str
    verdict: Literal["SAT", "UNSAT", "UNKNOWN"] = "UNKNOWN"
    searched: Searched | None = None
    instance: Instance | None = None  # its `why` follows the first of `broken`
    broken: tuple[Cause, ...] = ()  # the constraints of the forbidding version that the instance breaks
    reason: str = ""  # why the verdict is UNKNOWN


class Comparison(NamedTuple):
    only_old: Direction
    only_new: Direction

    @property
    def agree(self) -> bool:
        return all(direction.verdict == "UNSAT" for direction in self)

    @property
    def differ(self) -> bool:
        return any(direction.verdict == "SAT" for direction in self)


class Mutant(NamedTuple):
    """The model with `replacement` for the text at `span`. An empty replacement drops a conjunct."""

    span: Span
    replacement: str
    status: Literal["killed", "equivalent", "survived", "undecided"]
    killed_by: str = ""  # the name of a command that notices it
    test: str = ""  # for a survivor, a command that would, to be added to the file
    boundary: str = ""  # for a comparison of numbers, the case that no command tries, as a formula
    reason: str = ""  # why it is undecided, or why a survivor has no test
