"""Times relmodel and Alloy as each lists all the instances of a command, as whole processes."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

import click

from bench.process import Run, measure
from bench.tools import ALLOY_SOLVERS, EXISTING

# Each model, with its true number of instances from the On-Line Encyclopedia of Integer Sequences.
_MODELS = {
    "functions, 6 points": ("sig N { r: one N } run {} for exactly 6 N", 130),
    "rooted trees, 8 points": (
        "sig N { r: lone N } run { no iden & ^r and one n: N | no n.r } for exactly 8 N",
        115,
    ),
    "graphs, 7 points": ("sig N { r: set N } run { r = ~r and no iden & r } for exactly 7 N", 1044),
    "partial orders, 7 points": ("sig N { r: set N } run { r.r in r and no iden & r } for exactly 7 N", 2045),
    "many-to-many, 4 by 5": ("sig A { r: set B } sig B {} run {} for exactly 4 A, exactly 5 B", 1053),
    "relations, 4 points": ("sig N { r: set N } run {} for exactly 4 N", 3044),
}


@click.command()
@click.option("--jar", type=EXISTING, required=True, help="Alloy's jar.")
@click.option("--relmodel", default="relmodel", help="The program.")
@click.option("--repeat", default=3, show_default=True, help="Report the best of this many runs.")
@click.option("--limit", default=300.0, show_default=True, help="Seconds allowed to one process.")
@click.option("--cpu", is_flag=True, help="Compare processor time, for a busy machine.")
@click.option("--only", default="", help="Just the models whose names contain this.")
@click.option("--solver", "solvers", multiple=True, default=ALLOY_SOLVERS, help="Alloy's. Repeatable.")
def main(
    jar: Path, relmodel: str, repeat: int, limit: float, cpu: bool, only: str, solvers: Sequence[str]
) -> None:
    """relmodel prints each instance as text. Alloy, with its fastest solver, only steps through its own."""

    def seconds(run: Run) -> float:
        return run.cpu if cpu else run.seconds

    def best(*calls: Sequence[str | Path]) -> Run:
        runs = [measure(call, limit) for call in calls for _ in range(repeat)]
        if not (finished := [run for run in runs if run.status == 0]):
            raise click.ClickException(f"no run finished: {runs[0].output[-500:]}")
        return min(finished, key=seconds)

    click.echo(
        "| Model | Instances | Alloy lists | relmodel, s | Alloy, s | Ratio |\n|---|--:|--:|--:|--:|--:|"
    )
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            ["javac", "-cp", jar, "-d", scratch, Path(__file__).with_name("Lister.java")], check=True
        )
        model, java = Path(scratch, "model.als"), ["java", "-cp", f"{jar}{os.pathsep}{scratch}", "Lister"]
        for name, (text, number) in _MODELS.items():
            if only not in name:
                continue
            model.write_text(text)
            ours = best([*shlex.split(relmodel), "run", model, "-n", "all"])
            if f"{number:,} instances, and there are no more" not in ours.output:
                raise click.ClickException(f"{name}: relmodel did not list {number:,} instances")
            theirs = best(*([*java, model, "0", solver] for solver in solvers))
            ratios.append(seconds(theirs) / seconds(ours))
            (listed,) = re.findall(r"^listed (\d+)$", theirs.output, re.M)  # Glucose prints too
            counts = f"{number:,} | {int(listed):,}"
            click.echo(
                f"| {name} | {counts} | {seconds(ours):.2f} | {seconds(theirs):.2f} | {ratios[-1]:.1f} |"
            )
    click.echo(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
