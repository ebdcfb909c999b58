"""The schema that instances carry, from the typed model."""

from relmodel import model as typed
from relmodel.instance import Field, Schema, Signature
from relmodel.lower.legend import Legend


def schema_of(model: typed.Model, legend: Legend) -> Schema:
    ordered = {order.sig for order in legend.orders}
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
        for sig in legend.sigs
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
        for field in legend.fields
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
