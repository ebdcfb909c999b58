"""The small mistakes that people make in facts, predicates and multiplicities, as edits to a model's text."""

import operator
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from relmodel.source import Source, Span
from relmodel.syntax import parse, tree

_ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "=<": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_SPELLED = {"<=": "=<", "!<": ">=", "!>": "=<", "!<=": ">", "!>=": "<"}
_DISTANCES = (0, 1, -1, 2, -2)  # between two numbers that are compared, the most telling first
_ARITHMETIC = {"plus", "minus", "add", "sub", "mul", "div", "rem"}
_MARKS = ("one", "lone", "some", "set")
_TESTS = ("no", "some", "lone", "one")

# For each operator, what it may become. `{}` stands for an operand.
_BINARY = {
    "in": ("{0} = {1}", "{1} in {0}", "{0} not in {1}"),
    "!in": ("{0} in {1}", "{0} != {1}"),
    "=": ("{0} in {1}", "{1} in {0}", "{0} != {1}"),
    "!=": ("{0} = {1}", "{0} not in {1}"),
    "implies": ("{0} iff {1}", "{0} and {1}", "{1} implies {0}"),
    "iff": ("{0} implies {1}", "{1} implies {0}"),
    "until": ("{0} releases {1}", "eventually {1}"),
    "releases": ("{0} until {1}",),
    "since": ("{0} triggered {1}", "once {1}"),
    "triggered": ("{0} since {1}",),
    "-": ("{0} + {1}", "{0} & {1}", "{0}"),
    "&": ("{0} + {1}", "{0} - {1}"),
    "++": ("{0} + {1}",),
}
_UNARY = {
    "not": ("{0}",),
    "always": ("eventually {0}", "{0}"),
    "eventually": ("always {0}", "{0}"),
    "historically": ("once {0}",),
    "once": ("historically {0}",),
    "after": ("{0}",),
    "before": ("{0}",),
    "^": ("*{0}", "{0}"),
    "*": ("^{0}",),
    "~": ("{0}",),
    "'": ("{0}",),
    **{test: tuple(f"{other} {{0}}" for other in _TESTS if other != test) for test in _TESTS},
}
_CHAINS = {"and": ("or",), "or": ("and",), "+": ("&", "-")}
_QUANTIFIERS = {
    "all": ("some", "no"),
    "some": ("all", "no", "one"),
    "no": ("some", "lone"),
    "one": ("some", "lone"),
    "lone": ("one", "no"),
}
_QUALIFIERS = {"one": ("lone ", "some "), "lone": ("one ", ""), "some": ("one ", ""), "abstract": ("",)}
_CONNECTIVES = {"and", "or", "implies", "iff", "if", ";", "until", "releases", "since", "triggered"}
_SET_OPERATORS = {"+", "-", "&", "++"}


class Edit(NamedTuple):
    """`replacement` is for the reader, and `text` is what takes the place of `span`.

    For a comparison of numbers, `boundary` is the nearest case in which the mutant differs, and `narrowed`
    is a text that differs in that case only. `predicate` is the name of the one that `span` is in.
    """

    span: Span
    replacement: str
    text: str
    boundary: str = ""
    narrowed: str = ""
    predicate: Span | None = None

    def applied(self, narrowed: bool = False) -> Source:
        name, text = self.span.source
        return Source(
            name, text[: self.span.start] + (self.narrowed if narrowed else self.text) + text[self.span.end :]
        )


def edits(source: Source) -> list[Edit]:
    """In the order of the text. Some may not pass the type checker."""
    module, found = parse(source), list[Edit]()
    scenarios = _scenarios(module)
    for paragraph in module.paragraphs:
        match paragraph:
            case tree.Sig():
                found += _of_signature(paragraph)
            case tree.Claim(kind="fact"):
                found += _of_body(paragraph.body)
            case tree.Function(result=None) if paragraph.params or paragraph.name.text not in scenarios:
                found += (edit._replace(predicate=paragraph.name.span) for edit in _of_body(paragraph.body))
    return sorted(dict.fromkeys(found), key=lambda edit: (edit.span.start, -edit.span.end))


def _scenarios(module: tree.Module) -> set[str]:
    """The predicates that are run and never called. They are the tests, not what is tested."""
    commands = [each for each in module.paragraphs if isinstance(each, tree.Command)]
    roots = [getattr(each, part, None) for each in module.paragraphs for part in ("body", "fact", "target")]
    mentioned = {
        e.value for root in roots if isinstance(root, tree.Expr) for e in _walk(root) if e.op == "name"
    }
    return {each.target.text for each in commands if isinstance(each.target, tree.Name)} - mentioned


def _walk(expr: tree.Expr) -> Iterator[tree.Expr]:
    yield expr
    for part in (*(decl.bound for decl in expr.decls), *expr.args):
        yield from _walk(part)


def _of_signature(sig: tree.Sig) -> Iterator[Edit]:
    head = Span(sig.span.source, sig.span.start, sig.names[-1].span.end)
    for qualifier in sig.qualifiers:
        for other in _QUALIFIERS.get(qualifier, ()):
            yield _plain(head, re.sub(rf"\b{qualifier}\b\s*", other, head.text, count=1))
    for field in sig.fields:
        bound = field.bound
        if bound.op in _MARKS:
            others = [f"{mark} {bound.args[0].span.text}" for mark in _MARKS if mark != bound.op]
        else:
            implicit = bound.op not in ("->", "seq") and not field.defined
            others = [f"{mark} {bound.span.text}" for mark in _MARKS[1:] if implicit]
        yield from (_plain(field.span, _spliced(field.span, bound.span, other)) for other in others)
        for arrow in (each for each in _walk(bound) if each.op == "->" and not field.defined):
            yield from (_plain(field.span, _spliced(field.span, *change)) for change in _arrow_marks(arrow))
        if field.disj or field.disj_bound:
            yield _plain(field.span, re.sub(r"\bdisj(oint)?\b\s*", "", field.span.text, count=1))
    if sig.fact:
        yield from _of_body(sig.fact)


