"""Times relmodel and Alloy in turn on each row of a list, as whole processes."""

import json
from pathlib import Path

import click

from bench.report import Comparison, draw_chart, table
from bench.rows import Row, prepared, read_rows
from bench.tools import EXISTING, Timing, best_alloy, shared_options, time_alloy, time_relmodel

_REPEATED_BELOW = 10  # seconds; a longer run is steady enough


@shared_options("speed.tsv")
@click.option("--kind", "kinds", multiple=True, help="Only rows of this kind.")
@click.option("--repeat", default=3, show_default=True, help="Report the median of this many runs.")
@click.option("--options", default="", help="Further options for `relmodel check`.")
@click.option("--alloy-from", type=EXISTING, help="Take Alloy's times from an earlier speed.json.")
@click.option(
    "--out", type=click.Path(path_type=Path), help="A folder for speed.json, speed.md and speed.svg."
)
def main(
    rows: Path,
    jar: Path | None,
    relmodel: str,
    names: tuple[str, ...],
    limit: float,
    kinds: tuple[str, ...],
    repeat: int,
    options: str,
    alloy_from: Path | None,
    out: Path | None,
) -> None:
    """Compare wall time and peak memory on ROWS. The status is 1 if a verdict is missing or differs."""
    earlier = json.loads(alloy_from.read_text()) if alloy_from else []
    recorded = {entry["name"]: Timing(**entry["alloy"]) for entry in earlier if entry["alloy"]}
    comparisons = []
    for row in read_rows(rows, kinds, names):
        comparison = _compare(row, jar, relmodel, options, limit, repeat)
        comparisons.append(comparison._replace(alloy=comparison.alloy or recorded.get(row.name)))
        click.echo(comparisons[-1].line(), err=True)
        if out:
            out.mkdir(parents=True, exist_ok=True)
            (out / "speed.json").write_text(json.dumps([each.as_json() for each in comparisons], indent=1))
    click.echo(table(comparisons))
    if out:
        (out / "speed.md").write_text(table(comparisons))
        draw_chart(comparisons, out / "speed.svg")
    raise SystemExit(any(comparison.fault for comparison in comparisons))


def _compare(row: Row, jar: Path | None, program: str, options: str, limit: float, repeat: int) -> Comparison:
    with prepared(row) as job:
        ours = [time_relmodel(program, job, limit, options)]
        theirs = [best_alloy(jar, job, limit)] if jar else []
        for _ in range(repeat - 1):
            if ours[0].seconds < _REPEATED_BELOW:
                ours.append(time_relmodel(program, job, limit, options))
            if jar and theirs[0].seconds < _REPEATED_BELOW:
                theirs.append(time_alloy(jar, job, theirs[0].solver, limit))
    return Comparison(row, _median(ours), _median(theirs) if theirs else None)


def _median(timings: list[Timing]) -> Timing:
    """The middle run, unless one of them gave other verdicts."""
    middle = sorted(timings)[len(timings) // 2]
    return (
        middle if all(each.verdicts == middle.verdicts for each in timings) else middle._replace(verdicts=[])
    )


if __name__ == "__main__":
    main()
