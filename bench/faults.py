"""Tests the brute-force net: plants one fault at a time in a copy of the translator, and runs the net."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click

from bench.report import markdown

_ROOT = Path(__file__).parent.parent


class Fault(NamedTuple):
    """`right` must occur once in `file`, a path under relmodel/."""

    name: str
    file: str
    right: str
    wrong: str


FAULTS = (
    Fault(
        "closure skips a pivot",
        "translate/closure.py",
        "_add_paths(atoms.circuit, paths, pivots)",
        "_add_paths(atoms.circuit, paths, pivots[1:])",
    ),
    Fault(
        "closure is approximated in either polarity",
        "kernel/passes/closures.py",
        "polarity < 0",
        "polarity != 0",
    ),
    Fault(
        "every witness is pinned to the first atom",
        "translate/symmetry.py",
        "allowed[index] += len(places) > 0",
        "allowed[index] = int(len(places) > 0)",
    ),
    Fault(
        "symmetry breaking wants a strict order",
        "translate/symmetry.py",
        "words.less(circuit, word, swapped)[None, :]) ^ 1",
        "words.less(circuit, swapped, word)[None, :])",
    ),
    Fault(
        "equal integers are summed twice",
        "translate/algebra.py",
        "ordered = earlier < later",
        "ordered = earlier < 0",
    ),
    Fault(
        "a product keeps the wrong column determined",
        "translate/algebra.py",
        "{left.arity + column for column in right.determined}",
        "right.determined",
    ),
    Fault(
        "a size in unary ignores wrapping",
        "translate/numbers.py",
        "largest[-1].bit_length() >= arg.data",
        "largest[-1].bit_length() > arg.data",
    ),
    Fault(
        "a chosen witness may be no atom",
        "translate/quantifiers.py",
        "if node.op is not Op.SOME_SET:\n        fits",
        "if False:\n        fits",
    ),
    Fault(
        "the future stops at the last state",
        "translate/temporal.py",
        "if (line.states[line.laps == laps - 1] > 0).any():",
        "if False:",
    ),
    Fault(
        "the past forgets the lap before",
        "translate/temporal.py",
        "if self.loops is None or lap == 0:",
        "if True:",
    ),
)


@click.command()
@click.option("--models", default=3000, show_default=True, help="The most that the net tries on each fault.")
@click.option("--name", default="", help="Only faults whose name contains this.")
def main(models: int, name: str) -> None:
    """Report which model first catches each fault. The status is 1 if a fault escapes."""
    lines = []
    for fault in (fault for fault in FAULTS if name in fault.name):
        lines.append([fault.name, *_caught(fault, models)])
        click.echo("  ".join(lines[-1]), err=True)
    click.echo(markdown(["Fault", "Seed", "Caught as"], lines))
    raise SystemExit(any(seed == "-" for _, seed, _ in lines))


def _caught(fault: Fault, models: int) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        for package in ("relmodel", "tests/nets"):
            shutil.copytree(_ROOT / package, Path(folder, package), ignore=shutil.ignore_patterns("*.pyc"))
        file = Path(folder, "relmodel", fault.file)
        if (source := file.read_text()).count(fault.right) != 1:
            raise click.ClickException(f"{fault.file} has changed: say anew where '{fault.name}' goes")
        file.write_text(source.replace(fault.right, fault.wrong))
        net = [sys.executable, "-m", "tests.nets", f"--models={models}", "--stop-after=1", "--no-shrink"]
        output = subprocess.run(net, cwd=folder, capture_output=True, text=True).stdout
    found = re.search(r"// seed (\d+): ([^:\n]+):", output)
    return (found[1], found[2]) if found else ("-", "not caught")


if __name__ == "__main__":
    main()
