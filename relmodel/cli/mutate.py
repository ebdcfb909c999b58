"""`relmodel mutate`: whether a model's commands would notice a mistake in it."""

import sys
from contextlib import suppress
from typing import Any

import click

from relmodel.api.mutate import baseline, mutants
from relmodel.cli import NOT_OK, OK, UNDECIDED
from relmodel.cli import options as shared
from relmodel.cli.session import Session
from relmodel.instance.comparison import Mutant
from relmodel.source import Diagnostic
from relmodel.views.comparison import ComparisonJson, ComparisonText
from relmodel.workers.job import Cancelled

_EXAMPLES = """\b
Examples:
  relmodel mutate friends.rm
  relmodel mutate friends.rm --all --scope 4 --timeout 10

\b
Exit status: 0 no mutant survives, 1 one does, 2 refused, 3 undecided.
"""
_STATUS = {"survived": NOT_OK, "undecided": UNDECIDED}


@click.command(epilog=_EXAMPLES, short_help="Find the mistakes that the commands would not notice.")
@shared.file
@click.option("--all", "everything", is_flag=True, help="List the killed mutants too.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="[default: text]")
@click.option(
    "--scope",
    metavar="TEXT",
    help="Where mutants must be equivalent.  [default: 3, and each command's scope]",
)
@shared.ints
@click.option(
    "--timeout", type=float, metavar="SECONDS", help="Per mutant. Past it, the mutant is undecided."
)
@shared.solver
@shared.jobs
def mutate(file: str, everything: bool, format: str, **given: Any) -> None:
    """Make one small mistake at a time in FILE, and see whether its commands notice.

    For each mistake that they miss, print a command that would catch it.
    """
    options = shared.checked(**given)
    report = (ComparisonJson if format == "json" else ComparisonText)(sys.stdout, sys.stderr)
    with Session(report, options.jobs) as session, session.refusals():
        model = session.load(file)
        session.say(*model.warnings)
        session.progress.title = "the commands as they are"
        results = baseline(model, options, session.pool.submit)
        for result in (result for result in results if not result.ok):
            state = "not ok" if result.failed else "undecided"
            message = f"{result.kind} {result.name} is {state} as the model stands, so it kills no mutant"
            session.say(Diagnostic("warning", model.typed.commands[result.index].span, message))
        found: list[Mutant] = []
        with suppress(Cancelled):
            for mutant in mutants(model, results, options, session.pool.submit):
                found.append(mutant)
                session.progress.title = f"mutant {len(found) + 1}, line {mutant.span.line}"
                session.note(_STATUS.get(mutant.status, OK))
        session.progress.clear()
        report.mutants(found, everything)
