"""What the text of one cell says, as spreadsheets and databases write it."""

import re
from datetime import date
from enum import Enum
from numbers import Integral, Number, Real
from uuid import UUID

from relmodel.api.given.sources import Place

_NULLS = frozenset({"null", "\\n", "nan", "n/a", "#n/a"})
_YES, _NO = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0", "")
# `12.00` is twelve, but `1.000` may be a thousand.
_WHOLE = re.compile(r"([+-]?[0-9]{1,40})(?:\.(?:00?|0000+))?")
_EXPORTED_KEY = re.compile(r"([0-9]+)\.0")


def is_unknown(cell: object) -> bool:
    return cell is ... or cell == "?"


def is_blank(cell: object, holds_text: bool) -> bool:
    """Where text may stand, a word such as NULL is that word."""
    if isinstance(cell, str):
        return not cell or (not holds_text and cell.lower() in _NULLS)
    return cell is None or (isinstance(cell, Real) and cell != cell)


def whole_number(cell: object) -> int | None:
    if isinstance(cell, str):
        match = _WHOLE.fullmatch(cell.replace("\N{MINUS SIGN}", "-"))
        return int(match[1]) if match else None
    if isinstance(cell, Integral) or (isinstance(cell, float) and cell.is_integer()):
        return None if isinstance(cell, bool) else int(cell)
    return whole_number(str(cell))


def number_in(cell: object, label: str, place: Place) -> int:
    if (number := whole_number(cell)) is None:
        hint = "write digits only, with no separators or units; give money in cents, and a date in days"
        raise place.error(f"`{label}` holds whole numbers, and `{cell}` is not one", hint)
    return number


def flag_in(cell: object, title: str, place: Place) -> bool:
    word = "" if is_blank(cell, False) else str(cell).lower().removesuffix(".0")
    if word not in (*_YES, *_NO):
        raise place.error(f"the column `{title}` holds true or false, and `{cell}` is neither")
    return word in _YES


def id_in(cell: object, place: Place) -> str:
    """A column of keys with gaps in it is often exported as `17.0`."""
    if not isinstance(cell, str | Number | Enum | UUID | date):
        raise place.error(f"a cell holds one id, number or text, and not {cell!r}")
    text = cell.name if isinstance(cell, Enum) else str(cell)
    return match[1] if text.endswith(".0") and (match := _EXPORTED_KEY.fullmatch(text)) else text


def is_quoted(cell: object) -> bool:
    """Whether it is a string as an instance shows one."""
    return isinstance(cell, str) and len(cell) > 1 and cell[0] == cell[-1] == '"'
