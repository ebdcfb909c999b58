"""`relmodel commands`: list what a file asks, without solving anything."""

import sys
from collections.abc import Sequence

import click

from relmodel.api.model import Command
from relmodel.cli import options as shared
from relmodel.cli.session import Session
from relmodel.source.render import printable
from relmodel.views.json import ListDocument
from relmodel.views.report import Report


class _Table(Report):
    def file(self, name: str) -> None:
        print(f"== {printable(name)}", file=self.out)

    def commands(self, file: str, commands: Sequence[Command]) -> None:
        index_room = len(str(len(commands) - 1))
        name_room = max(len(command.name) for command in commands)
        for index, kind, name, line, scope, expect in commands:
            rest = (f"  for {scope}" if scope else "") + ("" if expect is None else f"  expect {expect}")
            text = f"{index:>{index_room}}  {kind:<5}  {name:<{name_room}}  line {line}{rest}"
            print(printable(text), file=self.out, flush=True)


class _Document(ListDocument):
    key = "commands"

    def commands(self, file: str, commands: Sequence[Command]) -> None:
        self.entries += [{"file": file, **command._asdict()} for command in commands]


@click.command(epilog="\b\nExample:\n  relmodel commands friends.rm")
@shared.files
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="[default: text]")
def commands(files: Sequence[str], format: str) -> None:
    """List the commands of each FILE, with their indexes."""
    report = (_Document if format == "json" else _Table)(sys.stdout, sys.stderr)
    with Session(report) as session:
        for path in files:
            if len(files) > 1:
                report.file(path)
            with session.refusals():
                model = session.load(path)
                session.say(*model.warnings)
                report.commands(model.name, model.commands)
