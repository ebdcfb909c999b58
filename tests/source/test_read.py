import pytest

from relmodel.source import ModelError, read_source, source_from_bytes, source_from_text

PAGE = """# Title
```alloy
sig A {}
```
Prose with sig B {} in it.
````text
```alloy
sig Quoted {}
```
````
  ~~~ Alloy
  run {}
  ~~~
"""


@pytest.mark.parametrize("data", [b"a\nb\n", b"a\r\nb\r\n", b"a\rb\r", b"\xef\xbb\xbfa\r\nb\n"])
def test_line_ends_and_byte_order_mark(data, tmp_path):
    path = tmp_path / "m.rm"
    path.write_bytes(data)
    assert read_source(path) == (str(path), "a\nb\n")


@pytest.mark.parametrize("name", ["page.md", "PAGE.MD", "<stdin>"])
def test_markdown_keeps_its_model_on_the_true_lines(name):
    lines = source_from_bytes(name, PAGE.replace("\n", "\r\n").encode()).text.split("\n")
    assert {number: line for number, line in enumerate(lines, 1) if line} == {3: "sig A {}", 12: "  run {}"}


def test_a_fence_in_a_model_file_is_left_alone():
    text = "/*\n```alloy\n```\n*/ sig A {}"
    assert source_from_text("m.als", text).text == text


def test_markdown_without_a_model_is_refused():
    with pytest.raises(ModelError, match="holds no model"):
        source_from_text("page.md", "# Title\n```\nsig A {}\n```\n")
