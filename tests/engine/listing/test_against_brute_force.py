"""Listing gives each class of the brute-force solutions once. Classes are found by trying every renaming."""

import os
from collections import Counter
from itertools import permutations

import pytest

import relmodel
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.lower import lower
from tests.nets.brute_force import OverBudget, all_solutions
from tests.nets.models import WRAP, generate

MODELS = {
    "siblings": "abstract sig A { f: lone A } sig B, C extends A {} run {} for 3",
    "dealt siblings": "abstract sig A { f: lone B } sig B, C extends A {} run {} for 2 B, 1 C",
    "exact child": "sig A { f: lone B } sig B extends A {} run {} for 3 but exactly 1 B",
    "singletons": "sig A { f: lone A } one sig X extends A {} run {} for 3",
    "subsets": "sig A, B {} sig S in A + B {} run {} for 2",
    "ternary": "sig A { r: A -> lone A } run {} for 2",
    "two signatures": "sig A { f: set B } sig B { g: lone A } run {} for 2",
    "enum": "enum E { X, Y } sig A { e: one E, f: lone A } run {} for 2",
    "ordering": "open util/ordering[A] sig A { f: lone B } sig B {} run {} for 2",
    "ordered parent": "open util/ordering[A] sig A {} sig B extends A {} one sig C extends A {} run {} for 3",
    "two orders": "open util/ordering[A] as a open util/ordering[B] as b sig A {} sig B extends A {} "
    "run {} for 3 A, 2 B",
    "integers as atoms": "sig A { n: lone Int } run {} for 2 but 2 Int",
    "integers as bits": "sig A { n: lone Int } run { all a: A | a.n > -3 and a.n < 2 } for 2 but 6 Int",
    "sums": "sig A { n: one Int } run { (sum a: A | a.n) = 3 } for 2 but 4 Int",
    "atoms or integers": "sig A { n: one A + Int } run { all a: A | a.n < 2 and a.n > -2 } for 2 but 6 Int",
    "sequences": "sig A {} one sig S { s: seq A } run {} for 2 but 3 seq",
    "strings": 'sig A { s: lone String } run { "x" in String } for 2',
    "parameters": "sig A { f: lone A } pred p[a, b: A] { a != b.f } run p for 2",
    "set parameter": "sig A {} pred p[s: set A, r: A -> A] { r in s -> s } run p for 2",
    "witnesses": "sig A { f: set A } check { all a, b: A | a in b.f } for 2",
    "higher order": "sig A { f: set A } run { all s: some A | some s - s.f } for 3",
    "a bit in time": "one sig A {} var sig S in A {} run {} for 4 steps",
    "exact steps": "one sig A {} var sig S in A {} run {} for exactly 3 steps",
    "atoms in time": "var sig A {} run { always lone A } for 2 but 3 steps",
    "kinds in time": "var abstract sig A {} var sig B, C extends A {} run {} for 2 but 2 steps",
    "fields in time": "sig A { var f: lone A } run { no f and eventually some f } for 2 but 3 steps",
    "bits in time": "one sig A { var n: one Int } run { A.n = 0 always A.n in -1 + 0 } for 6 Int, 2 steps",
    "the past": "sig A {} var sig S in A {} run { always (some S => before no S) } for 2 but 3 steps",
}
MOST_ATOMS = 5


def shape(states, loop, fixed, unrolled):
    """The least of all renamings of the unrolled trace. Each state maps names to rows."""
    states = list(states)
    while loop is not None and len(states) < unrolled:
        states.append(states[loop])
        loop += 1
    facts = [
        (time, name, row) for time, state in enumerate(states) for name, rows in state.items() for row in rows
    ]
    atoms = sorted({atom for _, _, row in facts for atom in row if isinstance(atom, str)} - fixed)
    if len(atoms) > MOST_ATOMS:
        raise OverBudget
    return min(
        tuple(sorted((time, name, tuple(names.get(a, repr(a)) for a in row)) for time, name, row in facts))
        for order in permutations(atoms)
        for names in [{atom: f"#{atom[0] == chr(34)}{rank}" for rank, atom in enumerate(order)}]
    )


def compare(text, budget):
    model, ints = relmodel.loads(text), "wrap" if text.startswith(WRAP) else "exact"
    problem = lower(model.typed, model.typed.commands[0], ints).problem
    named = name_witnesses(problem)
    if any(
        column.integers or int in map(type, column.atoms)
        for b in named.bounds
        if b.role == "witness"
        for box in b.boxes
        for column in box
    ):
        raise OverBudget  # integer witnesses have tests of their own
    problem = named if problem.parameters else problem
    seen = [bound.relation.name for bound in problem.bounds if bound.role in ("set", "field", "parameter")]
    fixed = {atom for atom in problem.atoms if atom.startswith('"') and not atom.startswith('"String')}
    least, most = problem.steps or (1, 1)
    names = [bound.relation.name for bound in problem.bounds]
    solutions = {each for length in range(least, most + 1) for each in all_solutions(problem, length, budget)}
    if len(solutions) > budget // 10:
        raise OverBudget

    def classified(states, loop):
        return shape([{name: state[name] for name in seen} for state in states], loop, fixed, 3 * most)

    expected = {
        classified([dict(zip(names, state, strict=True)) for state in states], loop)
        for states, loop in solutions
    }
    instances = list(model.instances(ints=ints))
    assert Counter(classified(each.found.states, each.loop) for each in instances) == Counter(expected), text
    sizes = [(len(each.states), len(each.atoms)) for each in instances]
    assert sizes == sorted(sizes), text
    assert model.count(ints=ints).sizes == Counter(sizes), text
    return len(expected)


@pytest.mark.parametrize("name", MODELS)
def test_written_models(name):
    assert compare(MODELS[name], 40_000) > 1


def test_generated_models():
    """RELMODEL_LISTED=2000 makes this a long hunt."""
    compared = 0
    for seed in range(int(os.environ.get("RELMODEL_LISTED", 40))):
        try:
            compared += compare(str(generate(seed)), 3000) > 1
        except (OverBudget, relmodel.ModelError):
            continue
    assert compared >= 3
