"""Results as JUnit XML, which CI systems show: a suite for each file, and a case for each command."""

import io
import time
from collections import Counter
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from relmodel.instance import Instance, Result
from relmodel.source import Diagnostic
from relmodel.source.render import printable
from relmodel.views.report import Report, explain
from relmodel.views.terminal import PLAIN
from relmodel.views.text import TextReport
from relmodel.views.wording import verdict_words


class JunitReport(Report):
    """A command that is not ok is a failure. An undecided command, or a refused file, is an error."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._root = Element("testsuites", name="relmodel")
        self._suites: dict[str, Element] = {}
        self._names: Counter[tuple[str, str]] = Counter()
        self._begin_case()

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        super().diagnostic(diagnostic)
        if diagnostic.severity == "error":
            case = self._case(diagnostic.span.source.name or "relmodel", "loads")
            error = SubElement(case, "error", type="refused", message=printable(diagnostic.message))
            error.text = explain(diagnostic, PLAIN)

    def instance(self, result: Result[Instance], instance: Instance, number: int | None) -> None:
        self._words.instance(result, instance, number)

    def result(self, result: Result[Instance], count: int | None) -> None:
        self._words.result(result, count)
        text = self._text.getvalue()
        case = self._case(result.file, f"{result.kind} {result.name}")
        case.set("line", str(result.line))
        if result.ok and not result.reason:
            SubElement(case, "system-out").text = text
        else:
            tag, message = "failure" if result.failed else "error", printable(verdict_words(result))
            SubElement(case, tag, type=result.verdict, message=message).text = text

    def close(self) -> None:
        for element in (*self._suites.values(), self._root):
            for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
                element.set(total, str(len(element.findall(f".//{tag}"))))
            element.set("time", f"{sum(float(case.get('time', 0)) for case in element.iter('testcase')):.3f}")
        indent(self._root)
        document = tostring(self._root, encoding="us-ascii").decode()
        print(f'<?xml version="1.0" encoding="UTF-8"?>\n{document}', file=self.out, flush=True)

    def _case(self, file: str, name: str) -> Element:
        file, name = printable(file), printable(name)
        if file not in self._suites:
            self._suites[file] = SubElement(self._root, "testsuite", name=file)
        self._names[file, name] += 1
        name += f" ({repeats})" if (repeats := self._names[file, name]) > 1 else ""
        seconds = f"{time.monotonic() - self._began:.3f}"
        self._begin_case()
        return SubElement(self._suites[file], "testcase", classname=file, name=name, file=file, time=seconds)

    def _begin_case(self) -> None:
        self._began, self._text = time.monotonic(), io.StringIO()
        self._words = TextReport(self._text, self._text)
