"""Results as Python programs get them: their instances know their model, so they can evaluate."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from relmodel import instance as plain
from relmodel.api.options import Options
from relmodel.api.subject import Found
from relmodel.workers.job import deep_recursion

if TYPE_CHECKING:
    from relmodel.api.model import Model
    from relmodel.lower import Lowered


class Origin:
    """The command that some instances answer. It is lowered again only if one of them needs that."""

    def __init__(self, model: "Model", index: int, options: Options) -> None:
        self.model = model
        self.index = index
        self.options = options

    @cached_property
    def lowered(self) -> "Lowered":
        from relmodel.api.answer import lower_command

        (question,) = self.model.questions([self.model.commands[self.index]], self.options)
        with deep_recursion():
            return lower_command(question.subject, self.index)

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (self.model, self.index, self.options)


class Instance(plain.Instance):
    """An instance or a counterexample. `instance["friends"]` is a set of tuples of atoms."""

    found: Found
    origin: Origin

    def __init__(self, found: Found, origin: Origin) -> None:
        vars(self).update(vars(found.instance), found=found, origin=origin)

    def eval(self, text: str, state: int = 0) -> bool | int | plain.Rows:
        """The value of a formula, number or expression, which may name atoms and witnesses.

        In a trace, `state` is the number of steps taken. Raises ModelError if the text is refused.
        """
        from relmodel.api.evaluation import evaluate

        self.position(state)
        with deep_recursion():
            return evaluate(self.origin.model.typed, self.origin.lowered, self.found, text, state)

    def __str__(self) -> str:
        from relmodel.views.listing import describe

        return "\n".join(describe(self))


class Result(plain.Result[Instance]):
    """A command's verdict, whether that is ok, and its instances."""

    __slots__ = ()

    def __str__(self) -> str:
        from relmodel.views.text import as_text

        return as_text(self)
