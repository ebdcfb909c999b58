"""What became of the data that a command was given."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from relmodel.instance.instance import Row, Rows
from relmodel.source import Span


class Offence(NamedTuple):
    """One way in which a formula fails: the `values` of its variables, and any tuples that are to blame."""

    values: Mapping[str, Row]
    rows: tuple[Row, ...] = ()
    places: tuple[str, ...] = ()  # where the data has them, as in "Order.csv:17"
    state: int | None = None


class Breach(NamedTuple):
    """A fact, a declaration or a command's own formula that the data makes false.

    If not `certain`, no way of completing the data satisfies it together with the constraints before it.
    """

    kind: Literal["goal", "fact", "declaration", "scope"]
    label: str
    span: Span
    offences: tuple[Offence, ...] = ()
    certain: bool = True
    more: bool = False  # whether there are further offences


class Given(NamedTuple):
    """`rows` is the first state's data by label. A check's claim is among the `breaches` if it is false."""

    rows: Mapping[str, Rows]
    breaches: tuple[Breach, ...] = ()

    @property
    def broken(self) -> bool:
        """Whether the model rules the data out, whatever the command asks."""
        return any(breach.kind != "goal" for breach in self.breaches)
