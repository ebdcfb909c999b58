"""`relmodel diff`: what one version of a model allows and another forbids."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from relmodel.api.diff import directions
from relmodel.api.options import OptionError
from relmodel.cli import NOT_OK, OK, UNDECIDED
from relmodel.cli import options as shared
from relmodel.cli.session import Session
from relmodel.instance.comparison import Comparison
from relmodel.views.comparison import ComparisonJson, ComparisonText
from relmodel.views.report import complaint

_EXAMPLES = """\b
Examples:
  relmodel diff friends.rm friends_mutual.rm --scope 4
  relmodel diff exercise.rm -p teacher -p student
  relmodel diff teacher.rm student.rm -p acyclic

\b
Exit status: 0 they agree in scope, 1 they differ, 2 refused, 3 undecided.
"""


@click.command(epilog=_EXAMPLES, short_help="Show an instance that only one of two versions allows.")
@click.argument("old")
@click.argument("new", required=False)
@click.option(
    "-p",
    "--pred",
    "predicates",
    multiple=True,
    metavar="NAME",
    help="Compare this predicate or assertion of both files. Twice: the first with the second.",
)
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="[default: text]")
@click.option("--scope", metavar="TEXT", help='The sizes to search: 5, or "4 but 2 Book".  [default: 3]')
@shared.ints
@shared.timeout
@shared.solver
@shared.jobs
def diff(old: str, new: str | None, predicates: Sequence[str], format: str, **given: Any) -> None:
    """Show a smallest instance that OLD allows and NEW forbids, and the other way round.

    With one file, compare two of its predicates.
    """
    options = shared.checked(**given)
    report = (ComparisonJson if format == "json" else ComparisonText)(sys.stdout, sys.stderr)
    with Session(report, options.jobs) as session, session.refusals():
        first, second = session.load(old), None if new is None else session.load(new)
        session.say(*first.warnings, *(second.warnings if second else ()))
        session.progress.title = "diff"
        try:
            comparison = Comparison(*directions(first, second, predicates, options, session.pool.submit))
        except OptionError as refusal:
            session.say(complaint(old, str(refusal)))
            return
        session.progress.clear()
        report.comparison(comparison)
        session.note(OK if comparison.agree else NOT_OK if comparison.differ else UNDECIDED)
