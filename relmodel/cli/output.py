"""Where a report goes: standard output, the file of `-o`, or one file per instance in its folder."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

import click

from relmodel.instance import Instance, Result
from relmodel.source.render import printable
from relmodel.views import FORMATS, PICTURES, open_report
from relmodel.views.report import Report

_SUFFIXES = {"txt": "text", "gv": "dot", "htm": "html"}


def format_for(format: str | None, path: str | None, default: str, known: Sequence[str]) -> str:
    """With no `--format`, the suffix of the output file chooses."""
    suffix = os.path.splitext(path or "")[1][1:].lower()
    implied = _SUFFIXES.get(suffix, suffix)
    if format is None and suffix and implied not in known and not is_folder(path or ""):
        raise click.UsageError(f"`.{suffix}` names no format; choose one with --format: {', '.join(known)}")
    chosen = format or (implied if implied in known else default)
    if chosen in ("svg", "png"):
        from relmodel.views.picture.layout import INSTALL_HINT, is_available

        if not is_available():
            raise click.ClickException(INSTALL_HINT)
    if chosen == "png" and path in (None, "-") and sys.stdout.isatty():
        raise click.UsageError("a terminal cannot show a PNG; name a file with -o")
    return chosen


def is_folder(path: str) -> bool:
    return path.endswith(("/", os.sep)) or os.path.isdir(path)


@contextmanager
def destination(path: str | None, inputs: Sequence[str]) -> Iterator[TextIO]:
    """A file is written at the end, and only if there is something to put in it."""
    if path in (None, "-"):
        yield sys.stdout
        return
    import shutil
    import tempfile

    _check_writable(path, inputs)
    with tempfile.TemporaryFile() as spool:
        out = io.TextIOWrapper(spool, "utf-8", "backslashreplace")
        try:
            yield out
        finally:
            out.flush()
            if spool.tell():
                spool.seek(0)
                with open(path, "wb") as file:
                    shutil.copyfileobj(spool, file)
            else:
                print(f"note: there was nothing to write to `{printable(path)}`", file=sys.stderr)


@contextmanager
def reporting(
    inputs: Sequence[str],
    format: str | None,
    output: str | None,
    hide: Sequence[str],
    project: str | None,
    inside: Sequence[str],
) -> Iterator[Report]:
    format = format_for(format, output, "text", list(FORMATS))
    if (hide or project or inside) and format not in PICTURES:
        raise click.UsageError(
            f"--hide, --project and --inside need a picture: --format {'|'.join(PICTURES)}"
        )

    def opened(out: TextIO, err: TextIO) -> Report:
        report = open_report(format, out, err)
        if hide or project or inside:
            from relmodel.views.gathering import GatheringReport
            from relmodel.views.picture.view import View

            assert isinstance(report, GatheringReport)
            report.view = View.parse(hide, project, inside)
        return report

    if output and is_folder(output):
        os.makedirs(output, exist_ok=True)
        yield _Folder(output, "txt" if format == "text" else format, opened, inputs)
    else:
        with destination(output, inputs) as out:
            yield opened(out, sys.stderr)


def _check_writable(path: str, inputs: Sequence[str]) -> None:
    exists, folder = os.path.exists(path), os.path.dirname(path) or "."
    if exists and any(os.path.exists(name) and os.path.samefile(name, path) for name in inputs):
        raise click.UsageError(f"`{path}` is the model itself, and would be lost")
    if os.path.isdir(path):
        raise click.UsageError(f"cannot write `{path}`: it is a folder")
    if not os.path.isdir(folder):
        raise click.UsageError(f"cannot write `{path}`: there is no folder `{folder}`")
    if not os.access(path if exists else folder, os.W_OK):
        raise click.UsageError(f"cannot write `{path}`: permission denied")


class _Folder(Report):
    """Names each file for its model, its command's index and name, and its instance's number."""

    def __init__(
        self, path: str, suffix: str, opened: Callable[[TextIO, TextIO], Report], inputs: Sequence[str]
    ) -> None:
        super().__init__(sys.stdout, sys.stderr)
        self._path, self._suffix, self._opened, self._inputs = path, suffix, opened, inputs
        self._stems: dict[str, str] = {}

    def instance(self, result: Result[Instance], instance: Instance, number: int | None) -> None:
        stem = os.path.splitext(os.path.basename(result.file))[0]
        stem += f"-{len(self._stems) + 1}" * (stem in self._stems.values())
        parts = [
            self._stems.setdefault(result.file, stem),
            result.index,
            result.name[:80],
            number,
            self._suffix,
        ]
        name = ".".join(str(part) for part in parts if part is not None)
        path = os.path.join(self._path, "".join(c if c.isalnum() or c in ".-" else "_" for c in name))
        with destination(path, self._inputs) as out:
            report = self._opened(out, io.StringIO())
            report.instance(result, instance, None)
            report.result(result, None)
            report.close()
        print(printable(path), file=self.out, flush=True)

    def result(self, result: Result[Instance], count: int | None) -> None:
        from relmodel.views.captions import heading

        print(printable(heading(result)), file=self.err, flush=True)
