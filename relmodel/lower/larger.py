"""The next scopes up, for a search that goes on while it finds nothing."""

from relmodel.lower.reach import reach
from relmodel.lower.scopes import DEFAULT_SIZE, DEFAULT_STEPS, overridden
from relmodel.model import INT, Command, Model, Scope, SigScope, Steps

_STEPS_PER_ATOM = 2


def enlarged(model: Model, command: Command, override: Scope | None, atoms: int) -> Scope:
    """So many more atoms of every signature, and more steps. A written width of `Int` stays."""
    scope = overridden(command.scope, override)
    overall, steps = scope.overall, scope.steps
    if overall is None and all(item.sig.builtin for item in scope.sigs):
        overall = DEFAULT_SIZE
    if steps is None and reach(model, command).temporal:
        steps = Steps(1, DEFAULT_STEPS, scope.span)
    if steps and steps.most is not None:
        steps = steps._replace(most=steps.most + _STEPS_PER_ATOM * atoms)
    listed = {item.sig for item in scope.sigs if _can_grow(item)}
    sigs = tuple(
        # A parent must make room for what each of its listed children gains.
        item._replace(size=item.size + atoms * max(1, len(listed.intersection(item.sig.children))))
        if item.sig in listed
        else item
        for item in scope.sigs
    )
    return Scope(None if overall is None else overall + atoms, sigs, steps, scope.span)


def _can_grow(item: SigScope) -> bool:
    return item.sig is not INT and (item.sig.var or item.sig.multiplicity not in ("one", "lone"))
