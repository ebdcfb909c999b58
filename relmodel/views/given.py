"""What became of given data: the constraints that it breaks, on which rows, and what was added to it."""

from collections.abc import Iterator
from typing import Any

from relmodel.instance import Instance, Row, Schema
from relmodel.instance.explanation import quoted
from relmodel.instance.given import Breach, Given, Offence
from relmodel.source.render import printable
from relmodel.views.listing import describe
from relmodel.views.terminal import Palette
from relmodel.views.wording import plural

_OFFENCES_SHOWN = 10
_ROWS_REPEATED = 40  # an instance that holds more of the given rows is shown without them


def breach_lines(given: Given) -> Iterator[str]:
    for breach in given.breaches:
        span, count = breach.span, len(breach.offences)
        what = breach.label + (f": {quoted(span)}" if breach.kind == "fact" else "")
        lead = "The data breaks" if breach.certain else "No way to complete the data satisfies"
        lead = "The data does not meet" if breach.certain and what.startswith("run ") else lead
        lead += " this:" if breach.kind in ("declaration", "scope") else ""
        yield printable(f"{lead} {what} ({span.source.name}:{span.line})")
        yield from (f"  {printable(_offence_words(each))}" for each in breach.offences[:_OFFENCES_SHOWN])
        if count > _OFFENCES_SHOWN:
            yield f"  and {'over ' * breach.more}{count - _OFFENCES_SHOWN:,} more"


def given_lines(given: Given, instance: Instance, width: int, palette: Palette, mark: str) -> list[str]:
    """The instance; or just what is new in it, if the data is too long to repeat."""
    total = sum(map(len, given.rows.values()))
    if total <= _ROWS_REPEATED or instance.is_trace:
        return describe(instance, width, palette, mark)
    named = {(atom,) for rows in given.rows.values() for row in rows for atom in row}
    schema, state = instance.schema, instance.states[0]
    new = {field.label: state[field.label] - given.rows.get(field.label, set()) for field in schema.fields}
    for sig in schema.signatures:
        is_choice = sig.label not in given.rows and (sig.parent or sig.subset_of) and not sig.abstract
        new[sig.label] = state[sig.label] - (set() if is_choice else named)
    signatures = tuple(
        sig for sig in schema.signatures if new[sig.label] and sig.multiplicity != "one" and not sig.abstract
    )
    part = Schema(signatures, tuple(field for field in schema.fields if new[field.label]))
    heading = f"The given data ({plural(total, 'tuple')}), with {'this' if part.entries else 'nothing'} added"
    shown = Instance(
        part, instance.atoms, [new], None, instance.witnesses, divides_by_zero=instance.divides_by_zero
    )
    lines = describe(shown, width, palette) if part.entries or instance.witnesses else []
    return [heading + (":" if part.entries else "."), *lines]


def breach_json(breach: Breach) -> dict[str, Any]:
    return {
        "kind": breach.kind,
        "label": breach.label,
        "file": breach.span.source.name,
        "line": breach.span.line,
        "certain": breach.certain,
        "offences": [offence._asdict() for offence in breach.offences],
        "more": breach.more,
    }


def _offence_words(offence: Offence) -> str:
    values = ", ".join(f"{name} = " * (name != "this") + _tuple(row) for name, row in offence.values.items())
    parts = [] if offence.state is None else [f"state {offence.state}"]
    parts += [", ".join(offence.places), values, ", ".join(map(_tuple, offence.rows))]
    return ": ".join(filter(None, parts))


def _tuple(row: Row) -> str:
    return "->".join(map(str, row))
