"""An instance as a predicate, to keep beside its model as a regression test.

A name is used only if it evaluates to what it should, so overloads and private names cannot spoil the text.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TextIO, cast

from relmodel import instance as plain
from relmodel.api.evaluation import evaluate
from relmodel.api.instance import Instance
from relmodel.instance import Atom, Row, Rows
from relmodel.source import ModelError
from relmodel.source.render import printable
from relmodel.views.report import Report
from relmodel.views.wording import noun_for, verdict_words
from relmodel.workers.job import deep_recursion

_WIDTH = 100


def as_predicate(instance: Instance, name: str) -> str:
    return _Writer(instance).text(name)


def as_tests(instance: Instance, called: str, time: int, expect: int) -> Iterator[str]:
    """`run` commands for the instance, the shorter first.

    If `called` names a predicate, they ask that it hold of the witnesses after `time` steps.
    """
    return _Writer(instance).tests(called, time, expect)


class PredicateReport(Report):
    """`--format rm`. Each predicate's name is one that the model does not have yet."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self._names: set[str] = set()

    def instance(
        self, result: plain.Result[plain.Instance], instance: plain.Instance, number: int | None
    ) -> None:
        own = cast(Instance, instance)
        stem = re.sub(r"\W", "", result.name.title() if result.name.islower() else result.name)
        name = _unused(f"{stem}{noun_for(result).title()}{number or ''}", self._names | _words(own))
        self._names.add(name)
        advice = " Once the model rules it out, change `expect 1` to `expect 0`." * (result.kind == "check")
        article = "A" if result.kind == "check" else "An"
        print(f"\n// {article} {noun_for(result)} of {printable(result.name)}.{advice}", file=self.out)
        print(own.predicate(name), file=self.out, flush=True)

    def result(self, result: plain.Result[plain.Instance], count: int | None) -> None:
        if result.verdict != "SAT" or result.reason:
            line = f"{result.kind} {result.name}: {result.reason or verdict_words(result)}"
            print(printable(line), file=self.err, flush=True)


