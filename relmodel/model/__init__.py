"""The resolved, typed model: data only. Every name in it points at its declaration."""

from relmodel.model.commands import Command, Scope, SigScope, Steps
from relmodel.model.declarations import Claim, Field, Function, Model
from relmodel.model.expressions import Decl, Expr, Op, Var
from relmodel.model.signatures import INT, NONE, SEQ_INT, STRING, UNIV, Product, Sig, Type

__all__ = [
    "INT",
    "NONE",
    "SEQ_INT",
    "STRING",
    "UNIV",
    "Claim",
    "Command",
    "Decl",
    "Expr",
    "Field",
    "Function",
    "Model",
    "Op",
    "Product",
    "Scope",
    "Sig",
    "SigScope",
    "Steps",
    "Type",
    "Var",
]
