"""The explanations that a command's job sends along with its verdict."""

from collections.abc import Iterator
from typing import Any

from relmodel.api.subject import Found, Subject
from relmodel.engine.budget import CONFLICTS, Budget
from relmodel.explain.hollow import Soundings
from relmodel.explain.parts import Inquiry
from relmodel.instance.explanation import Explanation
from relmodel.kernel.nodes import Node
from relmodel.kernel.problem import Solution
from relmodel.lower import Lowered
from relmodel.model import Function, Steps
from relmodel.source import Diagnostic, ModelError

_CONFLICTS_IF_EXPECTED = 800  # for a run with the verdict that it asks for
_STATES_FOR_ANY_LENGTH = 12
_NO_INSTANCE = "These cannot all hold in this scope:"
_FOLLOWS = "The claim holds because these cannot all hold in this scope:"
_CANNOT_GO_ON = "No trace both breaks the claim and goes on for ever, because these cannot all hold:"


def reasons(subject: Subject, index: int, lowered: Lowered, found: Found | None) -> Iterator[dict[str, Any]]:
    """New values for Result's fields. `found` is the first instance or a stuck prefix, if there is one."""
    command, options = subject.model.commands[index], subject.options
    if subject.data and (found or command.kind == "check"):
        yield {"explanation": Explanation()}  # data may well leave a signature empty, or a premise false
        return
    inquiry = Inquiry(subject.model, command._replace(scope=lowered.scope), options.ints)
    expected = command.kind == "run" and (command.expect != 0) == (found is not None)
    budget = Budget(None if options.explain else _CONFLICTS_IF_EXPECTED if expected else CONFLICTS)
    soundings = Soundings(inquiry, lowered, budget, subject.shared)
    warnings: list[Diagnostic] = []
    try:
        if found and not found.instance.stuck:
            yield {"explanation": Explanation()}
            soundings.learn(found.instance.states)
            warnings += soundings.empty_signatures() if command.kind == "run" else ()
        elif command.kind == "run":
            thorough = (options.explain or not expected) and not subject.data
            yield {"explanation": _conflict(_NO_INSTANCE, inquiry, lowered, budget, thorough)}
        elif (hollow := soundings.hollowness()).summary:
            yield {"explanation": hollow, "vacuous": True}
        elif found:
            yield {"explanation": _conflict(_CANNOT_GO_ON, inquiry, lowered, budget, True)}
        else:
            yield {"explanation": hollow}
            if hollow.settled:
                warnings += soundings.warnings(_events(inquiry, lowered))
            if options.explain and (core := _conflict(_FOLLOWS, inquiry, lowered, budget, False)).conflict:
                yield {"explanation": core._replace(settled=hollow.settled)}
    except ModelError:
        return  # a formula made for the explanation passed a limit, and the verdict stands without it
    if warnings:
        yield {"diagnostics": (*lowered.warnings, *warnings)}


def pipeline_of(subject: Subject, index: int, lowered: Lowered, found: Found | None) -> dict[str, Any]:
    """The Result's field for `--steps`."""
    from relmodel.explain.steps import pipeline

    solution = found and Solution(found.states, found.instance.loop)
    names = found.names if found else {}
    return {
        "pipeline": pipeline(subject.model.commands[index], lowered, solution, names, subject.options.explain)
    }


def _conflict(
    summary: str, inquiry: Inquiry, lowered: Lowered, budget: Budget, thorough: bool
) -> Explanation:
    from relmodel.explain.conflicts import find_conflict

    found = find_conflict(inquiry, lowered, budget, thorough) or Explanation(settled=False)
    if not found.settled and (steps := lowered.problem.steps) and steps.most is None:
        most = max(steps.least, _STATES_FOR_ANY_LENGTH)
        inquiry = inquiry.at(lowered.scope._replace(steps=Steps(steps.least, most, lowered.scope.span)))
        summary = f"{summary[:-1]} (tried for traces of up to {most} states):"
        return _conflict(summary, inquiry, inquiry.lowered(), budget, False)
    return found._replace(summary=summary if found.conflict else "")


def _events(inquiry: Inquiry, lowered: Lowered) -> dict[Function, Node]:
    if not lowered.problem.steps:
        return {}
    from relmodel.api.events import Events

    return Events(inquiry.model, inquiry.command, lowered).happenings()
