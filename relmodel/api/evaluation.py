"""Evaluating a user's expression in an instance, with the instance's own names for atoms."""

from collections import Counter

from relmodel.api.subject import Found
from relmodel.engine.recheck import evaluator_for
from relmodel.instance import Atom, Rows
from relmodel.kernel import build
from relmodel.kernel.nodes import Node
from relmodel.kernel.problem import Solution, TooLarge
from relmodel.lower import Lowered
from relmodel.model import INT, STRING, UNIV, Model, Sig, Type, Var
from relmodel.source import ModelError, Source, Span
from relmodel.typecheck import check_expression


def evaluate(
    model: Model, lowered: Lowered, found: Found, text: str, state: int, strict: bool = False
) -> bool | int | Rows:
    """If `strict`, a name means only what it would in the model's own text."""
    source = Source("<expression>", text)
    whole = Span(source, 0, len(text))
    values = _named_values(model, found, whole)
    try:
        expression = check_expression(model, source, {var.name: var for var in values})
    except ModelError as refusal:
        if strict:
            raise
        # A field called `next` or `max` is ambiguous alone, but the instance shows it under that name.
        values |= _fields_first(model, lowered, whole)
        try:
            expression = check_expression(model, source, {var.name: var for var in values})
        except ModelError:
            raise refusal from None
    term = lowered.term(expression, values)
    try:
        value = evaluator_for(lowered.problem, Solution(found.states, found.instance.loop)).value(
            term, {}, state
        )
    except TooLarge as error:
        raise ModelError.at(whole, error.reason) from None
    if isinstance(value, int):
        return value
    names: dict[Atom, Atom] = dict(found.names.items())
    return frozenset(tuple(names.get(atom, atom) for atom in row) for row in value)


def _fields_first(model: Model, lowered: Lowered, whole: Span) -> dict[Var, Node]:
    """The fields that the text may mention, as variables, which come before a function of the same name."""
    own = [field for field in model.fields if not field.sig.library]
    names = Counter(field.name for field in own)
    return {
        Var(field.name, whole, field.type): lowered.terms.field(field)
        for field in own
        if names[field.name] == 1 and field.name in whole.text
    }


def _named_values(model: Model, found: Found, whole: Span) -> dict[Var, Node]:
    """The atoms and witnesses that the text may mention. The model's own names come before a witness's."""
    instance = found.instance
    sigs = {sig.label: sig for sig in model.sigs}
    taken = {*sigs, *(field.name for field in model.fields)}
    kernel_atoms: dict[Atom, Atom] = {name: atom for atom, name in found.names.items()}

    def sig_of(atom: Atom) -> Sig:
        if isinstance(atom, int):
            return INT
        return STRING if atom.startswith('"') else sigs.get(instance.atoms.get(atom, ""), UNIV)

    values = {}
    named = {atom: frozenset({(atom,)}) for atom in instance.atoms} | dict(instance.witnesses)
    for name, rows in named.items():
        if name in whole.text and name not in taken:
            ordered = instance.ordered(rows)
            arity = found.arities.get(name, 1)
            type: Type = tuple(dict.fromkeys(tuple(map(sig_of, row)) for row in ordered))
            constant = build.constant(arity, [tuple(kernel_atoms.get(a, a) for a in row) for row in ordered])
            values[Var(name, whole, type or ((UNIV,) * arity,))] = constant
    return values
