"""The number of atoms of each signature, derived from the few numbers that a command writes."""

from typing import NamedTuple

from relmodel.kernel.problem import Steps
from relmodel.model import INT, SEQ_INT, STRING, UNIV, Model, Scope, Sig, SigScope
from relmodel.source import Diagnostic, ModelError, Span

DEFAULT_SIZE = 3
DEFAULT_STEPS = 10
MAX_WIDTH = 64


class Sizes(NamedTuple):
    """`most` covers every signature that is neither built in nor a subset. `listed` is as written."""

    most: dict[Sig, int]
    exact: frozenset[Sig]
    listed: dict[Sig, SigScope]
    overall: int | None
    span: Span

    def place(self, sig: Sig) -> Span:
        """Where the signature's number comes from."""
        return self.listed[sig].span if sig in self.listed else self.span

    def written(self, sig: Sig) -> int | None:
        return self.listed[sig].size if sig in self.listed else None


def overridden(written: Scope, override: Scope | None) -> Scope:
    """Replace the signatures' scopes. Those of `Int`, `seq`, `String` and steps stay unless named."""
    if override is None:
        return written
    named = {item.sig for item in override.sigs}
    kept = tuple(item for item in written.sigs if item.sig not in named)
    steps = override.steps or written.steps
    if override.overall is None and all(sig.builtin for sig in named):
        return written._replace(sigs=kept + override.sigs, steps=steps)
    constants = tuple(item for item in kept if item.sig.builtin)
    return override._replace(sigs=constants + override.sigs, steps=steps)


def sizes_of(model: Model, scope: Scope) -> Sizes:
    listed = _listed(model, scope)
    overall = scope.overall
    if overall is None and not any(not sig.builtin for sig in listed):
        overall = DEFAULT_SIZE
    sigs = [sig for sig in model.sigs if sig.parent]
    most = {sig: item.size for sig, item in listed.items() if not sig.builtin}
    exact = {sig for sig in most if listed[sig].exact}
    exact.update(sig for sig, _ in model.exact if sig.parent and not sig.builtin)
    for sig in sigs:
        if sig.multiplicity in ("one", "lone") and not sig.var:
            most.setdefault(sig, 1)
            if sig.multiplicity == "one":
                exact.add(sig)
        elif (sig.meta or sig.enum) and not sig.children:
            most[sig] = 0
    while _share_abstract(sigs, most) or _fill_top(sigs, most, overall, scope) or _inherit(sigs, most):
        pass
    needed: dict[Sig, int] = {}
    for sig in reversed(sigs):
        below = sum(needed[child] for child in sig.children)
        most[sig] = max(most[sig], below)
        needed[sig] = most[sig] if sig in exact else below
    return Sizes({sig: most[sig] for sig in sigs}, frozenset(exact), listed, overall, scope.span)


def steps_of(scope: Scope, temporal: bool) -> Steps | None:
    if scope.steps is None:
        return Steps(1, DEFAULT_STEPS) if temporal else None
    least, most, span = scope.steps
    if not temporal:
        raise ModelError.at(
            span,
            "steps are bounded, but nothing in this model is temporal",
            "remove the steps, or declare what changes with `var`",
        )
    if most == 0:
        raise ModelError.at(span, "a trace has at least one state", "allow 1 step or more")

    return Steps(max(1, least), most)


def _listed(model: Model, scope: Scope) -> dict[Sig, SigScope]:
    listed: dict[Sig, SigScope] = {}
    errors = []
    for item in scope.sigs:
        earlier = listed.setdefault(item.sig, item)
        if earlier.size != item.size:
            message = f"`{item.sig.label}` is given two scopes, {earlier.size} and {item.size}"
            errors.append(Diagnostic("error", item.span, message, "keep one of them"))
        elif fault := _fault(item):
            errors.append(Diagnostic("error", item.span, *fault))
        elif item.exact:
            listed[item.sig] = item
    for sig, span in model.exact:
        if sig.var:
            message = f"this module needs an exact scope for `{sig.label}`, which as a `var` cannot have one"
            hint = "make it a static signature, with a `var` subset for the atoms that are present"
            errors.append(Diagnostic("error", span, message, hint))
    if errors:
        raise ModelError(errors)
    return listed


