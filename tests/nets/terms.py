"""Random well-typed sets, numbers and formulas over a schema, with every operator of the language."""

from contextlib import contextmanager
from itertools import count

from tests.nets.schema import MARKS, Name
from tests.nets.text import FIXED, FORMULA, NUMBER, joined, text

INT = ("Int",)
COMPARISONS = ["=", "!=", "<", ">", "=<", ">=", "!<", "not >="]
ARITHMETIC = ["plus", "plus", "minus", "mul", "div", "rem"]
INCLUSIONS = ["in", "in", "=", "=", "!=", "!in"]
CONNECTIVES = ["and", "or", "or", "implies", "iff"]
QUANTIFIERS = ["all", "all", "all", "some", "some", "no", "one", "lone"]
UNARY_TIME = ["always", "eventually", "after", "before", "once", "historically"]
BINARY_TIME = ["until", "releases", "since", "triggered", ";"]


class Terms:
    def __init__(self, schema):
        self.schema, self.rng, self.style, self.chance = schema, schema.rng, schema.style, schema.chance
        self.locals, self.calls, self.serials = [], [], count()
        self.time = self.style.time  # whether temporal operators may be used just now
        self.prefix = ""  # "@" inside a signature's fact

    def pick(self, *weighted):
        """Call one of the makers, which follow their weights."""
        return self.rng.choices(weighted[1::2], weighted[::2])[0]()

    def word(self, *words):
        return self.rng.choice(words)

    @contextmanager
    def bound(self, *names):
        self.locals += names
        yield
        del self.locals[len(self.locals) - len(names) :]

    def fresh(self, columns, scalar=True):
        shadowed = self.locals and self.chance(0.03) and self.locals[-1]
        name = shadowed.text if shadowed and shadowed.columns == columns and shadowed.text != "this" else None
        return Name(name or f"x{next(self.serials)}", columns, scalar=scalar)

    def type(self):
        return self.rng.choice([*self.schema.types, *self.rng.choice(self.schema.fields).columns * 2])

    def columns(self):
        field = self.rng.choice(self.schema.fields + self.locals).columns
        return self.word(field, field, field[1:] or field, field[-1:], (self.type(),), (self.type(),))

    def leaf(self, columns):
        schema, first = self.schema, columns[0]
        names = [name.text for name in schema.sigs + self.locals * 5 if name.columns == columns]
        names += [self.prefix + field.text for field in schema.fields * 4 if field.columns == columns]
        if columns == INT:
            names += ["Int", str(self.literal()), str(self.literal())] + ["seq/Int"] * self.style.sequences
        if columns == ("String",):
            names += ["String", '"p"', '"q"']
        if first in schema.ordered and columns in ((first,), (first, first)):
            names += [f"o{first}/{end}" for end in (("next", "prev") if columns[1:] else ("first", "last"))]
        if columns == INT * 2 and self.chance(0.5):
            names += ["integer/next", "integer/prev"]
        if names:
            return text(columns, self.rng.choice(names))
        split = self.rng.randrange(1, len(columns))
        return text(columns, "(%s->%s)", self.leaf(columns[:split]), self.leaf(columns[split:]))

    def set(self, columns, depth):
        if depth <= 0:
            return self.navigation(columns, 0) if self.locals and self.chance(0.4) else self.leaf(columns)

        def sub(other=columns):
            return self.set(other, depth - self.word(1, 1, 2))

        def make(template, *parts):
            return text(columns, template, *parts)

        arity, first, split = len(columns), columns[0], self.rng.randrange(1, max(2, len(columns)))
        square = arity == 2 and first == columns[1]
        middle = (self.type(),)
        return self.pick(
            3, lambda: self.leaf(columns),
            6, lambda: self.navigation(columns, depth - 1),
            5, lambda: make("(%s %s %s)", sub(), self.word("+", "-", "&", "++" if arity > 1 else "-"), sub()),
            1.5 * (arity < 3),
            lambda: make("(%s.%s)", sub(columns[:split] + middle), sub(middle + columns[split:])),
            3 * (arity > 1), lambda: make("(%s->%s)", sub(columns[:split]), sub(columns[split:])),
            0.8, lambda: make("(%s <: %s)", sub(columns[:1]), sub()),
            0.8, lambda: make("(%s :> %s)", sub(), sub(columns[-1:])),
            2 * (arity == 2), lambda: make("(~%s)", sub(columns[::-1])),
            5 * square, lambda: make("(%s%s)", self.word("^", "^", "*"), sub()),
            1 * square, lambda: make(self.word("(%s & iden)", "(%s - iden)", "(iden + %s)"), sub()),
            0.4 * (arity == 1), lambda: make(self.word("(univ - %s)", "(none + %s)", "(univ & %s)"), sub()),
            0.3, lambda: make("(%s + %s)", sub(), sub(tuple(self.type() for _ in columns))),
            0.8, lambda: make("(%s => %s else %s)", self.formula(depth - 1), sub(), sub()),
            1.2, lambda: self.comprehension(columns, depth),
            0.3, lambda: self.let(columns, depth),
            2 * self.time, lambda: make("(%s')", sub()),
            4 * (columns == INT), lambda: make("%s", self.number(depth - 1)),
            1 * (columns == INT),
            lambda: make("integer/%s[%s]", self.word("max", "min", "nexts", "prevs"), sub()),
            2 * (arity == 1 and first in self.schema.ordered),
            lambda: make(f"o{first}/%s[%s]", self.word("nexts", "prevs", "max", "min"), sub()),
            4 * self.style.sequences, lambda: self.sequence(columns, depth),
            2 * bool(self.calls), lambda: self.call(columns, depth),
        )  # fmt: skip

    def navigation(self, columns, depth):
        """A join that follows a field forwards or backwards, where one leads to `columns`."""
        arity, options = len(columns), []
        for field in self.schema.fields:
            whole = field.columns
            if whole[1:] == columns:
                options += [(self.word("(%s.%s)", "(%s.%s)"), whole[:1], whole)] * 3 + [
                    ("(%s[%s])", whole, whole[:1])
                ]
            if whole[:-1] == columns:
                options.append(("(%s.%s)", whole, whole[-1:]))
            if whole[2:] == columns and depth:
                options += [("(%s[%s])", whole[1:], whole[1:2])] * 3
        if not options or arity > 2:
            return self.leaf(columns)
        template, *sides = self.rng.choice(options)
        parts = [self.set(side, depth) if depth else self.leaf(side) for side in sides]
        if self.chance(0.07):
            parts[min((0, 1), key=lambda at: len(sides[at]))] = text(FIXED, "univ")
        return text(columns, template, *parts)

    def sequence(self, columns, depth):
        field = self.schema.sequences[0]
        owner, element = field.columns[:1], field.columns[2:]
        whole = text(INT + element, "(%s.%s)", self.scalar(owner), self.prefix + field.text)
        if columns == INT + element:
            index, item = self.literal(), self.scalar(element)
            return self.word(
                text(columns, "seq/%s[%s]", self.word("rest", "butlast"), whole),
                text(columns, "seq/add[%s, %s]", whole, item),
                text(columns, "seq/%s[%s, %s, %s]", self.word("insert", "setAt"), whole, index, item),
                text(columns, "seq/delete[%s, %s]", whole, index),
                text(columns, "seq/append[%s, %s]", whole, whole),
                text(columns, "seq/subseq[%s, %s, %s]", whole, index, self.literal()),
            )
        if columns == element:
            return text(columns, "seq/%s[%s]", self.word("elems", "first", "last"), whole)
        if columns == INT and self.chance(0.5):
            return text(
                INT, "seq/%s[%s, %s]", self.word("idxOf", "lastIdxOf", "indsOf"), whole, self.scalar(element)
            )
        if columns == INT:
            return text(INT, "seq/%s[%s]", self.word("inds", "lastIdx", "afterLastIdx"), whole)
        return self.set(columns, depth - 1)

    def scalar(self, columns):
        names = [name for name in self.locals + self.schema.sigs if name.scalar and name.columns == columns]
        return text(columns, self.rng.choice(names).text) if names else self.leaf(columns)

    def comprehension(self, columns, depth):
        names = [self.fresh((column,)) for column in columns]
        declared = [text(FIXED, "%s: %s", name.text, self.set(name.columns, depth - 2)) for name in names]
        with self.bound(*names):
            return text(columns, "{%s | %s}", joined(FIXED, ", ", declared), self.formula(depth - 1))

    def of(self, sort, depth):
        return self.set(sort, depth) if isinstance(sort, tuple) else getattr(self, sort)(depth)

    def let(self, sort, depth):
        name = self.fresh(self.columns(), scalar=False)
        value = self.set(name.columns, depth - 1)
        with self.bound(name):
            return text(sort, "(let %s = %s | %s)", name.text, value, self.of(sort, depth - 1))

    def call(self, sort, depth):
        if not (options := [call for call in self.calls if call[1] == sort]):
            return self.of(sort, depth - 1)
        name, _, parameters = self.rng.choice(options)
        arguments = [
            self.scalar(p.columns) if self.chance(0.5) else self.set(p.columns, depth - 1) for p in parameters
        ]
        return joined(sort, ", ", arguments, name + "[%s]") if arguments else text(sort, name)

    def literal(self):
        return text(
            NUMBER, self.word(*"00011122", "3", "(-1)", "(-1)", "(-2)", self.word("4", "7", "(-4)", "9"))
        )

    def number(self, depth):
        def sub():
            return self.number(depth - 1)

        def total():
            name = self.fresh((self.type(),))
            domain = self.set(name.columns, depth - 2)
            with self.bound(name):
                return text(NUMBER, "(sum %s: %s | %s)", name.text, domain, sub())

        deep, integers = depth > 0, self.style.integers
        shifts = ["<<", ">>", ">>>"]
        return self.pick(
            2, self.literal,
            2 if integers else 6, lambda: text(NUMBER, "(#%s)", self.set(self.columns(), depth - 1)),
            5 * integers,
            lambda: text(NUMBER, self.word("%s", "%s", "%s", "sum[%s]"), self.navigation(INT, depth > 1)),
            3 * any(name.columns == INT for name in self.locals),
            lambda: text(NUMBER, "%s", self.scalar(INT)),
            1 * integers * deep, lambda: text(NUMBER, "%s", self.set(INT, depth - 1)),
            4 * deep, lambda: text(NUMBER, "%s[%s, %s]", self.word(*ARITHMETIC), sub(), sub()),
            0.7 * deep, lambda: text(NUMBER, "(%s %s %s)", sub(), self.word(*shifts), self.number(0)),
            0.4 * deep, lambda: text(NUMBER, "%s[%s]", self.word("negate", "signum"), sub()),
            0.6 * deep, lambda: text(NUMBER, "(%s => %s else %s)", self.formula(depth - 1), sub(), sub()),
            1 * deep, total,
        )  # fmt: skip

    def atomic(self, depth):
        columns = self.columns()

        def sub(other=columns):
            return self.set(other, depth)

        def number():
            return self.number(depth)

        def marked():
            arrows = [text(FIXED, "%s", self.set(columns[:1], 0))]
            arrows += [
                text(FIXED, "%s->%s %s", self.word(*MARKS), self.word(*MARKS), self.set((c,), 0))
                for c in columns[1:]
            ]
            return text(FORMULA, "(%s in %s)", sub(), joined(FIXED, " ", arrows))

        def ordering():
            top = self.rng.choice(self.schema.ordered)
            return text(
                FORMULA, f"o{top}/%s[%s, %s]", self.word("lt", "lte", "gt", "gte"), sub((top,)), sub((top,))
            )

        return self.pick(
            7, lambda: text(FORMULA, "(%s %s %s)", sub(), self.word(*INCLUSIONS), sub()),
            4, lambda: text(FORMULA, "(%s %s)", self.word("some", "no", "one", "lone"), sub()),
            1, lambda: text(FORMULA, "(#%s %s %s)", sub(), self.word(*COMPARISONS), self.literal()),
            7 if self.style.integers else 0.7,
            lambda: text(FORMULA, "(%s %s %s)", number(), self.word(*COMPARISONS), number()),
            1 * (len(columns) > 1), marked,
            0.3, lambda: joined(FORMULA, ", ", [sub() for _ in range(self.word(2, 3))], "disj[%s]"),
            1 * bool(self.schema.ordered), ordering,
        )  # fmt: skip

    def formula(self, depth):
        if depth <= 0:
            return self.atomic(self.word(0, 1))

        def sub():
            return self.formula(depth - self.word(1, 1, 2))

        return self.pick(
            3, lambda: self.atomic(min(depth, 2)),
            4, lambda: text(FORMULA, "(%s %s %s)", sub(), self.word(*CONNECTIVES), sub()),
            1, lambda: text(FORMULA, "(not %s)", sub()),
            0.4, lambda: text(FORMULA, "(%s => %s else %s)", sub(), sub(), sub()),
            5, lambda: self.quantified(self.word(*QUANTIFIERS), depth),
            3 * self.style.higher_order,
            lambda: self.higher_order(self.word("all", "some", "some", "no"), depth),
            0.4, lambda: self.let(FORMULA, depth),
            6 * self.time, lambda: text(FORMULA, "(%s %s)", self.word(*UNARY_TIME, *UNARY_TIME[:2]), sub()),
            2.5 * self.time, lambda: text(FORMULA, "(%s %s %s)", sub(), self.word(*BINARY_TIME), sub()),
            2 * bool(self.calls), lambda: self.call(FORMULA, depth),
        )  # fmt: skip

    def quantified(self, quantifier, depth, groups=None):
        """`groups` holds the declarations so far, each of which the next may mention."""
        columns = (self.type(),)
        names = [Name(f"x{next(self.serials)}", columns, scalar=True) for _ in range(self.word(0, 0, 0, 1))]
        names.append(self.fresh(columns))
        disjoint = "disj " * (len(names) > 1 and self.chance(0.6))
        domain = self.set(columns, self.word(0, 0, 1))
        groups = [
            *(groups or []),
            text(FIXED, f"{disjoint}{', '.join(name.text for name in names)}: %s", domain),
        ]
        with self.bound(*names):
            if len(self.locals) < 3 and self.chance(0.2):
                return self.quantified(quantifier, depth, groups)
            return text(
                FORMULA, "(%s %s | %s)", quantifier, joined(FIXED, ", ", groups), self.formula(depth - 1)
            )

    def set_variable(self):
        """A name for a set or relation, and its declaration."""
        tops = self.schema.tops
        columns = tuple(self.rng.choice(tops) for _ in range(self.word(1, 1, 2)))
        name = self.fresh(columns, scalar=False)
        if len(columns) == 1:
            return name, text(
                FIXED, "%s: %s %s", name.text, self.word("set", "set", "some", "lone"), self.set(columns, 0)
            )
        left, right = (self.set((column,), 0) for column in columns)
        return name, text(
            FIXED, "%s: %s %s->%s %s", name.text, left, self.word(*MARKS, *[""] * 8), self.word(*MARKS), right
        )

    def higher_order(self, quantifier, depth):
        name, declaration = self.set_variable()
        with self.bound(name, name):
            return text(FORMULA, "(%s %s | %s)", quantifier, declaration, self.formula(depth - 1))
