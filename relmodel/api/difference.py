"""Comparing two versions of a model: the side that answers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from relmodel.api.answer import searched_in
from relmodel.api.limits import limits
from relmodel.api.presenter import Presenter
from relmodel.compare.difference import Version, difference
from relmodel.engine.outcome import Settings
from relmodel.explain.values import Values
from relmodel.explain.why import why_false
from relmodel.workers.job import Context

if TYPE_CHECKING:
    from relmodel.api.diff import Pair


def direction(pair: "Pair", side: int, context: Context) -> Iterator[dict[str, Any]]:
    """The fields of the Direction in which version `side` is the one that allows."""
    allowing, forbidding = Version(*pair.versions[side]), Version(*pair.versions[1 - side])
    settings = Settings(solver=pair.options.solver, progress=context.progress)
    with limits():
        outcome, lowered, reading, broken, place = difference(
            allowing, forbidding, pair.options.ints, settings
        )
    fields: dict[str, Any] = {
        "verdict": outcome.verdict,
        "searched": searched_in(lowered),
        "reason": outcome.reason,
    }
    if outcome.solution:
        found = Presenter(allowing.model, allowing.command(), lowered).present(outcome, outcome.solution)
        instance = found.instance
        if written := next((rule.written for rule in broken if rule.written), None):
            values = Values(reading, outcome.problem, outcome.solution, instance, found.names)
            instance = instance.explained(why_false(written, values, forbidding.model.sources, place=place))
        fields |= {"instance": instance, "broken": tuple(rule.cause for rule in broken)}
    yield fields
