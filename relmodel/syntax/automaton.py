"""Runs the LALR tables over tokens: to build a tree, or to find what could have come next."""

from collections.abc import Iterable, Sequence
from typing import Any

from relmodel.syntax.lexer import Token
from relmodel.syntax.tables import END, Tables


class Stuck(Exception):
    """No text of the language goes on with the token at `index`."""

    def __init__(self, index: int) -> None:
        self.index = index


def run(tables: Tables, start: str, tokens: Sequence[Token], first: int, builder: object) -> Any:
    """What `builder` makes of the tokens from `first` on, which end with END."""
    actions, rules, entries = tables
    state, accepting = entries[start]
    states = [state]
    values: list[Any] = []
    for index in range(first, len(tokens)):
        token = tokens[index]
        kind = token.kind
        while (action := actions[state].get(kind)) is not None and action < 0:
            symbol, size, method, absent = rules[~action]
            if method:
                kept = len(values) - size
                parts = values[kept:]
                del values[kept:], states[kept + 1 :]
                for place in absent:
                    parts.insert(place, None)
                values.append(getattr(builder, method)(*parts))
                state = actions[states[-1]][symbol]
                states.append(state)
            else:
                states[-1] = state = actions[states[-2]][symbol]
            if state == accepting and kind == END:
                return values[0]
        if action is None:
            break
        state = action
        states.append(state)
        values.append(token)
    raise Stuck(index)


def acceptable(tables: Tables, start: str, tokens: Iterable[Token]) -> frozenset[str]:
    """The kinds of token that may follow `tokens`. A state's own row lists too many, as LALR merges rows."""
    first, accepting = tables.entries[start]

    def advance(states: list[int], kind: str) -> bool:
        while (action := tables.actions[states[-1]].get(kind)) is not None:
            if action >= 0:
                states.append(action)
                return True
            symbol, size, _, _ = tables.rules[~action]
            del states[len(states) - size :]
            states.append(tables.actions[states[-1]][symbol])
            if kind == END and states[-1] == accepting:
                return True
        return False

    states = [first]
    for token in tokens:
        advance(states, token.kind)
    return frozenset(kind for kind in tables.actions[states[-1]] if advance(states.copy(), kind))
