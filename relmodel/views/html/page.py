"""One HTML file that needs nothing else: its styles, script and pictures are inside it."""

import base64
import hashlib
import os
from importlib.resources import files
from typing import TextIO

from relmodel.instance import Instance, Result
from relmodel.source import Diagnostic
from relmodel.views.captions import heading, tone
from relmodel.views.gathering import GatheringReport
from relmodel.views.html.fragments import diagnostics_html, escape, result_html

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{styles}</style>
</head>
<body class="rm">
{body}
<script>{script}</script>
</body>
</html>
"""


def asset(name: str, package: str = "relmodel.views.html") -> str:
    return (files(package) / name).read_text("utf-8")


def page(title: str, body: str, styles: str = "", script: str = "") -> str:
    """The policy lets the page run its own script and no other, and reach only where it came from."""
    styles, script = asset("results.css") + asset("page.css") + styles, asset("viewer.js") + script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'"
    )
    return _PAGE.format(policy=policy, title=escape(title), styles=styles, body=body, script=script)


def embedded(body: str) -> str:
    """For a notebook, whose page is not ours: styles that reach only this element, and no script."""
    # Jupyter would typeset whatever lies between two dollar signs, as in `Person$0, Person$1`.
    classes = "rm tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{asset("results.css")}</style>{body}</div>'


class HtmlReport(GatheringReport):
    """Names files without their folders, as the page is made to be handed on."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._diagnostics: dict[str, list[Diagnostic]] = {"error": [], "warning": []}

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        super().diagnostic(diagnostic)
        source = diagnostic.span.source
        span = diagnostic.span._replace(source=source._replace(name=os.path.basename(source.name)))
        self._diagnostics[diagnostic.severity].append(diagnostic._replace(span=span))

    def document(self, results: list[Result[Instance]]) -> bytes:
        by_file: dict[str, list[tuple[int, Result[Instance]]]] = {}
        for number, result in enumerate(results):
            by_file.setdefault(result.file, []).append((number, result))
        parts = [diagnostics_html(self._diagnostics["error"])]
        for file, numbered in by_file.items():
            parts += [f"<h1>{escape(os.path.basename(file))}</h1>", _contents(numbered)]
            parts += [f'<div id="r{n}">{result_html(result, self.view)}</div>' for n, result in numbered]
        if warnings := self._diagnostics["warning"]:
            parts.append(f"<div><h2>Warnings</h2>{diagnostics_html(warnings)}</div>")
        title, body = ", ".join(map(os.path.basename, by_file)), "\n".join(parts)
        script = 'for (const instance of document.querySelectorAll(".rm-instance")) addStepper(instance);\n'
        return page(title, f'<main class="handout">{body}</main>', "", script).encode()


def _contents(numbered: list[tuple[int, Result[Instance]]]) -> str:
    items = "".join(
        f'<li><a class="rm-{tone(result)}" href="#r{number}">{escape(heading(result))}</a></li>'
        for number, result in numbered
    )
    return f"<nav><ul>{items}</ul></nav>" * (len(numbered) > 2)
