"""Answers one command, from the typed model to named instances. Workers import this before any job."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from relmodel.api.presenter import Presenter
from relmodel.api.reasons import pipeline_of, reasons
from relmodel.api.subject import Found, Subject
from relmodel.engine.outcome import Outcome, Settings
from relmodel.engine.solve import solve
from relmodel.instance import Searched, Size
from relmodel.instance.explanation import Explanation
from relmodel.kernel.problem import Problem, TooLarge
from relmodel.lower import Lowered, lower
from relmodel.model import Command
from relmodel.sat import SolverFailed
from relmodel.source import Diagnostic
from relmodel.workers.job import Context, Stopped

Solve = Callable[[Problem, Settings], Outcome]


def lower_command(subject: Subject, index: int) -> Lowered:
    model, options, scope = subject.model, subject.options, subject.scope
    if options.larger:
        from relmodel.lower.larger import enlarged

        scope = enlarged(model, model.commands[index], scope, options.larger)
    return lower(model, model.commands[index], options.ints, scope, subject.data)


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
    yield {"searched": searched_in(lowered), "diagnostics": tuple(lowered.warnings)}
    settings = settings_for(subject, index, context)
    presenter = Presenter(subject.model, command, lowered, subject.options.explain)
    count = 0
    first: Found | None = None  # the first instance, or a stuck prefix
    try:
        for outcome in _outcomes(subject, command, lowered, settings):
            if isinstance(outcome, dict):
                yield outcome
                if "verdict" in outcome:
                    return
            elif outcome.solution and outcome.held_back:
                yield presenter.present(outcome, outcome.solution)._replace(held_back=True)
            elif outcome.solution:
                count += 1
                found = presenter.present(outcome, outcome.solution)
                if subject.options.steps and not first:
                    yield pipeline_of(subject, index, lowered, found)
                yield found
                first = first or found
                if count == wanted:
                    break
            elif outcome.verdict == "UNKNOWN":
                yield _undecided(outcome, subject, command, lowered)
                return
            elif count:
                yield {"exhausted": True}
            else:
                if subject.options.steps:
                    yield pipeline_of(subject, index, lowered, None)
                if outcome.stuck and command.kind == "check":
                    yield (first := presenter.present(outcome, outcome.stuck))
                yield _refuted(outcome, settings, command.kind == "check")
        if subject.data:  # those reasons are found by lowering the command again, without the data
            yield {"explanation": Explanation()}
        else:
            yield from reasons(subject, index, lowered, first)
    except (SolverFailed, TooLarge) as failure:
        raise Stopped(failure.reason) from None
    except OSError as error:
        raise Stopped(f"cannot write `{error.filename or settings.proof}`: {error.strerror}") from None


def _outcomes(
    subject: Subject, command: Command, lowered: Lowered, settings: Settings
) -> Iterator[Outcome | dict[str, Any]]:
    """One outcome for each instance, and then one without. Given data may settle fields of the result."""
    if subject.data:
        from relmodel.api.given.verdict import judged

        return judged(subject, command, lowered, settings)
    return outcomes_of(subject, lowered, settings)


def outcomes_of(
    subject: Subject, lowered: Lowered, settings: Settings, search: Solve = solve
) -> Iterator[Outcome]:
    """`search` finds the first."""
    if subject.options.instances == 1 and not subject.options.by:
        yield search(lowered.problem, settings)
    else:
        from relmodel.api.listing import listed

        yield from listed(subject, lowered, settings, search)


def searched_in(lowered: Lowered) -> Searched:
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
        "explanation": Explanation(settled=False),
        "vacuous": is_check and outcome.stuck is not None,
        "proof": tuple(filter(os.path.exists, paths)),
    }


def _undecided(outcome: Outcome, subject: Subject, command: Command, lowered: Lowered) -> dict[str, Any]:
    span = outcome.culprit or (command.span if outcome.too_large else None)
    if not span:
        return {"reason": outcome.reason}
    hint = "give fewer rows, or leave fewer of their values open" if subject.data else scope_to_lower(lowered)
    culprit = Diagnostic("warning", span, outcome.reason, hint)
    return {"reason": outcome.reason, "diagnostics": (*lowered.warnings, culprit)}


def scope_to_lower(lowered: Lowered) -> str:
    legend = lowered.legend
    sizes = [(size.most, f"`{size.sig}`, now {size.most}") for size in legend.sizes if not size.implied]
    if legend.sequence:
        sizes.append((legend.sequence, f"`seq`, now {legend.sequence}"))
    if legend.integers_matter:
        sizes.append((2**legend.width, f"`Int`, now {legend.width} bits"))
    return f"lower the scope of {max(sizes)[1]}" if sizes else ""
