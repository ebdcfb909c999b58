"""Whether invariants are inductive, for people and for programs."""

from relmodel.instance.induction import Induction
from relmodel.source.render import printable
from relmodel.views.explanation import why_lines
from relmodel.views.json import ListDocument, instance_json
from relmodel.views.listing import describe
from relmodel.views.report import Report
from relmodel.views.terminal import palette_for, width_of
from relmodel.views.wording import searched_words

_VERDICTS = {
    "start": "NOT inductive: it fails in this first state",
    "step": "NOT inductive: it holds before this step, and fails after it",
}
_ADVICE = (
    "State 0 may be one that no trace reaches. If so, add to the invariant whatever rules it out.\n"
    "  `relmodel check` with `1.. steps` says whether the invariant is true."
)


class InductionText(Report):
    def induction(self, answer: Induction) -> None:
        palette, sizes = palette_for(self.out), searched_words(answer.searched)
        if answer.fails_at:
            verdict = palette.bad(_VERDICTS[answer.fails_at])
        elif answer.inductive:
            verdict = palette.good("inductive, so it holds for traces of any length")
        else:
            verdict = palette.unsure(f"undecided (UNKNOWN): {printable(answer.reason)}")
        lines = [f"searched: {sizes}"] if sizes else []
        if evidence := answer.evidence:
            room = width_of(self.out) - 2
            lines += describe(evidence, room, palette, "the invariant fails here", ending=False)
            lines += [*why_lines(evidence, room), *([_ADVICE] if answer.fails_at == "step" else [])]
        title = palette.strong(f"induct {printable(answer.name)}: ")
        print(title + verdict, *lines, sep="\n  ", file=self.out, flush=True)


class InductionJson(ListDocument):
    key = "inductions"

    def induction(self, answer: Induction) -> None:
        evidence = answer.evidence and instance_json(answer.evidence)
        self.entries.append(
            answer._asdict() | {"searched": searched_words(answer.searched), "evidence": evidence}
        )
