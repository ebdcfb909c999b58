import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

FRIENDS = (Path(__file__).parents[2] / "specs" / "friends.rm").read_text("utf-8")


class Server(NamedTuple):
    url: str
    model: Path
    process: subprocess.Popen


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One `relmodel serve` for a file of tests, which save their own models over its file."""
    pytest.importorskip("aiohttp")
    model = tmp_path_factory.mktemp("served") / "model.rm"
    model.write_text(FRIENDS, "utf-8")
    command = [sys.executable, "-m", "relmodel", "serve", "--no-browser", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "workbench" in process.stdout.readline(), process.stderr.read()
            yield Server(process.stdout.readline().strip(), model, process)
            process.send_signal(signal.SIGINT)
            assert (process.wait(20), process.stderr.read()) == (130, "")
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    """RELMODEL_NEED_BROWSER makes a missing Chromium a failure, so that CI cannot skip unnoticed."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("RELMODEL_NEED_BROWSER") else pytest.skip)(
            "there is no Chromium on PATH"
        )
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page that must raise no error, break no policy and ask for nothing but its own address."""
    page, troubles, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert troubles == []
    assert set(requests) == {page.url}
    page.close()
