"""Whether the invariant of a check is inductive. This is the work; `Model.induct` hands it out."""

from collections.abc import Iterator

from relmodel.api.answer import lower_command, searched_in, settings_for
from relmodel.api.limits import limits
from relmodel.api.presenter import Presenter
from relmodel.api.subject import Subject
from relmodel.engine.proving.induction import first_failure, induction
from relmodel.instance.induction import Induction
from relmodel.source import ModelError
from relmodel.workers.job import Context


def induct(subject: Subject, index: int, context: Context) -> Iterator[Induction]:
    command, lowered = subject.model.commands[index], lower_command(subject, index)
    question = induction(lowered.problem) if command.kind == "check" else None
    if question is None:
        raise ModelError.at(
            command.span,
            f"`{command.name}` is not a check of an invariant, so there is nothing to induct on",
            "check `always P`, where P speaks of something `var`, with no temporal operator but `after`",
        )
    answer = Induction(command.name, True, searched_in(lowered)._replace(steps=None))
    with limits():
        failure = first_failure(question, settings_for(subject, index, context))
    if failure and failure.outcome.stuck:
        found = Presenter(subject.model, command, lowered).present(failure.outcome, failure.outcome.stuck)
        answer = answer._replace(inductive=False, fails_at=failure.at, evidence=found.instance)
    yield answer
