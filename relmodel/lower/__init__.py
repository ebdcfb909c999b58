"""From a model and one of its commands to a kernel problem: scopes, bounds and implicit facts."""

from relmodel.lower.command import Lowered, lower
from relmodel.lower.legend import FieldEntry, Legend, Order, SigEntry, Size

__all__ = ["FieldEntry", "Legend", "Lowered", "Order", "SigEntry", "Size", "lower"]
