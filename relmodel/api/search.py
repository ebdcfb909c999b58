"""One command as a job to hand out, and the gathering of what that job sends back."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from relmodel.api.instance import Instance, Origin, Result
from relmodel.api.subject import Found, Subject
from relmodel.workers.job import Job, Stopped

if TYPE_CHECKING:
    from relmodel.api.model import Command, Model

ANSWERING = "relmodel.api.answer"


class Question(NamedTuple):
    model: "Model"
    command: "Command"
    subject: Subject

    def job(self, function: str = f"{ANSWERING}:answer", *arguments: object) -> Job:
        """A job for the generator `function(subject, index, *arguments, context)`."""
        return Job(function, self.subject, (self.command.index, *arguments), self.subject.options.timeout)


class Search:
    """Iterating gives instances as they arrive. `result` is what is known so far, without them.

    `items` come from the question's job. Each is a Found, or a dict of new values for Result's fields.
    """

    def __init__(self, question: Question, items: Iterable[Found | dict[str, Any]]) -> None:
        model, command, subject = question
        self.result = Result(
            model.name, command.index, command.kind, command.name, command.line, command.expect
        )
        self._origin = Origin(model, command.index, subject.options)
        self._items = items

    def __iter__(self) -> Iterator[Instance]:
        try:
            for item in self._items:
                if isinstance(item, dict):
                    self.result = self.result._replace(**item)
                elif item.instance.stuck:
                    self.result = self.result._replace(stuck=Instance(item, self._origin))
                else:
                    self.result = self.result._replace(verdict="SAT")
                    yield Instance(item, self._origin)
        except Stopped as stop:
            self.result = self.result._replace(reason=str(stop))

    def finish(self) -> Result:
        instances = tuple(self)
        return self.result._replace(instances=instances)
