"""util/hoare: each obligation fails for its own reason, and programs compute what they should."""

import pytest

import relmodel

PRELUDE = """
open util/hoare
one sig x, y extends Variable {}
let is[n, s] = s[x] = n
let atLeast[n, s] = s[x] >= n
let anything[s] {}
let xPlus[n, s] = plus[s[x], n]
let yPlus[n, s] = plus[s[y], n]
let yAtLeast[n, s] = s[y] >= n
let step[n] = assign[x, xPlus[n]]
let drainY = whileTotal[yAtLeast[1], atLeast[1], yPlus[0], assign[y, yPlus[-1]]]
"""


@pytest.mark.parametrize(
    ("triple", "failed"),
    [
        ("is[3], skip, is[3]", None),
        ("is[3], step[1], is[3]", "Postcondition"),
        ("yAtLeast[2], step[1], yAtLeast[2]", None),
        ("anything, if[atLeast[0], skip, step[16]], atLeast[0]", None),
        ("anything, if[atLeast[0], skip, step[15]], atLeast[0]", "Postcondition"),
        # A value that leaves the range of Int is still followed, not dropped.
        ("is[15], step[15].then[step[-15]], is[15]", None),
        ("is[15], step[15].then[step[-15]], is[14]", "Postcondition"),
        (f"is[-15], {'step[1]' + '.then[step[1]]' * 29}, is[15]", None),
        ("is[5], while[atLeast[1], atLeast[0], step[-1]], is[0]", None),
        ("is[-1], while[atLeast[1], atLeast[0], step[-1]], is[0]", "InvariantOnEntry"),
        ("is[5], while[atLeast[1], atLeast[0], step[-2]], is[0]", "InvariantPreserved"),
        ("is[5], while[atLeast[1], anything, step[-1]], is[0]", "Postcondition"),
        ("is[5], while[atLeast[1], atLeast[0], step[-1]].then[step[2]], is[2]", None),
        ("is[5], while[atLeast[1], atLeast[0], skip], is[0]", None),
        ("is[5], whileTotal[atLeast[1], atLeast[0], xPlus[0], skip], is[0]", "VariantDecreases"),
        ("is[5], whileTotal[atLeast[1], atLeast[0], xPlus[-2], step[-1]], is[0]", "VariantNonNegative"),
        ("is[5], whileTotal[atLeast[1], atLeast[0], xPlus[-1], step[-1]], is[0]", None),
        ("is[5], while[atLeast[1], atLeast[0], drainY.then[step[-1]]], is[0]", None),
        ("is[5], while[atLeast[1], atLeast[0], step[-1].then[drainY]], is[0]", "InvariantOnEntry"),
    ],
)
def test_the_obligation_that_fails(triple, failed):
    result = relmodel.loads(PRELUDE + f"check {{ triple[{triple}] }} for 5 Int").solve()
    assert result.verdict == ("SAT" if failed else "UNSAT")
    if failed:
        assert set(result.instance.witnesses["failed"]) == {(failed,)}
