"""How cost grows with the scope, and the largest scope that each tool finishes in time.

In a list for this benchmark the first column is the usual scope, and `{n}` in a command stands for it.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from bench.report import markdown, megabytes, seconds
from bench.rows import Job, Row, prepared, read_rows
from bench.tools import ALLOY_SOLVERS, Timing, best_alloy, shared_options, time_alloy, time_relmodel

Tool = Callable[[Job], Timing]


@shared_options("growth.tsv")
@click.option(
    "--largest/--no-largest", default=True, help="Also search for the largest scope, which is slow."
)
@click.option(
    "--step", default=1.25, show_default=True, help="The largest scope is found to within this factor."
)
def main(
    rows: Path,
    jar: Path | None,
    relmodel: str,
    names: tuple[str, ...],
    limit: float,
    largest: bool,
    step: float,
) -> None:
    """Time ROWS at their usual scope and at ten times that."""
    lines = []
    for row in read_rows(rows, names=names):
        tools: dict[str, Tool] = {"Alloy": partial(best_alloy, jar, limit=limit)} if jar else {}
        tools["relmodel"] = partial(time_relmodel, relmodel, limit=limit)
        for name, tool in tools.items():
            usual = int(row.kind)
            timings = {scope: _at(row, scope, tool) for scope in (usual, 10 * usual)}
            line = [f"`{row.name}`", str(usual), name]
            line += [cell for timing in timings.values() for cell in (seconds(timing), megabytes(timing))]
            if jar and name == "Alloy":
                # Racing all three at every scope would take hours, so the last winner goes on alone.
                winners = [timing.solver for timing in timings.values() if timing.verdicts]
                tool = partial(time_alloy, jar, solver=(winners or ALLOY_SOLVERS)[-1], limit=limit)
            lines.append([*line, str(_largest(row, tool, timings, step)) if largest else "-"])
            click.echo("  ".join(lines[-1]), err=True)
    costs = ["s", "MB", "s at 10 n", "MB at 10 n"]
    click.echo(markdown(["Row", "Usual n", "Tool", *costs, f"Largest n in {limit:g} s"], lines))


def _at(row: Row, scope: int, tool: Tool) -> Timing:
    with prepared(row._replace(command=row.command.replace("{n}", str(scope)))) as job:
        timing = tool(job)
    if timing.verdicts not in ([], [row.verdict]):
        raise click.ClickException(f"{row.name} is {timing.verdicts} at scope {scope}")
    return timing


def _largest(row: Row, tool: Tool, known: dict[int, Timing], step: float) -> int:
    """Double the scope until the tool fails, then halve the gap."""
    done = max((scope for scope in known if known[scope].verdicts), default=0)
    failed = min((scope for scope in known if scope > done), default=None)
    while failed is None or failed > max(done + 1, done * step):
        scope = 2 * done if failed is None else max(done + 1, round((done * failed) ** 0.5))
        if _at(row, scope, tool).verdicts:
            done = scope
        else:
            failed = scope
    return done


if __name__ == "__main__":
    main()
