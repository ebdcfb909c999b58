"""Follows a formula down to the part that settles it in one instance, and says so with values."""

from collections.abc import Iterator, Sequence
from itertools import islice

from relmodel.explain.values import Place, Values
from relmodel.instance.explanation import LONGEST_QUOTE, Reason, one_line, quoted
from relmodel.kernel.nodes import NUMBER, Node, Op
from relmodel.kernel.problem import TooLarge
from relmodel.model import Expr, Var
from relmodel.source import Source

_MOST_REASONS = 6
_MOST_VALUES = 3
_MOST_BRANCHES = 3
_LONGEST_OPERAND = 48
_TESTS = ("in", "=", "<", ">", "<=", ">=", "no", "some", "lone", "one", "call", "disj")
_TIMELESS = (*_TESTS, "and", "or", "not", "implies", "iff", "if", "let", "quantifier")
_ARITHMETIC = ("add", "sub", "mul", "div", "rem", "int")


def why_false(
    formula: Expr, values: Values, sources: Sequence[Source], whole: bool = False, place: Place | None = None
) -> tuple[Reason, ...]:
    """`sources` are the texts that may be quoted. Unless `whole`, a long account is cut short."""
    place = place or Place()
    try:
        if values.holds(formula, place):  # as it may on a prefix that is stuck
            return ()
        reasons = _Account(values, sources, whole).of(formula, False, place)
        return tuple(islice(reasons, None if whole else _MOST_REASONS))
    except TooLarge:
        return ()


