"""Lints: things that the language allows and people rarely mean. Each says how the text was read."""

from relmodel.model import Model
from relmodel.source import Diagnostic
from relmodel.typecheck.lints import numbers, sets, time
from relmodel.typecheck.lints.survey import Survey

LINTS = (
    numbers.set_operator_between_numbers,
    numbers.empty_counted_as_zero,
    numbers.equal_values_merged,
    sets.identity_on_everything,
    sets.size_of_ordered_signature,
    time.always_before_implies,
    time.prime_on_something_static,
)


def lint(model: Model) -> list[Diagnostic]:
    survey = Survey(model)
    return list(dict.fromkeys(warning for find in LINTS for warning in find(survey)))
