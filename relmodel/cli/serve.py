"""`relmodel serve`: the workbench, in a browser."""

import os
from importlib.util import find_spec
from typing import Any, cast

import click

from relmodel.api.options import Keywords
from relmodel.cli import options as shared
from relmodel.source.render import printable

_INSTALL_HINT = 'the workbench needs: pip install aiohttp "pygraphviz>=2" (the extra `serve` of relmodel)'
_EXAMPLES = """\b
Examples:
  relmodel serve friends.rm
  relmodel serve friends.rm -c Meet --no-browser --port 8123
"""


@click.command(epilog=_EXAMPLES, short_help="Explore a model in the browser.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("-c", "--command", "pattern", metavar="X", help="Start with this command: a name or an index.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@shared.scope
@shared.ints
@shared.timeout
@shared.solver
@shared.explain
def serve(file: str, pattern: str | None, port: int, no_browser: bool, **given: Any) -> None:
    """Open the workbench on FILE. The page follows the file as it is saved. Ctrl-C stops it.

    It listens on 127.0.0.1 only, and wants the token in the address that it prints.
    """
    import asyncio

    shared.checked(**given)
    if not find_spec("aiohttp"):
        raise click.ClickException(_INSTALL_HINT)
    asyncio.run(_serve(file, pattern, port, not no_browser, cast(Keywords, given)))


async def _serve(file: str, pattern: str | None, port: int, browse: bool, options: Keywords) -> None:
    import asyncio
    import threading
    import webbrowser

    from relmodel.workbench.desk import Desk

    async with Desk(file, pattern, options).opened() as desk:
        from relmodel.workbench.server import serving  # imported while the workers start

        try:
            async with serving(desk, port) as addresses:
                print(
                    f"The workbench for {printable(file)} is at\n  {addresses.page}\nCtrl-C stops it.",
                    flush=True,
                )
                if browse:
                    threading.Thread(target=webbrowser.open, args=[addresses.launch], daemon=True).start()
                await asyncio.Event().wait()
        except OSError as error:
            raise click.ClickException(
                f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
            ) from None
