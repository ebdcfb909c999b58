"""Compares verdicts and times with SPIN, on the counter with and without its lock, for all traces."""

import re
import shlex
import shutil
from itertools import product
from pathlib import Path

import click

from bench.process import measure
from bench.report import markdown, seconds
from bench.rows import Job, Row, prepared
from bench.tools import time_relmodel

_HERE = Path(__file__).parent
_CASES = (("locked", "OneAtATime"), ("locked", "NoLostUpdate"), ("unlocked", "NoLostUpdate"))


@click.command()
@click.option("--relmodel", default="relmodel", help="The program.")
@click.option("--most", default=6, show_default=True, help="The largest number of workers.")
@click.option("--limit", default=120.0, show_default=True, help="Seconds allowed to one process.")
def main(relmodel: str, most: int, limit: float) -> None:
    """Needs `spin` and `gcc`. SPIN's time covers generating, compiling and running its verifier."""
    lines, agreed = [], True
    for (lock, claim), workers in product(_CASES, range(2, most + 1)):
        command = f"check {claim} for exactly {workers} Worker, 1.. steps"
        with prepared(Row("", _HERE.parent / f"specs/time/counter_{lock}.rm", command, "-")) as job:
            ours = time_relmodel(relmodel, job, limit)
            verdict, spin_seconds = _spin(job, lock == "locked", claim, workers, limit)
        agreed &= ours.verdicts in ([], [verdict])
        lines.append([lock, claim, workers, verdict, *(ours.verdicts or "-"), spin_seconds, seconds(ours)])
        click.echo("  ".join(map(str, lines[-1])), err=True)
    click.echo(markdown(["Counter", "Claim", "Workers", "SPIN", "relmodel", "SPIN, s", "relmodel, s"], lines))
    if not agreed:
        raise click.ClickException("the verdicts differ")


def _spin(job: Job, locked: bool, claim: str, workers: int, limit: float) -> tuple[str, str]:
    shutil.copy(_HERE / "lock.pml", job.scratch)
    build = f"spin -DN={workers} -DLOCK={locked:d} -a lock.pml && gcc -O2 -o pan pan.c"
    run = measure(
        ["sh", "-c", f"cd {shlex.quote(str(job.scratch))} && {build} && ./pan -a -N {claim}"], limit
    )
    if not (errors := re.search(r"errors: (\d+)", run.output)):
        raise click.ClickException(f"SPIN gave no verdict:\n{run.output}")
    return "UNSAT" if errors[1] == "0" else "SAT", f"{run.seconds:.2f}"


if __name__ == "__main__":
    main()
