"""Files, places in them, and what is said about those places."""

from relmodel.source.diagnostic import Diagnostic, ModelError
from relmodel.source.read import read_source, source_from_bytes, source_from_text
from relmodel.source.span import Source, Span

__all__ = [
    "Diagnostic",
    "ModelError",
    "Source",
    "Span",
    "read_source",
    "source_from_bytes",
    "source_from_text",
]
