"""How each tool is started and its verdicts read, and the options that every benchmark shares."""

import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from bench.process import Run, measure
from bench.rows import Job

ALLOY_SOLVERS = ("minisat", "glucose", "sat4j")
EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)


class Timing(NamedTuple):
    """`verdicts` is empty if the tool was cut off or failed."""

    seconds: float
    cpu: float
    megabytes: float
    verdicts: list[str]
    solver: str


def shared_options(default_rows: str) -> Callable[[Callable[..., None]], click.Command]:
    def command(function: Callable[..., Any]) -> click.Command:
        for add in (
            click.argument("rows", type=EXISTING, default=Path(__file__).with_name(default_rows)),
            click.option("--jar", type=EXISTING, help="Alloy's jar. Without it, only relmodel is run."),
            click.option(
                "--relmodel", default="relmodel", help="The program, with any options before `check`."
            ),
            click.option("--name", "names", multiple=True, help="Only rows whose name contains this."),
            click.option("--limit", default=60.0, show_default=True, help="Seconds allowed to one process."),
        ):
            function = add(function)
        return click.command()(function)

    return command


def alloy_command(jar: Path, job: Job, solver: str) -> list[str | Path]:
    output = job.scratch / "alloy"
    return [
        "java",
        "-jar",
        jar,
        "exec",
        "-f",
        "-o",
        output,
        "-t",
        "text",
        "-s",
        solver,
        *job.choice,
        job.model,
    ]


def time_alloy(jar: Path, job: Job, solver: str, limit: float) -> Timing:
    return _timing(measure(alloy_command(jar, job, solver), limit), r"(?m)^\d+\. .*?\b(SAT|UNSAT)\b", solver)


def best_alloy(jar: Path, job: Job, limit: float, solvers: Sequence[str] = ALLOY_SOLVERS) -> Timing:
    """The fastest solver's run. Each is cut off once it is slower than the best so far."""
    timings = []
    for solver in solvers:
        timings.append(time_alloy(jar, job, solver, limit))
        limit = min(limit, timings[-1].seconds) if timings[-1].verdicts else limit
    return min(timings, key=lambda timing: (not timing.verdicts, timing.seconds))


def time_relmodel(program: str, job: Job, limit: float, options: str = "") -> Timing:
    run = measure([*shlex.split(program), "check", job.model, *job.choice, *shlex.split(options)], limit)
    run = run if run.status in (0, 1) else run._replace(output="")
    return _timing(run, r"(?m)^(?:run|check) .*?\((SAT|UNSAT|UNKNOWN)\)", "")


def _timing(run: Run, verdict: str, solver: str) -> Timing:
    verdicts = [] if run.status is None else re.findall(verdict, run.output)
    return Timing(round(run.seconds, 3), round(run.cpu, 3), round(run.megabytes, 1), verdicts, solver)
