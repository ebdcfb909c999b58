"""Colour and width, which only a terminal has. Other output is the same everywhere."""

import os
from typing import NamedTuple, TextIO

PLAIN_WIDTH = 100


class Palette(NamedTuple):
    enabled: bool = False

    def good(self, text: str) -> str:
        return self._paint("1;32", text)

    def bad(self, text: str) -> str:
        return self._paint("1;31", text)

    def unsure(self, text: str) -> str:
        return self._paint("1;33", text)

    def strong(self, text: str) -> str:
        return self._paint("1", text)

    def faint(self, text: str) -> str:
        return self._paint("2", text)

    def _paint(self, style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.enabled and text else text


PLAIN = Palette()


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def palette_for(stream: TextIO) -> Palette:
    return Palette(is_terminal(stream) and not os.environ.get("NO_COLOR"))


def width_of(stream: TextIO) -> int:
    return (os.get_terminal_size(stream.fileno()).columns if stream.isatty() else 0) or PLAIN_WIDTH
