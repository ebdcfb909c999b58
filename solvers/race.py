"""Races SAT solvers, and CaDiCaL's options, on the clauses of a benchmark list's rows.

    python -m solvers.race [ROWS] [--entrant "cadical195 phase=0"]...

It reports each entrant's processor time, and the time if it ran on a second core beside the first entrant.
"""

import math
import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import click

from bench.report import markdown
from bench.rows import Row, prepared, read_rows
from bench.tools import EXISTING
from relmodel.sat import DEFAULT
from relmodel.sat.embedded import BACKENDS, Embedded

ENTRANTS = (
    DEFAULT,
    f"{DEFAULT} stabilize=0",
    f"{DEFAULT} stabilizeonly=1",
    f"{DEFAULT} phase=0",
    "cadical153",
    "cadical300",
    "glucose42",
    "minisat22",
)


@click.command()
@click.argument("rows", type=EXISTING, default=Path(__file__).parents[1] / "bench" / "speed.tsv")
@click.option("--kind", "kinds", multiple=True, default=["hard"], show_default=True)
@click.option("--entrant", "entrants", multiple=True, default=ENTRANTS, help="A solver and its options.")
@click.option("--limit", default=20, show_default=True, help="Processor seconds allowed to one entrant.")
def main(rows: Path, kinds: tuple[str, ...], entrants: tuple[str, ...], limit: int) -> None:
    """Race on ROWS, each of which must name one command."""
    times = []
    for row in read_rows(rows, kinds):
        clauses = _clauses(row)
        times.append([_seconds(entrant, clauses, row.verdict, limit) for entrant in entrants])
        click.echo(f"{row.name[:40]:41}" + "".join(f"{each:7.2f}" for each in times[-1]), err=True)
    lines = [
        [
            f"`{entrant}`",
            f"{geometric_mean(each[place] for each in times):.2f}",
            f"{math.fsum(each[place] for each in times):.1f}",
            f"{geometric_mean(min(each[0], each[place]) for each in times):.2f}",
        ]
        for place, entrant in enumerate(entrants)
    ]
    click.echo(markdown(["Entrant", "Geometric mean, s", "Total, s", f"Beside `{entrants[0]}`, s"], lines))


def _clauses(row: Row) -> list[list[int]]:
    with prepared(row) as job:
        text = subprocess.check_output([sys.executable, "-m", "relmodel", "cnf", job.model, *job.choice])
    return [[*map(int, line.split()[:-1])] for line in text.splitlines() if line[:1] not in b"cp"]


def _seconds(entrant: str, clauses: list[list[int]], verdict: str, limit: int) -> float:
    """In a child process, since a solver cannot be interrupted."""
    name, *settings = entrant.split()
    backend, options = BACKENDS[name], {key: int(value) for key, value in (s.split("=") for s in settings)}
    if (pid := os.fork()) == 0:
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        solver = Embedded(backend, options=options)
        solver.add(clauses)
        os._exit(verdict not in ("-", "SAT" if solver.solve() else "UNSAT"))
    _, status, usage = os.wait4(pid, 0)
    if os.waitstatus_to_exitcode(status) == 1:
        raise click.ClickException(f"{entrant} gave another verdict than {verdict}")
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
