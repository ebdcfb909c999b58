"""What becomes of one mutant: a command kills it, nothing could, or here is a command that would."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from relmodel.api.diff import scope_of
from relmodel.api.instance import Instance, Origin
from relmodel.api.limits import limits
from relmodel.api.model import Model
from relmodel.api.mutate import Suite
from relmodel.api.predicate import as_tests
from relmodel.api.presenter import Presenter
from relmodel.compare.difference import Difference, Version, difference
from relmodel.compare.edits import Edit
from relmodel.engine.budget import Budget
from relmodel.engine.outcome import Settings
from relmodel.engine.solve import solve
from relmodel.explain.hollow import Soundings
from relmodel.explain.parts import Inquiry
from relmodel.explain.scopes import scope_text
from relmodel.lower import Lowered, lower
from relmodel.model import Scope
from relmodel.source import ModelError, Source
from relmodel.workers.job import Context


class _Evidence(NamedTuple):
    """An instance that only `owner` allows, of the facts or of the predicate in `version`."""

    owner: Model
    version: Version
    found: Difference


def examine(suite: Suite, edit: Edit, context: Context) -> Iterator[dict[str, Any] | None]:
    """The fields of the Mutant, or None if it is not a model."""
    try:
        with limits():
            yield from _Examination(suite, edit, context).findings()
    except ModelError:
        yield None


class _Examination:
    def __init__(self, suite: Suite, edit: Edit, context: Context) -> None:
        self._model, self._tests, self._options = suite
        self._edit = edit
        self._settings = Settings(solver=suite.options.solver, progress=context.progress)
        self._mutant = self._model.edited(edit.applied())
        self._doubt = ""  # why some search was undecided

    def findings(self) -> Iterator[dict[str, Any]]:
        if (killer := self._killer()) is not None:
            yield {"status": "killed", "killed_by": self._model.commands[killer].name}
            return
        if self._doubt or not (evidence := self._evidence(self._mutant)):
            yield {"status": "undecided" if self._doubt else "equivalent", "reason": self._doubt}
            return
        yield {"status": "survived"}
        narrowed = self._edit.narrowed and self._evidence(
            self._model.edited(self._edit.applied(narrowed=True))
        )
        if narrowed and (test := self._test(narrowed)):
            yield {"test": test, "boundary": self._edit.boundary}
        elif test := self._test(evidence):
            yield {"test": test}
        else:
            yield {"reason": "the instance that shows it cannot be written as a command"}

    def _killer(self) -> int | None:
        """The first test that the mutant fails, by another verdict or by holding hollowly."""
        holding = []
        for index in self._tests:
            command, lowered = self._mutant.typed.commands[index], self._lowered(self._mutant, index)
            if _essence(lowered) == _essence(self._lowered(self._model, index)):
                continue
            outcome = solve(lowered.problem, self._settings)
            wanted = (
                "SAT" if (command.kind == "run" if command.expect is None else command.expect) else "UNSAT"
            )
            if outcome.verdict == "UNKNOWN":
                self._doubt = outcome.reason
            elif outcome.verdict != wanted or (command.kind == "check" and outcome.stuck):
                return index
            elif command.kind == "check" and wanted == "UNSAT":
                holding.append((index, Inquiry(self._mutant.typed, command, self._options.ints), lowered))
        surveys: dict[object, Any] = {}
        for index, inquiry, lowered in holding:
            if Soundings(inquiry, lowered, Budget(), surveys).hollowness(thorough=False).summary:
                return index
        return None

    def _evidence(self, mutant: Model) -> _Evidence | None:
        """Facts come before the predicate, and what the model allows before what it forbids."""
        functions = self._model.typed.functions
        places = [None, *(n for n, function in enumerate(functions) if function.span == self._edit.predicate)]
        for scopes in self._scopes(mutant):
            for place in places:
                sides = [
                    (
                        model,
                        Version(model.typed, scope, None if place is None else model.typed.functions[place]),
                    )
                    for model, scope in zip((self._model, mutant), scopes, strict=True)
                ]
                for (owner, version), (_, other) in (sides, sides[::-1]):
                    found = difference(version, other, self._options.ints, self._settings, place is not None)
                    if found.outcome.solution:
                        return _Evidence(owner, version, found)
                    self._doubt = self._doubt or found.outcome.reason
        return None

    def _scopes(self, mutant: Model) -> list[tuple[Scope, Scope]]:
        """The one asked for, or else the default and each that a command has. Each is for both models."""
        pairs = [(scope_of(self._model, self._options), scope_of(mutant, self._options))]
        if self._options.scope is None:
            both = zip(self._model.typed.commands, mutant.typed.commands, strict=True)
            pairs += [(_bounded(own.scope), _bounded(other.scope)) for own, other in both]
        return list({scope_text(pair[0]): pair for pair in pairs}.values())

    def _test(self, evidence: _Evidence) -> str:
        """A command that the model is seen to pass and the mutant to fail, if there is one."""
        owner, version, found = evidence
        assert found.outcome.solution
        origin = Origin(owner, 0, self._options)
        origin.lowered = found.lowered
        presenter = Presenter(owner.typed, version.command(), found.lowered)
        instance = Instance(presenter.present(found.outcome, found.outcome.solution), origin)
        allowed = owner is self._model
        called = version.predicate.name if version.predicate else ""
        tests = list(as_tests(instance, called, found.place.time, int(allowed)))
        # Sizes taken from the mutant may be refused by the model, as `2 A` is if A is a `one sig`.
        ending = f"}} for {scope_text(version.scope)} expect {int(allowed)}"
        for test in [*tests, *(each.rpartition("}")[0] + ending for each in tests[-1:])]:
            verdicts = [self._verdict(model, test) for model in (self._model, self._mutant)]
            if verdicts == (["SAT", "UNSAT"] if allowed else ["UNSAT", "SAT"]):
                return test
        return ""

    def _verdict(self, model: Model, command: str) -> str:
        name, text = model.typed.sources[0]
        try:
            return solve(
                self._lowered(model.edited(Source(name, f"{text}\n{command}")), -1).problem, self._settings
            ).verdict
        except ModelError:
            return ""

    def _lowered(self, model: Model, index: int) -> Lowered:
        return lower(model.typed, model.typed.commands[index], self._options.ints)


def _essence(lowered: Lowered) -> object:
    """What a verdict depends on. A command that does not reach the edit has the same."""
    problem = lowered.problem
    return problem.bounds, problem.steps, [each.formula for each in problem.constraints]


def _bounded(scope: Scope) -> Scope:
    return scope._replace(steps=None) if scope.steps and scope.steps.most is None else scope
