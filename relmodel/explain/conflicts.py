"""Why there is no instance: the constraints that conflict, and those that the bounds build in.

A scope, a `one sig` and `abstract` are not formulas that could be switched off. Each is blamed if the
conflict goes away when the command is lowered again without it.
"""

import pickle
from collections.abc import Iterator

from relmodel.engine.budget import Budget
from relmodel.engine.conflict import minimal_conflict, selector
from relmodel.engine.survey import satisfiable
from relmodel.explain.parts import Inquiry, in_parts, keeps_multiplicity
from relmodel.explain.scopes import scope_text, size_cause, suspects
from relmodel.instance.explanation import Cause, Explanation
from relmodel.kernel.nodes import FALSE, TRUE, Node, Op
from relmodel.kernel.passes.normalise import normalise
from relmodel.kernel.rewrite import terms
from relmodel.lower import Lowered
from relmodel.lower.scopes import DEFAULT_SIZE
from relmodel.source import ModelError

_MOST_SIGNATURES_TRIED = 8
_DROPPED_FIRST = ("scope", "declaration", "fact", "goal")


def find_conflict(
    inquiry: Inquiry, lowered: Lowered, budget: Budget, thorough: bool = True
) -> Explanation | None:
    """None if there is an instance. Unless `thorough`, what the bounds build in is taken for granted."""
    selectors: dict[Cause, Node] = {}
    parts = in_parts(inquiry, lowered, lambda cause: selectors.setdefault(cause, selector(len(selectors))))
    ranked = sorted(selectors, key=lambda cause: _DROPPED_FIRST.index(cause.kind))
    found = minimal_conflict(parts.problem, [selectors[cause] for cause in ranked], budget)
    if found.satisfiable is not False:
        return None if found.satisfiable else Explanation(settled=False)
    chosen = {cause: each in found.selectors for cause, each in selectors.items()}
    trial = _Trial(inquiry, lowered, chosen, budget)
    causes, scope = parts.told([cause for cause in chosen if chosen[cause]]), ""
    presumed = list(trial.wide_multiplicities())
    if thorough and found.minimal:
        causes += trial.declarations()
        blamed, scope = trial.scope()
        causes += [] if any(cause.kind == "scope" for cause in causes) else blamed
    if not causes and lowered.legend.searched:  # nothing but the bounds can be to blame
        causes = [size_cause(lowered)]
    sources = inquiry.model.sources

    def place(cause: Cause) -> tuple[int, int]:
        source = cause.span.source
        return sources.index(source) if source in sources else len(sources), cause.span.start

    minimal = found.minimal and not presumed
    return Explanation("", tuple(sorted([*causes, *presumed], key=place)), minimal, scope)


class _Trial:
    """Tries a conflict under other bounds. `chosen` says of each cause whether it is in the conflict."""

    def __init__(self, inquiry: Inquiry, lowered: Lowered, chosen: dict[Cause, bool], budget: Budget) -> None:
        self._inquiry, self._lowered, self._chosen, self._budget = inquiry, lowered, chosen, budget
        alone = in_parts(inquiry, lowered, self._guard).problem
        named = {(cause.span, cause.label) for cause in chosen}
        parts = [
            each
            for each in alone.constraints
            if each.kind != "declaration" or (each.span, each.label) in named
        ]
        self._formulas = [
            each.formula for each in normalise(alone._replace(constraints=tuple(parts))).constraints
        ]
        self._mentioned = set(terms(self._formulas))

    def wide_multiplicities(self) -> Iterator[Cause]:
        """Those that could not be switched off, where the conflict treats their field as a set of numbers."""
        as_sets, pending = set(), list(self._formulas)
        while pending:
            node = pending.pop()
            if node not in as_sets and not _takes_any_count(node):
                as_sets.add(node)
                pending += node.args
        names = {node.data.name for node in as_sets if node.op is Op.RELATION}
        kept = {bound.label for bound in self._lowered.problem.bounds if keeps_multiplicity(bound)} & names
        spans = {field.span for field in self._inquiry.model.fields if field.label in kept}
        listed = {cause.span for cause, chosen in self._chosen.items() if chosen}
        yield from (cause for cause in self._chosen if cause.span in spans - listed)

    def declarations(self) -> Iterator[Cause]:
        """Each `one sig`, `lone sig` and `abstract` that the conflict needs."""
        model, labels = self._inquiry.model, {cause.label for cause in self._chosen}
        suspected = []
        for index, sig in enumerate(model.sigs):
            fixed = sig.library or sig.meta or sig.enum or not sig.parent or sig.parent.enum
            if not fixed and self._lowered.terms.sigs[sig] in self._mentioned:
                if sig.multiplicity in ("one", "lone"):
                    how_many = "exactly" if sig.multiplicity == "one" else "at most"
                    suspected.append((index, "multiplicity", f"there is {how_many} one {sig.label}"))
                if sig.abstract and sig.children:
                    label = f"{sig.label} is abstract, so each of its atoms is in an extension"
                    suspected.append((index, "abstract", label))
        suspected = [each for each in suspected if each[2] not in labels]
        if not suspected:
            return
        copy: Inquiry = pickle.loads(pickle.dumps(self._inquiry._replace(model=model._replace(names=None))))
        scope = copy.command.scope
        copy = copy.at(scope._replace(overall=DEFAULT_SIZE if scope.overall is None else scope.overall))
        for index, qualifier, label in suspected[: None if self._budget.lifted else _MOST_SIGNATURES_TRIED]:
            sig = copy.model.sigs[index]
            written = getattr(sig, qualifier)
            setattr(sig, qualifier, None)
            if self._has_instance(copy, whole=False):
                yield Cause("declaration", label, model.sigs[index].span)
            setattr(sig, qualifier, written)

    def scope(self) -> tuple[list[Cause], str]:
        """The bound that is to blame, if one is, and a scope that has an instance, if one was found."""
        numbers = sorted({node.data for node in self._mentioned if node.op is Op.LITERAL})
        blamed: list[Cause] = []
        for cause, scopes, nested in suspects(self._inquiry.model, self._lowered, numbers):
            if nested and not self._has_instance(self._inquiry.at(scopes[-1]), whole=False):
                continue
            blamed = blamed or [cause] * nested
            for scope in scopes:
                if self._has_instance(self._inquiry.at(scope), whole=False):
                    blamed = blamed or [cause]
                    if self._has_instance(self._inquiry.at(scope), whole=True):
                        return [cause], scope_text(scope)
        return blamed, ""

    def _guard(self, cause: Cause) -> Node:
        """Other bounds need constraints that these did not, and those are part of the bounds."""
        return TRUE if self._chosen.get(cause, True) else FALSE

    def _has_instance(self, inquiry: Inquiry, whole: bool) -> bool:
        if self._budget.spent:
            return False
        try:
            lowered = inquiry.lowered()
        except ModelError:
            return False
        problem = inquiry.problem(lowered) if whole else in_parts(inquiry, lowered, self._guard).problem
        return satisfiable(problem, self._budget) is True


def _takes_any_count(node: Node) -> bool:
    """Whether it reads its operands as numbers, or says only that something does not change."""
    if node.op is Op.EQUAL:
        return Op.SINGLETON in [side.op for side in node.args] or _unprimed(node.args[0]) is _unprimed(
            node.args[1]
        )
    return node.op is Op.SUM


def _unprimed(node: Node) -> Node:
    if node.op is Op.PRIME:
        return _unprimed(node.args[0])
    return node.with_args(tuple(map(_unprimed, node.args))) if node.op is Op.JOIN else node
