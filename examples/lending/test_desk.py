"""The model as an oracle for the code that implements it."""

from pathlib import Path

import pytest

import relmodel

HERE = Path(__file__).parent
MODEL = relmodel.load(HERE / "lending.rm")


def may_lend(loans, new):
    """The code under test."""
    rivals = [loan for loan in loans if loan["copy"] == new["copy"]]
    return all(loan["due"] <= new["start"] or new["due"] <= loan["start"] for loan in rivals)


def records(instance):
    columns = {name: dict(instance[name]) for name in ("copy", "member", "start", "due")}
    return [{name: values[id] for name, values in columns.items()} for (id,) in sorted(instance["Loan"])]


@pytest.mark.parametrize("instance", list(MODEL.instances("HandOver", diverse=True, instances=5)))
def test_the_desk_accepts_what_the_model_allows(instance):
    *earlier, new = records(instance)
    assert may_lend(earlier, new)


def test_the_export_has_one_clash():
    (breach,) = MODEL.solve("Lending", given=HERE / "export").given.breaches
    assert [offence.places for offence in breach.offences] == [("Loan.csv:2", "Loan.csv:4")]
