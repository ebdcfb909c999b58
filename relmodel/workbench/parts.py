"""The parts of the page's display, as the JSON values that workbench.js expects."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from relmodel.api.instance import Result
from relmodel.api.model import Command, Model
from relmodel.api.tour import Tour
from relmodel.source import ModelError
from relmodel.views import captions
from relmodel.views.html.fragments import diagnostics_html, verdict_html
from relmodel.views.wording import noun_for

Answer = Result | ModelError


def commands(model: Model, answers: Mapping[int, Answer], chosen: int) -> dict[str, Any]:
    uses = Counter(command.name for command in model.commands)
    listed = [
        {
            "kind": command.kind,
            "name": command.name,
            "scope": f" for {command.scope}" if command.scope and uses[command.name] > 1 else "",
            **_brief(answers.get(command.index)),
        }
        for command in model.commands
    ]
    return {"list": listed, "chosen": chosen}


def _brief(answer: Answer | None) -> dict[str, str]:
    if answer is None:
        return {"words": "no verdict yet", "tone": "faint"}
    if isinstance(answer, ModelError):
        return {"words": "\u2717 refused", "tone": "bad"}
    words = {
        "SAT": "FALSE: a counterexample" if answer.kind == "check" else "has an instance",
        "UNSAT": f"{'HOLLOW: ' * answer.vacuous}no {noun_for(answer)} in scope",
        "UNKNOWN": "undecided",
    }[answer.verdict]
    sign = "\u2713" if answer.ok else "\u2717" if answer.failed else "?"
    if answer.expect is not None and answer.verdict != "UNKNOWN" and not answer.vacuous:
        words = words.removesuffix(": a counterexample")
        words += ", as expected" if answer.ok else ", NOT as expected"
    return {"words": f"{sign} {words}", "tone": captions.tone(answer)}


def scope(command: Command, override: str | None, answer: Answer | None) -> str:
    """Spells out the defaults, so that there is a number to change."""
    text = override or command.scope or "3"
    if isinstance(answer, Result) and answer.searched and answer.searched.steps and "steps" not in text:
        least, most = answer.searched.steps
        steps = f"{most} steps" if least == 1 and most else f"{least}..{most or ''} steps"
        text += (" but " if text.isdecimal() else ", ") + steps
    return text


def verdict(model: Model, answer: Answer) -> dict[str, str]:
    if isinstance(answer, ModelError):
        return {"html": diagnostics_html(answer.diagnostics), "warnings": diagnostics_html(model.warnings)}
    warnings = dict.fromkeys((*model.warnings, *answer.diagnostics))
    return {"html": verdict_html(answer), "warnings": diagnostics_html(warnings)}


def place(answer: Answer, tour: Tour | None, exhausted: bool) -> dict[str, Any]:
    if tour is None or isinstance(answer, ModelError):
        return {"words": "", "previous": False, "next": False}
    number, count = tour.number, len(tour.seen)
    words = f"{noun_for(answer)} {number}" + f" of {count}" * exhausted
    return {"words": words, "previous": number > 1, "next": number < count or not exhausted}
