"""From a file as people save it to the text that the parser reads."""

import os
import re

from relmodel.source.diagnostic import ModelError
from relmodel.source.span import Source, Span


def read_source(path: str | os.PathLike[str]) -> Source:
    with open(path, "rb") as file:
        return source_from_bytes(os.fspath(path), file.read())


def source_from_bytes(name: str, data: bytes) -> Source:
    """Bytes that are not UTF-8 become U+FFFD, which the lexer refuses everywhere but in a comment."""
    return source_from_text(name, data.decode("utf-8", errors="replace"))


def source_from_text(name: str, text: str) -> Source:
    """Markdown is known by its suffix or, where the name does not tell, by an `alloy` fence."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    suffix = os.path.splitext(name)[1].lower()
    if suffix in (".md", ".markdown") or (suffix not in (".rm", ".als") and "```alloy" in text):
        return _fenced_code(Source(name, text))
    return Source(name, text)


def _fenced_code(page: Source) -> Source:
    """Empty every line outside the `alloy` blocks, so that the others keep their numbers."""
    fence_line = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})\s*(\w*)")
    lines = []
    fence, is_model, found = "", False, False
    for line in page.text.split("\n"):
        match = fence_line.match(line)
        if match and not fence:
            fence, is_model = match[1], match[2].lower() == "alloy"
            found |= is_model
            line = ""
        elif match and match[1].startswith(fence) and not match[2]:
            fence, is_model = "", False
        lines.append(line if is_model else "")
    if not found:
        raise ModelError.at(
            Span(page, 0, 0),
            "this Markdown file holds no model",
            "put the model between a line ```alloy and a line ```, and save the file as UTF-8",
        )
    return Source(page.name, "\n".join(lines))
