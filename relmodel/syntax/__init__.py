"""From text to tree."""

from relmodel.syntax import tree
from relmodel.syntax.parser import parse, parse_expression, parse_scope

__all__ = ["parse", "parse_expression", "parse_scope", "tree"]
