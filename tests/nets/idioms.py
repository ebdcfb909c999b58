"""The shapes of formula that people write and that optimisations look for. Chance alone rarely makes them."""

from tests.nets.terms import COMPARISONS, INT
from tests.nets.text import FIXED, FORMULA, OPTIONAL, joined, text

GRAPHS = [
    "no iden & ^R", "no (^R & iden)", "all v: S | v !in v.^R", "no v: S | v in v.^R",
    "all v: S | v !in ^R.v", "some v: S | v in v.^R", "R = ~R", "no R & ~R", "R.R in R", "no iden & R",
    "~R.R in iden", "R.~R in iden", "all v: S | S in v.*R", "some v: S | S in v.*R", "one v: S | S in v.^R",
    "all v: S | v in v.^R", "all disj v, w: S | v in w.^R or w in v.^R", "all v, w: S | v in w.*(R + ~R)",
    "^R in R", "S->S !in *R", "all v: S | lone v.^R", "all v: S, w: v.^R | v !in w.R",
    "some v, w: S | w !in v.*R", "one S - S.R", "(some iden & ^R) iff some R", "(no iden & ^R) iff lone R",
    "#^R > #R", "#^R = 2", "one ^R", "^R = S->S", "all v: S | one v.^R", "one v: S | v in v.^R",
    "S = { v: S | v in v.^R }",
]  # fmt: skip
FUNCTIONS = [
    "all v: S | one v.R", "all v: S | lone v.R", "all v: S | some v.R", "all w: T | lone R.w",
    "all w: T | one R.w", "R in S -> lone T", "R in S -> one T", "R in S one -> one T", "R in S lone -> T",
    "S.R = T", "R.T = S", "all disj v, w: S | v.R != w.R", "all disj v, w: S | no v.R & w.R",
    "all v, w: S | v.R = w.R implies v = w", "some disj v, w: S | v.R = w.R", "all v: S | #v.R < 2",
    "all v: S | #v.R = 2", "#R = #S", "#S.R < #S",
]  # fmt: skip


def idiom(terms):
    schema = terms.schema
    relation = terms.rng.choice(schema.fields * 3 + schema.sigs)
    columns, name = relation.columns, relation.text

    def filled(templates, columns):
        parts = {"R": terms.set(columns, terms.word(0, 0, 0, 1)), "S": schema.sig_of(columns[0])}
        parts["T"] = schema.sig_of(columns[1])
        template = terms.rng.choice(templates)
        holes = "".join("%s" if letter in parts else letter for letter in template)
        return text(FORMULA, f"({holes})", *(parts[letter] for letter in template if letter in parts))

    def pinned():
        rows = [
            joined(columns, "->", [terms.scalar((c,)) for c in columns]) for _ in range(terms.word(1, 2, 3))
        ]
        return text(
            FORMULA,
            terms.word(f"({name} = %s)", f"(%s in {name})", f"({name} in %s)", f"(no {name} & (%s))"),
            joined(columns, " + ", rows),
        )

    def pointwise():
        variable = terms.fresh(columns[:1])
        with terms.bound(variable):
            start = terms.word(variable.text, variable.text, terms.scalar(columns[:1]))
            parts = (
                variable.text,
                schema.sig_of(columns[0]),
                start,
                terms.word("=", "=", "in"),
                terms.set(columns[1:], 1),
            )
        return text(FORMULA, f"(all %s: %s | %s.{name} %s %s)", *parts)

    def chain():
        top = (terms.rng.choice(schema.tops),)
        return text(
            FORMULA, "pred/totalOrder[%s, %s, %s]", terms.leaf(top), terms.leaf(top), terms.leaf(top * 2)
        )

    size = terms.rng.randint(0, terms.style.size)
    definitions = f"({name} = %s)", f"(%s = {name})", f"({name} in %s)"
    square = terms.rng.choice(
        [f.columns[-2:] for f in schema.fields if f.columns[-2] == f.columns[-1]] or [None]
    )
    return terms.pick(
        4 * bool(square), lambda: filled(GRAPHS, square),
        3 * (len(columns) > 1), lambda: filled(FUNCTIONS, columns[-2:]),
        2, lambda: text(FORMULA, f"(#{name} %s %s)", terms.word(*COMPARISONS), size),
        2, lambda: text(FORMULA, terms.word(*definitions), terms.set(columns, 2)),
        2 * any(sig.scalar for sig in schema.sigs), pinned,
        2 * (len(columns) > 1), pointwise,
        1, lambda: text(FORMULA, f"(%s {name})", terms.word("some", "some", "no", "lone", "one")),
        2, lambda: terms.quantified("some", 2),
        1, lambda: terms.higher_order("some", 2),
        0.2 * (not terms.style.like_alloy), chain,
    )  # fmt: skip


