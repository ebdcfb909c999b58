"""From text to the typed model: modules, names, overloads, types and warnings."""

from relmodel.typecheck.driver import check_expression, resolve_scope, typecheck

__all__ = ["check_expression", "resolve_scope", "typecheck"]
