"""Real processes and real signals. Waits are generous: these tests are about outcomes, not speed."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import relmodel

pytestmark = pytest.mark.skipif(not shutil.which("ps"), reason="uses signals and ps")

# Factors of a 61-bit prime: no solver sees quickly that there are none.
HARD = "run Hard { some x, y: Int | x > 1 and y > 1 and mul[x, y] = 2305843009213693951 } for 63 Int\n"
EASY = "run Easy {}\n"
PATIENCE = 30


def start(tmp_path, model, *arguments, **streams):
    (tmp_path / "m.rm").write_text(model)
    return subprocess.Popen(
        [sys.executable, "-m", "relmodel", "check", "m.rm", *arguments],
        cwd=tmp_path,
        start_new_session=True,
        text=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
    )


def survivors(session):
    for _ in range(200):
        listing = subprocess.run(["ps", "-o", "stat=", "-g", str(session)], capture_output=True, text=True)
        if not (alive := [state for state in listing.stdout.split() if not state.startswith("Z")]):
            break
        time.sleep(0.01)
    return alive


def test_a_timeout_is_unknown_and_later_commands_still_run(cli):
    call = cli("check", "m.rm", "--timeout", "1.5", "-j", "1", "--format", "json", m=HARD + EASY)
    hard, easy = call.json["results"]
    assert (call.status, hard["verdict"], easy["verdict"]) == (3, "UNKNOWN", "SAT")
    assert "time limit of 1.5 s" in hard["reason"]


def test_a_timeout_holds_while_a_file_is_read(cli):
    call = cli("check", "m.rm", "--timeout", "0.01", m="sig A {}" + " fact { some A + A }" * 500_000)
    assert call.status == 3 and "while reading `m.rm`" in call.err


def test_a_list_that_is_cut_short_says_so():
    found = []
    with pytest.raises(relmodel.Undecided, match="time limit"):
        found.extend(relmodel.loads("sig A { r: set A } run {} for 7").instances(timeout=1.5))
    assert found


def test_ctrl_c_twice_prints_what_was_finished_and_leaves_no_process(tmp_path):
    with start(tmp_path, EASY + HARD + HARD) as process:
        assert process.stdout.readline().startswith("run Easy: here is an instance")
        os.killpg(process.pid, signal.SIGINT)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, err) == (130, "") and "Hard" not in out
    assert not survivors(process.pid)


def test_ctrl_c_keeps_results_that_were_waiting_for_their_turn(tmp_path):
    last = "check Last { 1 < 2 }\n" * 3
    with start(tmp_path, HARD + EASY + last, "-j", "2", "--format", "json", "--proof", "out") as process:
        while not list(tmp_path.glob("out/m.4.*")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
    assert [result["index"] for result in json.loads(out)["results"]][:2] == [1, 2]


def test_ctrl_c_in_a_program_is_an_exception_after_which_solving_works():
    model = relmodel.loads(HARD + EASY)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for timeout in (None, PATIENCE):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.3)
                model.solve("Hard", timeout=timeout)
            assert model.solve("Easy", timeout=timeout).ok
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_a_solver_that_dies_or_hangs_is_unknown_and_leaves_no_file(cli, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", None)
    for solver, reason in [("sh -c 'kill -9 $$'", "signal 9"), ("sh -c 'sleep 60'", "time limit")]:
        call = cli("check", "m.rm", "--solver", solver, "--timeout", "1", m="sig A {} run { some A }")
        assert call.status == 3 and "UNKNOWN" in call.out and reason in call.out
    assert not list(scratch.iterdir())


def test_a_closed_pipe_is_quiet(tmp_path):
    with start(tmp_path, "sig A { r: set A } run {} for 7", "-n", "all") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141 and not survivors(process.pid)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_reported_once(tmp_path):
    with open("/dev/full", "w") as full, start(tmp_path, EASY, stdout=full) as process:
        assert process.stderr.read() == "error: cannot write the output: No space left on device\n"
    assert process.returncode == 2


def test_a_terminal_gets_colour_and_a_progress_line(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal, line = os.openpty()
    seen = b""
    with start(tmp_path, EASY + HARD, stdout=line, stderr=line) as process:
        os.close(line)
        while b" clauses, " not in seen:
            seen += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
    os.close(terminal)
    assert b"\x1b[1;32mhere is an instance" in seen and b"\r\x1b[Krun Hard: " in seen
