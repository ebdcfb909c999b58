"""Times one whole process, with its children. It reads /proc, so it needs Linux."""

import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SAMPLE_SECONDS = 0.1


class Run(NamedTuple):
    """`status` is None if the process was cut off. `output` has both of its streams."""

    seconds: float
    cpu: float
    megabytes: float
    status: int | None
    output: str


def measure(argv: Sequence[str | Path], limit: float) -> Run:
    """Peak memory is the largest process's, or the sampled total of the family if that is more."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            argv, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
        )
        exited = os.pidfd_open(process.pid)
        kilobytes, finished = 0, False
        try:
            while not finished and time.perf_counter() - start < limit:
                finished = bool(select.select([exited], [], [], _SAMPLE_SECONDS)[0])
                if not finished and len(family := _family(process.pid)) > 1:
                    kilobytes = max(kilobytes, sum(map(_proportional_kilobytes, family)))
            seconds = time.perf_counter() - start
        finally:
            os.close(exited)
            os.killpg(process.pid, signal.SIGKILL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(
            seconds,
            usage.ru_utime + usage.ru_stime,
            max(kilobytes, usage.ru_maxrss) / 1024,
            process.returncode if finished else None,
            output.read().decode(errors="replace"),
        )


def _family(pid: int) -> list[int]:
    family = [pid]
    for member in family:
        with suppress(OSError):
            for children in Path(f"/proc/{member}/task").glob("*/children"):
                family += map(int, children.read_text().split())
    return family


def _proportional_kilobytes(pid: int) -> int:
    """Memory in use, with each shared page split between the processes that share it."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return 0
