"""Lists of things to time: tab-separated kind, model, what to execute, and verdict.

What to execute is `all`, a command's index, or a command to append to a copy of the model. The verdict
may be `-`. Paths are relative to the list.
"""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_LABEL = "benchmarked"


class Row(NamedTuple):
    kind: str
    model: Path
    command: str
    verdict: str

    @property
    def name(self) -> str:
        return self.model.stem if self.command == "all" else f"{self.model.stem}: {self.command}"


class Job(NamedTuple):
    """A file that both tools read, the options that choose its command, and a folder to write in."""

    model: Path
    choice: tuple[str, ...]
    scratch: Path


def read_rows(path: Path, kinds: Sequence[str] = (), names: Sequence[str] = ()) -> list[Row]:
    """The rows of one of `kinds` whose name contains one of `names`. An empty filter passes all."""
    lines = [line.split("\t") for line in path.read_text().splitlines() if line and not line.startswith("#")]
    rows = [Row(kind, path.parent / model, command, verdict) for kind, model, command, verdict in lines]
    rows = [row for row in rows if not kinds or row.kind in kinds]
    return [row for row in rows if not names or any(name in row.name for name in names)]


@contextmanager
def prepared(row: Row) -> Iterator[Job]:
    """Copy the model with the modules beside it, under the suffix that Alloy requires."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shutil.copytree(row.model.parent, scratch / "models", copy_function=shutil.copyfile)
        for module in [*scratch.rglob("*.rm")]:
            module.rename(module.with_suffix(".als"))
        model = (scratch / "models" / row.model.name).with_suffix(".als")
        if row.command == "all" or row.command.isdigit():
            yield Job(model, () if row.command == "all" else ("-c", row.command), scratch)
        else:
            model.write_bytes(model.read_bytes() + f"\n{_LABEL}: {row.command}\n".encode())
            yield Job(model, ("-c", _LABEL), scratch)
