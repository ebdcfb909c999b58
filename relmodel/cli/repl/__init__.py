"""`relmodel repl`: a prompt at which to step through instances and ask questions of them."""

import sys
from collections.abc import Callable
from contextlib import closing
from typing import Any

import click

from relmodel.cli import REFUSED
from relmodel.cli import options as shared
from relmodel.cli.repl.shell import Shell
from relmodel.views.terminal import is_terminal

_EXAMPLES = """\b
Example:
  relmodel repl friends.rm -c Meet
"""


@click.command(epilog=_EXAMPLES, short_help="Step through instances, and evaluate expressions in them.")
@shared.file
@click.option("-c", "--command", "pattern", metavar="X", help="Start with this command: a name or an index.")
@shared.scope
@shared.by
@shared.given
@shared.partial
@shared.ints
@shared.timeout
@shared.solver
def repl(file: str, pattern: str | None, **given: Any) -> None:
    """Explore the instances of FILE at a prompt. `help` there lists what it understands."""
    shared.checked(**given)
    with closing(Shell(file, given, sys.stdout)) as shell:
        interactive = sys.stdin.isatty() and is_terminal(sys.stdout)
        if not shell.start(pattern) and not (interactive and shell.can_reload):
            raise click.exceptions.Exit(REFUSED)
        read: Callable[[], str] = lambda: input(shell.prompt if sys.stdin.isatty() else "")  # noqa: E731
        if interactive:
            from relmodel.cli.repl.prompt import reader

            read = reader(shell)
        while not shell.finished:
            try:
                shell.obey(read())
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
