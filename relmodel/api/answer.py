"""Answers one command, from the typed model to named instances. Workers import this before any job."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from relmodel.api.presenter import Presenter
from relmodel.api.subject import Found, Subject
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.solve import solutions, solve
from relmodel.instance import Searched, Size
from relmodel.kernel.problem import TooLarge
from relmodel.lower import Lowered, lower
from relmodel.sat import SolverFailed
from relmodel.source import Diagnostic
from relmodel.workers.job import Context, Stopped


def lower_command(subject: Subject, index: int) -> Lowered:
    return lower(subject.model, subject.model.commands[index], subject.options.ints, subject.scope)


def settings_for(subject: Subject, index: int, context: Context) -> Settings:
    command, options = subject.model.commands[index], subject.options
    proof = None
    if options.proof is not None:
        name = re.sub(r"[^\w.-]", "_", f"{subject.stem}.{index}.{command.name}")
        proof = os.path.join(options.proof, name.encode()[:200].decode(errors="ignore"))
    return Settings(
        solver=options.solver,
        inhabit=command.kind == "run",
        cores=context.cores,
        proof=proof,
        progress=context.progress,
    )


def answer(subject: Subject, index: int, context: Context) -> Iterator[Found | dict[str, Any]]:
    """What a Search gathers. Each fact is sent as soon as it is known, as time may run out."""
    context.progress("translating", 0)
    command, wanted = subject.model.commands[index], subject.options.instances
    lowered = lower_command(subject, index)
    yield {"searched": _searched(lowered), "diagnostics": tuple(lowered.warnings)}
    settings = settings_for(subject, index, context)
    presenter = Presenter(subject.model, command, lowered)
    count = 0
    try:
        for outcome in islice(_outcomes(lowered, settings, wanted != 1), None if wanted == "all" else wanted):
            if outcome.solution:
                count += 1
                yield presenter.present(outcome, outcome.solution)
            elif outcome.verdict == "UNKNOWN":
                yield _undecided(outcome, lowered)
            elif count:
                yield {"exhausted": True}
            else:
                if outcome.stuck and command.kind == "check":
                    yield presenter.present(outcome, outcome.stuck)
                yield _refuted(outcome, settings, command.kind == "check")
    except (SolverFailed, TooLarge) as failure:
        raise Stopped(failure.reason) from None


def _outcomes(lowered: Lowered, settings: Settings, several: bool) -> Iterator[Outcome]:
    """One outcome for each instance, and then one without."""
    yield (first := solve(lowered.problem, settings))
    if several and first.solution:
        names = [bound.relation.name for bound in lowered.problem.bounds]
        shown = tuple({name: state[name] for name in names} for state in first.solution.states)
        for solution in solutions(lowered.problem, settings):
            if (solution.states, solution.loop) != (shown, first.solution.loop):
                yield Outcome("SAT", lowered.problem, solution)
        yield Outcome("UNSAT", lowered.problem)


def _searched(lowered: Lowered) -> Searched:
    legend, steps = lowered.legend, lowered.problem.steps
    return Searched(
        legend.searched,
        tuple(Size(size.sig, size.most, size.exact) for size in legend.sizes),
        legend.integers if legend.integers_matter else None,
        legend.wraps,
        legend.sequence,
        (steps.least, steps.most) if steps else None,
    )


def _refuted(outcome: Outcome, settings: Settings, is_check: bool) -> dict[str, Any]:
    paths = (f"{settings.proof}.cnf", f"{settings.proof}.drat") if settings.proof else ()
    return {
        "verdict": "UNSAT",
        "exhausted": True,
        "vacuous": is_check and outcome.stuck is not None,
        "proof": tuple(filter(os.path.exists, paths)),
    }


def _undecided(outcome: Outcome, lowered: Lowered) -> dict[str, Any]:
    if not outcome.culprit:
        return {"reason": outcome.reason}
    culprit = Diagnostic("warning", outcome.culprit, outcome.reason, scope_to_lower(lowered))
    return {"reason": outcome.reason, "diagnostics": (*lowered.warnings, culprit)}


def scope_to_lower(lowered: Lowered) -> str:
    legend = lowered.legend
    sizes = [(size.most, f"`{size.sig}`, now {size.most}") for size in legend.sizes if not size.implied]
    if legend.integers_matter:
        sizes.append((2**legend.width, f"`Int`, now {legend.width} bits"))
    return f"lower the scope of {max(sizes)[1]}" if sizes else ""
