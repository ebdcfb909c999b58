"""A valid model with a few tokens changed gets a result or a diagnostic, never a traceback.

RELMODEL_MUTATIONS=100000 makes the long run. RELMODEL_MUTATE names a folder of further models.
"""

import os
import random
from pathlib import Path

from relmodel import stdlib
from relmodel.source import ModelError, Source, read_source
from relmodel.source.render import render
from relmodel.syntax.lexer import RESERVED, tokenize
from relmodel.typecheck import typecheck

COUNT = int(os.environ.get("RELMODEL_MUTATIONS", 600))
SPECS = Path(__file__).parents[2] / "specs"
SIGNS = "( ) [ ] { } , : ; | . .. = == ! < => -> ++ <: :> + - & # ~ ^ * ' @ / $ \" /* // 0 -1"
SPARE = [
    *sorted(RESERVED),
    *SIGNS.split(),
    "9" * 20,
    "sig$",
    "seq/Int",
    "this/x",
    "x'",
    '"text"',
    "fun/add",
    "é",
    "\x1b",
]


def pieces(source):
    """Each token as written, with the line end before it if there is one."""
    end = 0
    for token in tokenize(source.text)[:-1]:
        yield (
            token.kind,
            "\n" * ("\n" in source.text[end : token.start]) + source.text[token.start : token.end],
        )
        end = token.end


def mutate(chance, tokens):
    words = [word for _, word in tokens]
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        here, there = chance.randrange(len(words)), chance.randrange(len(words))
        match chance.randrange(9):
            case 0:
                words[here] = ""
            case 1:
                words[here] += " " + chance.choice(SPARE)
            case 2:
                words[here] = chance.choice(SPARE)
            case 3:
                words[here], words[there] = words[there], words[here]
            case 4:
                words[here] += " " + " ".join(words[there : there + chance.randint(1, 8)])
            case 5:
                words[here:] = [""] * (len(words) - here)
            case _:
                # A token of the same kind keeps the syntax, and so gets through to the type checker.
                words[here] = chance.choice([word for kind, word in tokens if kind == tokens[here][0]])
    return " ".join(words)


def test_mutants_get_a_result_or_a_diagnostic():
    folders = [SPECS, *map(Path, filter(None, [os.environ.get("RELMODEL_MUTATE")]))]
    paths = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".rm", ".als"))
    sources = [*map(read_source, paths), *map(stdlib.find, stdlib.names())]
    models = [(source.name, tokens) for source in sources if (tokens := list(pieces(source)))]
    refused = 0
    for seed in range(COUNT):
        chance = random.Random(seed)
        name, tokens = chance.choice(models)
        mutant = Source(name, mutate(chance, tokens))
        try:
            diagnostics = typecheck(mutant).warnings
        except ModelError as error:
            diagnostics = error.diagnostics
            assert diagnostics, mutant.text
            refused += 1
        except Exception as error:
            error.add_note(f"seed {seed}:\n{mutant.text}")
            raise
        for diagnostic in diagnostics:
            assert 0 <= diagnostic.span.start <= diagnostic.span.end <= len(diagnostic.span.source.text), (
                mutant.text
            )
            assert "^" in render(diagnostic)
    assert COUNT // 2 < refused < COUNT
