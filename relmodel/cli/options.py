"""The options that subcommands share. A value's limits are checked by the API, not here."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from relmodel.api.options import DIVERSE_INSTANCES, OptionError, Options
from relmodel.views import FORMATS
from relmodel.workers.pool import available_cores

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


def _count(context: click.Context, parameter: click.Parameter, value: str) -> int | str:
    return int(value) if value.isdecimal() and len(value) < 19 else value


files = click.argument("files", nargs=-1, required=True, metavar="FILE...")
file = click.argument("file")
command = click.option(
    "-c",
    "--command",
    "patterns",
    multiple=True,
    metavar="X",
    help="Only this command: a name, a glob, or an index from 0. Repeatable.",
)
scope = click.option("--scope", metavar="TEXT", help='Replace the signatures\' scopes: 5, or "4 but 2 Book".')
instances = click.option(
    "-n",
    "--instances",
    default="1",
    callback=_count,
    metavar="N|all",
    help="Show up to N instances per command.  [default: 1]",
)
output_format = click.option(
    "--format",
    type=click.Choice(list(FORMATS)),
    help="How to write results.  [default: by the suffix of -o, or text]",
)
output = click.option(
    "-o", "--output", metavar="PATH", help="Write to this file, or one file per instance to this FOLDER/."
)
hide = click.option(
    "--hide", multiple=True, metavar="NAMES", help="Leave these signatures and fields out of pictures."
)
project = click.option(
    "--project",
    metavar="SIG|none",
    help="Draw a picture per atom of SIG.  [default: an ordered Time or State]",
)
inside = click.option(
    "--inside", multiple=True, metavar="FIELDS|none", help="Write these fields inside the boxes of pictures."
)
ints = click.option(
    "--ints",
    type=click.Choice(["exact", "wrap"]),
    default="exact",
    help="Exact integers, or two's complement as in Alloy.  [default: exact]",
)
timeout = click.option(
    "--timeout", type=float, metavar="SECONDS", help="Per command. Past it, the verdict is UNKNOWN."
)
solver = click.option(
    "--solver", metavar="NAME", help="A PySAT solver, such as glucose42, or a DIMACS program's command line."
)
jobs = click.option(
    "-j", "--jobs", type=int, default=available_cores, metavar="N", help="Processes.  [default: one per core]"
)
proof = click.option("--proof", metavar="DIR", help="Write the CNF and a DRAT proof of each UNSAT there.")
explain = click.option("--explain", is_flag=True, help="Explain in full, however long that takes.")
steps = click.option(
    "--steps", is_flag=True, help="Show the variables, clauses and assignment of a tiny model."
)
by = click.option("--by", multiple=True, metavar="NAMES", help="Tell instances apart by these names only.")
diverse = click.option("--diverse", is_flag=True, help="Pick instances that differ most; 10 unless -n says.")
require = click.option("--require", multiple=True, metavar="FORMULA", help="This must hold too. Repeatable.")
given = click.option("--given", metavar="PATH", help="Start from data: a JSON instance, or CSV tables.")
partial = click.option("--partial", multiple=True, metavar="NAMES", help="These may hold more than is given.")
grow = click.option("--grow", type=float, metavar="SECONDS", help="Raise the scopes while nothing is found.")
watch = click.option("--watch", is_flag=True, help="Execute again whenever a file is saved, until Ctrl-C.")


def executing(function: Decorated) -> Decorated:
    """Add all that `check` and `run` take, which includes each of the API's Options."""
    reporting = files, command, output_format, output, hide, project, inside
    exploring = scope, instances, by, diverse, require, given, partial, grow, watch
    solving = ints, timeout, solver, jobs, proof, explain, steps
    for option in reversed([*reporting, *exploring, *solving]):
        function = option(function)
    return function


def checked(**given: Any) -> Options:
    if given.get("diverse") and (
        click.get_current_context().get_parameter_source("instances") is click.core.ParameterSource.DEFAULT
    ):
        given["instances"] = DIVERSE_INSTANCES
    try:
        return Options(**given).checked()
    except OptionError as error:
        raise click.UsageError(str(error)) from None