def _arrow_marks(arrow: tree.Expr) -> Iterator[tuple[Span, str]]:
    gap = Span(arrow.span.source, arrow.args[0].span.end, arrow.args[1].span.start)
    for side, written in enumerate(arrow.value):
        for mark in ("lone",) if written == "set" else (mark for mark in _MARKS if mark != written):
            left, right = (mark, arrow.value[1]) if side == 0 else (arrow.value[0], mark)
            yield gap, f" {' '.join(word for word in (left, '->', right) if word != 'set')} "


def _of_body(body: tree.Expr) -> Iterator[Edit]:
    if body.op == "block" and len(body.args) == 1:
        yield _dropped(body.args[0])
    yield from _of_expression(body)


def _of_expression(expr: tree.Expr) -> Iterator[Edit]:
    op, span, parts = expr.op, expr.span, expr.args
    operands = [_operand(part, op) for part in parts]
    if _compares_numbers(expr):
        yield from _of_comparison(expr)
        parts = tuple(part for part in parts if part.op != "number")
    elif op in _BINARY or op in _UNARY:
        yield from (_bracketed(span, form.format(*operands)) for form in (_BINARY | _UNARY)[op])
    elif op in _CHAINS:
        yield from (_bracketed(span, f" {other} ".join(operands)) for other in _CHAINS[op])
    elif op == "quantifier":
        for other in _QUANTIFIERS.get(expr.value, ()):
            yield _plain(span, span.text.replace(expr.value, other, 1))
        for decl in (decl for decl in expr.decls if decl.disj):
            yield _plain(decl.span, re.sub(r"\bdisj(oint)?\b\s*", "", decl.span.text, count=1))
    elif op == "number":
        yield from (_bracketed(span, str(expr.value + step)) for step in (-1, 1))
    elif op == "name" and expr.value in ("plus", "minus"):
        yield _plain(span, "minus" if expr.value == "plus" else "plus")
    elif op == "name" and expr.value.endswith("'"):
        yield _bracketed(span, expr.value[:-1])
    elif op == "->":
        yield from (
            _plain(span, _spliced(span, *change))
            for change in _arrow_marks(expr)
            if set(expr.value) != {"set"}
        )
    if op in ("and", "block") and len(parts) > 1:
        yield from map(_dropped, parts)
    bounds = (decl.bound for decl in expr.decls)
    for part in (*(bound.args[0] if bound.op in _MARKS else bound for bound in bounds), *parts):
        yield from _of_expression(part)


def _compares_numbers(expr: tree.Expr) -> bool:
    if expr.op in ("=", "!="):
        return any(map(_is_number, expr.args))
    return _SPELLED.get(expr.op, expr.op) in _ORDER


def _is_number(expr: tree.Expr) -> bool:
    if expr.op in ("[]", "."):
        called = expr.args[0 if expr.op == "[]" else 1]
        return (called.op == "name" and called.value in _ARITHMETIC) or (
            expr.op == "[]" and _is_number(called)
        )
    return expr.op in ("number", "#", "sum", "int") or expr.op.startswith("fun/") or expr.value == "sum"


def _of_comparison(expr: tree.Expr) -> Iterator[Edit]:
    """Each operator, with the bound as it is and off by one. A literal on the left is the bound."""
    written, (left, right) = _SPELLED.get(expr.op, expr.op), expr.args
    sign = -1 if left.op == "number" and right.op != "number" else 1
    value, bound = (left, right)[::sign]
    for step in (0, -1, 1):
        for other in (other for other in _ORDER if (other, step) != (written, 0)):
            mutant = f" {other} ".join((value.span.text, _shifted(bound, step))[::sign])
            edit = _bracketed(expr.span, mutant)
            for distance in _DISTANCES:
                if _ORDER[written](sign * distance, 0) != _ORDER[other](sign * distance, sign * step):
                    there = f"(({value.span.text}) fun/sub ({bound.span.text})) = {distance}"
                    edit = edit._replace(
                        boundary=" ".join(f"{value.span.text} = {_shifted(bound, distance)}".split()),
                        narrowed=f" ({there} implies ({mutant}) else ({expr.span.text}))",
                    )
                    break
            yield edit


def _shifted(number: tree.Expr, step: int) -> str:
    if number.op == "number":
        return str(number.value + step)
    return f"{'plus' if step > 0 else 'minus'}[{number.span.text}, {abs(step)}]" if step else number.span.text


def _operand(expr: tree.Expr, within: str) -> str:
    """Its text, in brackets if it might come apart under another operator."""
    loose = {"quantifier", "let", *_CONNECTIVES, *(_SET_OPERATORS if within in _SET_OPERATORS else ())}
    bare = not expr.span.text.startswith("(") or (expr.args and expr.args[0].span.start == expr.span.start)
    return f"({expr.span.text})" if expr.op in loose and bare else expr.span.text


def _spliced(outer: Span, inner: Span, text: str) -> str:
    return outer.text[: inner.start - outer.start] + text + outer.text[inner.end - outer.start :]


def _plain(span: Span, text: str) -> Edit:
    return Edit(span, text, text)


def _bracketed(span: Span, text: str) -> Edit:
    return Edit(span, text, f" ({text})")


def _dropped(conjunct: tree.Expr) -> Edit:
    return Edit(conjunct.span, "", " ({})")
