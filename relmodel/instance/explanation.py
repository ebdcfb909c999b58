"""The reasons for a verdict, as plain data. In their texts, the model's own words stand between backticks."""

import re
from itertools import accumulate
from typing import Literal, NamedTuple

from relmodel.source import Span

LONGEST_QUOTE = 72
_STRING_OR_COMMENT = r'((?<![\w"])"(?:\\.|[^"\\\n])*")|(?://|--).*|/\*[\s\S]*?\*/'


class Reason(NamedTuple):
    """One sentence on the way from a claim down to the part that fails. `span` is its subject."""

    text: str
    span: Span
    state: int | None = None  # its index in a trace's `states`


class Cause(NamedTuple):
    """A constraint, written or implied. `label` says what it is, as in "fact Acyclic"."""

    kind: Literal["goal", "fact", "declaration", "scope"]
    label: str
    span: Span

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def text(self) -> str:
        """The label, with the formula if the constraint is a written one."""
        return f"{self.label}: {quoted(self.span)}" if self.kind in ("goal", "fact") else self.label


class Explanation(NamedTuple):
    """Why a run has no instance, or why a check holds hollowly. `summary` introduces the conflict."""

    summary: str = ""
    conflict: tuple[Cause, ...] = ()
    minimal: bool = True  # whether each of those causes is known to be needed
    scope: str = ""  # one at which the conflict is gone and an instance exists, as it is written after `for`
    settled: bool = True  # False if the budget ran out before the conflict, or hollowness, was settled


class Stage(NamedTuple):
    """One stage on the way from a command to its verdict, for a learner to read."""

    title: str
    lines: tuple[str, ...]


def one_line(text: str) -> str:
    """A model's text without comments, line ends, or brackets around it all."""
    text = " ".join(re.sub(_STRING_OR_COMMENT, lambda found: found[1] or " ", text).split())
    while text.startswith("(") and all([*accumulate((c == "(") - (c == ")") for c in text)][:-1]):
        text = text[1:-1].strip()
    return text


def shortened(text: str, longest: int = LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else f"{text[: longest - 4].rstrip()} ..."


def quoted(span: Span, longest: int = LONGEST_QUOTE) -> str:
    return f"`{shortened(one_line(span.text), longest)}`"
