import sys

import pytest

pexpect = pytest.importorskip("pexpect")

HARD = "run Hard { some x, y: Int | x > 1 and y > 1 and mul[x, y] = 2305843009213693951 } for 63 Int\n"


def test_each_save_executes_again(tmp_path):
    def save(name, text, shown, waits=True):
        (draft := tmp_path / "draft").write_text(text)
        draft.replace(tmp_path / name)  # as many editors do
        watcher.expect_exact(shown)
        if waits:
            watcher.expect_exact("Waiting for a change")

    main = "open part\ncheck Few { lone A }\n"
    (tmp_path / "main.rm").write_text(main)
    (tmp_path / "part.rm").write_text("sig A {}")
    (tmp_path / "data.json").write_text("{}")
    arguments = ["-m", "relmodel", "check", "main.rm", "--watch", "--given", "data.json"]
    with pexpect.spawn(sys.executable, arguments, cwd=tmp_path, timeout=60, encoding="utf-8") as watcher:
        watcher.expect_exact("FALSE")
        watcher.expect_exact("Waiting for a change")
        save("part.rm", "lone sig A {}", "no counterexample")
        save("part.rm", "sig A {", "error")
        save("part.rm", "sig A {} ", "FALSE")
        save("data.json", '{"A": ["x"]}', "no counterexample")
        save("main.rm", "open part\nrun Easy {}\n" + HARD, "Easy", waits=False)
        save("main.rm", main, "no counterexample")  # in the middle of a search
        watcher.sendintr()
        watcher.expect(pexpect.EOF)
        assert watcher.wait() == 130


def test_standard_input_cannot_be_watched(cli):
    call = cli("check", "-", "--watch")
    assert call.status == 2 and "standard input" in call.err
