"""`relmodel induct`: whether an invariant is inductive, and the step that breaks it if not."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from relmodel.api.search import induction_of
from relmodel.cli import NOT_OK, OK, UNDECIDED
from relmodel.cli import options as shared
from relmodel.cli.session import Session
from relmodel.source import Diagnostic, ModelError
from relmodel.views.induction import InductionJson, InductionText

_EXAMPLES = """\b
Examples:
  relmodel induct lock.rm
  relmodel induct lock.rm -c OneAtATime --scope "exactly 4 Worker"
"""


@click.command(epilog=_EXAMPLES, short_help="Say whether an invariant is inductive.")
@shared.file
@shared.command
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="[default: text]")
@shared.scope
@shared.ints
@shared.timeout
def induct(file: str, patterns: Sequence[str], format: str, **given: Any) -> None:
    """For each `check { always P }` of FILE, say whether P holds at the start and every step keeps it.

    If so, P holds in traces of any length. If not, show the first state or the step that breaks it.
    """
    options = shared.checked(**given)
    report = (InductionJson if format == "json" else InductionText)(sys.stdout, sys.stderr)
    with Session(report) as session, session.refusals():
        model, commands = session.load_chosen(file, patterns, options.timeout)
        refusals: list[Diagnostic] = []
        answered = False
        for question in model.questions(commands, options):
            session.progress.title = f"induct {question.command.name}"
            try:
                answer = induction_of(question, session.pool.submit)
            except ModelError as refusal:
                refusals += refusal.diagnostics
                continue
            session.progress.clear()
            report.induction(answer)
            session.note({True: OK, False: NOT_OK, None: UNDECIDED}[answer.inductive])
            answered = True
        if patterns or not answered:  # otherwise the file's other commands are simply passed over
            session.say(*refusals)
