"""`relmodel diagram`: a picture of the model itself, with nothing solved."""

import os
import sys
from collections.abc import Sequence

import click

from relmodel.api.schema import declared_schema
from relmodel.cli import options as shared
from relmodel.cli.output import destination, format_for
from relmodel.cli.session import Session
from relmodel.instance import Schema
from relmodel.views.html.fragments import diagram_html
from relmodel.views.html.page import page
from relmodel.views.picture import layout
from relmodel.views.picture.diagram import diagram as draw
from relmodel.views.picture.graph import dot
from relmodel.views.picture.view import View
from relmodel.views.report import Report

_FORMATS = ("svg", "png", "dot", "html")
_EXAMPLES = """\b
Examples:
  relmodel diagram friends.rm -o friends.svg
  relmodel diagram shop.rm --hide Time -o shop.png
"""


@click.command(epilog=_EXAMPLES, short_help="Draw a model's signatures and fields.")
@shared.file
@click.option("--format", type=click.Choice(_FORMATS), help="[default: by the suffix of -o, or svg]")
@click.option("-o", "--output", metavar="PATH", help="Write to this file.")
@shared.hide
def diagram(file: str, format: str | None, output: str | None, hide: Sequence[str]) -> None:
    """Draw the signatures of FILE, with their inheritance, fields and multiplicities."""
    format = format_for(format, output, "svg", _FORMATS)
    if format == "html" and not layout.is_available():
        raise click.ClickException(layout.INSTALL_HINT)
    with destination(output, [file]) as out, Session(Report(out, sys.stderr)) as session, session.refusals():
        model = session.load(file)
        session.say(*model.warnings)
        schema = declared_schema(model.typed)
        view = View.parse(hide)
        sys.stderr.writelines(view.warnings([schema]))
        out.buffer.write(_written(schema, view.hidden, format, model.name))
        out.flush()


def _written(schema: Schema, hidden: Sequence[str], format: str, name: str) -> bytes:
    if format == "html":
        body = f'<main class="handout">{diagram_html(schema, hidden)}</main>'
        return page(os.path.basename(name), body).encode()
    graph = draw(schema, hidden)
    if format == "dot":
        return dot(graph).encode()
    (panel,) = layout.place([graph])
    return layout.png(panel) if format == "png" else layout.svg(panel).encode()
