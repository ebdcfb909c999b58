"""Checks what an explanation says, by asking the plain solver and the evaluator in other words."""

import re
from collections import Counter

import relmodel
from relmodel.engine.outcome import Settings
from relmodel.engine.solve import solve
from relmodel.explain.claims import quantified
from relmodel.explain.parts import Inquiry, in_parts
from relmodel.kernel.nodes import FALSE, TRUE

STATEMENT = re.compile(
    r"(?:[Ii]n state|visit to state) (?P<state>\d+), "
    r"|[Ww]ith (?P<chosen>\S+ = (?:\{.*?\}|\S+?)(?:, \S+ = (?:\{.*?\}|\S+?))*), "
    r"|(?P<odd>\{[^`]*?\}|\S+) (?:is|are) in `(?P<inside>[^`]*)` but not in `(?P<outside>[^`]*)`"
    r"|`(?P<formula>[^`]*)`(?: (?P<verb>holds|does not|never holds|has not))?"
)
PAST = re.compile(r"\b(before|once|historically|since|triggered)\b")


def audit(text, index=0, **options):
    """Raises AssertionError, or returns a tally of what was confirmed."""
    model = relmodel.loads(text)
    result = model.solve(index, **options)
    tally = Counter()
    if result.instance and result.kind == "check":
        assert result.instance.why, "a counterexample has no reason"
        tally.update(why(result.instance, timeless=not PAST.search(text)))
    if result.verdict == "UNSAT" and result.explanation.settled and not result.stuck:
        if result.kind == "check":
            tally.update(_hollowness(model, text, result, options))
        elif result.conflict:
            tally.update(conflict(model, result, options.get("ints", "exact")))
            if result.explanation.scope:
                assert _rescoped(model, text, result, options) == "SAT"
                tally["scope"] += 1
    for warning in result.diagnostics:
        if named := re.match(r"`(\w+)` is forced to be empty", warning.message):
            assert not _possible(model, text, result, f"some {named[1]}", options)
            tally["forced empty"] += 1
    return tally


def why(instance, timeless=True):
    """Evaluates each statement. Unless `timeless`, a state's number does not say what its past was."""
    state, names = 0, {}
    for reason in instance.why:
        for said in STATEMENT.finditer(reason.text):
            if said["state"]:
                state = int(said["state"])
            elif said["chosen"]:
                names |= dict(re.findall(r"(\S+) = (\{.*?\}|[^\s,]+)", said["chosen"]))
            elif (formula := _meaning(said)) and timeless:
                lets = "".join(f"let {name} = {_set(value)} | " for name, value in names.items())
                try:
                    assert instance.eval(lets + formula, state), f"{reason.text} is wrong: {formula}"
                    yield "statement"
                except relmodel.ModelError:  # it is shortened, or has a name from a `let`
                    yield "unread"


def _meaning(said):
    if said["odd"]:
        return f"{_set(said['odd'])} in ({said['inside']}) - ({said['outside']})"
    if said["verb"]:
        return {"holds": "({})", "does not": "not ({})"}.get(said["verb"], "").format(said["formula"])
    expression, _, value = said["formula"].rpartition(" = ")
    return expression and (f"no ({expression})" if value == "{}" else f"({expression}) = {_set(value)}")


def _set(spelled):
    tuples = spelled.strip("{}").split(", ")
    return " + ".join(re.sub(r"(?<![\w$])-\d+", r"(\g<0>)", f"({each or 'none'})") for each in tuples).join(
        "()"
    )


def conflict(model, result, ints="exact"):
    """The constraints cannot hold together, and without any one of them the others can."""
    command = model.typed.commands[result.index]
    inquiry = Inquiry(model.typed, command, ints)
    lowered, switches = inquiry.lowered(), []
    heads = in_parts(inquiry, lowered, lambda cause: switches.append(cause) or TRUE).heads

    def verdict(causes):
        def on(cause):
            body = heads.get(cause)
            inside = (body.start <= each.span.start < body.end for each in result.conflict) if body else ()
            return TRUE if cause in causes or any(inside) else FALSE

        return solve(in_parts(inquiry, lowered, on).problem, Settings()).verdict

    assert verdict(result.conflict) == "UNSAT", "the conflict can hold"
    yield "conflict"
    for cause in set(result.conflict) & set(switches) if result.explanation.minimal else ():
        assert verdict(set(result.conflict) - {cause}) != "UNSAT", f"not needed: {cause.text}"
        yield "needed"


def _hollowness(model, text, result, options):
    groups = quantified(model.typed.commands[result.index].body)
    questions = ["{}", *(" or ".join(f"some {sig.label}" for sig in group) for group in groups)]
    hollow = not all(_possible(model, text, result, question, options) for question in questions)
    assert result.vacuous == hollow and not (hollow and result.ok)
    yield "hollow" if hollow else "not hollow"


def _possible(model, text, result, formula, options):
    """The command's own formula is mentioned, so that integers, strings and time are as they were."""
    command = model.typed.commands[result.index]
    body, scope = command.body.span.text, model.commands[result.index].scope
    mention = "" if getattr(command.target, "decls", ()) else f"({body} or {{}}) and "
    formula = f"eventually ({formula})" if result.searched.steps else formula
    asked = relmodel.loads(f"{text}\nrun {{ {mention}({formula}) }} {scope and 'for '}{scope}")
    return asked.solve(len(model.commands), **options).verdict == "SAT"


def _rescoped(model, text, result, options):
    written = model.typed.commands[result.index]
    before = text[: written.span.end].removesuffix(model.commands[result.index].scope).removesuffix("for ")
    edited = f"{before} for {result.explanation.scope}"
    return relmodel.loads(edited).solve(result.index, **options).verdict
