"""What tells a command's instances apart: all that a reader sees, or only what `by` names."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from relmodel.api.schema import schema_of
from relmodel.api.subject import Subject
from relmodel.engine.listing.lens import Lens, observing, whole
from relmodel.engine.recheck import evaluator_for
from relmodel.kernel.extent import Extents
from relmodel.kernel.nodes import Atom, Node
from relmodel.kernel.passes.witnesses import name_witnesses
from relmodel.kernel.problem import Problem, Solution
from relmodel.lower import Lowered
from relmodel.model import UNIV
from relmodel.source import ModelError, Source, Span


class Focus:
    """A command's problem, with a relation for each witness and for all that its lens looks at."""

    def __init__(self, subject: Subject, lowered: Lowered) -> None:
        self._subject, self._lowered = subject, lowered
        self._schema = schema_of(subject.model, lowered.legend)
        self.problem: Problem = name_witnesses(lowered.problem)
        extents, shown = Extents(self.problem), {sig.label for sig in self._schema.signatures}
        self._families = [
            tuple(map(str, extents.columns(lowered.terms.sigs[sig])[0].atoms))
            for sig in subject.model.sigs
            if sig.parent is UNIV and sig.label in shown
        ]
        counted = [atom for family in self._families for atom in family]
        self.lens: Lens = whole(self.problem, counted, lowered.legend.given)
        self._added: dict[str, Node] = {}
        if subject.options.by:
            labels = tuple(dict.fromkeys(self._labels()))
            self._added = {label: lowered.derived[label] for label in labels if label in lowered.derived}
            self.problem = observing(self.problem, self._added, lowered.legend.integers)
            self.lens = self.lens._replace(relations=labels, classes=self._loose_classes())

    def completed(self, solution: Solution) -> Solution:
        """A solution of the command, with the relations that were added here."""
        evaluator = evaluator_for(self.problem, solution)
        states = (
            {**state, **{name: evaluator.value(term, {}, time) for name, term in self._added.items()}}
            for time, state in enumerate(solution.states)
        )
        return solution._replace(states=tuple(states))  # type: ignore[arg-type]

    def _labels(self) -> Iterator[str]:
        by = self._subject.options.by
        source = Source("--by", by if isinstance(by, str) else ",".join(by))
        meanings: dict[str, list[str]] = {}
        for bound in self.problem.bounds:
            if bound.role == "parameter" or (
                bound.role == "witness" and bound.relation.name in self.lens.relations
            ):
                meanings.setdefault(bound.label, []).append(bound.relation.name)
        for field in self._schema.fields:
            meanings.setdefault(field.name, []).append(field.label)
        meanings |= {entry.label: [entry.label] for entry in self._schema.entries}
        for word in re.finditer(r"[^,\s]+", source.text):
            if word[0] not in meanings:
                close = get_close_matches(word[0], meanings, n=1)
                hint = (
                    f"did you mean `{close[0]}`?"
                    if close
                    else "list names with commas, as in `Person,friends`"
                )
                raise ModelError.at(
                    Span(source, *word.span()), f"`{word[0]}` is not a signature or a field", hint
                )
            yield from meanings[word[0]]

    def _loose_classes(self) -> tuple[tuple[str, ...], ...]:
        """Only an atom with a name of its own keeps it: a `one sig`, a place in an order, or given data."""
        legend = self._lowered.legend
        naming = {sig.label for sig in legend.sigs if sig.multiplicity == "one"}
        naming.update(label for order in legend.orders for label in (order.first, order.next))
        named: set[Atom] = set(legend.given)
        for bound in self.problem.bounds:
            if bound.relation.name in naming:
                named.update(atom for row in bound.lower for atom in row)
        strings = [members for members in self.lens.classes if members[0] not in self.lens.counted]
        return (*(tuple(atom for atom in family if atom not in named) for family in self._families), *strings)