def timeless(terms, make):
    """What `make` gives when it may use no temporal operator."""
    before, terms.time, calls, terms.calls = terms.time, False, terms.calls, []
    made = make()
    terms.time, terms.calls = before, calls
    return made


def state_formula(terms):
    return timeless(terms, lambda: idiom(terms) if terms.chance(0.3) else terms.formula(terms.word(0, 1, 1)))


def machine(terms):
    """An initial condition, and events of which one happens at each step."""
    changing = [name for name in terms.schema.sigs + terms.schema.fields if name.var]

    def start(name):
        value = timeless(terms, lambda: terms.set(name.columns, 1))
        return text(
            OPTIONAL,
            " %s",
            terms.word(
                *[text(FORMULA, f"no {name.text}")] * 2,
                text(FORMULA, f"{name.text} = %s", value),
                text(FORMULA, f"lone {name.text}"),
            ),
        )

    def update(name):
        columns, old = name.columns, name.text
        row = joined(columns, "->", [terms.scalar((column,)) for column in columns], "(%s)")
        if columns[1:] == INT and terms.chance(0.6):
            owner = terms.scalar(columns[:1])
            return text(FORMULA, f"{old}' = {old} ++ %s->plus[%s.{old}, %s]", owner, owner, terms.literal())
        return terms.pick(
            2, lambda: text(FORMULA, f"{old}' = {old}"),
            5, lambda: text(FORMULA, f"{old}' = {old} %s %s", terms.word("+", "+", "-", "++"), row),
            2, lambda: text(FORMULA, f"{old}' %s %s", terms.word("=", "=", "in"), terms.set(columns, 2)),
            0.5, lambda: text(FORMULA, f"{old} in {old}'"),
        )  # fmt: skip

    def event():
        actors = [terms.fresh((terms.type(),)) for _ in range(terms.word(0, 1, 1, 2))]
        with terms.bound(*actors):
            parts = [terms.atomic(1)] * terms.chance(0.5) + [*map(update, changing)]
        body = joined(FORMULA, "\n    ", [text(OPTIONAL, "(%s)", part) for part in parts], "{ %s }")
        declared = ", ".join(f"{actor.text}: {actor.columns[0]}" for actor in actors)
        return text(FORMULA, f"(some {declared} | %s)", body) if actors else body

    events = [timeless(terms, event) for _ in range(terms.word(1, 2, 2, 3))]
    if terms.chance(0.6):
        events.append(joined(FORMULA, " and ", [f"{name.text}' = {name.text}" for name in changing], "(%s)"))
    initial = joined(FIXED, "\n ", [start(name) for name in changing if terms.chance(0.85)])
    return text(OPTIONAL, "fact {%s\n  always %s }\n", initial, joined(FORMULA, "\n  or ", events, "(%s)"))


def property_of_traces(terms):
    templates = ["always %s"] * 6 + [
        "eventually %s", "always eventually %s", "eventually always %s",
        "always (%s implies eventually %s)", "always (%s implies after %s)", "always (%s implies once %s)",
        "always (%s implies always %s)", "(always eventually %s) implies eventually always %s",
        "always (%s or after after %s)", "always (%s implies before %s)",
    ]  # fmt: skip
    template = terms.rng.choice(templates)
    if terms.chance(0.2):
        variable = terms.fresh((terms.type(),))
        with terms.bound(variable):
            parts = [state_formula(terms) for _ in range(template.count("%s"))]
        return text(FORMULA, f"(all {variable.text}: {variable.columns[0]} | {template})", *parts)
    return text(FORMULA, f"({template})", *(state_formula(terms) for _ in range(template.count("%s"))))
