"""util/ctl against the textbook fixpoints, computed with Python's sets."""

import random

import pytest

import relmodel


def fixpoint(step, states):
    while (following := step(states)) != states:
        states = following
    return states


def expected(states, edges, p, q):
    successors = {s: {b for a, b in edges if a == s} or {s} for s in states}

    def ex(target):
        return {s for s in states if successors[s] & target}

    def ax(target):
        return {s for s in states if successors[s] <= target}

    sets = {}
    for path, before in (("E", ex), ("A", ax)):
        sets[f"{path}X[P]"] = before(p)
        sets[f"{path}F[P]"] = fixpoint(lambda z, before=before: p | before(z), set())
        sets[f"{path}G[P]"] = fixpoint(lambda z, before=before: p & before(z), states)
        sets[f"{path}U[P, Q]"] = fixpoint(lambda z, before=before: q | p & before(z), set())
    sets["reachable"] = fixpoint(lambda z: z.union(*(successors[s] for s in z)), {"S0"})
    sets["deadEnds"] = states - {a for a, _ in edges}
    sets["Implies[P, Q]"] = states - p | q
    sets["Not[P]"] = states - p
    return sets


def union(items):
    return " + ".join(sorted(items)) or "none"


@pytest.mark.parametrize("seed", range(30))
def test_operators_are_their_fixpoints(seed):
    chance = random.Random(seed)
    names = [f"S{number}" for number in range(chance.randint(1, 7))]
    edges = {(a, b) for a in names for b in chance.choices(names, k=chance.choice([0, 1, 1, 2, 2, 3]))}
    p, q = ({s for s in names if chance.random() < share} for share in (0.65, 0.25))
    sets = expected(set(names), edges, p, q)
    model = relmodel.loads(f"""
        open util/ctl[State]
        abstract sig State {{}}
        one sig {", ".join(names)} extends State {{}}
        sig P, Q in State {{}}
        fact {{
          P = {union(p)} and Q = {union(q)} and Kripke.initial = S0
          Kripke.transition = {union([*map("->".join, edges), "none->none"])}
        }}
        run {{}}
        check {{ {" and ".join(f"{text} = {union(value)}" for text, value in sets.items())} }}
    """)
    example, claim = model.solve_all()
    assert {text: {s for (s,) in example.instance.eval(text)} for text in sets} == sets
    assert claim.ok
