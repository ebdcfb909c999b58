"""`--steps`: the way from a command to its verdict, told for someone who has not met a SAT solver."""

from collections.abc import Iterable, Mapping
from itertools import count

from relmodel.engine.dimacs import Named
from relmodel.engine.steps import Transcript, transcript
from relmodel.instance.explanation import Stage
from relmodel.kernel.problem import Solution, TooLarge
from relmodel.lower import Lowered
from relmodel.model import Command, Expr, Function
from relmodel.source import Span

_MOST_LINES = 40
_LITERALS_PER_LINE = 16
_DUALS = {"all": "some", "some": "all", "no": "some", "always": "eventually", "eventually": "always"}


def pipeline(
    command: Command, lowered: Lowered, solution: Solution | None, names: Mapping[str, str], whole: bool
) -> tuple[Stage, ...]:
    """`names` are those of the solution's atoms in the instance shown. Unless `whole`, long lists are cut."""

    def stage(title: str, lines: Iterable[str]) -> Stage:
        shown = list(lines)
        if not whole and (more := len(shown) - _MOST_LINES) > 0:
            shown[_MOST_LINES:] = [f"... and {more:,} more lines; lower the scope, or add --explain"]
        return Stage(title, tuple(shown))

    first = _goal(command)
    try:
        told = transcript(lowered.problem, solution)
    except TooLarge as limit:
        return first, Stage(f"The clauses cannot be shown: {limit.reason}.", ())
    meanings = _meanings(told, lowered, names)
    helpers = told.variables - len(meanings)
    translating = (
        f"Translate it, the facts and the declarations to clauses. There are {len(told.clauses):,}.\n"
        'Each needs one true item, and -n means "not n".'
    )
    if helpers:
        translating += f"\nVariables above {len(meanings)} are helpers that stand for parts of formulas."
    stages = [
        first,
        stage(
            "Make a Boolean variable for each tuple that the scope allows.",
            (f"{number:>3}  {meaning}" for number, meaning in meanings.items()),
        ),
        stage(translating, (_clause(clause, meanings) for clause in told.clauses)),
    ]
    if solution is None:
        found = "counterexample" if command.kind == "check" else "instance"
        return *stages, Stage(
            f"The solver proves that no assignment satisfies them all, so there is no {found}.", ()
        )
    literals = [str(number if number in told.true else -number) for number in range(1, told.variables + 1)]
    rows = (
        " ".join(literals[at : at + _LITERALS_PER_LINE]) for at in range(0, len(literals), _LITERALS_PER_LINE)
    )
    present = (f"{number:>3}  {meaning}" for number, meaning in meanings.items() if number in told.true)
    return (
        *stages,
        stage("The solver finds an assignment that satisfies every clause.", rows),
        stage("Read the true variables back as tuples. They are the instance.", present),
    )


def _goal(command: Command) -> Stage:
    if command.kind == "check":
        return Stage(
            "Negate the claim. An instance of the negation is a counterexample.", (_negated(command.body),)
        )
    decls = command.target.decls if isinstance(command.target, Function) else ()
    head = f"some {', '.join(_text(decl.span) for decl in decls)} | " if decls else ""
    return Stage("Take the formula that is to hold.", (head + (_text(command.body.span) or "{}"),))


def _negated(formula: Expr) -> str:
    """The negation, pushed inwards for as long as that reads better."""
    op, args = formula.op, formula.args
    match op:
        case "and" if len(args) == 1:
            return _negated(args[0])
        case "not" if args[0].span != formula.span:
            return _text(args[0].span)
        case "implies":
            return f"{_operand(args[0], _text(args[0].span))} and {_operand(args[1], _negated(args[1]))}"
        case "always" | "eventually":
            return f"{_DUALS[op]} {_operand(args[0], _negated(args[0]))}"
        case "quantifier" if formula.value in _DUALS:
            body = _text(args[0].span) if formula.value == "no" else _negated(args[0])
            return f"{_DUALS[formula.value]} {', '.join(_text(decl.span) for decl in formula.decls)} | {body}"
    return f"not ({_text(formula.span)})"


def _operand(formula: Expr, text: str) -> str:
    while formula.op == "and" and len(formula.args) == 1:
        formula = formula.args[0]
    loose = formula.op in ("or", "iff", "implies", "if", "quantifier", "let", "not")
    return f"({text})" if loose and not text.startswith("not (") else text


def _text(span: Span) -> str:
    return " ".join(span.text.split())


def _meanings(told: Transcript, lowered: Lowered, names: Mapping[str, str]) -> dict[int, str]:
    atoms = dict(names)
    taken = set(names.values())
    for atom in told.problem.atoms:
        if atom not in atoms:
            spare = (f"{atom.partition('$')[0]}${number}" for number in count()) if atom[0] != '"' else [atom]
            taken.add(atoms.setdefault(atom, next(name for name in spare if name not in taken)))
    fields = [field.name for field in lowered.legend.fields]
    labels = {bound.relation.name: bound.label or bound.relation.name for bound in told.problem.bounds}
    labels |= {field.label: field.name for field in lowered.legend.fields if fields.count(field.name) == 1}

    def meaning(entry: Named) -> str:
        _, relation, row, state, bit = entry
        member = f"{'->'.join(atoms.get(str(atom), str(atom)) for atom in row)} in {labels[relation]}"
        number = "" if bit is None else f", and bit {bit} of ? is set"
        return member + number + ("" if state is None else f" in state {state}")

    return {abs(entry[0]): meaning(entry) for entry in told.tuples}


def _clause(clause: list[int], meanings: Mapping[int, str]) -> str:
    """With its reading, if it is short and has no helper."""
    numbers = " ".join(map(str, clause)) or "(the empty clause, which nothing satisfies)"
    if not clause or len(clause) > 3 or any(abs(number) not in meanings for number in clause):
        return numbers
    given = " and ".join(meanings[-number] for number in clause if number < 0)
    then = " or ".join(meanings[number] for number in clause if number > 0)
    return f"{numbers:<11} {f'if {given}, then {then}' if given and then else then or f'not ({given})'}"
