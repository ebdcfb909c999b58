import shutil
import subprocess
import sys
import time

import pytest

from relmodel.workers import launch, pool
from relmodel.workers.job import Cancelled, Job, Stopped
from relmodel.workers.spawn import Spawner

pytestmark = pytest.mark.skipif(not shutil.which("ps"), reason="uses signals and ps")

JOBS = """
import os, subprocess, sys, time

def echo(subject, delay, context):
    time.sleep(delay)
    yield from subject

def cores(subject, context):
    yield context.cores

def fail(error, context):
    raise error
    yield

def die(number, context):
    context.progress("solving", 1)
    os.kill(os.getpid(), number)
    yield

def hang(subject, context):
    context.progress("pondering", 0)
    yield subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid
    sum(range(10**12))
"""


@pytest.fixture(params=[launch.Forker, Spawner])
def workers(request, tmp_path, monkeypatch):
    (tmp_path / "sample_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(pool, "launcher", request.param)
    with pool.Pool("sample_jobs", 2) as opened:
        yield opened


def ends(pid):
    for _ in range(500):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        if state.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.01)
    return False


def test_items_come_in_the_order_of_the_jobs(workers):
    large = ["x" * 1_000_000]
    jobs = [([1, 2], 0.1), ([3], 0), (large, 0), (large, 0), ([], 0)]
    tasks = (workers.submit(Job("sample_jobs:echo", items, (delay,))) for items, delay in jobs)
    assert [list(task) for task in workers.look_ahead(tasks)] == [items for items, _ in jobs]


def test_a_lone_job_is_offered_the_idle_cores(workers):
    assert list(workers.submit(Job("sample_jobs:cores", None))) == [2]


@pytest.mark.parametrize(
    ("job", "error", "message"),
    [
        (Job("sample_jobs:fail", KeyError("k")), KeyError, "k"),
        (Job("sample_jobs:fail", MemoryError()), Stopped, "memory ran out"),
        (Job("sample_jobs:die", 9, (), 60), Stopped, "signal 9.*while solving"),
    ],
)
def test_a_failure_is_its_job_alone(workers, job, error, message):
    with pytest.raises(error, match=message):
        list(workers.submit(job))
    assert list(workers.submit(Job("sample_jobs:echo", [1], (0,)))) == [1]


def test_a_timeout_ends_native_code_and_what_it_started(workers):
    items = iter(workers.submit(Job("sample_jobs:hang", None, (), 0.5)))
    grandchild = next(items)
    with pytest.raises(Stopped, match="time limit of 0.5 s passed while pondering"):
        next(items)
    assert ends(grandchild)


def test_cancelling_keeps_what_was_finished(workers):
    finished = workers.submit(Job("sample_jobs:echo", [1], (0,)))
    stuck, *waiting = (workers.submit(Job("sample_jobs:hang", None)) for _ in range(4))
    assert list(finished) == [1]
    grandchild = next(iter(stuck))
    workers.cancel()
    for task in (stuck, *waiting):
        with pytest.raises(Cancelled):
            list(task)
    assert ends(grandchild)


def test_workers_that_cannot_start_do_not_hang_the_pool():
    with pool.Pool("no_such_module", 2) as broken, pytest.raises(Stopped, match="as it started"):
        list(broken.submit(Job("no_such_module:f", None)))


def test_workers_end_with_a_parent_that_is_killed(tmp_path):
    (tmp_path / "sample_jobs.py").write_text(JOBS)
    script = (
        "import os; from relmodel.workers.pool import Job, Pool;"
        "task = Pool('sample_jobs').submit(Job('sample_jobs:hang', None)); pid = next(iter(task));"
        "print(pid, os.getpgid(pid), flush=True); os.kill(os.getpid(), 9)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        grandchild, worker = parent.stdout.readline().split()
    assert ends(int(grandchild)) and ends(int(worker))
