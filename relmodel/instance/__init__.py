"""Immutable, picklable results, with no solver inside."""

from relmodel.instance.instance import Atom, Instance, Row, Rows, State
from relmodel.instance.result import Result, Searched, Size
from relmodel.instance.schema import Field, Schema, Signature

__all__ = [
    "Atom",
    "Field",
    "Instance",
    "Result",
    "Row",
    "Rows",
    "Schema",
    "Searched",
    "Signature",
    "Size",
    "State",
]