class _Account:
    """Sentences, each with the state, the values of variables and the premises met since the last one."""

    def __init__(self, values: Values, sources: Sequence[Source], whole: bool) -> None:
        self._values, self._sources, self._whole = values, sources, whole
        self._time: int | None = None  # the last one that was named
        self._chosen: list[str] = []
        self._told: dict[Var, Node] = {}  # the names whose values the reader has been given
        self._given: list[tuple[str, int | None]] = []  # each with its time
        self._example = False

    def of(self, formula: Expr, truth: bool, place: Place) -> Iterator[Reason]:
        """Why the formula has the value that it has."""
        op, args, values = formula.op, formula.args, self._values
        match op:
            case "and" | "or" if len(args) == 1 or truth == (op == "or"):
                part = next(part for part in args if values.holds(part, place) == truth)
                yield from self.of(part, truth, place)
            case "and" if 1 < len(args) <= _MOST_BRANCHES:
                for part in args[:-1]:
                    self._suppose(part, True, place)
                yield from self.of(args[-1], True, place)
            case "or" if args:
                yield from self._branches(formula, place)
            case "not" if args[0].span != formula.span:
                yield from self.of(args[0], not truth, place)
            case "implies" if truth and not values.holds(args[0], place):
                yield from self.of(args[0], False, place)
            case "implies" | "if" | "iff":
                first = values.holds(args[0], place)
                if op == "iff" and not first:
                    self._suppose(args[1], not truth, place)
                    yield from self.of(args[0], False, place)
                else:
                    self._suppose(args[0], first, place)
                    yield from self.of(args[1 if first else 2], truth, place)
            case "let":
                body, inner = values.inside(formula, place)
                yield from self.of(body, truth, inner)
            case "call" if not formula.value.library:
                yield from self._sentence(formula, truth, place, "")
                body, inner = values.inside(formula, place)
                for name, argument in zip(formula.value.parameters, args, strict=True):
                    if argument.span.text != name.name:
                        self._choose(name, inner)
                yield from self.of(body, truth, inner)
            case "quantifier" if (formula.value, truth) in (("all", False), ("no", False), ("some", True)):
                yield from self._case(formula, truth, place)
            case "quantifier" if formula.value in ("all", "no", "some"):
                yield from self._every_case(formula, truth, place)
            case _:
                yield from self._in_time(formula, truth, place)

    def _branches(self, formula: Expr, place: Place) -> Iterator[Reason]:
        """Every alternative fails. Calls are named and not entered, so that the account stays short."""
        for part in formula.args[: None if self._whole else _MOST_BRANCHES]:
            reasons = self.of(part, False, place)
            yield from reasons if self._whole else islice(reasons, 2)
        if not self._whole and (others := len(formula.args) - _MOST_BRANCHES) > 0:
            rest = "other alternative" if others == 1 else f"{others} other alternatives"
            text = f"The {rest} of that `or` fail{'s' * (others == 1)} too."
            yield Reason(text, formula.span, self._state(self._time))

    def _case(self, formula: Expr, truth: bool, place: Place) -> Iterator[Reason]:
        wanted = formula.value != "all"
        if (inner := self._values.case(formula, wanted, place)) is None:
            yield from self._sentence(formula, truth, place, "")
            return
        yield from self._body(formula, wanted, inner)

    def _every_case(self, formula: Expr, truth: bool, place: Place) -> Iterator[Reason]:
        """No one case settles it, but one can serve as an example."""
        wanted = formula.value == "all"
        inner = self._values.case(formula, wanted, place)
        if inner and not wanted and self._quotable(formula):
            yield from self._sentence(formula, truth, place, "")
            self._example = True
            yield from islice(self._body(formula, wanted, inner), None if self._whole else 2)
        else:
            yield from self._sentence(formula, truth, place, self._because(formula, place))

    def _body(self, quantifier: Expr, truth: bool, place: Place) -> Iterator[Reason]:
        for name in (name for decl in quantifier.decls for name in decl.variables):
            self._choose(name, place)
        yield from self.of(quantifier.args[0], truth, place)

    def _in_time(self, formula: Expr, truth: bool, place: Place) -> Iterator[Reason]:
        op, args, values = formula.op, formula.args, self._values
        timing, length = values.term(formula, place).timing, len(values.instance.states)
        future = [place.later(steps) for steps in range(length * (1 + (timing.past if timing else 0)))]
        past = [place.later(-steps) for steps in range(place.time + 1)]
        match op, truth:
            case "after" | "'", _:
                yield from self.of(args[0], truth, place.later(1))
            case "before", _ if place.time:
                yield from self.of(args[0], truth, place.later(-1))
            case ("always" | "releases" | "historically" | "triggered", False) | (
                "eventually" | "until" | "once" | "since",
                True,
            ):
                places = future if op in ("always", "releases", "eventually", "until") else past
                deciding = next(each for each in places if values.holds(args[-1], each) == truth)
                yield from self.of(args[-1], truth, deciding)
            case "until", False if not all(values.holds(args[0], each) for each in future):
                self._given.append((f"{quoted(args[1].span)} has not held yet", None))
                yield from self.of(args[0], False, next(e for e in future if not values.holds(args[0], e)))
            case "eventually" | "until", False if timing:
                start = values.instance.position(place.time) if place.time < length else None
                since = " from then on" if start is None else f" from state {start} on" if start else ""
                yield from self._say(args[-1], f"{quoted(args[-1].span)} never holds{since}", None)
                self._example = True
                settled = max(place.time, values.instance.loop or 0)
                yield from self.of(args[-1], False, place._replace(time=settled))
            case _:
                yield from self._sentence(formula, truth, place, self._because(formula, place))

    def _because(self, formula: Expr, place: Place) -> str:
        test = formula.args[0] if formula.op == "not" else formula
        if test.op in ("in", "=") and (odd := self._odd_tuple(test, place)):
            return odd
        if test.op == "and":
            return ""
        if test.op == "before":
            return "no state comes before the first"
        if test.op == "quantifier" and test.value in ("one", "lone"):
            kinds = tuple(name.type[0][0] for decl in test.decls for name in decl.variables)
            cases = Expr("comprehension", test.args, test.span, (kinds,), None, test.decls)
            scalar = all(decl.bound.value == "one" and decl.bound.arity == 1 for decl in test.decls)
            if scalar and (rows := self._values.rows(self._values.term(cases, place), place)) is not None:
                return f"the cases that satisfy it are {self._values.spelled(rows)}"
        parts = test.args if test.op in _TESTS else _closed_parts(test, place)
        equations = (self._equation(part, place) for each in parts for part in _with_operands(each))
        return " and ".join(list(dict.fromkeys(filter(None, equations)))[:_MOST_VALUES])

    def _odd_tuple(self, test: Expr, place: Place) -> str:
        """Between large sets, one tuple that is on one side only says more than their values do."""
        terms = [self._values.term(arg, place) for arg in test.args]
        if NUMBER in (terms[0].arity, terms[1].arity) or not self._quotable(*test.args):
            return ""
        left, right = (self._values.rows(term, place) for term in terms)
        if left is None or right is None or (terms[0].arity == 1 and max(len(left), len(right)) <= 3):
            return ""
        for extra, sides in [(left - right, test.args), (right - left, test.args[::-1])][
            : 1 + (test.op == "=")
        ]:
            if extra and (len(left) > 1 or test.op == "=" or terms[0].arity > 1):
                verb = "is" if len(extra) == 1 else "are"
                spelled = self._values.spelled(extra, braces=False)
                return f"{spelled} {verb} in {quoted(sides[0].span)} but not in {quoted(sides[1].span)}"
        return ""

    def _equation(self, expr: Expr, place: Place) -> str:
        term = self._values.term(expr, place)
        known = expr.op in ("number", "string", "iden", "mark") or (
            expr.op == "var" and (term.op is Op.VARIABLE or self._told.get(expr.value) is term)
        )
        if known or not self._quotable(expr) or (expr.op == "sig" and expr.value.builtin):
            return ""
        if (rows := self._values.rows(term, place)) is None:
            return ""
        numeric = all(isinstance(atom, int) for row in rows for atom in row)
        text = quoted(expr.span, _LONGEST_OPERAND)[:-1]
        value = self._values.spelled(rows, braces=not numeric)
        return "" if value == f"{{{text[1:]}}}" else f"{text} = {value}`"

    def _choose(self, var: Var, place: Place) -> None:
        rows = self._values.rows(place.terms[var], place)
        if not place.terms[var].timing:
            self._told[var] = place.terms[var]
        if (
            rows is not None
            and var.span.source in self._sources
            and not self._values.is_shown(var.name, rows)
        ):
            self._chosen.append(f"{var.name} = {self._values.spelled(rows, braces=False)}")

    def _suppose(self, formula: Expr, truth: bool, place: Place) -> None:
        if self._quotable(formula):
            clause = f"{_named(formula)} {'holds' if truth else 'does not hold'}"
            self._given.append((clause, self._time_of(formula, place)))

    def _time_of(self, formula: Expr, place: Place) -> int | None:
        """None if the formula is the same in every state."""
        varies = self._values.instance.is_trace and self._values.term(formula, place).timing
        return place.time if varies else None

    def _state(self, time: int | None) -> int | None:
        instance = self._values.instance
        if time is None:
            return None
        return instance.position(min(time, len(instance.states) - 1) if instance.stuck else time)

    def _when(self, time: int | None) -> str:
        """Words that move the account to this time. A loop may bring it to the same state again."""
        if time is None or time == self._time:
            return ""
        before, self._time = self._time, time
        if before is not None and self._state(before) == self._state(time):
            return f"on {'a later' if time > before else 'an earlier'} visit to state {self._state(time)}, "
        return f"in state {self._state(time)}, "

    def _sentence(self, formula: Expr, truth: bool, place: Place, because: str) -> Iterator[Reason]:
        time = self._time_of(formula, place)
        contrast = any(text.endswith(" holds") and when in (None, time) for text, when in self._given[-1:])
        verb = "holds" if truth else "does not" if contrast else "does not hold"
        yield from self._say(formula, f"{_named(formula)} {verb}{because and ', because '}{because}", time)

    def _say(self, formula: Expr, clause: str, time: int | None) -> Iterator[Reason]:
        if not self._quotable(formula):
            return
        opening = ["for example"] * self._example + [f"with {', '.join(self._chosen)}"] * bool(self._chosen)
        clauses = [self._when(when) + text for text, when in [*self._given, (clause, time)]]
        text = ", ".join([*opening, " and ".join(clauses)])
        self._chosen, self._given, self._example = [], [], False
        yield Reason(f"{text[0].upper()}{text[1:]}.", formula.span, self._state(time))

    def _quotable(self, *exprs: Expr) -> bool:
        return all(expr.span.source in self._sources for expr in exprs)


