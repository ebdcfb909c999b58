"""The schema that instances carry, from the typed model."""

from collections.abc import Iterable

from relmodel import model as typed
from relmodel.instance import Field, Schema, Signature
from relmodel.lower.describe import field_entry, sig_entry
from relmodel.lower.legend import FieldEntry, Legend, SigEntry
from relmodel.lower.orders import declared_orderings


def schema_of(model: typed.Model, legend: Legend) -> Schema:
    return _schema(model, legend.sigs, legend.fields, {order.sig for order in legend.orders})


def declared_schema(model: typed.Model) -> Schema:
    """The same schema, for where there is no command to lower."""
    ordered = {order.sig.label for order in declared_orderings(model)}
    return _schema(model, map(sig_entry, model.sigs), map(field_entry, model.fields), ordered)


def _schema(
    model: typed.Model, sigs: Iterable[SigEntry], entries: Iterable[FieldEntry], ordered: set[str]
) -> Schema:
    signatures = {
        sig.label: Signature(
            sig.label,
            sig.parent,
            sig.subset_of,
            sig.multiplicity,
            sig.abstract,
            sig.enum,
            sig.label in ordered,
            sig.var,
            sig.private,
            sig.library,
        )
        for sig in sigs
        if not (sig.meta or (sig.library and sig.private))
    }
    bounds = {field.label: field.bound for field in model.fields}
    fields = [
        Field(
            field.label,
            field.name,
            field.sig,
            field.columns,
            _multiplicity(bounds[field.label]),
            " ".join(bounds[field.label].span.text.split()),
            field.defined,
            field.var,
            field.private,
            field.library,
        )
        for field in entries
        if field.sig in signatures and not (field.meta or (field.library and field.private))
    ]
    return Schema(tuple(signatures.values()), tuple(fields))


def _multiplicity(bound: typed.Expr) -> str:
    match bound.op:
        case "seq":
            return "seq"
        case "mark":
            return _multiplicity(bound.args[0]) if bound.arity > 1 else str(bound.value)
        case "->" if bound.args[1].arity > 1:
            return _multiplicity(bound.args[1])
        case "->" if bound.value:
            return str(bound.value[1])
    return "set"
