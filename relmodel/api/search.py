"""One command as a job to hand out, and the gathering of what that job sends back."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from relmodel.api.instance import Instance, Origin, Result
from relmodel.api.options import Options
from relmodel.api.subject import Subject
from relmodel.workers.job import Context, Job, Stopped, perform

if TYPE_CHECKING:
    from relmodel.api.model import Command, Model
    from relmodel.instance.induction import Induction
    from relmodel.workers.pool import Pool

ANSWERING = "relmodel.api.answer"


class Question(NamedTuple):
    model: "Model"
    command: "Command"
    subject: Subject

    def job(self, function: str = "", *arguments: object) -> Job:
        """A job for the generator `function(subject, index, *arguments, context)`; by default, the answer."""
        timeout, grow = self.subject.options.timeout, self.subject.options.grow
        if grow and not function:
            function, timeout = "relmodel.api.growth:grow", min(grow, timeout or grow)
        return Job(function or f"{ANSWERING}:answer", self.subject, (self.command.index, *arguments), timeout)


@contextmanager
def performer(
    options: Options, apart: bool = False, pools: "Callable[[], Pool] | None" = None
) -> Iterator[Callable[[Job], Iterable[Any]]]:
    """A function from a job to its items. Time limits, several jobs and `apart` need other processes."""
    if not (apart or options.timeout or options.grow or options.jobs > 1):
        yield lambda job: perform(job, Context())
        return
    from relmodel.workers.pool import Pool

    import_module(ANSWERING)  # so that a forked worker starts with it
    with pools() if pools else Pool(ANSWERING, options.jobs) as pool:
        yield pool.submit


def induction_of(question: Question, submit: Callable[[Job], Iterable[Any]]) -> "Induction":
    """Raises ModelError if the command is not a check of an invariant."""
    from relmodel.instance.induction import Induction

    try:
        answers: list[Induction] = list(submit(question.job("relmodel.api.induction:induct")))
    except Stopped as stop:
        return Induction(question.command.name, reason=str(stop))
    return answers[0]


class Search:
    """Iterating gives instances as they arrive. `result` is what is known so far, without them.

    `items` come from the question's job. Each is a Found, a dict of new values for Result's fields, the
    Options with which the search starts afresh, or a list of those that must arrive together.
    """

    def __init__(self, question: Question, items: Iterable[Any]) -> None:
        model, command, subject = question
        self.result = Result(
            model.name, command.index, command.kind, command.name, command.line, command.expect
        )
        self._origin = Origin(model, command.index, subject.options)
        self._items = items

    def __iter__(self) -> Iterator[Instance]:
        blank, answered, reserve = self.result, False, None
        try:
            for item in chain.from_iterable(each if type(each) is list else [each] for each in self._items):
                if isinstance(item, dict):
                    self.result = self.result._replace(**item)
                    answered = answered or "explanation" in item
                elif isinstance(item, Options):
                    self._origin = Origin(self._origin.model, self._origin.index, item)
                    self.result, answered = blank, False
                elif item.held_back:
                    reserve = item
                elif item.instance.stuck:
                    self.result = self.result._replace(stuck=Instance(item, self._origin))
                else:
                    self.result = self.result._replace(verdict="SAT")
                    yield Instance(item, self._origin)
        except Stopped as stop:
            if reserve and self.result.verdict == "UNKNOWN":
                self.result = self.result._replace(verdict="SAT")
                yield Instance(reserve, self._origin)
            if self._origin.options.grow and self.result.verdict == "UNSAT":
                self.result = self.result._replace(growth=str(stop))
            elif not answered:  # otherwise only the explanation was cut short, and it says so
                self.result = self.result._replace(reason=str(stop))

    def finish(self) -> Result:
        instances = tuple(self)
        return self.result._replace(instances=instances)
