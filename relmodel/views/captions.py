"""The words that stand around a picture: the verdict, what it covers, and the reasons for it."""

from relmodel.instance import Instance, Result
from relmodel.views.explanation import STUCK, STUCK_HINT, explanation_lines, why_lines
from relmodel.views.wording import expectation_words, noun_for, plural, searched_words, verdict_words


def heading(result: Result[Instance]) -> str:
    return f"{result.kind} {result.name}: {verdict_words(result)}"


def tone(result: Result[Instance]) -> str:
    return "good" if result.ok else "bad" if result.failed else "unsure"


def mark_words(result: Result[Instance] | None) -> str:
    """For a trace's marked state."""
    if result is None:
        return "marked"
    return "the claim fails here" if result.kind == "check" else "the goal is reached here"


def coverage(result: Result[Instance]) -> str:
    """The sentences that go with every verdict."""
    sizes, sentences = searched_words(result.searched), []
    if sizes and not (result.given and result.verdict == "UNSAT"):
        lead = {"SAT": "Searched", "UNKNOWN": "Asked for"}.get(result.verdict)
        sentences.append(f"{lead}: {sizes}." if lead else "Larger sizes were not searched.")
    if result.verdict == "SAT" and result.kind == "check":
        sentences.append("SAT on a check means the claim is false.")
    return " ".join(filter(None, [*sentences, expectation_words(result)]))


def remarks(result: Result[Instance]) -> list[str]:
    """Why there is no verdict, no instance, or only a hollow success."""
    lines = []
    if len(result.instances) > 1:
        end = ", and there are no more" if result.exhausted else "; there may be more"
        lines.append(f"{plural(len(result.instances), noun_for(result))}{end}.")
    if result.reason:
        lead = "The list was cut short" if result.verdict == "SAT" else "Reason"
        lines.append(f"{lead}: {result.reason.rstrip('.')}.")
    if result.growth:
        lines.append(f"The scopes were raised this far, and then {result.growth}.")
    if result.given:
        from relmodel.views.given import breach_lines

        lines += breach_lines(result.given)
    if result.stuck:
        lines += [STUCK.replace("\n", " "), STUCK_HINT]
    return lines + explanation_lines(result)


def reasons(instance: Instance) -> list[str]:
    """Why the claim is false in this instance, and what else a reader must know of it."""
    lines = why_lines(instance)
    if instance.divides_by_zero:
        lines.append("This divides by zero: div[x, 0] is taken as 0, and rem[x, 0] as x.")
    return lines


def exhibits(result: Result[Instance]) -> list[tuple[str, Instance]]:
    """What there is to draw, each with a title if it is one of several."""
    if result.stuck:
        return [("", result.stuck)]
    several = len(result.instances) > 1
    return [
        (f"{noun_for(result)} {number}" * several, instance)
        for number, instance in enumerate(result.instances, 1)
    ]
