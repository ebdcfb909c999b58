import subprocess
import sys

import pytest

pytest_plugins = ["pytester"]

MODEL = "sig A {}\nrun Some { some A }\ncheck Few { lone A } for 2\n"
HARD = "run Hard { some x, y: Int | x > 1 and y > 1 and mul[x, y] = 2305843009213693951 } for 63 Int\n"


@pytest.fixture
def project(pytester):
    """Runs pytest in a scratch project, with these lines in its configuration."""
    import relmodel.api.answer  # noqa: F401 (pytester would unload numpy, which cannot be loaded twice)

    (pytester.mkdir("models") / "m.rm").write_text(MODEL)
    (pytester.mkdir("tests") / "test_own.py").write_text("def test_own(): pass")

    def run(settings, *arguments):
        pytester.makeini(f"[pytest]\n{settings}")
        return pytester.runpytest(*arguments)

    return run


def test_nothing_is_collected_or_imported_unless_asked(project, pytester):
    loaded = "[name for name in sys.modules if 'relmodel.' in name]"
    own = f"import sys\ndef test_own(): assert {loaded} == ['relmodel.pytest_plugin']"
    (pytester.path / "tests" / "test_own.py").write_text(own)
    finished = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert finished.stdout.splitlines()[-1].startswith("1 passed")


def test_a_failure_shows_the_counterexample(project):
    result = project("relmodel_files = models/*.rm")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*check Few: FALSE*", "*A = {A$0, A$1}", "models/m.rm:3"])


@pytest.mark.parametrize(
    ("settings", "arguments", "outcomes"),
    [
        ("", ["models/m.rm::Some"], {"passed": 1}),
        ("", ["--relmodel"], {"passed": 2, "failed": 1}),
        ("", ["--relmodel", "-m", "relmodel", "-k", "not check"], {"passed": 1}),
        ("", ["models/m.rm", "--relmodel-scope", "1"], {"passed": 2}),
        ("relmodel_files = models/m.rm\ntestpaths = tests", [], {"passed": 2, "failed": 1}),
        ("relmodel_files = models/m.rm", ["tests"], {"passed": 1}),
    ],
)
def test_choosing_tests(project, settings, arguments, outcomes):
    project(settings, *arguments).assert_outcomes(**outcomes)


def test_integers_can_wrap(project, pytester):
    pytester.makefile(".als", wraps="check { plus[7, 1] < 0 }")
    project("relmodel_ints = wrap", "wraps.als").assert_outcomes(passed=1)


def test_an_undecided_command_fails(project, pytester):
    pytester.makefile(".rm", hard=HARD)
    result = project("relmodel_timeout = 0.3", "hard.rm")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*UNKNOWN*"])


def test_a_refused_model_is_an_error_at_its_line(project, pytester):
    pytester.makefile(".rm", bad="sig A { f: B }")
    result = project("", "bad.rm")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*`B` is not declared", "*bad.rm:1:12"])


def test_a_pattern_that_matches_nothing_is_refused(project):
    assert project("relmodel_files = modles/*.rm").ret == pytest.ExitCode.USAGE_ERROR
