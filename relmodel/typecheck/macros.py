"""Expands macros, within limits that stop one which calls or doubles itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from relmodel.source import ModelError, Span
from relmodel.typecheck import drafts
from relmodel.typecheck.context import Argument, Context
from relmodel.typecheck.drafts import Draft
from relmodel.typecheck.namespace import Macro
from relmodel.typecheck.report import already_reported

if TYPE_CHECKING:
    from relmodel.typecheck.expressions import Checker

DEEPEST = 20
DEEPEST_WITH_BUILT_INS = 400  # built-in macros may chain once per statement of a program
LARGEST = 200_000


class Expansion(NamedTuple):
    """Something that makes copies of text, with the counters as they stood when it began."""

    what: str
    span: Span
    checked: int
    size: int


class Expander:
    """`checked` counts the nodes checked so far. Writing out every argument would add `copied` more."""

    def __init__(self) -> None:
        self.checked = 0
        self.copied = 0
        self._outermost: Expansion | None = None
        self._exhausted = False

    @property
    def size(self) -> int:
        return self.checked + self.copied

    def begin(self, what: str, span: Span) -> Expansion:
        if self._exhausted:
            raise already_reported()
        return Expansion(what, span, self.checked, self.size)

    def limit(self, expansion: Expansion, hint: str) -> None:
        if max(self.checked - expansion.checked, self.size - expansion.size) > LARGEST:
            self._exhausted = True
            message = f"{expansion.what} expands to more than {LARGEST:,} operators and names"
            raise ModelError.at(expansion.span, message, hint)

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
        self.copied -= sum(argument.size for argument in arguments)  # they now count where they are used
        expansion = self.begin(f"the macro `{written.name.text}`", span)
        if not context.macros or self._outermost is None:
            self._outermost = expansion
        outermost, enclosing = self._outermost, (*context.macros, macro)
        _limit_depth(enclosing, outermost)
        locals = {name.text: argument for name, argument in zip(written.params, arguments, strict=True)}
        try:
            body = checker.draft(written.body, Context(macro.module, locals, macros=enclosing))
        except ModelError as error:
            if not macro.module.library:
                raise
            # The user cannot see the text of a built-in macro, so the place to show is its use.
            inside = macro.module.written.source
            raise ModelError(
                d._replace(span=span) if d.span.source is inside else d for d in error.diagnostics
            ) from None
        self.limit(outermost, "each use of a macro or of its parameter is a copy: use `fun` or `pred`")
        return drafts.moved(body, span)


def _limit_depth(enclosing: tuple[Macro, ...], outermost: Expansion) -> None:
    own = sum(not macro.module.library for macro in enclosing)
    if own > DEEPEST or len(enclosing) > DEEPEST_WITH_BUILT_INS:
        deepest = DEEPEST if own > DEEPEST else DEEPEST_WITH_BUILT_INS
        message = f"{outermost.what} expands more than {deepest} levels deep"
        raise ModelError.at(
            outermost.span, message, "a macro cannot use itself; a closure such as `^r` can repeat a step"
        )
