"""One command's clauses as DIMACS text, with a comment for each tuple's variable."""

from collections.abc import Iterator
from itertools import chain

from relmodel.api.answer import lower_command, scope_to_lower, settings_for
from relmodel.api.subject import Subject
from relmodel.circuit.arrays import Overflow
from relmodel.engine.dimacs import Named, export
from relmodel.kernel.problem import TooLarge
from relmodel.source import Diagnostic, ModelError
from relmodel.source.render import printable
from relmodel.workers.job import Context

_CLAUSES_AT_ONCE = 20_000


def dimacs(subject: Subject, index: int, context: Context) -> Iterator[Diagnostic | str]:
    """Warnings, and then the text in pieces. Raises ModelError if no one CNF stands for the command."""
    context.progress("translating", 0)
    command, lowered = subject.model.commands[index], lower_command(subject, index)
    yield from lowered.warnings
    try:
        named, clauses = export(lowered.problem, settings_for(subject, index, context))
    except TooLarge as limit:
        spans = (lowered.problem.spans.get(term) for term in limit.terms)
        raise ModelError.at(next(filter(None, spans), limit.span or command.span), limit.reason) from None
    except Overflow as overflow:
        raise ModelError.at(command.span, f"this command needs {overflow}", scope_to_lower(lowered)) from None
    context.progress("writing", len(clauses))
    meaning = "a counterexample" if command.kind == "check" else "an instance"
    title = f"{command.kind} {command.name} of {subject.model.sources[0].name}: a solution is {meaning}"
    variables = max(map(abs, chain((entry[0] for entry in named), *clauses)), default=0)
    yield "".join(f"c {printable(comment)}\n" for comment in [title, *map(_comment, named)])
    yield f"p cnf {variables} {len(clauses)}\n"
    for start in range(0, len(clauses), _CLAUSES_AT_ONCE):
        piece = clauses[start : start + _CLAUSES_AT_ONCE]
        yield "".join(" ".join(map(str, (*clause, "0\n"))) for clause in piece)


def _comment(entry: Named) -> str:
    variable, relation, row, state, bit = entry
    where = ("" if state is None else f" in state {state}") + ("" if bit is None else f" bit {bit}")
    return f"{variable} {relation} {'->'.join(map(str, row))}{where}"
