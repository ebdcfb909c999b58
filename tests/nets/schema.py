"""Random signatures, fields and scopes. A type is the name of a top-level signature, `Int` or `String`."""

from typing import NamedTuple

from tests.nets.text import OPTIONAL, text

MARKS = ["", "", "", "one", "lone", "lone", "some", "set"]


class Style(NamedTuple):
    """What a model may use. `size` is the largest scope: 2 or 3 for brute force, more for a solver."""

    size: int
    time: bool
    integers: bool
    strings: bool
    sequences: bool
    higher_order: bool
    like_alloy: bool


class Name(NamedTuple):
    """Something that an expression may mention."""

    text: str
    columns: tuple
    var: bool = False
    scalar: bool = False


class Schema:
    def __init__(self, rng, style):
        self.rng, self.style = rng, style
        self.sigs, self.fields, self.opens, self.ordered, self.sequences = [], [], [], [], []
        self.heads, self.scopable, self.bodies = {}, [], {}
        self.roomy = style.size > 3
        self.tops = ["A", "B", "C"][: rng.choice([1, 2, 2, 3] if self.roomy else [1, 1, 2])]
        for top in self.tops:
            self._hierarchy(top)
        self.types = self.tops + ["Int"] * style.integers + ["String"] * style.strings
        for index in range(rng.choice([2, 3, 4] if self.roomy else [1, 1, 2])):
            self._field("fghk"[index])
        if style.time and not any(name.var for name in self.sigs + self.fields):
            self._declare("V", "A", f"var sig V in {self.sig_of('A')}", var=True)

    def chance(self, probability):
        return self.rng.random() < probability

    def sig_of(self, type):
        names = [sig.text for sig in self.sigs if sig.columns == (type,)]
        return self.rng.choice([type, *names])

    def scope(self):
        rng, style = self.rng, self.style
        sizes = [*range(2, style.size + 1)] * 4 + [1]
        items = []
        for name, var in self.scopable:
            if self.chance(0.4):
                size = rng.choice(sizes if name in self.tops else [1, 1, 2, *sizes[:3]]) * self.chance(0.97)
                items.append(f"{'exactly ' * (not var and self.chance(0.35))}{size} {name}")
        if style.integers or style.sequences:
            items.append(f"{rng.choice([3, 3, 4, 4, 5] if self.roomy else [2, 2, 3])} Int")
        elif self.chance(0.2):
            items.append(f"{rng.randint(2, 5)} Int")
        if style.sequences and self.chance(0.6):
            items.append(f"{rng.randint(1, 3 if self.roomy else 1)} seq")
        if style.strings:
            items.append(f"exactly {rng.randint(1, 3)} String")
        if style.time:
            most = rng.choice([1, 2, 3, 4, 5, 6] if self.roomy else [1, 2, 2, 3, 3, 3, 4])
            items.append(
                rng.choice([f"{most}"] * 4 + [f"exactly {most}", f"{rng.randint(1, most)}..{most}"])
                + " steps"
            )
        overall = rng.choice(sizes)
        if not items:
            return text(OPTIONAL, f" for {overall}")
        rest = [text(OPTIONAL, f", {item}") for item in items[:-1]]
        but = "" if self.roomy and self.chance(0.05) else f"{overall} but "
        return text(OPTIONAL, f" for {but}{items[-1]}" + "%s" * len(rest), *rest)

    def _declare(self, name, type, head, var=False, scalar=False):
        self.sigs.append(Name(name, (type,), var, scalar))
        self.heads[name], self.bodies[name] = head, []

    def _hierarchy(self, top):
        rng = self.rng
        if top != "A" and self.chance(0.12):
            members = [f"{top}{index}" for index in range(rng.randint(1, 3))]
            self.opens.append(f"enum {top} {{ {', '.join(members)} }}")
            self.sigs += [Name(top, (top,)), *(Name(member, (top,), scalar=True) for member in members)]
            return
        self._sig(top, top, "", depth=0, var=self.style.time and self.chance(0.12))
        if (top, False) in self.scopable and self.chance(0.2):
            ordered = rng.choice([top] * 4 + [n for n, var in self.scopable if n[0] == top and not var])
            self.opens.insert(0, f"open util/ordering[{ordered}] as o{top}")
            self.ordered.append(top)
        if self.chance(0.3):
            var = self.style.time and self.chance(0.7)
            parents = " + ".join(sorted({self.sig_of(top) for _ in range(rng.randint(1, 2))}))
            mark = rng.choice(["", "", "", "one ", "lone ", "some "])
            equal = self.chance(0.15) and ("+" in parents or not self.style.like_alloy)  # `= A` crashes Alloy
            head = f"{'var ' * var}{mark}sig S{top} {'=' if equal else 'in'} {parents}"
            self._declare(f"S{top}", top, head, var, mark == "one ")

    def _sig(self, name, top, parent, depth, var):
        rng = self.rng
        children = (
            rng.choice([0, 0, 0, 1, 2, 2, 3 if self.roomy else 0]) if self.chance(1 - 0.6 * depth) else 0
        )
        mark = rng.choice(
            ["", "", "", "one ", "one ", "lone ", "some "]
            if depth
            else [""] * 12 + ["one ", "lone ", "some "]
        )
        mark = "" if children and mark in ("one ", "lone ") and self.chance(0.9) else mark
        abstract = "abstract " * self.chance(0.5 if children else 0.03)
        self._declare(name, top, f"{'var ' * var}{abstract}{mark}sig {name}{parent}", var, mark == "one ")
        if mark not in ("one ", "lone ") and not (var and depth):
            self.scopable.append((name, var))
        for index in range(children):
            changes = self.style.time and self.chance(0.8 if var else 0.05 * (not self.style.like_alloy))
            self._sig(f"{name}{index}", top, f" extends {name}", depth + 1, changes)

    def _field(self, name):
        rng, style = self.rng, self.style
        owner = rng.choice([sig for sig in self.sigs if sig.text in self.heads])
        var = style.time and self.chance(0.7)
        first = not self.fields
        target = rng.choice([*owner.columns, *self.types])
        if first and (style.integers or style.strings) and self.chance(0.8):
            target = self.types[-1]
        columns = (target,)
        bound = self.sig_of(target)
        if self.chance(0.1) and target in self.tops:
            earlier = [f.text for f in self.fields if f.columns[1:] == columns and f.text in self._own(owner)]
            bound = rng.choice([f"({bound} + {self.sig_of(target)})", f"({bound} - this)", *earlier * 2])
        elif self.chance(0.15) and target == "Int":
            bound = rng.choice(["(0 + 1)", "{i: Int | i >= 0}", f"(Int + {self.sig_of('A')})", "(Int - 0)"])
        if first and style.sequences:
            bound, columns = f"seq {bound}", ("Int", target)
            self.sequences.append(Name(name, (*owner.columns, *columns)))
        elif self.chance(0.25 if self.roomy or owner.scalar else 0.12):
            middle = rng.choice(self.types if self.roomy else self.tops)
            bound = f"{self.sig_of(middle)} {rng.choice(MARKS + [''] * 8)}->{rng.choice(MARKS)} {bound}"
            columns = (middle, target)
        else:
            mark = rng.choice(["", "one", "lone", "lone", "some", "set", "set"])
            bound = f"{'disj ' * self.chance(0.07)}{mark} {bound}"
        names = [name, name * 2] if self.chance(0.06) else [name]
        prefix = "var " * var + "disj " * (len(names) > 1 and self.chance(0.7))
        self.bodies[owner.text].append(text(OPTIONAL, f" {prefix}{', '.join(names)}: {bound},"))
        self.fields += [Name(each, (*owner.columns, *columns), var) for each in names]

    def _own(self, owner):
        return [str(field).split(":")[0].split()[-1] for field in self.bodies[owner.text]]
