"""Recognises the answers on which relmodel and Alloy differ on purpose, as docs/differences.md lists."""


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
    return None
