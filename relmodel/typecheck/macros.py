"""Expands macros, within limits that stop one which calls or doubles itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relmodel.source import ModelError, Span
from relmodel.typecheck import drafts
from relmodel.typecheck.context import Argument, Context
from relmodel.typecheck.drafts import Draft
from relmodel.typecheck.report import already_reported

if TYPE_CHECKING:
    from relmodel.typecheck.expressions import Checker

DEEPEST = 20
LARGEST = 200_000


class Expander:
    """`size` counts the nodes checked so far, as if every argument were written out at each use."""

    def __init__(self) -> None:
        self.size = 0
        self._outermost: tuple[str, Span, int] | None = None
        self._exhausted = False

    def expand(
        self, checker: Checker, head: Draft, more: tuple[Argument, ...], span: Span, context: Context
    ) -> Draft:
        """Give a macro more arguments, and expand it once it has them all. Any other draft is returned."""
        if head.op != "macro":
            return head
        macro, arguments = head.value[0], head.value[1] + more
        written = macro.written
        if len(arguments) < len(written.params):
            return Draft("macro", (), span, (), (macro, arguments))
        if self._exhausted:
            raise already_reported()
        if context.depth == 0 or self._outermost is None:
            self._outermost = written.name.text, span, self.size
        name, use, size_before = self._outermost
        if context.depth >= DEEPEST:
            message = f"the macro `{name}` expands more than {DEEPEST} levels deep"
            raise ModelError.at(
                use, message, "a macro cannot use itself; a closure such as `^r` can repeat a step"
            )
        locals = {name.text: argument for name, argument in zip(written.params, arguments, strict=True)}
        try:
            body = checker.draft(written.body, Context(macro.module, locals, depth=context.depth + 1))
        except ModelError as error:
            if not macro.module.library:
                raise
            # The user cannot see the text of a built-in macro, so the place to show is its use.
            inside = macro.module.written.source
            raise ModelError(
                d._replace(span=span) if d.span.source is inside else d for d in error.diagnostics
            ) from None
        if self.size - size_before > LARGEST:
            self._exhausted = True
            message = f"the macro `{name}` expands to more than {LARGEST:,} operators and names"
            raise ModelError.at(
                use, message, "each use of a macro or of its parameter is a copy: use `fun` or `pred`"
            )
        return drafts.moved(body, span)
