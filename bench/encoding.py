"""Measures the encoding alone: one and the same CaDiCaL on each tool's CNF."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from statistics import geometric_mean

import click

from bench.process import Run, measure
from bench.report import markdown
from bench.rows import prepared, read_rows
from bench.tools import alloy_command, shared_options

_VERDICTS: dict[int | None, str] = {10: "SAT", 20: "UNSAT"}


@shared_options("speed.tsv")
@click.option("--kind", "kinds", multiple=True, default=["hard"], show_default=True)
@click.option("--cadical", default="cadical", help="The solver's program.")
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A folder in which to keep and reuse Alloy's CNFs."
)
def main(
    rows: Path,
    jar: Path | None,
    relmodel: str,
    names: tuple[str, ...],
    limit: float,
    kinds: tuple[str, ...],
    cadical: str,
    keep: Path | None,
) -> None:
    """Compare CaDiCaL's CPU time on ROWS, each of which must name one static command."""
    lines, ratios, agreed = [], [], True
    for row in read_rows(rows, kinds, names):
        with prepared(row) as job:
            ours, theirs = (
                job.scratch / "ours.cnf",
                (keep or job.scratch) / (re.sub(r"\W+", "_", row.name) + ".cnf"),
            )
            if not theirs.exists():
                if not jar:
                    raise click.UsageError("--jar is needed to export Alloy's CNF.")
                subprocess.run(alloy_command(jar, job, "CNF"), check=True, capture_output=True)
                theirs.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(next(job.scratch.glob("alloy/*.cnf")), theirs)
            with ours.open("w") as file:
                subprocess.run(
                    [*shlex.split(relmodel), "cnf", job.model, *job.choice], stdout=file, check=True
                )
            runs = [measure([cadical, "-q", "-n", cnf], limit) for cnf in (theirs, ours)]
            agreed &= (
                len({_VERDICTS.get(run.status, "-") for run in runs} - {"-"} | {row.verdict} - {"-"}) <= 1
            )
            ratios.append(runs[0].cpu / runs[1].cpu)
            lines.append(
                [f"`{row.name}`", _clauses(theirs), _clauses(ours), *map(_time, runs), f"{ratios[-1]:.1f}"]
            )
        click.echo("  ".join(lines[-1]), err=True)
    lines.append(["Geometric mean", "", "", "", "", f"{geometric_mean(ratios):.1f}"])
    click.echo(
        markdown(["Row", "Alloy, clauses", "relmodel, clauses", "Alloy, s", "relmodel, s", "Ratio"], lines)
    )
    if not agreed:
        raise click.ClickException("the verdicts differ")


def _clauses(cnf: Path) -> str:
    with cnf.open() as lines:
        return f"{int(next(line for line in lines if line.startswith('p')).split()[3]):,}"


def _time(run: Run) -> str:
    return f"{'' if run.status in _VERDICTS else '> '}{run.cpu:.2f}"


if __name__ == "__main__":
    main()
