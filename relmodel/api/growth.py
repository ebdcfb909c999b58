"""Searches ever larger scopes, until there is an instance or the job's time is up."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from relmodel.api.answer import answer
from relmodel.api.subject import Found, Subject
from relmodel.source import ModelError
from relmodel.workers.job import Context, Stopped


def grow(subject: Subject, index: int, context: Context) -> Iterator[object]:
    """A job with `answer`'s items. A scope is reported once it is settled, after the options that give it."""
    searched = None
    for larger in count():
        options = subject.options._replace(larger=larger)
        items = answer(subject._replace(options=options), index, context)
        held: list[Found | dict[str, Any]] = []
        fields: dict[str, Any] = {}
        try:
            for item in items:
                held.append(item)
                if isinstance(item, dict):
                    fields |= item
                    if fields["searched"] == searched:
                        yield {"growth": "the model leaves no size to raise"}
                        return
                elif not item.instance.stuck:
                    yield [options, *held]
                    yield from items
                    return
        except ModelError as refusal:
            if not larger:
                raise
            raise Stopped(refusal.diagnostics[0].message) from None
        if fields.get("verdict") != "UNSAT":
            if larger:
                raise Stopped(fields["reason"])
            yield from held
            return
        searched = fields["searched"]
        yield [options, *held]
