"""Recognises the answers on which relmodel and Alloy differ on purpose, as docs/differences.md lists."""

import re

_BINDER_AS_OPERAND = r"[^(\s{|]\s+(let \w+ =|(all|some|no|one|lone|sum) (disj )?\w+[,:])"
_ACCIDENTS = {
    "Alloy takes a number for its size": r"#[( ]*(-?\d|#|sum|plus|minus|mul|div|rem|negate|signum)",
    "Alloy sums the second branch of a conditional": r"=> +\(?#.* else",
    "Alloy mishandles an ordering of a subset signature": r"ordering\[(\w+)\].*sig +\1 +(in|=)",
    "Alloy orders an empty signature if it is extended": r"ordering\[(\w+)\].*extends +\1\b.*\b0 +\1\b",
    "Alloy does not check an argument that its macro ignores": r"let \w+\[[^]]*\] = \{\}",
    "an enum's member has a type of its own": r"enum (\w+) .*\w: [^,]*\b\1\d.*(\[|\.)\1\d",
    "Alloy mishandles var under static": r"^(?!var +sig +[ABC] ).*var .*sig +\w+ +extends",
}


def known_difference(source: str, ours: str, alloy: str) -> str | None:
    """The name of the difference that explains two answers to a command of `source`, if one does."""
    if ours.startswith("CRASHED"):
        return None
    if alloy.startswith("CRASHED"):
        return "Alloy crashes"
    if alloy == "SLOW":
        return "Alloy takes too long"
    if "higher-order" in alloy:
        return "higher-order quantifiers are solved"
    if re.search(r"tokens that can appear", alloy) and re.search(_BINDER_AS_OPERAND, source):
        return "a quantifier or let may be any operand"
    if "must specify a scope" in alloy and re.search(r"for (?!\d+ +but)[^\n]*String", source):
        return "a scope on String alone keeps the default for the rest"
    if "Parameter declaration cannot contain temporal" in alloy:
        return "a parameter's bound may be temporal"
    if "must be an integer expression" in alloy and "{seq/Int}" in alloy:
        return "a member of seq/Int is an integer"
    return None


def only_a_command_is_refused(ours: list[str], alloy: list[str]) -> bool:
    """Whether a scope makes Alloy refuse the whole file, and relmodel just the command that has it."""
    return (
        len(ours) > len(alloy) == 1
        and bool(re.search(r"^REFUSED .*(scope|at least one step)", alloy[0]))
        and any(re.search(r"^REFUSED .*(scope|at least one state)", answer) for answer in ours)
    )


def known_accident(shrunk: str) -> str | None:
    """The name of the fault of Alloy's that a minimal disagreement shows, if it shows one."""
    return next((name for name, pattern in _ACCIDENTS.items() if re.search(pattern, shrunk, re.DOTALL)), None)
