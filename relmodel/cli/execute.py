"""`relmodel check` and `relmodel run`: execute the commands of files, in parallel, and report in order."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import click

from relmodel.api.model import Command, no_match
from relmodel.api.options import Options
from relmodel.api.search import Search
from relmodel.cli import NOT_OK, OK, UNDECIDED
from relmodel.cli import options as shared
from relmodel.cli.output import reporting
from relmodel.cli.session import Session, choose
from relmodel.source import ModelError
from relmodel.views.report import complaint
from relmodel.workers.job import Cancelled, Stopped

_CHECK_EXAMPLES = """\b
Examples:
  relmodel check friends.rm
  relmodel check friends.rm -c 'Sym*' --scope "5 but exactly 2 Club"
  relmodel check --timeout 60 --format json models/*.als
  relmodel check friends.rm -o friends.html
  cat friends.rm | relmodel check -
"""
_RUN_EXAMPLES = """\b
Examples:
  relmodel run friends.rm
  relmodel run friends.rm -c Meet -n all --scope 2
"""


@click.command(epilog=_CHECK_EXAMPLES, short_help="Execute every command, `run` and `check` alike.")
@shared.executing
def check(**arguments: Any) -> None:
    """Execute every command of each FILE, `run` and `check` alike. `-` is standard input.

    A check looks for a counterexample, so SAT on a check means that the claim is false.
    """
    execute(("run", "check"), **arguments)


@click.command(epilog=_RUN_EXAMPLES, short_help="Execute the `run` commands only.")
@shared.executing
def run(**arguments: Any) -> None:
    """Execute the `run` commands of each FILE, which look for instances. `-` is standard input."""
    execute(("run",), **arguments)


def execute(kinds: Sequence[str], files: Sequence[str], patterns: Sequence[str], **given: Any) -> None:
    if given.pop("watch"):
        from relmodel.cli.watch import keep_executing

        keep_executing(partial(_execute, kinds, files, patterns), files, given)
    else:
        _execute(kinds, files, patterns, Session, **given)


def _execute(
    kinds: Sequence[str],
    files: Sequence[str],
    patterns: Sequence[str],
    start: Callable[..., Session],
    **given: Any,
) -> None:
    output = reporting(files, *map(given.pop, ("format", "output", "hide", "project", "inside")))
    options = shared.checked(**given)
    with output as report, start(report, options.jobs) as session:
        for report_next in session.pool.look_ahead(_plan(session, kinds, files, patterns, options)):
            report_next()


def _plan(
    session: Session, kinds: Sequence[str], files: Sequence[str], patterns: Sequence[str], options: Options
) -> Iterator[Callable[[], None]]:
    """Load the files and submit their commands. Yields what to do for each, when its turn comes."""
    seen: list[Command] = []
    stems: list[str] = []
    all_loaded = True
    for path in files:
        if len(files) > 1:
            yield partial(session.report.file, path)
        try:
            model = session.load(path, options.timeout)
            yield partial(session.say, *model.warnings)
            seen += model.commands
            stems.append(model.stem)
            commands = [command for command in choose(model.commands, patterns) if command.kind in kinds]
            stem = f"{model.stem}.{len(stems)}" if stems.count(model.stem) > 1 else model.stem
            questions = model.questions(commands, options, stem)
        except ModelError as refusal:
            all_loaded = False
            yield partial(session.say, *refusal.diagnostics)
        except Stopped as stop:
            all_loaded = False
            yield partial(session.undecided, path, stop)
        except KeyboardInterrupt:
            return
        except Exception as error:
            all_loaded = False
            yield partial(session.fault, path, error)
        else:
            for question in questions:
                search = Search(question, session.pool.submit(question.job()))
                yield partial(_report, session, search, options.instances != 1)
    if all_loaded:
        name = files[0] if len(files) == 1 else ""
        yield partial(session.say, *(complaint(name, why) for why in _unmatched(seen, kinds, patterns)))


def _unmatched(commands: Sequence[Command], kinds: Sequence[str], patterns: Sequence[str]) -> Iterator[str]:
    for pattern in patterns or ["*"]:
        matching = choose(commands, [pattern])
        if not matching:
            yield no_match(pattern, commands)
        elif not any(command.kind in kinds for command in matching):
            what = f"`{pattern}` is a check" if patterns else "there is no `run` command"
            yield f"{what}; `relmodel check` executes checks too"


def _report(session: Session, search: Search, several: bool) -> None:
    session.progress.title = f"{search.result.kind} {search.result.name}"
    count, reason = 0, ""
    try:
        for instance in search:
            count += 1
            session.progress.clear()
            session.say(*search.result.diagnostics)
            session.report.instance(search.result, instance, count if several else None)
    except ModelError as refusal:
        session.say(*refusal.diagnostics)
        return
    except Cancelled:
        if search.result.verdict == "UNKNOWN":
            return
        reason = "Ctrl-C" if several else ""
    except OSError:  # the output cannot be written
        raise
    except Exception as error:
        session.fault(search.result.file, error)
        reason = "a fault in relmodel"
    result = search.result._replace(reason=reason or search.result.reason)
    session.progress.clear()
    session.say(*result.diagnostics)
    session.report.result(result, count if several else None)
    session.note(NOT_OK if result.failed else UNDECIDED if result.reason or not result.ok else OK)
