"""Results as Python programs get them: their instances know their model, so they can evaluate."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Unpack

from relmodel import instance as plain
from relmodel.api.options import Keywords, Options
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

    def others(
        self, part: Literal["configuration", "first state", "path"], **options: Unpack[Keywords]
    ) -> Iterator["Instance"]:
        """One trace for each other configuration; or, in this one, for each other first state or path."""
        from relmodel.api.tour import traces_parting

        return traces_parting(self, part, options)

    def forks(self, state: int, **options: Unpack[Keywords]) -> Iterator["Instance"]:
        """Traces that agree with this one up to `state`: one for each other state that can come next."""
        from relmodel.api.tour import traces_parting

        return traces_parting(self, state, options)

    def predicate(self, name: str = "Example") -> str:
        """A predicate that holds of just this instance, and a command that runs it, to add to the model."""
        from relmodel.api.predicate import as_predicate

        return as_predicate(self, name)

    def __str__(self) -> str:
        from relmodel.views.listing import describe

        return "\n".join(describe(self))

    def _repr_html_(self) -> str:
        from relmodel.views.html.fragments import instance_html
        from relmodel.views.html.page import embedded

        return embedded(instance_html(self, brief=True))


class Result(plain.Result[Instance]):
    """A command's verdict, whether that is ok, and its instances."""

    __slots__ = ()

    def __str__(self) -> str:
        from relmodel.views.text import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from relmodel.views.html.fragments import diagnostics_html, result_html
        from relmodel.views.html.page import embedded

        return embedded(diagnostics_html(self.diagnostics) + result_html(self, brief=True))
