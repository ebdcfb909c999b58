"""Results in each output format. A format's module is imported only when it is asked for."""

from importlib import import_module
from typing import TextIO

from relmodel.views.report import Report

# Each format, and the Report that writes it, as "module:class".
FORMATS = {
    "text": "relmodel.views.text:TextReport",
    "json": "relmodel.views.json:JsonReport",
    "dot": "relmodel.views.images:DotReport",
    "svg": "relmodel.views.images:SvgReport",
    "png": "relmodel.views.images:PngReport",
    "html": "relmodel.views.html.page:HtmlReport",
    "rm": "relmodel.api.predicate:PredicateReport",
    "junit": "relmodel.views.junit:JunitReport",
    "xml": "relmodel.views.xml:XmlReport",
}
PICTURES = ("dot", "svg", "png", "html")


def open_report(format: str, out: TextIO, err: TextIO) -> Report:
    module, name = FORMATS[format].split(":")
    report: Report = getattr(import_module(module), name)(out, err)
    return report
