"""A verdict in plain words, for every view that shows one."""

from relmodel.instance import Instance, Result, Searched


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def noun_for(result: Result[Instance]) -> str:
    return "counterexample" if result.kind == "check" else "instance"


def searched_words(searched: Searched | None) -> str:
    """Such as "up to 3 Person, Int from -8 to 7, up to 10 steps". Empty if no size matters."""
    if searched is None:
        return ""
    parts = [searched.summary]
    if searched.integers is not None:
        wrapping = " (wrapping)" if searched.wraps else ""
        parts.append(f"Int from {searched.integers.start} to {searched.integers.stop - 1}{wrapping}")
    if searched.sequence is not None:
        parts.append(f"sequences of up to {searched.sequence}")
    match searched.steps:
        case (1, None):
            parts.append("traces of any length")
        case (least, None):
            parts.append(f"{least} or more steps")
        case (least, int(most)) if least == most:
            parts.append(f"exactly {plural(most, 'step')}")
        case (least, int(most)):
            parts.append(f"{'up' if least == 1 else least} to {most} steps")
    return ", ".join(filter(None, parts))


def verdict_words(result: Result[Instance]) -> str:
    """The verdict and, for UNSAT, the sizes that it holds for."""
    if result.verdict == "SAT":
        return (
            "FALSE, here is a counterexample (SAT)" if result.kind == "check" else "here is an instance (SAT)"
        )
    if result.verdict == "UNKNOWN":
        return "undecided (UNKNOWN)"
    if result.given and result.given.broken:
        return "the model rules out the given data (UNSAT)"
    none = f"{'HOLLOW, ' if result.vacuous else ''}no {noun_for(result)}"
    none += " in the given data," if result.given else ""
    searched = result.searched
    if searched and searched.steps == (1, None):
        sizes = searched_words(searched._replace(steps=None)).removeprefix("up to ")
        return f"{none} for traces of any length, up to these sizes{sizes and ': '}{sizes} (UNSAT)"
    sizes = searched_words(searched)
    if not sizes:
        return f"{none.rstrip(',')} (UNSAT)"
    return f"{none} {'' if sizes.startswith('up to') else 'with '}{sizes} (UNSAT)"


def expectation_words(result: Result[Instance]) -> str:
    """What `expect` makes of the verdict, if the command has one."""
    if result.expect is None or result.verdict == "UNKNOWN" or result.vacuous:
        return ""
    if result.ok:
        return f"That is as expected (expect {result.expect})."
    return f"That is NOT as expected: `expect {result.expect}` asks for {result.wanted}."
