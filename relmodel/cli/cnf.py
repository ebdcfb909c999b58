"""`relmodel cnf`: one command's clauses, for any SAT solver."""

import sys
from typing import Any

import click

from relmodel.cli import options as shared
from relmodel.cli.session import Session
from relmodel.source import Diagnostic
from relmodel.views.report import Report

_EXAMPLES = """\b
Example:
  relmodel cnf friends.rm -c Symmetric > symmetric.cnf
  cadical symmetric.cnf
"""


@click.command(epilog=_EXAMPLES, short_help="Write one command's clauses in DIMACS format.")
@shared.file
@click.option("-c", "--command", "pattern", metavar="X", help="A name or an index, if FILE has several.")
@shared.scope
@shared.ints
@shared.timeout
def cnf(file: str, pattern: str | None, **given: Any) -> None:
    """Write the clauses of one command of FILE in DIMACS format. Comments name each tuple's variable.

    They are satisfiable exactly when the command's verdict is SAT.
    """
    options = shared.checked(**given)
    with Session(Report(sys.stdout, sys.stderr)) as session, session.refusals():
        model, command = session.load_one(file, pattern, options.timeout)
        (question,) = model.questions([command], options)
        session.progress.title = f"{command.kind} {command.name}"
        for item in session.pool.submit(question.job("relmodel.api.dimacs:dimacs")):
            session.progress.clear()
            if isinstance(item, Diagnostic):
                session.say(item)
            else:
                sys.stdout.write(item)
        sys.stdout.flush()
