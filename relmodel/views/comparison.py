"""What `relmodel diff` and `relmodel mutate` find, for people and for programs."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from relmodel.instance.comparison import Comparison, Direction, Mutant
from relmodel.instance.explanation import one_line, quoted, shortened
from relmodel.source import Diagnostic
from relmodel.source.render import printable
from relmodel.views.explanation import cause_json, cause_lines, place_json, why_lines
from relmodel.views.json import VERSION, diagnostic_json, instance_json
from relmodel.views.listing import describe
from relmodel.views.report import Report
from relmodel.views.terminal import palette_for, width_of
from relmodel.views.wording import plural, searched_words

_STATUSES = ("killed", "equivalent", "survived", "undecided")


class ComparisonText(Report):
    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._palette = palette_for(out)

    def comparison(self, comparison: Comparison) -> None:
        if comparison.agree:
            old, new, _, searched, *_ = comparison.only_old
            sizes = searched_words(searched)
            within = f": {sizes} (UNSAT). Larger sizes were not searched." if sizes else " (UNSAT)."
            print(self._palette.good(printable(f"{old} and {new} agree in scope{within}")), file=self.out)
        else:
            print("\n\n".join("\n".join(self._direction(each)) for each in comparison), file=self.out)

    def mutants(self, mutants: Sequence[Mutant], everything: bool) -> None:
        """Killed mutants are only counted, unless `everything` is asked for."""
        groups: dict[tuple[object, ...], list[Mutant]] = {}
        for mutant in mutants:
            if mutant.status == "survived":
                groups.setdefault((mutant.test or mutant,), []).append(mutant)
        blocks = [list(self._survivors(group)) for group in groups.values()]
        titles = {
            "undecided": "Undecided:",
            "equivalent": "Equivalent in scope, so no command could kill them:",
        }
        for status, title in (titles | ({"killed": "Killed:"} if everything else {})).items():
            if lines := [f"  {_change(mutant)}" for mutant in mutants if mutant.status == status]:
                blocks.append([self._palette.strong(title), *lines])
        counts = Counter(mutant.status for mutant in mutants)
        tally = ", ".join(f"{counts[status]} {status}" for status in _STATUSES if counts[status])  # type: ignore[index]
        blocks.append([f"{plural(len(mutants), 'mutant')}{tally and ': '}{tally}"])
        print("\n\n".join(map("\n".join, blocks)), file=self.out)

    def _direction(self, direction: Direction) -> Iterator[str]:
        allowing, forbidding = printable(direction.allowing), printable(direction.forbidding)
        sizes = printable(searched_words(direction.searched))
        if direction.instance:
            yield self._palette.bad(f"{allowing} allows this, and {forbidding} forbids it (SAT)")
            room = width_of(self.out) - 2
            lines = describe(direction.instance, room, self._palette)
            lines += ["It breaks:", *cause_lines(direction.broken, ""), *why_lines(direction.instance, room)]
            yield from (f"  {line}" for line in lines)
        elif direction.verdict == "UNSAT":
            yield f"Whatever {allowing} allows, {forbidding} allows too (UNSAT)"
        else:
            yield self._palette.unsure(
                f"Whether {forbidding} allows all that {allowing} does is undecided (UNKNOWN)"
            )
            yield f"  Reason: {printable(direction.reason).rstrip('.')}."
        if sizes:
            yield self._palette.faint(f"  searched: {sizes}")

    def _survivors(self, group: Sequence[Mutant]) -> Iterator[str]:
        yield self._palette.bad(f"No command notices {'this' if len(group) == 1 else 'these'}:")
        yield from (f"  {_change(mutant)}" for mutant in group)
        for boundary in dict.fromkeys(mutant.boundary for mutant in group if mutant.boundary):
            yield f"  A test with `{printable(boundary)}` is missing."
        if group[0].test:
            yield f"  This command kills {'it' if len(group) == 1 else 'them'}:"
            yield from (f"    {printable(line)}" for line in group[0].test.split("\n"))


def _change(mutant: Mutant) -> str:
    replacement = shortened(one_line(mutant.replacement))
    change = f"{quoted(mutant.span)} {f'becomes `{replacement}`' if replacement else 'is dropped'}"
    note = f"by {mutant.killed_by}" if mutant.killed_by else mutant.reason
    return printable(f"line {mutant.span.line}: {change}{note and f' ({note})'}")


class ComparisonJson(Report):
    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._found: dict[str, Any] = {}
        self._diagnostics: list[dict[str, Any]] = []

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        self._diagnostics.append(diagnostic_json(diagnostic))

    def comparison(self, comparison: Comparison) -> None:
        self._found = {"agree": comparison.agree, "directions": list(map(_direction_json, comparison))}

    def mutants(self, mutants: Sequence[Mutant], everything: bool) -> None:
        self._found = {"mutants": list(map(_mutant_json, mutants))}

    def close(self) -> None:
        document = {"version": VERSION, **self._found, "diagnostics": self._diagnostics}
        print(json.dumps(document), file=self.out, flush=True)


def _direction_json(direction: Direction) -> dict[str, Any]:
    return {
        "allowing": direction.allowing,
        "forbidding": direction.forbidding,
        "verdict": direction.verdict,
        "searched": searched_words(direction.searched),
        "instance": direction.instance and instance_json(direction.instance),
        "broken": list(map(cause_json, direction.broken)),
    } | ({"reason": direction.reason} if direction.reason else {})


def _mutant_json(mutant: Mutant) -> dict[str, Any]:
    optional = {key: getattr(mutant, key) for key in ("killed_by", "test", "boundary", "reason")}
    return {
        **place_json(mutant.span),
        "original": mutant.span.text,
        "replacement": mutant.replacement,
        "status": mutant.status,
    } | {key: value for key, value in optional.items() if value}
