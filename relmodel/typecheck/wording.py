"""The phrases that messages share: source text, types and counts in a beginner's words."""

from collections.abc import Iterable

from relmodel.model import Function, Type
from relmodel.source import Span
from relmodel.typecheck import algebra

_LONGEST_QUOTE = 48
_LONGEST_LIST = 5


def excerpt(span: Span) -> str:
    """The text on one line, with its middle left out if it is long."""
    text = " ".join(span.text.split())
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half].rstrip()} ... {text[-half:].lstrip()}"


def quote(span: Span) -> str:
    return f"`{excerpt(span)}`"


def count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def takes(wanted: int, given: int, noun: str = "argument") -> str:
    return f"takes {count(wanted, noun)}, but is given {given or 'none'}"


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    words = list(dict.fromkeys(items))
    if len(words) > _LONGEST_LIST:
        words[_LONGEST_LIST - 1 :] = [f"{len(words) - _LONGEST_LIST + 1} more"]
    *most, last = words
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def spell(type: Type) -> str:
    """A type as one would declare it, such as `Person -> Dog`."""
    products = [" -> ".join(sig.label for sig in product) for product in type]
    return " + ".join(products[:_LONGEST_LIST]) + (" + ..." if len(products) > _LONGEST_LIST else "")


def describe(type: Type) -> str:
    """Such as "a set of Person" or "a relation with 2 columns (Person -> Dog)"."""
    kinds = []
    for arity in sorted(algebra.arities(type or algebra.FORMULA)):
        part = algebra.of_arity(type, arity)
        if arity == 0:
            kinds.append("a formula")
        elif arity > 1:
            kinds.append(f"a relation with {arity} columns ({spell(part)})")
        else:
            kinds.append(f"a set of {spell(part)}" if algebra.inhabited(part) else "an empty set")
    return " or ".join(kinds)


def kind(function: Function) -> str:
    return "predicate" if function.result is None else "function"


def heading(function: Function) -> str:
    """Such as `knows[p: Person, q: Person]`."""
    parameters = ", ".join(f"{p.name}: {spell(p.type)}" for p in function.parameters)
    return f"`{function.name}[{parameters}]`" if parameters else f"`{function.name}`"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint that names the closest of `known`, or "" if none is close."""
    from difflib import get_close_matches  # only a refused model pays for the import

    by_folded = {other.casefold(): other for other in known if other != name}
    close = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.7)
    return f"did you mean `{by_folded[close[0]]}`?" if close else ""
