"""Times `--given` on generated CSV tables of a lending library, as whole processes."""

import csv
import random
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from bench.process import measure

_MODEL = """
enum Tier { Basic, Gold }
sig Title {}
sig Copy { title: one Title }
sig Member { email: one String, sponsor: lone Member, tier: one Tier }
sig Loan { copy: one Copy, member: one Member, start, due: one Int }
fact { all l: Loan | l.start < l.due }
fact { all disj a, b: Loan | a.copy = b.copy implies (a.due <= b.start or b.due <= a.start) }
fact { all disj a, b: Member | a.email != b.email }
fact { no m: Member | m in m.^sponsor }
fact { all m: Member | m.tier = Basic implies #member.m <= 5 }
run {}
"""
# Each case: the cell for the last day of loan n, which would be `day`, and what must be printed.
_CASES: dict[str, tuple[Callable[[int, int], object], str]] = {
    "whole and right": (lambda n, day: day, "with nothing added"),
    "one loan overlaps another": (lambda n, day: day + 50 * (n == 7), "The data breaks"),
    "1% of the due dates are open": (lambda n, day: day if n % 100 else "?", "with this added"),
    "every due date is open": (lambda n, day: "?", "with this added"),
}


def write_tables(folder: Path, rows: int, due: Callable[[int, int], object]) -> None:
    chance, titles, copies, members = random.Random(0), rows // 10, rows // 5, rows // 5
    starts = [n // copies * 40 for n in range(rows - titles - copies - members)]
    tables: dict[str, list[tuple[object, ...]]] = {
        "Title id": [(n,) for n in range(titles)],
        "Copy id title": [(n, chance.randrange(titles)) for n in range(copies)],
        "Member id email sponsor tier": [
            (n, f"{n}@example.org", chance.randrange(n) if n % 2 else "", chance.choice(["Basic", "Gold"]))
            for n in range(members)
        ],
        "Loan id copy member start due": [
            (n, n % copies, n % members, start, due(n, start + chance.randrange(1, 30)))
            for n, start in enumerate(starts)
        ],
    }
    for words, table in tables.items():
        name, *header = words.split()
        with open(folder / f"{name}.csv", "w", newline="") as file:
            csv.writer(file).writerows([header, *table])


@click.command()
@click.option("--rows", default=10_000, show_default=True, help="Over all four tables.")
@click.option("--relmodel", default="relmodel", help="The program.")
@click.option("--limit", default=300.0, show_default=True, help="Seconds allowed to one process.")
def main(rows: int, relmodel: str, limit: float) -> None:
    """Half of the rows are loans. Of five facts, two are about all pairs of rows and one has a closure."""
    click.echo("| Data | Processor seconds | MB |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        (model := Path(scratch, "model.rm")).write_text(_MODEL)
        for name, (due, expected) in _CASES.items():
            write_tables(Path(scratch), rows, due)
            run = measure([*shlex.split(relmodel), "run", model, "--given", scratch], limit)
            if expected not in run.output:
                raise click.ClickException(f"{name}: {run.output[-500:]}")
            click.echo(f"| {name} | {run.cpu:.1f} | {run.megabytes:.0f} |")


if __name__ == "__main__":
    main()
