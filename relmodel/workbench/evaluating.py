"""The evaluator's job, which a worker does because an expression may take any time."""

from collections.abc import Iterator

import relmodel.api.evaluation  # noqa: F401 (so that a waiting worker has it loaded)
from relmodel.api.instance import Instance, Origin
from relmodel.api.subject import Found
from relmodel.views.html.fragments import escape, table_html
from relmodel.views.picture.tables import Table
from relmodel.workers.job import Context

_MOST_ROWS = 2_000


def evaluate(origin: Origin, found: Found, text: str, state: int, context: Context) -> Iterator[str]:
    value = Instance(found, origin).eval(text, state)
    if isinstance(value, int):
        yield f"<code>{str(value).lower()}</code>"
        return
    rows = [[str(atom) for atom in row] for row in found.instance.ordered(value)]
    more = f" and {len(rows) - _MOST_ROWS:,} more" * (len(rows) > _MOST_ROWS)
    if len(rows) > 1 and len(rows[0]) > 2:
        yield table_html(Table("", (), [[[(atom, "")] for atom in row] for row in rows[:_MOST_ROWS]])) + more
    else:
        yield f"<code>{{{escape(', '.join(map('->'.join, rows[:_MOST_ROWS])))}}}</code>{more}"
