"""The REPL's words through a pipe, and its editing and Ctrl-C through a real terminal."""

import os
import sys
from io import StringIO

import pytest

from relmodel.cli.repl.shell import Shell

FRIENDS = """
sig Person { friends: set Person, next: lone Person }
pred Meet[a: Person] { some a.friends }
run Meet for 2
check Lonely { no friends } for 2
"""
LAMPS = """
sig Lamp {}
var sig On in Lamp {}
pred toggle[l: Lamp] { On' = (l in On => On - l else On + l) }
fact { always some l: Lamp | toggle[l] }
run Blink { #Lamp = 2 and no On } for 2 but 4 steps
"""
# Factors of a 61-bit prime: no solver sees quickly that there are none.
HARD = "run Hard { some x, y: Int | x > 1 and y > 1 and mul[x, y] = 2305843009213693951 } for 63 Int\n"


@pytest.fixture
def replies(cli):
    """What each line printed."""

    def converse(model, *lines):
        cli("commands", "m.rm", m=model)
        shell, answers = Shell("m.rm", {}, out := StringIO()), []
        shell.start(None)
        for line in lines:
            start = out.tell()
            line() if callable(line) else shell.obey(line)
            answers.append(out.getvalue()[start:].strip())
        shell.close()
        return answers

    return converse


def test_lines_can_come_from_a_pipe(cli):
    call = cli("repl", "m.rm", "-c", "Meet", stdin="#Person\nquit\nnever read\n", m=FRIENDS)
    assert (call.status, call.out.splitlines()[-1]) == (0, "1")
    assert cli("repl", "m.rm", m="sig A { f: B }").status == 2


def test_next_and_back(replies):
    _, second, _, again, _, before = replies(FRIENDS, "use Meet", "next", "back", "next", "back", "back")
    assert second == again and second.startswith("instance 2") and "none before" in before
    assert replies("sig A {} run { one A }", "next") == ["There is no further instance."]


def test_a_name_of_the_model_may_be_a_word_of_the_repl(replies):
    lines = "use 0", "(next)", "next.next", "a in Person", "Person$0.friends", "next = next"
    assert replies(FRIENDS, *lines)[1:] == [*["{Person$0->Person$0}"] * 2, "true", "{Person$0}", "true"]


def test_require_drop_and_scope(replies):
    lines = "use Meet", "require #Person = 3", "scope 3", "#Person", "require a !in a.friends", "require"
    _, none, _, three, _, listed, _, _, one = replies(FRIENDS, *lines, "drop", "drop", "#Person")
    assert "no instance" in none and "`drop`" in none
    assert (three, listed, one) == ("3", "#Person = 3\na !in a.friends", "1")


def test_by(replies):
    assert "no further" in replies(FRIENDS, "use Meet", "by Person", "next", "next")[-1]


def test_a_command_can_be_typed_in(replies):
    lines = "check { #Person < 4 } for 4", "require some friends", "reload", "#Person", "run Meet for 5"
    claim, _, _, four, meet = replies(FRIENDS, *lines)
    assert "FALSE" in claim and four == "4" and "up to 5 Person" in meet


def test_walking_a_trace(replies):
    _, one, _, fork, _, two, again = replies(
        LAMPS, "step", "#On", "state 1", "fork", "step", "#On", "state 9"
    )
    assert one == "1" and "instance 2" in fork and two == "2" and "again, by toggle" in again
    assert all("no further" in each for each in replies(LAMPS, "config", "init"))
    assert "instance 2" in replies(LAMPS, "path")[0]


def test_a_refused_line_changes_nothing(replies):
    slips = (
        "Persn",
        "require #Person",
        "require Person$0 in a",
        "scope x",
        "by Persn",
        "use 9",
        "step",
        "run {",
    )
    first, *errors, same = replies(FRIENDS, "use Meet", *slips, "show")
    assert first == same
    assert [each for each in errors if not each.startswith("error") or "fault" in each] == []


def test_reload_survives_a_broken_file(replies, tmp_path):
    def save(text):
        return lambda: (tmp_path / "m.rm").write_text(text)

    lines = save("sig A {"), "reload", "#A", save("sig A {} run { #A = 2 }"), "reload", "#A"
    _, error, old, _, _, new = replies("sig A {} run { one A }", *lines)
    assert (error[:5], old, new) == ("error", "1", "2")


def test_in_a_terminal(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    (tmp_path / "m.rm").write_text(FRIENDS + HARD)
    environment = {
        **os.environ,
        "TERM": "xterm",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "XDG_STATE_HOME": str(tmp_path / "state"),
    }

    def start():
        arguments = ["-m", "relmodel", "repl", "m.rm", "-c", "Meet"]
        return pexpect.spawn(
            sys.executable, arguments, cwd=tmp_path, env=environment, timeout=60, encoding="utf-8"
        )

    def press(keys, shown):
        repl.expect_exact("Meet 1>")
        repl.send(keys)
        repl.expect(shown)

    def leave():
        press("\x04", pexpect.EOF)
        assert repl.wait() == 0

    with start() as repl:
        repl.expect_exact("Meet 1>")
        repl.send("a.frie\t")
        repl.expect_exact("nds")
        repl.send("\r")
        repl.expect(r"\{Person\$0\}\r")
        press("half a line\x03", r"\r\n")
        press("Persn\r", "did you mean")
        press("use Hard\r", r"\x1b\[\?2004l")  # the prompt has given the terminal back
        while repl.expect(["Interrupted", pexpect.TIMEOUT], timeout=0.5):
            repl.sendintr()
        press("plus[#Person, 41]\r", r"42\r")
        leave()
    with start() as repl:
        press("\x1b[A", r"41\]")
        repl.send("\r")
        repl.expect(r"42\r")
        leave()
