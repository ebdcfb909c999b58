"""Finding modules, instantiating them, and what each lets others see."""

import pytest

from relmodel import stdlib
from relmodel.source import ModelError, Source, read_source
from relmodel.typecheck import check_expression, typecheck

FILES = {
    "lib/box.rm": "module lib/box[T] sig Box { item: T, private lid: T } private sig Hinge {}",
    "lib/shelf.als": "module lib/shelf[T] open lib/box[T] as inner assert tidy {} run {}",
    "lib/crate.rm": "module lib/crate private open lib/box[Int]",
    "ping.rm": "open pong",
    "pong.rm": "open ping",
    "noisy.rm": "sig N {} fact { N = N }",
}


def labels(model):
    return [sig.label for sig in model.sigs if sig.name == "Box"]


def test_equal_arguments_share_an_instance(load):
    assert labels(load("open lib/box[A] as a open lib/shelf[A] sig A {}", FILES)) == ["Box"]


def test_other_arguments_make_a_copy_with_its_own_label(load):
    assert labels(load("open lib/box[A] as a open lib/box[B] as b sig A, B {}", FILES)) == ["a/Box", "b/Box"]


def test_an_argument_may_come_from_a_later_open(load):
    model = load("open util/ordering[a/Box] open lib/box[Int] as a", FILES)
    assert [sig.name for sig, _ in model.exact] == ["Box"]


@pytest.mark.parametrize("name", ["Box", "shelf/Box", "shelf/inner/Box", "this/Box"])
def test_opens_are_transitive(load, name):
    model = load("open lib/shelf[Int]", FILES)
    assert check_expression(model, Source("input", name)).value is model.sigs[0]


def test_assertions_come_along_but_commands_do_not(load):
    model = load("open lib/shelf[Int] check tidy", FILES)
    assert [command.target for command in model.commands] == list(model.assertions)
    assert [source.name for source in model.sources] == ["model.rm", "lib/shelf.als", "lib/box.rm"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("app/main.rm", "module app/main open lib/box[Int]"),
        ("app/main.rm", "open ../lib/box[Int]"),
        ("lib/main.rm", "open box[Int]"),
        ("lib/main.rm", "module other/main open other/box[Int]"),
    ],
)
def test_paths_start_at_the_root_that_the_module_line_implies(load, name, text):
    assert load(text, FILES, name).sources[1].name == "lib/box.rm"


def test_a_file_comes_before_a_built_in_module(load):
    model = load("open util/boolean", {"util/boolean.rm": "sig Mine {}"})
    assert [sig.name for sig in model.sigs] == ["Mine"]


def test_modules_are_read_from_disk_by_default(tmp_path):
    (tmp_path / "part.als").write_text("sig Part {}")
    (tmp_path / "main.rm").write_text("open part")
    assert typecheck(read_source(tmp_path / "main.rm")).sigs[0].name == "Part"


def test_opened_files_are_warned_about(load):
    assert [warning.span.source.name for warning in load("open noisy", FILES).warnings] == ["noisy.rm"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("open lib/box[Int] fact { some Hinge }", "the signature `Hinge` is private to lib/box"),
        ("open lib/box[Int] fact { some lid }", "the field `lid` is private to lib/box"),
        ("open lib/box[Int] fact { some T }", "`T` is not declared"),
        ("open lib/crate fact { some Box }", "which another module opens privately"),
        ("open lib/box[Int] sig Box {} run {} for 2 Box", "write `this/Box` or `box/Box`"),
        ("open lib/box[Int] as x open lib/crate as x", "two different modules are opened as `x`"),
        ("open lib/box[none]", "cannot be the argument"),
        ("open ping", "makes a cycle"),
        ("open lib/missing", "looked for lib/missing.rm and lib/missing.als"),
    ],
)
def test_refused(load, text, message):
    with pytest.raises(ModelError) as refusal:
        load(text, FILES)
    assert message in str(refusal.value)


@pytest.mark.parametrize("path", stdlib.names())
def test_every_built_in_function_is_well_typed(path):
    """A model checks only those that it names, but as the root a module is checked in full."""
    source = stdlib.find(path)
    assert typecheck(source).sources == (source,)
