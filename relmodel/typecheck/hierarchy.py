"""Signatures: names them, links each to its parents, and refuses hierarchies that make no sense."""

from collections import Counter

from relmodel.model import NONE, UNIV, Sig
from relmodel.source import ModelError
from relmodel.syntax import tree
from relmodel.typecheck import algebra, wording
from relmodel.typecheck.namespace import Namespace
from relmodel.typecheck.report import Report


def declare_sigs(module: Namespace, report: Report) -> None:
    for paragraph in module.written.paragraphs:
        with report:
            if isinstance(paragraph, tree.Sig):
                for name in paragraph.names:
                    _declare(module, name, paragraph)
            elif isinstance(paragraph, tree.Enum):
                _declare_enum(module, paragraph)


def declare_parameter(root: Namespace, name: tree.Name) -> Sig:
    """A parameter of the root module is a top-level signature."""
    return _declare(root, name, tree.Sig((name,), (), "", (), (), None, name.span))


def refuse_duplicate(module: Namespace, name: tree.Name) -> None:
    if name.text in module.parameters:
        raise ModelError.at(name.span, f"`{name.text}` is already a parameter of this module")
    for earlier in module.members.get(name.text, ()):
        if isinstance(earlier, Sig):
            message = f"the signature `{name.text}` is declared twice"
            hint = f"merge it with the one on line {earlier.span.line}, or rename it"
            raise ModelError.at(name.span, message, hint)


def _declare(module: Namespace, name: tree.Name, written: tree.Sig) -> Sig:
    refuse_duplicate(module, name)
    sig = Sig(name.text, name.span)
    for multiplicity in ("one", "lone", "some"):
        if multiplicity in written.qualifiers:
            sig.multiplicity = multiplicity
    sig.abstract = "abstract" in written.qualifiers
    sig.var = "var" in written.qualifiers
    sig.private = "private" in written.qualifiers
    sig.is_union = written.relation == "="
    sig.library = module.library
    module.declare(name.text, sig)
    module.sigs.append((sig, written))
    return sig


def _declare_enum(module: Namespace, enum: tree.Enum) -> None:
    private = ("private",) * enum.private
    whole = tree.Sig((enum.name,), ("abstract", *private), "", (), (), None, enum.span)
    _declare(module, enum.name, whole).enum = True
    if not enum.members:
        raise ModelError.at(enum.span, f"the enum `{enum.name.text}` needs at least one member")
    parent = tree.Name(f"this/{enum.name.text}", enum.name.span)
    members = tree.Sig(enum.members, ("one", *private), "extends", (parent,), (), None, enum.span)
    for name in enum.members:
        _declare(module, name, members)


def link(modules: list[Namespace], report: Report) -> list[Sig]:
    """Give every signature its parents, type and label. Returns them as written, but parents first."""
    parents: dict[Sig, list[Sig]] = {}
    subsets = {sig for m in modules for sig, written in m.sigs if written.relation in ("in", "=")}
    for module in modules:
        for sig, written in module.sigs:
            with report:
                parents[sig] = [module.find_sig(name) for name in written.parents]
                _check_parents(sig, written, parents[sig], subsets)
    report.raise_errors()
    ordered = _parents_first(parents)
    for sig, above in parents.items():
        if sig in subsets:
            sig.subset_of = tuple(dict.fromkeys(above))
        else:
            sig.parent = above[0] if above else UNIV
            if not sig.parent.builtin:
                sig.parent.children.append(sig)
    for sig in ordered:
        if sig.subset_of:
            sig.type = algebra.union([parent.type for parent in sig.subset_of])
        _warn_of_mixed_variability(sig, report)
    uses = Counter(sig.name for sig in ordered)
    for module in modules:
        for sig, _ in module.sigs:
            if uses[sig.name] > 1:
                sig.label = module.prefix + sig.name
    return ordered


def _check_parents(sig: Sig, written: tree.Sig, parents: list[Sig], subsets: set[Sig]) -> None:
    if sig in subsets and sig.abstract:
        message = f"`{sig.name}` is declared with `{written.relation}`, so it cannot be abstract"
        raise ModelError.at(sig.span, message, "use `extends`, or drop `abstract`")
    for parent, name in zip(parents, written.parents, strict=True):
        instead = f"write `sig {sig.name} in {parent.name}`"
        if parent is NONE:
            raise ModelError.at(name.span, "`none` cannot be the parent of a signature")
        if sig in subsets:
            continue
        if parent in subsets:
            message = (
                f"`{parent.name}` is a subset signature (declared with `in` or `=`), which cannot be extended"
            )
            raise ModelError.at(name.span, message, instead)
        if parent.builtin and parent is not UNIV:
            raise ModelError.at(
                name.span, f"the built-in signature `{parent.name}` cannot be extended", instead
            )
        if parent.enum and sig.multiplicity != "one":
            message = f"`{parent.name}` is an enum, which only a `one sig` can extend"
            raise ModelError.at(name.span, message, f"add `{sig.name}` to its members")


def _parents_first(parents: dict[Sig, list[Sig]]) -> list[Sig]:
    ordered: dict[Sig, None] = {}
    for start in parents:
        path = {start: None}
        while path:
            sig = next(reversed(path))
            parent = next((p for p in parents[sig] if p not in ordered and not p.builtin), None)
            if parent is None:
                ordered[path.popitem()[0]] = None
            elif parent in path:
                raise _cycle(list(path)[list(path).index(parent) :])
            else:
                path[parent] = None
    return list(ordered)


def _cycle(sigs: list[Sig]) -> ModelError:
    links = [f"`{a.name}` is part of `{b.name}`" for a, b in zip(sigs, sigs[1:] + sigs[:1], strict=True)]
    message = f"a signature cannot extend itself, but {wording.listing(links)}"
    return ModelError.at(sigs[0].span, message, "make one signature of the cycle a top-level one")


def _warn_of_mixed_variability(sig: Sig, report: Report) -> None:
    for parent in sig.subset_of or (sig.parent or UNIV,):
        if parent.var and not sig.var:
            message = (
                f"`{sig.name}` is static, so its atoms can never leave the `var` signature `{parent.name}`"
            )
            report.warn(sig.span, message, f"write `var sig {sig.name}` if it should change too")
    if sig.var and sig.parent and sig.parent is not UNIV and not sig.parent.var:
        message = f"`{sig.name}` is `var`, but it extends the static `{sig.parent.name}` and so cannot change"
        report.warn(sig.span, message, f"write `var sig {sig.name} in {sig.parent.name}`")


def inherits(sig: Sig, owner: Sig) -> bool:
    """Whether `sig` has the fields of `owner`. A subset signature has those of each of its parents."""
    seen, pending = {sig}, [sig]
    while pending:
        step = pending.pop()
        if algebra.extends(step, owner):
            return True
        pending += [parent for parent in step.subset_of if parent not in seen]
        seen.update(step.subset_of)
    return False
