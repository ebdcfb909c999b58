"""Why a claim is false. Each sentence is also checked against the evaluator."""

import pytest

import relmodel
from relmodel.views.explanation import why_lines
from relmodel.views.json import instance_json
from tests.explain.audit import why

PEOPLE = """
abstract sig Person { likes: set Person, age: one Int }
one sig Ann, Bob extends Person {}
fact { likes = Ann->Bob and age = Ann->3 + Bob->5 }
pred mutual[x, y: Person] { y in x.likes and x in y.likes }
"""
LAMP = """
enum Phase { Off, Warm, On }
one sig Lamp { var phase: one Phase }
fact { Lamp.phase = Off and after Lamp.phase = Warm and after after always Lamp.phase = On }
"""


def counterexample(model, claim, **options):
    return relmodel.loads(f"{model}check {{ {claim} }}").solve(**options).instance


@pytest.mark.parametrize(
    ("model", "claim", "expected"),
    [
        (
            PEOPLE,
            "all a, b: Person | b in a.likes implies a in b.likes",
            "`b in a.likes` holds and `a in b.likes` does not, because `b.likes = {}`.",
        ),
        (
            PEOPLE,
            "some Ann.likes and (some Bob.likes)",
            "`some Bob.likes` does not hold, because `Bob.likes = {}`.",
        ),
        (PEOPLE, "no p: Person | some p.likes", "`some p.likes` holds, because `p.likes = {Bob}`."),
        (
            PEOPLE,
            "likes = ~likes",
            "`likes = ~likes` does not hold, because Ann->Bob is in `likes` but not in `~likes`.",
        ),
        (
            PEOPLE,
            "plus[Ann.age, Bob.age] < 7",
            "`plus[Ann.age, Bob.age] < 7` does not hold,"
            " because `plus[Ann.age, Bob.age] = 8` and `Ann.age = 3` and `Bob.age = 5`.",
        ),
        (
            PEOPLE,
            "mutual[Ann, Bob]",
            "`mutual[Ann, Bob]` does not hold."
            " With x = Ann, y = Bob, `x in y.likes` does not hold, because `y.likes = {}`.",
        ),
        (
            PEOPLE,
            "some p: Person | p.age > 6",
            "`some p: Person | p.age > 6` does not hold."
            " For example, with p = Ann, `p.age > 6` does not hold, because `p.age = 3`.",
        ),
        (
            PEOPLE,
            "one p: Person | p.age > 0",
            "`one p: Person | p.age > 0` does not hold, because the cases that satisfy it are {Ann, Bob}.",
        ),
        (
            PEOPLE,
            "no Ann.likes or some Bob.likes",
            "`no Ann.likes` does not hold, because `Ann.likes = {Bob}`."
            " `some Bob.likes` does not hold, because `Bob.likes = {}`.",
        ),
        (
            PEOPLE,
            "not (some Ann.likes and no Bob.likes)",
            "`some Ann.likes` holds and `no Bob.likes` holds, because `Bob.likes = {}`.",
        ),
        (
            PEOPLE,
            f"{{ {' and '.join(['some Ann.likes'] * 5)} }} implies no Ann.likes",
            "The conjunction at line 6 holds and `no Ann.likes` does not, because `Ann.likes = {Bob}`.",
        ),
        (
            LAMP,
            "always Lamp.phase != On",
            "In state 2, `Lamp.phase != On` does not hold, because `Lamp.phase = {On}`.",
        ),
        (
            LAMP,
            "always (Lamp.phase = Warm implies after Lamp.phase = Off)",
            "In state 1, `Lamp.phase = Warm` holds"
            " and in state 2, `Lamp.phase = Off` does not hold, because `Lamp.phase = {On}`.",
        ),
        (
            LAMP,
            "always (Lamp.phase = On implies before Lamp.phase = Warm)",
            "In state 2, `Lamp.phase = On` holds and on an earlier visit to state 2,"
            " `Lamp.phase = Warm` does not hold, because `Lamp.phase = {On}`.",
        ),
        (
            LAMP,
            "always eventually Lamp.phase = Off",
            "`Lamp.phase = Off` never holds from state 1 on."
            " For example, in state 2, `Lamp.phase = Off` does not hold, because `Lamp.phase = {On}`.",
        ),
        (
            LAMP,
            "Lamp.phase = Off until Lamp.phase = On",
            "`Lamp.phase = On` has not held yet"
            " and in state 1, `Lamp.phase = Off` does not hold, because `Lamp.phase = {Warm}`.",
        ),
    ],
)
def test_reasons(model, claim, expected):
    instance = counterexample(model, claim)
    assert " ".join(reason.text for reason in instance.why) == expected
    assert "unread" not in list(why(instance))


def test_the_audit_notices_a_wrong_statement():
    instance = counterexample(PEOPLE, "some Bob.likes")
    vars(instance)["why"] = [instance.why[0]._replace(text="`Bob.likes = {Ann}`")]
    with pytest.raises(AssertionError, match="is wrong"):
        list(why(instance))


def test_json_has_the_place_and_the_state():
    (reason,) = instance_json(counterexample(LAMP, "always Lamp.phase != On"))["why"]
    assert (reason["line"], reason["column"], reason["state"]) == (5, 16, 2)


def test_explain_goes_through_every_alternative():
    claim = " or ".join(f"Ann.age = {age}" for age in (0, 1, 2, 4, 5))
    assert counterexample(PEOPLE, claim).why[-1].text == "The 2 other alternatives of that `or` fail too."
    assert counterexample(PEOPLE, claim, explain=True).why[-1].text.startswith("`Ann.age = 5` does not")


@pytest.mark.parametrize("width", [45, 60, 80])
def test_long_lines_wrap_outside_quotations(width):
    instance = counterexample(PEOPLE, "some Ann.likes implies plus[Ann.age, Bob.age] < 7")
    lines = why_lines(instance, width)
    assert max(map(len, lines)) <= width and all(line.count("`") % 2 == 0 for line in lines)
    assert " ".join(map(str.strip, lines)) == why_lines(instance)[0]