def _named(formula: Expr) -> str:
    """The start of a long block would read as if it were all of it."""
    while formula.op == "and" and len(formula.args) == 1:
        formula = formula.args[0]
    if formula.op == "and" and len(one_line(formula.span.text)) > LONGEST_QUOTE:
        return f"the conjunction at line {formula.span.line}"
    return quoted(formula.span)


def _with_operands(expr: Expr) -> Iterator[Expr]:
    """An expression and, if it is arithmetic, what it is computed from."""
    yield expr
    if expr.op in _ARITHMETIC or (expr.op == "call" and expr.value.module == "util/integer"):
        yield from expr.args


def _closed_parts(formula: Expr, place: Place) -> list[Expr]:
    """The largest values in a formula that none of its own variables or temporal operators affects."""
    parts: list[Expr] = []
    closed: dict[Expr, bool] = {}

    def visit(expr: Expr) -> bool:
        if expr not in closed:
            before = len(parts)
            below = [visit(part) for part in (*(decl.bound for decl in expr.decls), *expr.args)]
            closed[expr] = all(below) and (expr.op != "var" or expr.value in place.terms)
            if not expr.arity and expr.op not in _TIMELESS:
                del parts[before:]
            elif closed[expr] and expr.arity and expr.op not in ("mark", "field"):
                parts[before:] = [expr]
        return closed[expr]

    visit(formula)
    return parts