def _fault(item: SigScope) -> tuple[str, str] | None:
    """Why this scope cannot be given, and what to write instead."""
    sig, size, exact, _ = item
    name = f"`{sig.label}`"
    if sig.builtin:
        return _constant_fault(item)
    if sig.subset_of:
        parents = " + ".join(parent.label for parent in sig.subset_of)
        return (
            f"{name} is a subset signature, declared with `{'=' if sig.is_union else 'in'}`, "
            "so it cannot be given a scope",
            f"scope `{parents}`, or write `#{sig.label} {'=' if exact else '=<'} {size}` in the command",
        )
    if sig.enum:
        return f"{name} is an enum, so its values settle its size", "remove this scope"
    if sig.var and sig.parent and sig.parent is not UNIV:
        return f"{name} is a `var` extension, so it cannot be given a scope", f"scope `{sig.parent.label}`"
    if sig.var and exact:
        return f"{name} is a `var` signature, so it cannot have an exact scope", "remove `exactly`"
    if sig.multiplicity == "one" and not sig.var and size != 1:
        return f"{name} is a `one` signature, so its scope can only be 1", "remove this scope"
    if sig.multiplicity == "lone" and not sig.var and size > 1:
        return f"{name} is a `lone` signature, so its scope can only be 0 or 1", "remove this scope"
    if sig.multiplicity in ("one", "some") and size == 0:
        return f"{name} is a `{sig.multiplicity}` signature, so its scope cannot be 0", "allow 1 or more"
    return None


def _constant_fault(item: SigScope) -> tuple[str, str] | None:
    sig, size, exact, _ = item
    if sig is STRING:
        return None if exact else ("the scope of `String` must be exact", f"write `exactly {size} String`")
    if sig not in (INT, SEQ_INT):
        return f"`{sig.label}` cannot be given a scope", "write an overall number, as in `for 4`"
    if exact:
        what = "`Int` is a bit width" if sig is INT else "`seq` is a greatest length"
        return f"the scope of {what}, so it cannot be exact", "remove `exactly`"
    if sig is INT and size > MAX_WIDTH:
        return (
            f"the scope of `Int` is a width in bits, at most {MAX_WIDTH}",
            f"`{size.bit_length() + 1} Int` holds the numbers up to {size}",
        )
    return None


def _share_abstract(sigs: list[Sig], most: dict[Sig, int]) -> bool:
    """An abstract signature is the sum of its children: solve for the one number that is missing."""
    known = len(most)
    for sig in sigs:
        if sig.abstract and sig.children:
            unscoped = [child for child in sig.children if child not in most]
            total = sum(most.get(child, 0) for child in sig.children)
            if sig not in most and not unscoped:
                most[sig] = total
            elif sig in most and len(unscoped) == 1:
                most[unscoped[0]] = max(0, most[sig] - total)
    return len(most) > known


def _fill_top(sigs: list[Sig], most: dict[Sig, int], overall: int | None, scope: Scope) -> bool:
    unscoped = [sig for sig in sigs if sig.parent is UNIV and sig not in most]
    if not unscoped:
        return False
    if overall is None:
        names = ", ".join(f"`{sig.label}`" for sig in unscoped)
        raise ModelError.at(
            scope.span,
            "without an overall number every top-level signature needs a scope, "
            f"and {names} {'has' if len(unscoped) == 1 else 'have'} none",
            f"add `{DEFAULT_SIZE} {unscoped[0].label}`, or start with `for {DEFAULT_SIZE} but`",
        )
    most.update(dict.fromkeys(unscoped, overall))
    return True


def _inherit(sigs: list[Sig], most: dict[Sig, int]) -> bool:
    known = len(most)
    for sig in sigs:
        for child in sig.children:
            most.setdefault(child, most[sig])
    return len(most) > known
