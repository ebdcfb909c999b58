"""A model as a file of tests, and one of its commands as a test."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pytest

from relmodel.api.model import Command, Model, load
from relmodel.api.options import OptionError
from relmodel.source import Diagnostic, ModelError
from relmodel.views.report import explain
from relmodel.views.terminal import PLAIN


class ModelWarning(UserWarning):
    """One of relmodel's warnings, in pytest's summary."""


class ModelFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            model = load(os.path.relpath(self.path) if self.path.is_relative_to(os.getcwd()) else self.path)
        except ModelError as refusal:
            raise self.CollectError(_explained(refusal)) from None
        except OSError as error:
            raise self.CollectError(f"cannot read `{self.path}`: {error.strerror}") from None
        _warn(model.warnings)
        uses = Counter(command.name for command in model.commands)
        for command in model.commands:
            name = command.name if uses[command.name] == 1 else f"{command.name}[{command.index}]"
            yield CommandTest.from_parent(self, name=name, model=model, command=command)


class CommandTest(pytest.Item):
    """Passes if the command is ok. An undecided one fails, since nothing was shown."""

    def __init__(self, *, model: Model, command: Command, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.model, self.command = model, command
        self.add_marker("relmodel")
        self.extra_keyword_matches.add(command.kind)

    def runtest(self) -> None:
        config = self.config
        seconds = config.getoption("relmodel_timeout") or config.getini("relmodel_timeout")
        try:
            timeout = float(seconds) if seconds else None
        except ValueError:
            raise OptionError(f"relmodel's timeout must be a number of seconds, not `{seconds}`") from None
        scope, ints = config.getoption("relmodel_scope"), config.getini("relmodel_ints")
        result = self.model.solve(self.command, scope=scope, ints=ints, timeout=timeout)
        _warn(result.diagnostics)
        if not result.ok:
            pytest.fail(f"{result}\n\n{result.file}:{result.line}", pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, ModelError):
            return _explained(excinfo.value)
        return (
            str(excinfo.value) if excinfo.errisinstance(OptionError) else super().repr_failure(excinfo, style)
        )

    def reportinfo(self) -> tuple[os.PathLike[str], int, str]:
        return self.path, self.command.line - 1, f"{self.command.kind} {self.command.name}"


def _explained(refusal: ModelError) -> str:
    return "\n".join(explain(diagnostic, PLAIN) for diagnostic in refusal.diagnostics)


def _warn(diagnostics: Iterable[Diagnostic]) -> None:
    for _, span, message, _ in diagnostics:
        warnings.warn_explicit(message, ModelWarning, span.source.name, span.line)
