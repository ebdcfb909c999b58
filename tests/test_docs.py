"""What the manual shows is what happens.

In a `console` block, each line `$ relmodel ...` is run from the top of the checkout, and must print the
lines under it; a line `...` stands for any lines. RELMODEL_UPDATE_DOCS=1 rewrites the outputs that differ.
An `alloy` block that starts with `// from PATH` must be an excerpt of that file.
"""

import io
import os
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from relmodel.cli.main import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    for page in PAGES:
        for block in re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S):
            yield page, block


SESSIONS = [
    pytest.param(page, command, shown, id=f"{page.name}: {command}")
    for page, block in blocks("console")
    for command, shown in re.findall(r"^\$ relmodel (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
]
EXCERPTS = [
    pytest.param(match[1], match[2], id=f"{page.name}: {match[1]}")
    for page, block in blocks("alloy")
    if (match := re.fullmatch(r"// from (\S+)\n(.*)", block, re.S))
]


def matches(shown, printed):
    lines = shown.rstrip("\n").splitlines()
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else re.escape(line) + r"\n" for line in lines)
    return re.fullmatch(pattern, printed) is not None


@pytest.mark.parametrize(("page", "command", "shown"), SESSIONS)
def test_commands_print_what_is_shown(page, command, shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    arguments = shlex.split(command, comments=True)
    if arguments[0] in ("check", "run"):
        arguments.append("-j1")  # only one job promises the same instances every time
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        run(arguments)
    printed = "".join(line.rstrip() + "\n" for line in output.getvalue().rstrip().splitlines())
    if matches(shown, printed):
        return
    if not os.environ.get("RELMODEL_UPDATE_DOCS"):
        assert printed == shown
    prompt = f"$ relmodel {command}\n"
    page.write_text(page.read_text("utf-8").replace(prompt + shown, prompt + printed), "utf-8")


@pytest.mark.parametrize(("path", "excerpt"), EXCERPTS)
def test_excerpts_are_in_their_files(path, excerpt):
    model = (ROOT / path).read_text("utf-8")
    assert [part for part in excerpt.split("\n\n") if part not in model] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_an_ellipsis_stands_for_whole_lines():
    assert matches("a\n  ...\nd\n", "a\nb\nc\nd\n")
    assert not matches("a\n...\nd\n", "a\nb\nd!\n")
    assert not matches("a\n", "a\nb\n")
