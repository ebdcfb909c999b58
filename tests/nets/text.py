"""Generated models are trees of text, so that a failing one can be shrunk piece by piece."""

from typing import NamedTuple

FORMULA, NUMBER, OPTIONAL, FIXED = "formula", "number", "optional", "fixed"


class Text(NamedTuple):
    """`sort` is one of the names above, or a set's column types. Each `%s` of `template` is a part."""

    sort: object
    template: str
    parts: tuple = ()

    def __str__(self):
        return self.template % tuple(map(str, self.parts))


def text(sort, template, *parts):
    return Text(
        sort, template, tuple(part if isinstance(part, Text) else Text(FIXED, str(part)) for part in parts)
    )


def joined(sort, separator, parts, around="%s"):
    return text(sort, around % separator.join(["%s"] * len(parts)), *parts)


def places(tree, path=()):
    """Each piece with its path, outermost first."""
    yield path, tree
    for index, part in enumerate(tree.parts):
        yield from places(part, (*path, index))


def replaced(tree, path, piece):
    if not path:
        return piece
    parts = list(tree.parts)
    parts[path[0]] = replaced(parts[path[0]], path[1:], piece)
    return tree._replace(parts=tuple(parts))


def shrink(tree, fails):
    """A smaller tree of which `fails` still holds, and from which no single piece can go."""
    progress = True
    while progress:
        progress, index = False, 0
        while index < len(pieces := list(places(tree))):
            path, piece = pieces[index]
            smaller = (replaced(tree, path, simpler) for simpler in _simpler(piece))
            if found := next(filter(fails, smaller), None):
                tree, progress = found, True
            else:
                index += 1
    return tree


def _simpler(piece):
    if piece.sort == FIXED:
        return []
    if isinstance(piece.sort, tuple):
        plain = ["(" + "->".join(piece.sort) + ")" if piece.sort[1:] else piece.sort[0]]
    else:
        plain = {OPTIONAL: [""], FORMULA: ["{}", "(!{})"], NUMBER: ["0", "1"]}[piece.sort]
    inner = [part for path, part in places(piece) if part.sort == piece.sort != OPTIONAL and path]
    options = [Text(piece.sort, word) for word in plain] + sorted(inner, key=lambda part: len(str(part)))
    return [option for option in options if len(str(option)) < len(str(piece))]
