"""Parses a source, or refuses it with each independent mistake that it holds."""

from collections.abc import Iterator
from typing import Any, cast

from relmodel.source import Diagnostic, ModelError, Source
from relmodel.syntax import automaton, tree
from relmodel.syntax.build import Builder
from relmodel.syntax.lexer import MAX_NESTING, tokenize, too_deep
from relmodel.syntax.tables import load_tables

MAX_ERRORS = 20


def parse(source: Source) -> tree.Module:
    module = cast(tree.Module, _parse(source, "module"))
    for paragraph in module.paragraphs:
        # Every level takes a character at least, so most paragraphs need no look.
        if paragraph.span.end - paragraph.span.start > MAX_NESTING:
            _limit_depth(list(_expressions(paragraph)))
    return module


def parse_expression(source: Source) -> tree.Expr:
    """One formula or expression, as typed at a prompt."""
    expression = cast(tree.Expr, _parse(source, "sequence"))
    _limit_depth([expression])
    return expression


def parse_scope(source: Source) -> tree.Scope:
    """What follows `for` in a command, with or without that word."""
    return cast(tree.Scope, _parse(source, "scope_alone"))


def _parse(source: Source, start: str) -> Any:
    tables = load_tables()
    tokens = tokenize(source.text)
    builder = Builder(source)
    errors: list[Diagnostic] = builder.errors
    first: int | None = 0
    while first is not None and len(errors) < MAX_ERRORS:
        try:
            result = automaton.run(tables, start, tokens, first, builder)
        except automaton.Stuck as stuck:
            from relmodel.syntax.mistakes import explain
            from relmodel.syntax.stop import Stop

            expected = automaton.acceptable(tables, start, tokens[first : stuck.index])
            stop = Stop(source, tokens[first:], stuck.index - first, expected, start == "module")
            errors.append(explain(stop))
            skipped = stop.next_paragraph()
            first = None if skipped is None else first + skipped
        else:
            if not errors:
                return result
            break
    raise ModelError(sorted(errors, key=lambda error: error.span.start)[:MAX_ERRORS])


def _expressions(paragraph: tree.Paragraph) -> Iterator[tree.Expr]:
    for part in paragraph:
        if isinstance(part, tree.Expr):
            yield part
        elif type(part) is tuple:
            yield from (item.bound for item in part if isinstance(item, tree.Decl))


def _limit_depth(level: list[tree.Expr]) -> None:
    """Later stages recurse over the tree, and a chain such as `a.b.c` is deep without any bracket."""
    for _ in range(MAX_NESTING):
        bounds = [decl.bound for node in level for decl in node.decls]
        level = [child for node in level for child in node.args] + bounds
        if not level:
            return
    raise ModelError.at(level[0].span, *too_deep())
