"""Files, places in them, and what is said about those places."""

from relmodel.source.diagnostic import Diagnostic, ModelError
from relmodel.source.span import Source, Span

__all__ = ["Diagnostic", "ModelError", "Source", "Span"]
