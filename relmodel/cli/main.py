"""The `relmodel` command group, and the last resort for whatever goes wrong."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from typing import Any

import click

import relmodel
from relmodel.cli import CLOSED_PIPE, FAULT, INTERRUPTED, OK, REFUSED, SUBCOMMANDS
from relmodel.cli.session import fault_message
from relmodel.views import open_report
from relmodel.views.report import complaint
from relmodel.workers.pool import Pool

_EXAMPLES = """\b
Examples:
  relmodel check friends.rm                   execute every command
  relmodel check friends.rm -c Symmetric --scope 5
  relmodel run friends.rm -n 3                three instances of each run
  relmodel check --format json models/*.als   for scripts

\b
Exit status: 0 all ok, 1 some command is not ok, 2 a file or option was refused,
3 undecided, 70 a fault in relmodel, 130 Ctrl-C.
"""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            is_file = os.path.isfile(cmd_name)
            hint = f"Try `relmodel check {cmd_name}`." if is_file else f"There are: {', '.join(SUBCOMMANDS)}."
            ctx.fail(f"No such command {cmd_name!r}. {hint}")
        module, name = SUBCOMMANDS[cmd_name][0].split(":")
        command: click.Command = getattr(import_module(module), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Keep click from giving these the status of a failed check."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the flush at exit would complain
            ctx.exit(CLOSED_PIPE)


@click.group(cls=_LazyGroup, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(relmodel.__version__, prog_name="relmodel")
def cli() -> None:
    """Find small instances of a model in the Alloy 6 language, and counterexamples to its claims."""


def run(arguments: Sequence[str], pool: Pool | None = None) -> int:
    """The exit status. `pool` has a worker that is already starting."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return int(cli.main(arguments, "relmodel", standalone_mode=False, obj=pool) or OK)
    except click.ClickException as refusal:
        refusal.show()
        if "--format=json" in arguments or ("--format", "json") in pairwise(arguments):
            report = open_report("json", sys.stdout, sys.stderr)
            report.diagnostic(complaint("", refusal.format_message()))
            report.close()
        return REFUSED
    except click.Abort:
        return INTERRUPTED
    except OSError as error:
        print(f"error: {error.filename or 'cannot write the output'}: {error.strerror}", file=sys.stderr)
        return REFUSED
    except Exception as error:
        print(f"error: {fault_message(error)}", file=sys.stderr)
        return FAULT
