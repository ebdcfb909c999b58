"""A seeded generator of whole models. The same seed and size always give the same text."""

import random

from tests.nets import idioms
from tests.nets.schema import Name, Schema, Style
from tests.nets.terms import Terms
from tests.nets.text import FIXED, FORMULA, OPTIONAL, joined, text

WRAP = "// ints: wrap\n"  # the first line of a model that is to be read with wrapping integers
FEATURES = ("time", "integers", "strings", "sequences", "higher_order")


def generate(seed, size=3, commands=1, like_alloy=False, features=()):
    """`like_alloy` avoids most of what Alloy cannot solve or is known to get wrong.

    `features` are those of FEATURES that are not left to chance.
    """
    rng = random.Random(seed)
    time = rng.random() < 0.3 or "time" in features
    style = Style(
        size=2 if size == 3 and rng.random() < (0.8 if time else 0.45) else size,
        time=time,
        integers=rng.random() < 0.3,
        strings=rng.random() < 0.05,
        sequences=rng.random() < 0.07,
        higher_order=rng.random() < (0.02 if like_alloy else 0.15),
        like_alloy=like_alloy,
    )._replace(**dict.fromkeys(features, True))
    terms = Terms(Schema(rng, style))
    paragraphs = [text(OPTIONAL, line + "\n") for line in terms.schema.opens] + _signatures(terms)
    paragraphs += [_definition(terms, f"d{index}") for index in range(rng.choice([0, 0, 1, 2]))]
    has_machine = time and rng.random() < 0.55
    if has_machine:
        paragraphs.append(idioms.machine(terms))
    for _ in range(rng.choice([0, 0, 0, 1] if has_machine else [0, 1, 1, 2])):
        always = "always " * (time and rng.random() < 0.4)
        paragraphs.append(text(OPTIONAL, f"fact {{ {always}%s }}\n", _claim(terms, idiomatic=0.7)))
    paragraphs += [_command(terms, f"c{index}", has_machine) for index in range(commands)]
    return joined(FIXED, "", [WRAP * (rng.random() < 0.3 and not like_alloy), *paragraphs])


def _claim(terms, idiomatic):
    return idioms.idiom(terms) if terms.chance(idiomatic) else terms.formula(terms.word(1, 2, 2, 3))


def _signatures(terms):
    schema, declarations = terms.schema, []
    for sig in schema.sigs:
        if sig.text not in schema.heads:
            continue
        fields, fact = schema.bodies[sig.text], text(OPTIONAL, "")
        terms.prefix = "@"
        with terms.bound(Name("this", sig.columns, scalar=True)):
            if terms.chance(0.07):
                fact = text(OPTIONAL, " { %s }", terms.formula(1))
        terms.prefix = ""
        if fields and terms.chance(0.06):
            own = str(fields[-1]).split(":")[0].split()[-1]
            columns = next(field.columns for field in schema.fields if field.text == own)
            fields = [
                *fields,
                text(OPTIONAL, f" {own}2 = {own} - %s,", "->".join(map(schema.sig_of, columns[1:]))),
            ]
            schema.fields.append(Name(f"{own}2", columns))
        declarations.append(
            text(OPTIONAL, schema.heads[sig.text] + " {%s }%s\n", joined(FIXED, "", fields), fact)
        )
    return declarations


def _definition(terms, name):
    """A predicate, function or macro, which later terms may call."""
    sort = terms.word(FORMULA, terms.columns())
    parameters = [terms.fresh(terms.columns(), scalar=False) for _ in range(terms.word(0, 1, 1, 2))]
    with terms.bound(*parameters):
        body = terms.of(sort, 2)
    terms.calls.append((name, sort, parameters))
    if parameters and "->" not in str(body) and terms.chance(0.25):
        return text(OPTIONAL, f"let {name}[{', '.join(p.text for p in parameters)}] = %s\n", body)
    declared = ", ".join(f"{p.text}: {'->'.join(p.columns)}" for p in parameters)
    if sort == FORMULA:
        return text(OPTIONAL, f"pred {name}[{declared}] {{ %s }}\n", body)
    return text(
        OPTIONAL, f"fun {name}[{declared}]: {'set ' * (len(sort) == 1)}{'->'.join(sort)} {{ %s }}\n", body
    )


def _command(terms, name, has_machine):
    scope = terms.schema.scope()
    if has_machine and terms.chance(0.8):
        kind = terms.word("check", "check", "check", "run")
        return text(OPTIONAL, f"{kind} {name} {{ %s }}%s\n", idioms.property_of_traces(terms), scope)
    if terms.chance(0.12):
        atom = terms.fresh((terms.type(),))
        declared = [(atom, text(FIXED, "%s: %s", atom.text, terms.set(atom.columns, 0)))]
        declared += [terms.set_variable()] * terms.chance(0.4)
        with terms.bound(*(variable for variable, _ in declared)):
            body = terms.formula(2)
        parameters = joined(FIXED, ", ", [declaration for _, declaration in declared])
        return text(OPTIONAL, f"pred {name}[%s] {{ %s }}\nrun {name}%s\n", parameters, body, scope)
    parts = [_claim(terms, idiomatic=0.3) for _ in range(terms.word(1, 1, 2, 2, 3))]
    if terms.chance(0.5):
        return text(OPTIONAL, f"run {name} {{ %s }}%s\n", joined(FORMULA, " and ", parts), scope)
    return text(
        OPTIONAL,
        f"check {name} {{ %s }}%s\n",
        joined(FORMULA, terms.word(" implies ", " and "), parts),
        scope,
    )
