"""The grammar's LALR tables as plain data.

lark builds them, once. Importing it takes longer than checking a small model, so later runs read the
tables from a cache and never load lark.
"""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from typing import NamedTuple

END = "$END"


class Tables(NamedTuple):
    # By state and symbol: the next state, or `~rule` to reduce by.
    actions: list[dict[str, int]]
    # The symbol made, the number of symbols used, the builder's method, and where it gets a None.
    rules: list[tuple[str, int, str, tuple[int, ...]]]
    # The first and the accepting state of each start symbol.
    entries: dict[str, tuple[int, int]]


@cache
def load_tables() -> Tables:
    with open(os.path.join(os.path.dirname(__file__), "grammar.lark"), "rb") as file:
        grammar = file.read()
    # The format's version is part of the name: raise it when `Tables` changes.
    name = f"grammar-1-{zlib.crc32(grammar):08x}.{sys.implementation.cache_tag}"
    paths = [os.path.join(folder, name) for folder in _cache_folders()]
    for path in paths:
        with suppress(OSError), open(path, "rb") as file:
            checksum, data = file.read(4), file.read()
            if data and checksum == _checksum(data):
                return Tables(*marshal.loads(data))
    tables = _build(grammar.decode())
    data = marshal.dumps(tuple(tables))
    for path in paths:
        # A write that is cut short or interleaved with another fails the checksum, and is done again.
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as output:
                output.write(_checksum(data) + data)
    return tables


def _cache_folders() -> list[str]:
    """A container often has no lasting home, and a system-wide install cannot be written to."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return [os.path.join(home, "relmodel"), os.path.join(os.path.dirname(__file__), "__pycache__")]


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _build(grammar: str) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    starts = ["module", "sequence", "scope_alone"]
    lark = Lark(grammar, parser="lalr", lexer="basic", start=starts, keep_all_tokens=True)
    table = lark.parse_interactive("", start="module").parser_state.parse_conf.parse_table
    spelling = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}

    def symbol(name: str) -> str:
        # Angle brackets keep the rule `sig` apart from the word "sig".
        return sys.intern(f"<{name}>" if name.islower() else str(spelling.get(name, name)))

    actions = [
        {
            symbol(name): target if action is Shift else ~numbers[target]
            for name, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (
            symbol(rule.origin.name),
            len(rule.expansion),
            str(rule.alias or ""),
            tuple(place for place, absent in enumerate(rule.options.empty_indices) if absent),
        )
        for rule in lark.rules
    ]
    entries = {start: (table.start_states[start], table.end_states[start]) for start in starts}
    return Tables(actions, rules, entries)
