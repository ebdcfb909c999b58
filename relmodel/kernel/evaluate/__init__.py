"""The meaning of kernel terms on plain sets. It shares no code with translation, so it can check it."""

from relmodel.kernel.evaluate.binders import Oracle
from relmodel.kernel.evaluate.bounds import within_bounds
from relmodel.kernel.evaluate.evaluator import Evaluator

__all__ = ["Evaluator", "Oracle", "within_bounds"]
