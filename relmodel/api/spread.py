"""Commands handed to an executor of the caller's, which may run them on other machines."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, Unpack

from relmodel.api.instance import Result
from relmodel.api.model import Model
from relmodel.api.options import Keywords, Options
from relmodel.api.search import Question, Search, performer
from relmodel.workers.job import Stopped


def solve_all(
    models: Iterable[Model], executor: Executor | None = None, **options: Unpack[Keywords]
) -> list[Result]:
    """Execute every command of each model. With an executor, all are submitted before any is awaited.

    Its workers need relmodel, but none of the files: texts and given data travel with each command.
    """
    if executor is None:
        return [result for model in models for result in model.solve_all(**options)]
    checked = Options.of(**options)
    return spread([each for model in models for each in model.questions(model.commands, checked)], executor)


def spread(questions: Sequence[Question], executor: Executor) -> list[Result]:
    futures = [
        executor.submit(_items, model, command.index, subject.options)
        for model, command, subject in questions
    ]
    try:
        pairs = zip(questions, futures, strict=True)
        return [Search(question, _replayed(future.result())).finish() for question, future in pairs]
    finally:
        for future in futures:
            future.cancel()


def _items(model: Model, index: int, options: Options) -> list[Any]:
    """Runs in the executor. What comes back holds no model, which would have to be checked again."""
    items: list[Any] = []
    (question,) = model.questions([model.commands[index]], options)
    with performer(options) as perform:
        try:
            items.extend(perform(question.job()))
        except Stopped as stop:
            items.append(stop)
    return items


def _replayed(items: list[Any]) -> Iterable[Any]:
    for item in items:
        if isinstance(item, Stopped):
            raise item
        yield item
