"""The `%%relmodel` cell of Jupyter, which `%load_ext relmodel` adds."""

import argparse
import shlex
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.display import display

from relmodel.api.model import loads, no_match
from relmodel.api.options import OptionError
from relmodel.source import Diagnostic, ModelError
from relmodel.source.render import render
from relmodel.views.html.fragments import diagnostics_html, result_html
from relmodel.views.html.page import embedded
from relmodel.views.picture.view import View


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage()}")


def register(shell: Any) -> None:
    def relmodel(line: str, cell: str) -> None:
        """Execute the commands of the model in this cell, and draw their results.

        %%relmodel [NAME] [-c X] [--scope TEXT] [-n N] [--ints exact|wrap] [--timeout SECONDS]
                   [--solver NAME] [--explain] [--steps] [--hide NAMES] [--project SIG] [--inside FIELDS]

        NAME becomes a Python variable that holds the model.
        """
        _run_cell(shell.user_ns, line, cell)

    relmodel._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]  # `run$1` is a command's name
    shell.register_magic_function(relmodel, "cell")


def _parse(line: str) -> dict[str, Any]:
    parser = _Parser("%%relmodel", add_help=False)
    parser.add_argument("name", nargs="?")
    parser.add_argument("-c", "--command", action="append", default=[])
    parser.add_argument("--scope")
    parser.add_argument("-n", "--instances", type=lambda n: int(n) if n.isdecimal() else n, default=1)
    parser.add_argument("--ints", default="exact")
    parser.add_argument("--timeout", type=float)
    parser.add_argument("--solver", default=argparse.SUPPRESS)
    parser.add_argument("--explain", action="store_true")
    parser.add_argument("--steps", action="store_true")
    parser.add_argument("--hide", action="append", default=[])
    parser.add_argument("--project")
    parser.add_argument("--inside", action="append", default=[])
    try:
        return vars(parser.parse_args(shlex.split(line)))
    except ValueError as error:
        parser.error(str(error))


def _run_cell(namespace: dict[str, Any], line: str, cell: str) -> None:
    options = _parse(line)
    name, patterns = options.pop("name"), options.pop("command")
    view = View.parse(*map(options.pop, ("hide", "project", "inside")))
    if name and not name.isidentifier():
        raise UsageError(f"`{name}` cannot be the name of a variable")
    try:
        model = loads("\n" + cell, "<cell>")  # so that lines count as the cell shows them
        if name:
            namespace[name] = model
        _show_diagnostics(model.warnings)
        for pattern in patterns:
            if not any(command.matches(pattern) for command in model.commands):
                raise OptionError(no_match(pattern, model.commands))
        said = set(model.warnings)
        for command in model.commands:
            if not patterns or any(map(command.matches, patterns)):
                result = model.solve(command, **options)
                _show_diagnostics(tuple(warning for warning in result.diagnostics if warning not in said))
                said.update(result.diagnostics)
                _show(str(result), result_html(result, view, brief=True))
    except ModelError as refusal:
        _show_diagnostics(refusal.diagnostics)
        raise UsageError("the model was refused") from None
    except OptionError as refusal:
        raise UsageError(str(refusal)) from None


def _show_diagnostics(diagnostics: tuple[Diagnostic, ...]) -> None:
    if diagnostics:
        _show("\n\n".join(map(render, diagnostics)), diagnostics_html(diagnostics))


def _show(text: str, html: str) -> None:
    display({"text/plain": text, "text/html": embedded(html)}, raw=True)  # type: ignore[no-untyped-call]
