"""Formulas that must hold besides a model's facts, for one question only."""

from collections.abc import Collection, Sequence

from relmodel.model import INT, Claim, Expr, Function, Model
from relmodel.source import ModelError, Source, Span
from relmodel.typecheck import check_expression


def requiring(model: Model, indexes: Collection[int], texts: str | Sequence[str]) -> Model:
    """In a command with one of the `indexes`, a formula may mention the parameters of the predicate run."""
    sources = [Source("require", text) for text in ([texts] if isinstance(texts, str) else texts)]
    commands, facts = list(model.commands), list(model.facts)
    for source in sources:
        try:
            formula = _formula(model, source, None)
            facts.append(Claim("require", formula, formula.span))
        except ModelError:
            for index in indexes:
                command, target = commands[index], commands[index].target
                if not isinstance(target, Function) or target.result:
                    raise
                both = (command.body, _formula(model, source, target))
                commands[index] = command._replace(body=Expr("and", both, command.body.span))
    return model._replace(commands=tuple(commands), facts=tuple(facts))


def _formula(model: Model, source: Source, within: Function | None) -> Expr:
    formula = check_expression(model, source, {var.name: var for var in within.parameters} if within else {})
    if formula.arity:
        whole = Span(source, 0, len(source.text))
        example = f"{whole.text} > 0" if formula.type == ((INT,),) else f"some {whole.text}"
        raise ModelError.at(whole, "this is a value, and only a formula can be required", f"try `{example}`")
    return formula
