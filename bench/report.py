"""Presents timings as Markdown tables and a chart."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from bench.rows import Row
from bench.tools import Timing


class Comparison(NamedTuple):
    row: Row
    ours: Timing
    alloy: Timing | None

    @property
    def ratio(self) -> float | None:
        """Alloy's time over ours. If Alloy was cut off, the true ratio is larger."""
        return self.alloy.seconds / self.ours.seconds if self.alloy and not self.fault else None

    @property
    def fault(self) -> str:
        expected = [self.alloy.verdicts if self.alloy else [], [self.row.verdict] * (self.row.verdict != "-")]
        if not self.ours.verdicts:
            return "NO VERDICT"
        return "VERDICTS DIFFER" if any(each and each != self.ours.verdicts for each in expected) else ""

    def cells(self) -> list[str]:
        alloy = self.alloy
        ratio = f"{self.ratio:.1f}" if self.ratio else self.fault or "-"
        solver = f" ({alloy.solver})" if alloy and alloy.verdicts else ""
        memory = [megabytes(alloy), megabytes(self.ours)]
        return [
            self.row.kind,
            f"`{self.row.name}`",
            seconds(alloy) + solver,
            seconds(self.ours),
            ratio,
            *memory,
        ]

    def line(self) -> str:
        kind, name, alloy, ours, ratio, _, memory = self.cells()
        return (
            f"{kind:9}{name[:50]:51}{alloy:>17}{ours:>8} (cpu {self.ours.cpu:6.2f}){memory:>6} MB  x {ratio}"
        )

    def as_json(self) -> dict[str, Any]:
        timings = {"relmodel": self.ours._asdict(), "alloy": self.alloy and self.alloy._asdict()}
        return {"kind": self.row.kind, "name": self.row.name, **timings}


def seconds(timing: Timing | None) -> str:
    return f"{'' if timing.verdicts else '> '}{timing.seconds:.2f}" if timing else "-"


def megabytes(timing: Timing | None) -> str:
    return f"{timing.megabytes:.0f}" if timing else "-"


def markdown(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    rows = [header, ["---"] * len(header), *lines]
    return "".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |\n" for row in rows)


def table(comparisons: list[Comparison]) -> str:
    """A summary for each kind of row, and then every row."""
    summary = []
    for kind, group in _by_kind(comparisons).items():
        ratios = [each.ratio for each in group if each.ratio]
        memory = [
            max(each.alloy.megabytes for each in group if each.alloy),
            max(e.ours.megabytes for e in group),
        ]
        summary.append(
            [kind, len(group), f"{geometric_mean(ratios):.1f}", f"{min(ratios):.1f}", *map(round, memory)]
        )
    peaks = ["Alloy, peak MB", "relmodel, peak MB"]
    return "\n".join(
        [
            markdown(["Kind", "Rows", "Times faster, geometric mean", "Worst row", *peaks], summary),
            markdown(
                ["Kind", "Row", "Alloy, s", "relmodel, s", "Times faster", *peaks],
                map(Comparison.cells, comparisons),
            ),
        ]
    )


def draw_chart(comparisons: list[Comparison], path: Path) -> None:
    """One point for each row, on logarithmic axes, with lines of equal speed-up."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="Alloy's best solver, seconds", ylabel="relmodel, seconds")
    for (kind, group), marker in zip(_by_kind(comparisons).items(), "os^Dvp*", strict=False):
        points = [(each.alloy.seconds, each.ours.seconds) for each in group if each.alloy]
        axes.scatter([x for x, _ in points], [y for _, y in points], label=kind, marker=marker, zorder=3)
    for factor, dashes in ((1, "-"), (10, "--"), (100, ":")):
        label = f"{factor} times faster" if factor > 1 else "equal"
        axes.axline(
            (1, 1 / factor), (10, 10 / factor), color="grey", linestyle=dashes, linewidth=1, label=label
        )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
    axes.legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _by_kind(comparisons: list[Comparison]) -> dict[str, list[Comparison]]:
    groups: dict[str, list[Comparison]] = {}
    for comparison in comparisons:
        if comparison.ratio:
            groups.setdefault(comparison.row.kind, []).append(comparison)
    return groups
