"""What the workbench shows, and how each request changes that. Every open page shows the same desk."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Self

from relmodel.api.instance import Instance, Result
from relmodel.api.model import Command, Model, Undecided, no_match
from relmodel.api.options import Keywords, OptionError, Options
from relmodel.api.schema import declared_schema
from relmodel.api.search import ANSWERING, Search
from relmodel.api.tour import Tour
from relmodel.source import ModelError
from relmodel.views.captions import mark_words
from relmodel.views.html.fragments import diagnostics_html
from relmodel.views.picture.view import WHOLE
from relmodel.workbench import parts
from relmodel.workbench.chores import Chores
from relmodel.workbench.lane import Lane
from relmodel.workbench.watch import versions
from relmodel.workers.job import Job, Stopped
from relmodel.workers.pool import Pool

SOLVING, SEARCHING, DRAWING, EVALUATING, SURVEYING = "Solving", "Searching", "Drawing", "Evaluating", ""
OUTLINING = "Drawing the model"
_DRAWING_JOBS, _EVALUATING_JOBS = "relmodel.workbench.drawing", "relmodel.workbench.evaluating"
_SURVEY_SECONDS = 10  # for each command that nobody has chosen
_DRAWING_SECONDS = 60
_MOST_ANSWERS = 30


class Desk:
    """`display` has a JSON value for each part of the page. Each change sets, and replaces, `changed`."""

    def __init__(self, path: str, pattern: str | None = None, options: Keywords | None = None) -> None:
        self.display: dict[str, Any] = {}
        self.changed = asyncio.Event()
        self._path, self._pattern, self._options = path, pattern, options or {}
        self._solver, self._surveyor = Lane(ANSWERING), Lane(ANSWERING)
        self._painter, self._evaluator = Lane(_DRAWING_JOBS), Lane(_EVALUATING_JOBS)
        self._chores = Chores(self._report)
        self._model: Model | None = None
        self._chosen = 0
        self._scopes: dict[tuple[object, ...], str] = {}
        self._answers: dict[int, parts.Answer] = {}
        self._tour: Tour | None = None
        self._exhausted = False
        self._view = WHOLE
        self._shown: Instance | None = None
        self._notice = ""

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Self]:
        self._solver.warm()
        self._painter.warm()
        watching = asyncio.create_task(self._watch())
        try:
            yield self
        finally:
            watching.cancel()
            await self._chores.close()
            for lane in (self._solver, self._surveyor, self._painter, self._evaluator):
                lane.close()

    def hear(self, request: object) -> None:
        """A request that makes no sense now, as from a page that is behind, is dropped."""
        if not (model := self._model):
            return
        self._notice = ""
        match request:
            case {"action": "choose", "index": int(index)} if 0 <= index < len(model.commands):
                self._choose(model, index)
            case {"action": "scope", "text": str(text)}:
                self._rescope(model, " ".join(text.split()).removeprefix("for "))
            case {"action": "next"} if self._tour:
                self._chores.start(SEARCHING, self._move(model, self._tour, None))
            case {"action": "turn", "way": int() | str() as way} if self._tour:
                self._chores.start(SEARCHING, self._move(model, self._tour, way))
            case {"action": "previous"} if self._tour:
                self._chores.start(SEARCHING, self._back(model, self._tour))
            case {"action": "hide", "label": str(label), "hidden": bool(hidden)}:
                others = [name for name in self._view.hidden if name != label]
                self._view = self._view._replace(hidden=(*others, *[label] * hidden))
                self._redraw(model)
            case {"action": "project", "label": str(label)}:
                self._view = self._view._replace(projected=label)
                self._redraw(model)
            case {"action": "inside", "labels": list(labels)}:
                self._view = self._view._replace(inside=tuple(map(str, labels)))
                self._redraw(model)
            case {"action": "diagram"}:
                self._chores.start(OUTLINING, self._outline(model))
            case {"action": "evaluate", "text": str(text), "state": int(state)}:
                if self._shown and 0 <= state < len(self._shown.states):
                    self._chores.start(EVALUATING, self._evaluate(self._shown, text, state))
                else:
                    self._notice = "There is no instance to evaluate in."
            case {"action": "cancel"}:
                self._cancel(model)
        self._report(None)

    async def _watch(self) -> None:
        name = os.path.basename(self._path)
        async for version in versions(self._path):
            if isinstance(version, ModelError):
                self._publish(model={"file": name, "errors": diagnostics_html(version.diagnostics)})
                continue
            self._publish(model={"file": name, "errors": ""})
            if self._model and self._model.typed.sources == version.typed.sources:
                continue  # saving out of habit must not throw a long search away
            self._notice = ""
            index = self._same_command(version)
            self._chores.cancel()
            self._model, self._answers = version, {}
            self._choose(version, index, state=None)

    def _same_command(self, model: Model) -> int:
        """The index in a new version of the command that is chosen, by its name or else by its place."""
        if self._model is None:
            matching = [command.index for command in model.commands if command.matches(self._pattern or 0)]
            self._notice = "" if matching else no_match(self._pattern or 0, model.commands)
            return min(matching, default=0)
        old = self._model.commands[self._chosen]
        same = [
            command.index
            for command in model.commands
            if (command.kind, command.name) == (old.kind, old.name)
        ]
        return min(same or range(len(model.commands)), key=lambda index: abs(index - old.index))

    def _choose(self, model: Model, index: int, state: int | None = 0) -> None:
        self._chores.cancel(SOLVING, SEARCHING, DRAWING, EVALUATING)
        if self._tour:
            self._solver.later(self._tour.close)
        self._chosen, self._tour, self._exhausted = index, None, False
        if isinstance(known := self._answers.get(index), Result) and known.verdict == "UNKNOWN":
            del self._answers[index]  # it may only have lacked time
        self._list(model)
        self._chores.start(SOLVING, self._solve(model, model.commands[index], state))

    def _rescope(self, model: Model, text: str) -> None:
        command = model.commands[self._chosen]
        if not text:
            self._scopes.pop(_key(command), None)
        elif text != self.display["scope"]["text"]:
            self._scopes[_key(command)] = text
        self._answers.pop(command.index, None)
        self._chores.cancel(SURVEYING)
        self._choose(model, command.index)

    def _cancel(self, model: Model) -> None:
        running = self._chores.running
        self._chores.cancel()
        self._notice = "Cancelled."
        if SOLVING in running:
            self._answers[self._chosen] = _undecided(model, model.commands[self._chosen], "cancelled")
        if self._tour:
            self._solver.later(self._tour.close)  # its searches start afresh when they are next wanted
        self._list(model)
        self._redraw(model, note="The drawing was cancelled." * (DRAWING in running))

    def _override(self, command: Command) -> str | None:
        scope = self._scopes.get(_key(command), self._options.get("scope"))
        return None if scope is None else str(scope)

    def _keywords(self, command: Command) -> Keywords:
        return {**self._options, "scope": self._override(command)}

    def _answering(
        self, model: Model, command: Command, limit: float | None
    ) -> Callable[[Pool], parts.Answer]:
        options = Options(**self._keywords(command))
        options = options._replace(timeout=min(filter(None, [options.timeout, limit]), default=None))

        def answer(pool: Pool) -> parts.Answer:
            try:
                (question,) = model.questions([command], options)
                return Search(question, pool.submit(question.job())).finish()
            except ModelError as refusal:
                return refusal
            except Exception as error:
                return _undecided(model, command, _fault_words(error))

        return answer

    async def _solve(self, model: Model, command: Command, state: int | None) -> None:
        if (answer := self._answers.get(command.index)) is None:
            answer = self._answers[command.index] = await self._solver.run(
                self._answering(model, command, None)
            )
        if isinstance(answer, Result) and answer.instance:
            self._tour = Tour(model, command, answer.instance, self._solver.lend, **self._keywords(command))
        self._list(model)
        self._redraw(model, state)
        if SURVEYING not in self._chores.running:
            self._chores.start(SURVEYING, self._survey(model))

    async def _survey(self, model: Model) -> None:
        """Finds the verdicts of the other commands, unless they take long."""
        while waiting := [c for c in model.commands if c.index not in (*self._answers, self._chosen)]:
            answer = await self._surveyor.run(self._answering(model, waiting[0], _SURVEY_SECONDS))
            if waiting[0].index != self._chosen:
                self._answers.setdefault(waiting[0].index, answer)
                self._list(model)
        self._evaluator.warm()

    async def _move(self, model: Model, tour: Tour, way: Any) -> None:
        """To the next instance, or with a `way` to a trace that parts from this one."""
        found = await self._solver.run(lambda _: tour.next() if way is None else tour.turn(way))
        if found is None and way is None:
            self._exhausted, self._notice = True, "There are no more."
        elif found is None:
            self._notice = f"There is no other {f'step from state {way}' if isinstance(way, int) else way}."
        self._redraw(model, None if found is None else way + 1 if isinstance(way, int) else 0)

    async def _back(self, model: Model, tour: Tour) -> None:
        await self._solver.run(lambda _: tour.back())
        self._redraw(model, 0)

    def _redraw(self, model: Model, state: int | None = None, note: str = "") -> None:
        if self._chosen in self._answers:
            self._chores.cancel(DRAWING)
            self._chores.start(DRAWING, self._draw(model, self._answers[self._chosen], state, note))

    async def _draw(self, model: Model, answer: parts.Answer, state: int | None, note: str) -> None:
        """The verdict and the picture change together, so that neither stands beside the wrong other.

        `state` is the one to show, or None to stay at the same.
        """
        picture, instance, place = {"html": ""}, None, parts.place(answer, self._tour, self._exhausted)
        if isinstance(answer, Result) and (instance := self._tour.current if self._tour else answer.stuck):
            try:
                picture = await self._paint(instance, mark_words(answer), note)
            except (Stopped, ValueError):  # it crashed, took too long or gave up
                picture = await self._paint(instance, mark_words(answer), "Graphviz could not lay this out.")
        if instance is not self._shown:
            self._shown = instance
            self._publish(answers=[])
        self._publish(verdict=parts.verdict(model, answer), place=place, picture={**picture, "state": state})

    async def _paint(self, instance: Instance, mark: str, note: str) -> Any:
        job = Job(
            f"{_DRAWING_JOBS}:picture", instance.found.instance, (self._view, mark, note), _DRAWING_SECONDS
        )
        return await self._painter.call(job)

    async def _outline(self, model: Model) -> None:
        job = Job(f"{_DRAWING_JOBS}:diagram", declared_schema(model.typed), (), _DRAWING_SECONDS)
        self._publish(diagram={"html": await self._painter.call(job)})

    async def _evaluate(self, instance: Instance, text: str, state: int) -> None:
        try:
            html = await self._evaluator.call(
                Job(f"{_EVALUATING_JOBS}:evaluate", instance.origin, (instance.found, text, state))
            )
        except ModelError as refusal:
            html = diagnostics_html(refusal.diagnostics)
        if instance is self._shown:
            entry = {"text": text, "where": f" in state {state}" * instance.is_trace, "html": html}
            self._publish(answers=[*self.display["answers"], entry][-_MOST_ANSWERS:])

    def _list(self, model: Model) -> None:
        command = model.commands[self._chosen]
        text = parts.scope(command, self._override(command), self._answers.get(command.index))
        scope = {"text": text, "changed": _key(command) in self._scopes}
        self._publish(commands=parts.commands(model, self._answers, command.index))
        if scope != self.display.get("scope"):  # otherwise it would overwrite what is being typed
            self._publish(scope=scope)

    def _report(self, error: BaseException | None) -> None:
        if error:
            known = isinstance(error, Stopped | Undecided | OptionError | ModelError)
            self._notice = f"Stopped: {error if known else _fault_words(error)}."
        busy = next(filter(None, self._chores.running), None)
        status = {"words": busy or self._notice, "busy": bool(busy)}
        if status != self.display.get("status"):
            self._publish(status=status)

    def _publish(self, **news: object) -> None:
        self.display |= news
        self.changed.set()
        self.changed = asyncio.Event()


def _key(command: Command) -> tuple[object, ...]:
    """A scope that was set in the page outlasts a save, unless that changes the written one."""
    return command.kind, command.name, command.scope


def _undecided(model: Model, command: Command, reason: str) -> Result:
    index, kind, name, line, _, expect = command
    return Result(model.name, index, kind, name, line, expect, reason=reason)


def _fault_words(error: BaseException) -> str:
    return f"relmodel has a fault ({type(error).__name__}: {error}); please report it with the model"
