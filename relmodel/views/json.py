"""Results for programs: one JSON document per call."""

import json
from typing import Any, TextIO

from relmodel.instance import Instance, Result, Rows, Searched
from relmodel.source import Diagnostic
from relmodel.views.explanation import explanation_json, reason_json
from relmodel.views.report import Report, has_place
from relmodel.views.wording import searched_words

VERSION = 1


def instance_json(instance: Instance) -> dict[str, Any]:
    def listed(values: dict[str, Rows]) -> dict[str, Any]:
        return {name: instance.ordered(rows) for name, rows in values.items()}

    document: dict[str, Any] = {
        "states": [listed(dict(state)) for state in instance.states],
        "loop": instance.loop,
        "witnesses": listed(dict(instance.witnesses)),
    }
    if instance.is_trace:
        document |= {"events": instance.events, "marked": instance.marked}
    if instance.why:
        document["why"] = list(map(reason_json, instance.why))
    if instance.divides_by_zero:
        document["divides_by_zero"] = True
    return document


def result_json(result: Result[Instance]) -> dict[str, Any]:
    """All of a result but its instances."""
    document = {
        "file": result.file,
        "index": result.index,
        "kind": result.kind,
        "name": result.name,
        "line": result.line,
        "verdict": result.verdict,
        "ok": result.ok,
        "expect": result.expect,
        "vacuous": result.vacuous,
        "searched": result.searched and _searched_json(result.searched),
        "exhausted": result.exhausted,
    }
    optional = {
        "reason": result.reason,
        "stuck": result.stuck and instance_json(result.stuck),
        "proof": result.proof,
        "pipeline": [stage._asdict() for stage in result.pipeline],
        "growth": result.growth,
    }
    if result.given:
        from relmodel.views.given import breach_json

        document["breaches"] = list(map(breach_json, result.given.breaches))
    return document | {key: value for key, value in optional.items() if value} | explanation_json(result)


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    severity, span, message, hint = diagnostic
    placed = has_place(diagnostic)
    return {
        "severity": severity,
        "file": span.source.name or None,
        "line": span.line if placed else None,
        "column": span.column if placed else None,
        "message": message,
    } | ({"hint": hint} if hint else {})


def _searched_json(searched: Searched) -> dict[str, Any]:
    integers = searched.integers
    return {
        "text": searched_words(searched),
        "sizes": {size.signature: {"most": size.most, "exact": size.exact} for size in searched.sizes},
        "integers": None if integers is None else [integers.start, integers.stop - 1],
        "sequence": searched.sequence,
        "steps": searched.steps,
    }


class JsonReport(Report):
    """Each instance becomes text as it arrives, which takes far less memory and lets Ctrl-C end quickly."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._instances: list[str] = []
        self._results: list[str] = []
        self._diagnostics: list[str] = []

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        self._diagnostics.append(json.dumps(diagnostic_json(diagnostic)))

    def instance(self, result: Result[Instance], instance: Instance, number: int | None) -> None:
        self._instances.append(json.dumps(instance_json(instance)))

    def result(self, result: Result[Instance], count: int | None) -> None:
        rest = json.dumps(result_json(result)).removesuffix("}")
        self._results.append(f'{rest},\n   "instances": {_array(self._instances, "    ")}}}')
        self._instances = []

    def close(self) -> None:
        results, diagnostics = _array(self._results, "  "), _array(self._diagnostics, "  ")
        self.out.write(f'{{"version": {VERSION},\n "results": {results},\n "diagnostics": {diagnostics}}}\n')
        self.out.flush()


def _array(items: list[str], indent: str) -> str:
    return "[" + ",".join(f"\n{indent}{item}" for item in items) + "]"


class ListDocument(Report):
    """One document with the diagnostics, and under `key` the `entries` that a subclass gathers."""

    key: str

    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self.entries: list[object] = []
        self._diagnostics: list[object] = []

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        self._diagnostics.append(diagnostic_json(diagnostic))

    def close(self) -> None:
        document = {"version": VERSION, self.key: self.entries, "diagnostics": self._diagnostics}
        print(json.dumps(document), file=self.out, flush=True)
