"""The verdict on one command, with its evidence and the sizes that it holds for."""

from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, TypeVar

from relmodel.instance.explanation import Cause, Explanation, Stage
from relmodel.instance.instance import Instance
from relmodel.source import Diagnostic

if TYPE_CHECKING:
    from relmodel.instance.given import Given

InstanceT = TypeVar("InstanceT", bound=Instance, covariant=True)


class Size(NamedTuple):
    signature: str
    most: int
    exact: bool


class Searched(NamedTuple):
    """What a verdict covers. `summary` words `sizes`, as in "up to 3 Person, exactly 2 Book"."""

    summary: str
    sizes: tuple[Size, ...] = ()
    integers: range | None = None  # None where the range of `Int` cannot matter
    wraps: bool = False
    sequence: int | None = None  # the most elements in a `seq`
    steps: tuple[int, int | None] | None = None  # the least and most states; no most means any length


class Result(NamedTuple, Generic[InstanceT]):
    """SAT means that an instance exists: for a check, that is a counterexample, and the claim is false."""

    file: str
    index: int  # type: ignore[assignment]  # the command's place in its file, from 0
    kind: Literal["run", "check"]
    name: str
    line: int
    expect: int | None = None
    verdict: Literal["SAT", "UNSAT", "UNKNOWN"] = "UNKNOWN"
    searched: Searched | None = None  # None if time ran out before the scopes were worked out
    instances: tuple[InstanceT, ...] = ()
    exhausted: bool = False  # whether `instances` is known to be all that there are
    reason: str = ""  # why the verdict is UNKNOWN, or why the list of instances was cut short
    vacuous: bool = False  # whether a check holds only hollowly
    stuck: InstanceT | None = None  # steps that break the claim, but cannot go on for ever
    proof: tuple[str, ...] = ()  # the paths of the CNF and of its DRAT proof
    diagnostics: tuple[Diagnostic, ...] = ()  # warnings about this command, and any limit that it passed
    growth: str = ""  # with `grow` and UNSAT, why the scopes were raised no further
    given: "Given | None" = None  # the data that the command started from, and what that breaks
    explanation: Explanation = Explanation()  # of an UNSAT verdict
    pipeline: tuple[Stage, ...] = ()  # how the verdict was reached, if `steps` asked for that

    @property
    def conflict(self) -> tuple[Cause, ...]:
        """The constraints that leave a run no instance, or that make a check hollow."""
        return self.explanation.conflict

    @property
    def wanted(self) -> str:
        """The verdict that makes the command ok."""
        return "SAT" if (self.kind == "run" if self.expect is None else self.expect) else "UNSAT"

    @property
    def ok(self) -> bool:
        return self.verdict == self.wanted and not self.vacuous and not (self.given and self.given.broken)

    @property
    def failed(self) -> bool:
        """Decided, and not ok."""
        return self.verdict != "UNKNOWN" and not self.ok

    @property
    def instance(self) -> InstanceT | None:
        """The first instance or counterexample, if there is one."""
        return self.instances[0] if self.instances else None

    def __repr__(self) -> str:
        return f"<Result of {self.kind} {self.name}: {self.verdict}, {'ok' if self.ok else 'not ok'}>"
