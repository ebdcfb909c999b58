"""The three sequence modules against Python's lists, on every list of two letters that fits."""

from itertools import product

import pytest

import relmodel

LONGEST = 3
LISTS = [list(word) for length in range(LONGEST + 1) for word in product("XY", repeat=length)]
LETTERS = "abstract sig E {} one sig X, Y extends E {}"


def index(module, number):
    return str(number) if module == "sequniv" else "firstIdx" + ".(q/ord/next)" * number


def relation(module, items):
    pairs = [f"{index(module, number)} -> {item}" for number, item in enumerate(items)]
    return "(" + (" + ".join(pairs) or "none -> none") + ")"


def edits(items):
    """The name, the arguments after the list, and the result before it is cut to length."""
    yield "add", ["X"], [*items, "X"]
    yield "append", [["Y", "X"]], [*items, "Y", "X"]
    yield "append", [[]], items
    if items:
        yield "rest", [], items[1:]
    for i in range(min(len(items) + 1, LONGEST)):
        yield "insert", [i, "Y"], [*items[:i], "Y", *items[i:]]
    for i in range(len(items)):
        yield "setAt", [i, "Y"], [*items[:i], "Y", *items[i + 1 :]]
        yield "delete", [i], items[:i] + items[i + 1 :]
        yield from (("subseq", [i, j], items[i : j + 1]) for j in range(i, len(items)))
    yield "butlast", [], items[:-1]


def queries(module, s, items):
    def indices(numbers):
        return " + ".join(index(module, number) for number in numbers) or "none"

    places = [number for number, item in enumerate(items) if item == "X"]
    return [
        f"q/first[{s}] = {''.join(items[:1]) or 'none'}",
        f"q/last[{s}] = {''.join(items[-1:]) or 'none'}",
        f"q/lastIdx[{s}] = {indices(range(len(items))[-1:])}",
        f"q/afterLastIdx[{s}] = {indices(range(len(items), LONGEST)[:1])}",
        f"q/indsOf[{s}, X] = {indices(places)}",
        f"q/idxOf[{s}, X] = {indices(places[:1])}",
        f"q/lastIdxOf[{s}, X] = {indices(places[-1:])}",
        f"{'not' * (len(set(items)) == len(items))} q/hasDups[{s}]",
    ]


def written(module, argument):
    if isinstance(argument, list):
        return relation(module, argument)
    return index(module, argument) if isinstance(argument, int) else argument


@pytest.mark.parametrize(
    ("module", "scope"), [("sequniv", "3 seq"), ("sequniv", "3 seq, 64 Int"), ("seqrel", "3 SeqIdx")]
)
def test_edits_as_functions(module, scope):
    claims = []
    for items in LISTS:
        claims += [
            f"H.s = {relation(module, items)} implies {{",
            "q/isSeq[H.s]",
            *queries(module, "H.s", items),
        ]
        for name, arguments, result in edits(items):
            call = ", ".join(["H.s", *(written(module, argument) for argument in arguments)])
            claims.append(f"q/{name}[{call}] = {relation(module, result[:LONGEST])}")
        claims.append("}")
    opened, indices = ("util/sequniv", "seq/Int") if module == "sequniv" else ("util/seqrel[E]", "SeqIdx")
    body = "\n".join(claims)
    text = f"open {opened} as q {LETTERS} one sig H {{ s: {indices} -> E }} check {{ {body} }} for {scope}"
    result = relmodel.loads(text).solve()
    assert result.ok, str(result)


def test_edits_as_predicates():
    module, claims = "sequence", []
    for items in LISTS:
        claims += [f"s.seqElems = {relation(module, items)} implies {{", *queries(module, "s", items)]
        for name, arguments, result in edits(items):
            given = [written(module, argument) for argument in arguments]
            outcome = f"out.seqElems = {relation(module, result)}" if len(result) <= LONGEST else "no E"
            if name == "append":
                claims.append(f"t.seqElems = {given[0]} implies (q/append[s, t, out] iff {outcome})")
            elif name not in ("delete", "butlast"):
                call = ["s", "out", *given] if name == "subseq" else ["s", *given, "out"]
                claims.append(f"q/{name}[{', '.join(call)}] iff {outcome}")
        claims.append("}")
    body = "\n".join(claims)
    text = f"open util/sequence[E] as q {LETTERS} check {{ all s, t, out: Seq {{ {body} }} }} for 3"
    result = relmodel.loads(text).solve()
    assert result.ok, str(result)
