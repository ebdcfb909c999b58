"""Makes the tree as the parser reduces: one method for each `-> name` of the grammar."""

from typing import Any, TypeVar

from relmodel.source import Diagnostic, Source, Span
from relmodel.syntax import tree
from relmodel.syntax.lexer import Token
from relmodel.syntax.tree import Decl, Expr, Name

T = TypeVar("T")
Optional = Token | None
Header = tuple[Name | None, tuple[tuple[Name, bool], ...]]
Callee = tuple[Name | None, Name]

STAR_HINT = "multiply with `mul[a, b]`; follow a relation any number of times with `a.*r`"
CARET_HINT = "there is no power operator; follow a relation one or more times with `a.^r`"


class Builder:
    """Mistakes that leave the structure clear are collected in `errors`, and parsing goes on."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.errors: list[Diagnostic] = []
        self._primed: list[Name] = []
        self._juxtaposed: list[Span] = []
        self._has_var = self._uses_seq = self._uses_meta = False

    def _span(self, *parts: Any) -> Span:
        """From the first to the last of the parts that are present: tokens, or records with a span."""
        places = [part if type(part) is Token else part.span for part in parts if part is not None]
        return Span(self.source, places[0].start, places[-1].end)

    def _refuse(self, part: Any, message: str, hint: str = "") -> None:
        self.errors.append(Diagnostic("error", self._span(part), message, hint))

    def _words(self, tokens: list[Token] | None) -> tuple[str, ...]:
        words: list[str] = []
        for token in tokens or ():
            if token.kind in words:
                self._refuse(token, f"`{token.kind}` is written twice", "remove one")
            elif token.kind in (sizes := {"one", "lone", "some"}) and sizes.intersection(words):
                self._refuse(token, "a signature can be only one of `one`, `lone` and `some`")
            words.append(token.kind)
        self._has_var |= "var" in words
        return tuple(words)

    # Lists

    def first(self, item: T | None) -> list[T]:
        return [] if item is None else [item]

    def more(self, items: list[Any], *rest: Any) -> list[Any]:
        if rest[-1] is not None:
            items.append(rest[-1])
        return items

    def second(self, _: Optional, item: T) -> T:
        return item

    def inside(self, _open: Token, item: T, _close: Token) -> T:
        return item

    # Names

    def name(self, token: Token) -> Name:
        self._uses_meta |= token.kind == "NAME" and "$" in token.value
        return Name("Int" if token.kind == "int" else token.value, Span(self.source, token.start, token.end))

    def declared(self, token: Token) -> Name:
        return self._declare(Name(token.value, Span(self.source, token.start, token.end)))

    def _declare(self, name: Name) -> Name:
        for sign, use in (("$", "meta signatures"), ("/", "names from other modules")):
            if sign in name.text:
                self._refuse(name, f"a declared name cannot contain `{sign}`", f"that sign is kept for {use}")
        if name.text[-1] == "'":
            self._primed.append(name)
        return name

    # Paragraphs

    def module(
        self, header: Header | None, opens: list[tree.Open] | None, paragraphs: list[tree.Paragraph] | None
    ) -> tree.Module:
        return tree.Module(
            self.source,
            *(header or (None, ())),
            tuple(opens or ()),
            tuple(paragraphs or ()),
            tuple(self._primed),
            self._has_var,
            self._uses_seq,
            self._uses_meta,
            tuple(self._juxtaposed),
        )

    def header(self, _: Token, path: Name, _open: Optional, parameters: Any, _close: Optional) -> Header:
        return path, tuple(parameters or ())

    def module_parameter(self, exactly: Optional, name: Name) -> tuple[Name, bool]:
        return name, exactly is not None

    def open(self, private: Optional, word: Token, path: Name, *rest: Any) -> tree.Open:
        _, arguments, close, _, alias = rest
        span = self._span(private, word, path, close, alias)
        return tree.Open(path, tuple(arguments or ()), alias, private is not None, span)

    def sig(self, qualifiers: list[Token] | None, word: Token, names: list[Name], *rest: Any) -> tree.Sig:
        parents, _, fields, close, fact = rest
        relation, above = parents or ("", ())
        span = self._span(*(qualifiers or ()), word, close, fact)
        return tree.Sig(tuple(names), self._words(qualifiers), relation, above, tuple(fields), fact, span)

    def parent(self, word: Token, name: Name) -> tuple[str, tuple[Name, ...]]:
        return word.kind, (name,)

    def parents(self, word: Token, names: list[Name]) -> tuple[str, tuple[Name, ...]]:
        return word.kind, tuple(names)

    def enum(self, private: Optional, word: Token, name: Name, *rest: Any) -> tree.Enum:
        _, members, close = rest
        return tree.Enum(name, tuple(members), private is not None, self._span(private, word, close))

    def claim(self, word: Token, name: Name | None, body: Expr) -> tree.Claim:
        return tree.Claim(word.kind, name, body, self._span(word, body))

    def callee(self, receiver: Name | None, _: Optional, name: Name) -> Callee:
        return receiver, self._declare(name)

    def pred(self, private: Optional, word: Token, callee: Callee, params: Any, body: Expr) -> tree.Function:
        return self.fun(private, word, callee, params, None, None, body)

    def fun(self, private: Optional, word: Token, callee: Callee, *rest: Any) -> tree.Function:
        written, _, result, body = rest
        receiver, name = callee
        params = tuple(written or ())
        if receiver:
            text, span = receiver
            builtin = text in ("univ", "Int", "String", "none")
            bound = Expr(text, span) if builtin else Expr("name", span, (), text)
            params = (Decl((Name("this", span),), bound, span), *params)
        return tree.Function(name, params, result, body, private is not None, self._span(private, word, body))

    def macro(self, private: Optional, word: Token, name: Name, params: Any, body: Expr) -> tree.Macro:
        span = self._span(private, word, body)
        return tree.Macro(name, tuple(params or ()), body, private is not None, span)

    # Declarations

    def field(self, modifiers: Any, names: list[Name], sign: Token, disj: Optional, bound: Expr) -> Decl:
        words = self._words(modifiers)
        return Decl(
            tuple(names),
            bound,
            self._span(*(modifiers or ()), names[0], bound),
            disj="disj" in words,
            disj_bound=disj is not None,
            defined=sign.kind == "=",
            var="var" in words,
            private="private" in words,
        )

    def variable(self, disj: Optional, names: list[Name], _: Token, apart: Optional, bound: Expr) -> Decl:
        span = Span(self.source, (disj or names[0].span).start, bound.span.end)
        return Decl(tuple(names), bound, span, disj is not None, apart is not None)

    def binding(self, name: Name, _: Token, bound: Expr) -> Decl:
        return Decl((name,), bound, name.span.through(bound.span), defined=True)

    # Commands

    def command(self, label: Optional, verb: Token, name: Name | None, *rest: Any) -> tree.Command:
        target, _, scope, _, expect = rest
        return tree.Command(
            verb.kind,
            self.name(label) if label else name,
            target,
            scope,
            min(expect.value, 1) if expect else None,
            self._span(label, verb, target, scope, expect),
        )

    def scope(self, overall: Token, _: Optional, bounds: list[tree.Bound] | None) -> tree.Scope:
        return tree.Scope(overall.value, tuple(bounds or ()), self._span(overall, *(bounds or ())))

    def listed_scope(self, bounds: list[tree.Bound]) -> tree.Scope:
        return tree.Scope(None, tuple(bounds), self._span(*bounds))

    def bound(self, exactly: Optional, low: Token, dots: Optional, high: Optional, name: Name) -> tree.Bound:
        span = self._span(exactly, low, name)
        if dots is None:
            return tree.Bound(name, low.value, exactly is not None, None, span)
        if name.text != "steps":
            self._refuse(dots, "only `steps` can have a range", f"write one number before `{name.text}`")
        elif high and high.value < low.value:
            self._refuse(dots, "this range is empty", "write the smaller number first")
        return tree.Bound(name, high.value if high else None, exactly is not None, low.value, span)

    def count(self, number: Token) -> Token:
        if number.value < 0:
            self._refuse(number, "this number cannot be negative")
        return number

    # Formulas and expressions

    def block(self, opening: Token, formulas: list[Expr] | None, close: Token) -> Expr:
        items = tuple(formulas or ())
        for before, formula in zip(items, items[1:], strict=False):
            if self.source.text.find("\n", before.span.end, formula.span.start) < 0:
                self._share_line(before.span, formula.span)
        return Expr("block", Span(self.source, opening.start, close.end), items)

    def _share_line(self, before: Span, after: Span) -> None:
        """The grammar reads `a * b` as two formulas, `a` and `*b`, which is never what was meant."""
        sign, following = self.source.text[after.start], self.source.text[after.start + 1]
        if sign in "*^" and (before.end == after.start or following in " 0123456789"):
            message = f"`{sign}` is closure, so it cannot stand between two values"
            token = Token(sign, sign, after.start, after.start + 1)
            self._refuse(token, message, STAR_HINT if sign == "*" else CARET_HINT)
        self._juxtaposed.append(after)

    def binary(self, left: Expr, operator: Token, right: Expr) -> Expr:
        return Expr(operator.value, Span(self.source, left.span.start, right.span.end), (left, right))

    def join(self, left: Expr, dot: Token, right: Expr) -> Expr:
        join = self.binary(left, dot, right)
        if left.op == right.op == "number":
            self._refuse(join, "there are only whole numbers", "count in a smaller unit, such as cents")
        return join

    def arrow(self, left: Expr, arrow: Token, right: Expr) -> Expr:
        return Expr("->", left.span.through(right.span), (left, right), arrow.value)

    def links(self, left: Expr, operator: Token, right: Expr) -> list[Any]:
        return [operator.value, left, right]

    def chain(self, links: list[Any]) -> Expr:
        return Expr(links[0], links[1].span.through(links[-1].span), tuple(links[1:]))

    def conditional(self, condition: Expr, _then: Token, then: Expr, _else: Token, otherwise: Expr) -> Expr:
        return Expr("if", condition.span.through(otherwise.span), (condition, then, otherwise))

    def prefix(self, operator: Token, operand: Expr) -> Expr:
        self._uses_seq |= operator.kind == "seq"
        return Expr(operator.value, Span(self.source, operator.start, operand.span.end), (operand,))

    def prime(self, operand: Expr, prime: Token) -> Expr:
        return Expr("'", self._span(operand, prime), (operand,))

    def box(self, head: Expr, _: Token, arguments: list[Expr] | None, close: Token) -> Expr:
        return Expr("[]", Span(self.source, head.span.start, close.end), (head, *(arguments or ())))

    def reference(self, name: Token) -> Expr:
        self._uses_meta |= "$" in name.value
        return Expr("name", Span(self.source, name.start, name.end), (), name.value)

    def whole_field(self, at: Token, name: Token) -> Expr:
        return Expr("@", self._span(at, name), (), name.value)

    def number(self, number: Token) -> Expr:
        return Expr("number", self._span(number), (), number.value)

    def string(self, text: Token) -> Expr:
        return Expr("string", self._span(text), (), text.value)

    def constant(self, word: Token) -> Expr:
        return Expr(word.value, Span(self.source, word.start, word.end))

    def group(self, opening: Token, inner: Expr, close: Token) -> Expr:
        return Expr(inner.op, Span(self.source, opening.start, close.end), *inner[2:])

    def comprehension(self, opening: Token, variables: list[Decl], body: Expr | None, close: Token) -> Expr:
        body = body or Expr("block", self._span(close))
        return Expr("comprehension", self._span(opening, close), (body,), None, tuple(variables))

    def quantifier(self, word: Token, variables: list[Decl], body: Expr) -> Expr:
        span = Span(self.source, word.start, body.span.end)
        return Expr("quantifier", span, (body,), word.value, tuple(variables))

    def let(self, word: Token, bindings: list[Decl], body: Expr) -> Expr:
        return Expr("let", self._span(word, body), (body,), None, tuple(bindings))
