"""Results for people: a verdict in plain words, the sizes searched, and the evidence."""

import io
from typing import TextIO

from relmodel.instance import Instance, Result
from relmodel.source.render import printable
from relmodel.views.explanation import STUCK, STUCK_HINT, explanation_lines, pipeline_lines, why_lines
from relmodel.views.listing import describe
from relmodel.views.report import Report
from relmodel.views.terminal import palette_for, width_of
from relmodel.views.wording import expectation_words, noun_for, plural, searched_words, verdict_words

_INDENT = "  "
_SEARCHED_COLUMN = 60


def as_text(result: Result[Instance]) -> str:
    out = io.StringIO()
    report, several = TextReport(out, out), len(result.instances) > 1
    for number, instance in enumerate(result.instances, 1):
        report.instance(result, instance, number if several else None)
    report.result(result, len(result.instances) if several else None)
    return out.getvalue().rstrip("\n")


class TextReport(Report):
    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._palette = palette_for(out)
        self._width = width_of(out)
        self._tally = {"ok": 0, "not ok": 0, "undecided": 0}
        self._gap = False  # whether a blank line is due before the next verdict
        self._crowded = False  # whether a verdict stands just above

    def file(self, name: str) -> None:
        self._gap = self._crowded
        self._begin(self._palette.strong(f"== {printable(name)}"))
        self._crowded = False

    def instance(self, result: Result[Instance], instance: Instance, number: int | None) -> None:
        if number in (None, 1):
            self._verdict(result)
        if number is None:
            self._show(result, instance, _INDENT)
        else:
            self._note(self._palette.strong(f"{noun_for(result)} {number}"))
            self._show(result, instance, 2 * _INDENT)
        self.out.flush()

    def result(self, result: Result[Instance], count: int | None) -> None:
        if result.verdict != "SAT":
            self._verdict(result)
        elif count is not None:
            end = ", and there are no more" if result.exhausted else "; there may be more"
            self._note(f"{plural(count, noun_for(result))}{end}.")
        if result.reason:
            lead = "The list was cut short" if result.verdict == "SAT" else "Reason"
            self._note(f"{lead}: {printable(result.reason).rstrip('.')}.")
        if result.growth:
            self._note(f"The scopes were raised this far, and then {printable(result.growth)}.")
        if result.given:
            from relmodel.views.given import breach_lines

            for line in breach_lines(result.given):
                self._note(line)
        if result.stuck:
            self._note(STUCK)
            self._show(result, result.stuck, 2 * _INDENT)
            self._note(STUCK_HINT)
        for line in explanation_lines(result, self._width - len(_INDENT)):
            self._note(line)
        if result.verdict == "SAT" and result.kind == "check":
            self._note(self._palette.faint("SAT on a check means the claim is false."))
        if expectation := expectation_words(result):
            self._note(self._palette.faint(expectation) if result.ok else self._palette.bad(expectation))
        if result.proof:
            self._note(f"Proof: {printable(' and '.join(result.proof))}")
        self._tally["ok" if result.ok else "not ok" if result.failed else "undecided"] += 1
        self.out.flush()

    def close(self) -> None:
        if (total := sum(self._tally.values())) > 1:
            self._gap = True
            counts = ", ".join(f"{count} {kind}" for kind, count in self._tally.items() if count)
            self._begin(f"{total} commands: {counts}")
        self.out.flush()

    def _verdict(self, result: Result[Instance]) -> None:
        palette = self._palette
        if result.pipeline:
            self._gap = self._crowded
            self._begin(palette.strong(f"{result.kind} {printable(result.name)}, step by step"))
            self._note("\n".join(pipeline_lines(result)))
        paint = palette.good if result.ok else palette.bad if result.failed else palette.unsure
        title, verdict = f"{result.kind} {printable(result.name)}: ", verdict_words(result)
        line, sizes = palette.strong(title) + paint(verdict), searched_words(result.searched)
        if result.verdict == "UNSAT":
            self._begin(line + (". Larger sizes were not searched." if sizes and not result.given else "."))
            return
        self._gap = self._crowded
        searched = f"{'searched' if result.verdict == 'SAT' else 'asked for'}: {sizes}"
        column = max(_SEARCHED_COLUMN, len(title + verdict)) + 2
        if sizes and column + len(searched) <= self._width:
            self._begin(line + " " * (column - len(title + verdict)) + palette.faint(searched))
        else:
            self._begin(line)
            if sizes:
                self._note(palette.faint(searched))

    def _show(self, result: Result[Instance], instance: Instance, indent: str) -> None:
        mark = "the claim fails here" if result.kind == "check" else "the goal is reached here"
        room = self._width - len(indent)
        if result.given:
            from relmodel.views.given import given_lines

            lines = given_lines(result.given, instance, room, self._palette, mark)
        else:
            lines = describe(instance, room, self._palette, mark)
        lines += why_lines(instance, room)
        self.out.write("".join(f"{indent}{line}\n" for line in lines))
        self._gap = True

    def _begin(self, line: str) -> None:
        self.out.write("\n" * self._gap + line + "\n")
        self._gap, self._crowded = False, True

    def _note(self, text: str) -> None:
        self.out.write("".join(f"{_INDENT}{line}\n" for line in text.split("\n")))
        self._gap = True
