"""Meta signatures: a singleton `S$` per signature and `S$f` per field, with fields that describe them."""

from relmodel.model import NONE, UNIV, Claim, Expr, Field, Sig, Var
from relmodel.source import Span
from relmodel.typecheck import algebra, hierarchy, names
from relmodel.typecheck.namespace import Namespace


def reflect(modules: list[Namespace]) -> tuple[list[Sig], list[Claim]]:
    """Declare the meta signatures. Returns them, with the facts that keep those without members empty."""
    root = modules[0]
    start = Span(root.written.source, 0, 0)
    all_sigs, all_fields = _sig("sig$", start, UNIV, modules), _sig("field$", start, UNIV, modules)
    atoms: dict[Sig | Field, Sig] = {}
    for module in modules:
        for sig, _ in module.sigs:
            atoms[sig] = _atom(sig, "", all_sigs, module, names.signature(sig, sig.span))
            for field in sig.fields:
                value = Expr("field", (), field.span, field.type, field)
                atoms[field] = _atom(sig, field.name, all_fields, module, value)
    for module in modules:
        for sig, _ in module.sigs:
            below = [f for f in atoms if isinstance(f, Field) and hierarchy.inherits(f.sig, sig)]
            links = {
                "fields": [atoms[field] for field in sig.fields],
                "subfields": [atoms[field] for field in below],
                "parent": [atoms[sig.parent]] if sig.parent in atoms else [],
            }
            for name, members in links.items():
                _define(atoms[sig], name, _union(members, sig.span), module)
    groups = [all_sigs, all_fields]
    for name, var in (("static$", False), ("var$", True)):
        group = _sig(name, start, UNIV, modules)
        if members := [atom for described, atom in atoms.items() if described.var == var]:
            group.parent, group.subset_of, group.is_union = None, tuple(members), True
            group.type = algebra.union([member.type for member in members])
        groups.append(group)
    facts = []
    for group in groups:
        group.abstract = bool(group.children)
        if not group.children and not group.subset_of:
            group.multiplicity = "lone"  # so that it needs no scope
            facts.append(Claim("", Expr("no", (names.signature(group, start),), start), start, library=True))
    return [*groups[:2], *atoms.values(), *groups[2:]], facts


def _sig(name: str, span: Span, parent: Sig, modules: list[Namespace]) -> Sig:
    sig = Sig(name, span)
    sig.meta, sig.parent = True, parent
    for module in modules:
        module.parameters[name] = sig  # visible in each module, but not through it
    return sig


def _atom(sig: Sig, field_name: str, group: Sig, module: Namespace, value: Expr) -> Sig:
    atom = _sig(f"{sig.name}${field_name}", value.span, group, [])
    atom.label = f"{sig.label}${field_name}"
    atom.multiplicity, atom.private, atom.library = "one", value.value.private, sig.library
    atom.this = Var("this", atom.span, atom.type)
    group.children.append(atom)
    module.declare(atom.name, atom)
    _define(atom, "value", value, module).var = value.value.var
    return atom


def _define(atom: Sig, name: str, value: Expr, module: Namespace) -> Field:
    field = Field(name, atom.span, atom, value, algebra.product(atom.type, value.type))
    field.defined = True
    atom.fields.append(field)
    module.declare(name, field)
    return field


def _union(sigs: list[Sig], span: Span) -> Expr:
    parts = tuple(names.signature(sig, span) for sig in sigs or [NONE])
    return Expr("+", parts, span, algebra.union([p.type for p in parts])) if len(parts) > 1 else parts[0]