class _Writer:
    def __init__(self, instance: Instance) -> None:
        self._instance, self._lowered = instance, instance.origin.lowered
        self._sigs = {sig.label: sig for sig in instance.schema.signatures}
        taken = _words(instance)
        self._atoms: dict[Atom, str] = {}
        self._families: dict[str, list[str]] = {}  # the variables for each top-level signature
        for atom, label in instance.atoms.items():
            sig = self._sigs[label]
            if sig.multiplicity == "one" and not sig.var and self._means(label, label):
                self._atoms[atom] = label
            elif self._means(top := self._top(label), top):
                spelt = re.sub(r"[^A-Za-z0-9_]", "", atom.rpartition("/")[2])
                variable = spelt if re.match(r"[A-Z].*[0-9]$", spelt) else f"{top.rpartition('/')[2]}_{spelt}"
                taken.add(self._atoms.setdefault(atom, _unused(variable, taken)))
                self._families.setdefault(top, []).append(self._atoms[atom])

    def text(self, name: str) -> str:
        return "\n".join([f"pred {name} {{", *self._body(), "}", f"run {name}{self._scope()} expect 1"])

    def tests(self, called: str, time: int, expect: int) -> Iterator[str]:
        values, arities = self._instance.witnesses, self._instance.found.arities
        if not all(map(self._can_spell, values.values())):
            return
        arguments = [
            self._union(self._instance.ordered(rows)) or "->".join(["none"] * arities[name])
            for name, rows in values.items()
        ]
        call = "after " * time + called + (f"[{', '.join(arguments)}]" if arguments else "")
        ending = f"{self._scope()} expect {expect}"
        if arguments and all(
            isinstance(atom, int) for rows in values.values() for row in rows for atom in row
        ):
            yield f"run {{ {call} }}{ending}"
        yield "\n".join(["run {", *self._body(*[call] * bool(called)), f"}}{ending}"])

    def _body(self, *further: str) -> list[str]:
        body = [line for formula in (*self._formulas(), *further) for line in _wrapped(formula)]
        declarations = [
            f"{'disj ' * (len(names) > 1)}{', '.join(names)}: {self._unnamed(top)}"
            for top, names in self._families.items()
        ]
        if declarations:
            body = [*_wrapped(f"some {', '.join(declarations)} {{"), *(f"  {line}" for line in body), "}"]
        return [f"  {line}" for line in body]

    def _formulas(self) -> Iterator[str]:
        instance, changing = self._instance, []
        for entry in instance.schema.entries:
            is_field = isinstance(entry, plain.Field)
            written = (
                [entry.name, *(f"({entry.owner} <: {here}{entry.name})" for here in ("", "this/"))]
                if isinstance(entry, plain.Field)
                else [entry.label]
            )
            name = next((text for text in written if self._means(text, entry.label)), None)
            values = [state[entry.label] for state in instance.states]
            if name is None or (
                entry.label in self._lowered.derived and (is_field or entry.label not in self._families)
            ):
                continue
            if not all(self._can_spell(rows) for rows in values) or self._atoms.get(name) == name:
                continue
            if entry.var or len(set(values)) > 1:
                changing.append((name, values))
            else:
                yield self._equation(name, values[0])
        yield from self._orders()
        for time in range(len(instance.states) if changing else 0):
            equations = " and ".join(self._equation(name, values[time]) for name, values in changing)
            yield f"{'after ' * time}({equations})"
        if changing and instance.loop is not None:
            primes = "'" * (len(instance.states) - instance.loop)
            repeats = " and ".join(f"{name}{primes} = {name}" for name, _ in changing)
            yield f"{'after ' * instance.loop}always ({repeats})"

    def _orders(self) -> Iterator[str]:
        """The steps of each `util/ordering`, whose own fields are private."""
        instance, names = self._instance, cast(dict[Atom, Atom], self._instance.found.names)
        for order in self._lowered.legend.orders:
            steps = frozenset(
                (names[row[-2]], names[row[-1]]) for row in instance.found.states[0][order.next]
            )
            if (
                steps
                and order.next not in instance.states[0]
                and self._can_spell(steps)
                and not self._sigs[order.sig].enum
            ):
                words = sorted(word for word in _words(instance) if word[0].isalpha())
                for module in ("", *(f"{word}/" for word in words)):
                    if self._value(text := f"({order.sig} <: {module}next)") == steps:
                        yield self._equation(text, steps)
                        break

    def _equation(self, name: str, rows: Rows) -> str:
        return f"{name} = {self._union(self._instance.ordered(rows))}" if rows else f"no {name}"

    def _union(self, rows: Iterable[Row]) -> str:
        return " + ".join("->".join(map(self._spelt, row)) for row in rows)

    def _spelt(self, atom: Atom) -> str:
        if isinstance(atom, int):
            return str(atom) if atom >= 0 else f"({atom})"
        if atom in self._atoms:
            return self._atoms[atom]
        return '"' + atom[1:-1].replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'

    def _can_spell(self, rows: Rows) -> bool:
        return all(
            atom in self._atoms or str(atom)[0] == '"' or isinstance(atom, int)
            for row in rows
            for atom in row
        )

    def _unnamed(self, top: str) -> str:
        """The atoms of a signature in any state, but for those that are written as a `one sig`."""
        history = [state[top] for state in self._instance.states]
        grown = [time for time, (old, new) in enumerate(pairwise(history), 1) if new - old]
        named = [name for name in self._atoms.values() if name in self._sigs and self._top(name) == top]
        return " - ".join([" + ".join(top + "'" * time for time in (0, *grown)), *named])

    def _scope(self) -> str:
        instance, legend = self._instance, self._lowered.legend
        written = self._lowered.scope.overall
        parts, overall = [], 3 if written is None else written
        for size in legend.sizes:
            sig = self._sigs.get(size.sig)
            listed = sig and not (sig.enum or sig.multiplicity in ("one", "lone") or (sig.var and sig.parent))
            if sig and not sig.parent and size.most == overall and not (size.exact or size.implied):
                continue
            if sig and listed and not (size.implied and sig.parent) and self._means(size.sig, size.sig):
                parts.append(f"{'exactly ' * size.exact}{size.most} {size.sig}")
            elif size.sig == "String":
                parts.append(f"exactly {size.most} String")
        if legend.integers_matter or legend.sequence is not None:
            parts.append(f"{legend.width} Int")
        if legend.sequence is not None:
            parts.append(f"{legend.sequence} seq")
        if instance.is_trace:
            parts.append(f"{len(instance.states)} steps")
        return f" for {overall}" + f" but {', '.join(parts)}" * bool(parts)

    def _top(self, label: str) -> str:
        parent = self._sigs[label].parent
        return self._top(parent) if parent else label

    def _means(self, text: str, label: str) -> bool:
        return all(
            self._value(text, time) == state[label] for time, state in enumerate(self._instance.states)
        )

    def _value(self, text: str, time: int = 0) -> object:
        model, found = self._instance.origin.model.typed, self._instance.found
        try:
            with deep_recursion():
                return evaluate(model, self._lowered, found, text, time, strict=True)
        except ModelError:
            return None


def _words(instance: Instance) -> set[str]:
    return {
        word for source in instance.origin.model.typed.sources for word in re.findall(r"\w+", source.text)
    }


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _wrapped(formula: str) -> list[str]:
    if '"' in formula:  # a line may break between tuples, but never inside a string
        return re.sub(r'("(?:\\.|[^"\\])*")|( \+ )', lambda m: m[1] or " +\n  ", formula).split("\n")
    return textwrap.wrap(
        formula, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
