"""`relmodel count`: how many instances each command has, by size."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from relmodel.api.counts import COUNTING, Count, running_counts
from relmodel.cli import UNDECIDED
from relmodel.cli import options as shared
from relmodel.cli.session import Session
from relmodel.source.render import printable
from relmodel.views.json import ListDocument
from relmodel.views.report import Report
from relmodel.views.wording import plural, searched_words
from relmodel.workers.job import Cancelled

_EXAMPLES = """\b
Examples:
  relmodel count friends.rm -c Meet
  relmodel count shop.rm --by Order,Line,order --scope 4
"""


class _Table(Report):
    def count(self, count: Count) -> None:
        total = plural(count.total, "counterexample" if count.kind == "check" else "instance")
        sizes = searched_words(count.searched)
        line = f"{count.kind} {count.name}: {'at least ' * bool(count.reason)}{total}"
        print(printable(line + (f"; searched: {sizes}" if sizes else "")), file=self.out)
        rows = [(f"{states}", f"{atoms}", f"{number:,}") for (states, atoms), number in count.sizes.items()]
        first = 0 if count.searched and count.searched.steps else 1
        for row in [("states", "atoms", "number"), *rows] if rows else ():
            print("".join(f"{cell:>10}" for cell in row[first:]), file=self.out)
        if count.reason:
            print(f"  The count was cut short: {printable(count.reason)}.", file=self.out)
        self.out.flush()


class _Document(ListDocument):
    key = "counts"

    def count(self, count: Count) -> None:
        entry = {key: getattr(count, key) for key in ("file", "index", "kind", "name", "total")}
        sizes = [{"states": s, "atoms": a, "count": number} for (s, a), number in count.sizes.items()]
        entry |= {"searched": searched_words(count.searched), "sizes": sizes, "exhausted": not count.reason}
        self.entries.append(entry | ({"reason": count.reason} if count.reason else {}))


@click.command(epilog=_EXAMPLES, short_help="Count the instances of each size.")
@shared.file
@shared.command
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="[default: text]")
@shared.scope
@shared.by
@shared.require
@shared.given
@shared.partial
@shared.ints
@shared.timeout
@shared.jobs
def count(file: str, patterns: Sequence[str], format: str, **given: Any) -> None:
    """Count the instances, or counterexamples, of each command of FILE, up to the renaming of atoms."""
    options = shared.checked(**given)
    report = (_Document if format == "json" else _Table)(sys.stdout, sys.stderr)
    with Session(report, options.jobs) as session, session.refusals():
        model, commands = session.load_chosen(file, patterns, options.timeout)
        questions = model.questions(commands, options)
        for question, task in [(each, session.pool.submit(each.job(COUNTING))) for each in questions]:
            with session.refusals():
                try:
                    for latest in running_counts(question, task):
                        session.progress.title = f"{latest.kind} {latest.name}, {latest.total:,} so far"
                except Cancelled:
                    latest = latest._replace(reason="Ctrl-C")
                session.say(*latest.diagnostics)
                session.progress.clear()
                report.count(latest)
                if latest.reason:
                    session.note(UNDECIDED)
