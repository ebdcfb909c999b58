"""Whether a check holds for a good reason: the facts have instances, and those put the claim to the test."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from relmodel.engine.budget import Budget
from relmodel.engine.survey import Survey
from relmodel.explain.claims import Premise, premises, quantified
from relmodel.explain.parts import Inquiry, facts_of
from relmodel.explain.scopes import scope_text
from relmodel.instance import State
from relmodel.instance.explanation import Explanation, quoted
from relmodel.kernel.nodes import TRUE, Node
from relmodel.lower import Lowered
from relmodel.model import Expr, Function, Sig
from relmodel.source import Diagnostic

_MOST_SURVEYS = 4  # kept for later commands

Surveys = dict[object, Survey]


class Soundings:
    """Questions about one command's facts. Commands with the same facts and bounds share the answers."""

    def __init__(self, inquiry: Inquiry, lowered: Lowered, budget: Budget, surveys: Surveys) -> None:
        self._inquiry, self._lowered, self._budget = inquiry, lowered, budget
        facts = lowered.problem._replace(constraints=facts_of(lowered.problem), parameters=())
        key = (facts.bounds, tuple(each.formula for each in facts.constraints), facts.steps)
        self._survey = surveys.setdefault(key, Survey(facts, inquiry.command.span))
        if len(surveys) > _MOST_SURVEYS:
            del surveys[next(iter(surveys))]
        most = {size.sig: size.most for size in lowered.legend.sizes}
        self._sigs = [sig for sig in inquiry.model.sigs if _worth_asking(sig) and _has_room(sig, most)]
        self._scope = f"within `for {scope_text(lowered.scope)}`"

    def learn(self, states: Iterable[State]) -> None:
        """Take note of what an instance shows to be possible."""
        present = {label for state in states for label, rows in state.items() if rows}
        shown = [self._formula(self._inhabited([sig])) for sig in self._sigs if sig.label in present]
        self._survey.known |= dict.fromkeys([TRUE, *shown], True)

    def hollowness(self, thorough: bool = True) -> Explanation:
        """An explanation with a summary if the check is hollow.

        If `thorough`, the conflict is complete, and the warnings' questions are asked along the way.
        """
        claim = self._inquiry.command.body
        questions = {"The facts have no instance in this scope": Expr("and", (), claim.span)}
        for group in quantified(claim):
            names = " + ".join(sig.label for sig in group)
            questions[f"The claim quantifies over `{names}`, which can have no atom"] = self._inhabited(group)
        self._ask([*map(self._formula, questions.values()), *(self._others() if thorough else ())])
        for finding, question in questions.items():
            if not self._possible(question):
                from relmodel.explain.conflicts import find_conflict

                inquiry = self._inquiry._replace(question=question)
                found = find_conflict(inquiry, self._lowered, self._budget, thorough)
                if found is None:
                    self._survey.known[self._formula(question)] = True
                elif found.settled or self._possible(question) is False:
                    ending = ". That follows from:" if found.conflict else "."
                    return found._replace(
                        summary=f"{finding}, so the check shows nothing{ending}", settled=True
                    )
                else:
                    return found
        return Explanation()

    def empty_signatures(self) -> Iterator[Diagnostic]:
        """A warning for each signature that can have no atom though its parents can."""
        leaves = [sig for sig in self._sigs if not sig.children]
        self._ask([self._formula(self._inhabited([sig])) for sig in leaves])
        empty = [sig for sig in leaves if self._possible(self._inhabited([sig])) is False]
        for sig in dict.fromkeys(map(self._outermost_empty, empty)):
            from relmodel.explain.conflicts import find_conflict

            inquiry = self._inquiry._replace(question=self._inhabited([sig]))
            found = find_conflict(inquiry, self._lowered, self._budget, thorough=False)
            causes = [f"line {cause.line}, {cause.text}" for cause in (found.conflict if found else ())]
            listed = "; ".join(causes[:4] + ["..."] * (len(causes) > 4))
            hint = listed and f"in this scope, that follows from {listed}"
            message = f"`{sig.label}` is forced to be empty: no instance {self._scope} has an atom of it"
            yield Diagnostic("warning", sig.span, message, hint)

    def warnings(self, events: Mapping[Function, Node]) -> list[Diagnostic]:
        """What a check that holds cannot have tested. Each of `events` has a formula: that it happens."""
        return [*self.empty_signatures(), *self._idle_premises(), *self._idle_events(events)]

    def _idle_premises(self) -> Iterator[Diagnostic]:
        for chain in self._premises:
            if self._possible(chain[-1].reached) is False:
                yield self._idle(next(each for each in chain if self._possible(each.reached) is False))

    def _idle_events(self, events: Mapping[Function, Node]) -> Iterator[Diagnostic]:
        possible = self._ask(list(events.values()))
        for event, happens in events.items():
            if possible[happens] is False:
                steps = self._lowered.problem.steps
                within = f" and {steps.most} steps" if steps and not self._lowered.scope.steps else ""
                message = f"the event `{event.name}` can never happen {self._scope}{within}"
                hint = "its guard never holds, its effects contradict each other, or it needs a larger scope"
                yield Diagnostic("warning", event.span, message, hint)

    def _idle(self, premise: Premise) -> Diagnostic:
        text = quoted(premise.span)
        what = f"no values fit {text}" if premise.is_domain else f"the premise {text} can never hold"
        timing = self._formula(premise.reached).timing
        hint = "without `always`, a claim speaks of the first state only" if timing and timing.local else ""
        message = f"{what} {self._scope}, so the check does not test what follows it"
        return Diagnostic("warning", premise.span, message, hint)

    def _others(self) -> list[Node]:
        leaves = (self._inhabited([sig]) for sig in self._sigs if not sig.children)
        reached = (chain[-1].reached for chain in self._premises)
        return [*map(self._formula, [*leaves, *reached])]

    @cached_property
    def _premises(self) -> list[list[Premise]]:
        return premises(self._inquiry.command.body)

    def _outermost_empty(self, sig: Sig) -> Sig:
        for parent in [sig.parent] if sig.parent else sig.subset_of:
            if parent in self._sigs and self._possible(self._inhabited([parent])) is False:
                return self._outermost_empty(parent)
        return sig

    def _inhabited(self, sigs: Sequence[Sig]) -> Expr:
        span = sigs[0].span
        tests = tuple(Expr("some", (Expr("sig", (), span, sig.type, sig),), span) for sig in sigs)
        some = Expr("or", tests, span)
        return Expr("eventually", (some,), span) if self._formula(some).timing else some

    def _formula(self, formula: Expr) -> Node:
        return self._lowered.term(formula)

    def _possible(self, question: Expr) -> bool | None:
        formula = self._formula(question)
        return self._ask([formula])[formula]

    def _ask(self, formulas: list[Node]) -> dict[Node, bool | None]:
        return self._survey.possible(formulas, self._budget)


def _worth_asking(sig: Sig) -> bool:
    return not (sig.library or sig.meta or sig.enum or sig.multiplicity in ("one", "some"))


def _has_room(sig: Sig, most: Mapping[str, int]) -> bool:
    """False where the scope itself says that there are no atoms."""
    if sig.subset_of:
        return any(_has_room(parent, most) for parent in sig.subset_of)
    return most.get(sig.label) != 0
