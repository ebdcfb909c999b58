"""Times the workbench in Chromium: from the start, a save or a key until the page shows the result.

The processor time is that of the server and its workers, and changes less than the clock's on a busy machine.

python -m bench.workbench
"""

import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import psutil
from playwright.sync_api import Page, sync_playwright

MODELS = {
    "small (2 atoms, a graph)": """
        sig Person { friends: set Person }
        fact { no p: Person | p in p.friends }
        check NAME { all a, b: Person | a in b.friends implies b in a.friends } for 3""",
    "large (200 atoms, tables)": """
        sig Team {}
        sig Person { team: one Team, boss: one Person, age: one Int }
        run NAME { all p: Person | p.boss != p } for exactly 180 Person, exactly 20 Team""",
}


Times = tuple[float, float]  # by the clock, and of the processor


def processor_time(pid: int) -> float:
    server, total = psutil.Process(pid), 0.0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # with that of the children that have ended
    return total


def until(page: Page, pid: int, selector: str, words: str, action: Callable[[], object]) -> Times:
    used, start = processor_time(pid), time.perf_counter()
    action()
    shown = "([selector, words]) => document.querySelector(selector)?.textContent.includes(words)"
    page.wait_for_function(shown, arg=[selector, words], timeout=120_000)
    return time.perf_counter() - start, processor_time(pid) - used


def session(page: Page, path: Path, text: str, repeat: int) -> dict[str, list[Times]]:
    path.write_text(text.replace("NAME", "First"))
    command = [sys.executable, "-m", "relmodel", "serve", "--no-browser", str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:

        def visit() -> None:
            assert server.stdout
            page.goto(next(line for line in server.stdout if "http" in line).strip())

        def pause(selector: str, words: str, action: Callable[[], object]) -> Times:
            time.sleep(1)  # as a person would
            return until(page, server.pid, selector, words, action)

        def save(version: str) -> Callable[[], object]:
            return partial(path.write_text, text.replace("NAME", version))

        try:
            times = {"start": [until(page, server.pid, "#verdict", "First", visit)]}
            times["save"] = [pause("#verdict", f"V{n}:", save(f"V{n}")) for n in range(repeat)]
            times["evaluate"] = []
            for n in range(repeat):
                page.fill("#expression", f"#Person > {n}")
                times["evaluate"].append(pause("#answers", f"> {n}", partial(page.keyboard.press, "Enter")))
            times["next"] = [
                pause("#number", f" {n + 2}", partial(page.click, "#next")) for n in range(repeat)
            ]
            times["error"] = [pause("#errors", "error", save("{"))]
        finally:
            server.send_signal(signal.SIGINT)
    return times


@click.command(help=__doc__)
@click.option("--repeat", default=5, show_default=True)
def main(repeat: int) -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, text in MODELS.items():
            times = session(browser.new_page(bypass_csp=True), Path(scratch, "model.rm"), text, repeat)
            print(name)
            for action, each in times.items():
                clock, processor = (
                    f"median {statistics.median(s):.2f} s, worst {max(s):.2f} s"
                    for s in zip(*each, strict=True)
                )
                print(f"  {action:<9} clock {clock}; processor {processor}")


if __name__ == "__main__":
    main()
