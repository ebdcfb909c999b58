"""The options of a search: one list, for Python's keywords and for the command line."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict, Unpack

DIVERSE_INSTANCES = 10


class OptionError(ValueError):
    """An option's value, or the choice of a command, is refused."""


class Options(NamedTuple):
    scope: str | int | None = None  # replaces the signatures' scopes: 5, or "4 but 2 Book"
    instances: int | Literal["all"] = 1
    ints: Literal["exact", "wrap"] = "exact"
    timeout: float | None = None  # seconds per command
    solver: str | None = None
    jobs: int = 1  # processes
    proof: str | os.PathLike[str] | None = None  # a folder for the CNF and DRAT proof of each UNSAT
    explain: bool = False  # lift the budget of explanations
    steps: bool = False  # show the way from a command to its verdict
    by: str | Sequence[str] = ()  # only these signatures and fields tell instances apart
    diverse: bool = False  # pick instances that differ as much as possible
    require: str | Sequence[str] = ()  # formulas that must hold too
    given: object = None  # data: a JSON file, a folder of CSV tables, an instance, or rows by name
    partial: str | Sequence[str] = ()  # the signatures and fields that may hold more than is given
    grow: float | None = None  # seconds for which to raise the scopes while there is no instance
    larger: int = 0  # how often `grow` has raised them

    @classmethod
    def of(cls, **keywords: Unpack["Keywords"]) -> "Options":
        if unknown := [name for name in keywords if name not in cls._fields]:
            raise OptionError(
                f"`{unknown[0]}` is not an option; there are: {', '.join(Keywords.__annotations__)}"
            )
        if keywords.get("diverse"):
            keywords.setdefault("instances", DIVERSE_INSTANCES)
        return cls(**keywords).checked()

    def checked(self) -> "Options":
        """Raise OptionError for a value that cannot work. Makes the folder for proofs."""
        if self.instances != "all" and not _is_count(self.instances):
            raise OptionError(f"`instances` must be a whole number from 1 up, or `all`, not {self.instances}")
        if self.scope == "":
            raise OptionError('`scope` is empty; write a number, or something like "4 but 2 Book"')
        if self.ints not in ("exact", "wrap"):
            raise OptionError(f"`ints` must be `exact` or `wrap`, not {self.ints}")
        for name, seconds in (("timeout", self.timeout), ("grow", self.grow)):
            if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
                raise OptionError(f"`{name}` must be a number of seconds above 0, not {seconds}")
        if self.diverse and self.instances == "all":
            raise OptionError("`diverse` picks a few instances, so `instances` must be a number, not `all`")
        if self.partial and self.given is None:
            raise OptionError("`partial` says what given data leaves open, so it needs `given`")
        if not _is_count(self.jobs):
            raise OptionError(f"`jobs` must be a whole number from 1 up, not {self.jobs}")
        if self.solver is not None:
            _try_solver(self.solver)
        if self.proof is not None:
            _make_folder(os.fspath(self.proof))
        return self


class Keywords(TypedDict, total=False):
    """Options, as a type checker wants them for `**options`."""

    scope: str | int | None
    instances: int | Literal["all"]
    ints: Literal["exact", "wrap"]
    timeout: float | None
    solver: str | None
    jobs: int
    proof: str | os.PathLike[str] | None
    explain: bool
    steps: bool
    by: str | Sequence[str]
    diverse: bool
    require: str | Sequence[str]
    given: object
    partial: str | Sequence[str]
    grow: float | None


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value >= 1


def _try_solver(name: str) -> None:
    from relmodel.sat import SolverFailed, open_solver

    try:
        open_solver(name).close()
    except SolverFailed as failure:
        raise OptionError(failure.reason) from None


def _make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise OptionError(f"cannot make the folder `{path}` for proofs: {error.strerror}") from None
    if not os.access(path, os.W_OK):
        raise OptionError(f"cannot write proofs into the folder `{path}`")
