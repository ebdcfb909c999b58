"""Small changes to a generated model that may make it ill-typed, or make it parse another way."""

import random
import re

from tests.nets.text import FIXED, FORMULA, NUMBER, OPTIONAL, places, replaced, text

WRAPPERS = [
    "(~%s)",
    "(^%s)",
    "(#%s)",
    "(some %s)",
    "(not %s)",
    "(%s.univ)",
    "(%s->none)",
    "(%s + 1)",
    "(%s & A)",
    "(%s')",
]
WORDS = [
    ["+", "-", "&", "++", "->", ".", "<:", ":>", "in", "=", "<", "and"],
    ["one", "lone", "some", "set", "no", "all", "seq", "abstract", "var", "disj", "exactly"],
    ["extends", "in", "="],
    ["A", "B", "A0", "A1", "SA", "f", "g", "Int", "univ", "none", "iden", "String", "this"],
    ["0", "1", "2", "3"],
]


def mutant(tree, seed):
    rng = random.Random(seed)
    pieces = list(places(tree))
    terms = [(path, piece) for path, piece in pieces if piece.sort not in (FIXED, OPTIONAL)]
    path, piece = rng.choice(terms)
    match rng.randrange(5):
        case 0:
            return replaced(tree, path, rng.choice(terms)[1])
        case 1:
            return replaced(tree, path, text(rng.choice([FORMULA, NUMBER]), rng.choice(WRAPPERS), piece))
        case 2:
            for path, piece in reversed(terms):
                if piece.template[0] + piece.template[-1] == "()" and rng.random() < 0.3:
                    current = dict(places(tree))[path]
                    tree = replaced(tree, path, current._replace(template=f" {piece.template[1:-1]} "))
            return tree
    spots = [
        (path, piece, word, group)
        for path, piece in pieces
        for word in re.finditer(r"%s|\w+|[-+&<>:=.]+", piece.template)
        for group in WORDS
        if word[0] in group
    ]
    path, piece, word, group = rng.choice(spots)
    template = f"{piece.template[: word.start()]} {rng.choice(group)} {piece.template[word.end() :]}"
    return replaced(tree, path, piece._replace(template=template))
