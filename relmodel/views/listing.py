"""An instance as lines of text: sets in braces, wide relations as tables, a trace as its changes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from relmodel.instance import Instance, Row, Rows, Schema
from relmodel.source.render import printable
from relmodel.views.terminal import PLAIN, PLAIN_WIDTH, Palette

_INDENT = "  "
_WIDEST_NAME = 24  # a longer one does not push the others' values to the right


def describe(
    instance: Instance,
    width: int = PLAIN_WIDTH,
    palette: Palette = PLAIN,
    mark: str = "marked",
    ending: bool = True,
) -> list[str]:
    """`mark` is said beside the trace's marked state. `ending` adds how a trace goes on, if it can."""
    return list(_Listing(instance, width, palette).lines(mark, ending)) or ["(the instance is empty)"]


class _Listing:
    def __init__(self, instance: Instance, width: int, palette: Palette) -> None:
        self._instance = instance
        self._width = width
        self._palette = palette
        self._names = instance.schema.short_names()
        self._columns = {field.label: field.columns for field in instance.schema.fields}

    def lines(self, mark: str, ending: bool) -> Iterator[str]:
        instance = self._instance
        schema, first = instance.schema, instance.states[0]
        labels = _worth_showing(schema)
        if not labels and not instance.witnesses:
            labels = [sig.label for sig in schema.signatures if sig.parent is None]
        declared_var = {entry.label for entry in schema.entries if entry.var}
        varying = [
            label
            for label in labels
            if label in declared_var or any(state[label] != first[label] for state in instance.states[1:])
        ]
        yield from self._values([label for label in labels if label not in varying], "")
        witnesses = [f"{name} = {self._scalar(rows)}" for name, rows in instance.witnesses.items()]
        if witnesses:
            yield from self._wrapped("where ", witnesses, "")
        if instance.is_trace:
            yield from self._trace(varying, mark)
            if ending:
                yield self._ending()
        if instance.divides_by_zero:
            yield self._palette.unsure("This divides by zero: div[x, 0] is taken as 0, and rem[x, 0] as x.")

    def _trace(self, varying: Sequence[str], mark: str) -> Iterator[str]:
        instance, palette = self._instance, self._palette
        marked = None if instance.marked is None else instance.position(instance.marked)
        for time in range(len(instance.states)):
            title = palette.strong(f"state {time}") + (self._after(time - 1) if time else "")
            again = "" if marked == instance.marked else ", on a later visit"
            yield title + (palette.bad(f"   <-- {mark}{again}") if time == marked else "")
            if time:
                yield from list(self._changes(varying, time)) or [palette.faint(f"{_INDENT}nothing changes")]
            else:
                yield from self._values(varying, _INDENT)

    def _ending(self) -> str:
        instance, palette = self._instance, self._palette
        if instance.loop is None:
            return palette.bad("stuck here") + ": these steps cannot go on for ever"
        loop = palette.strong(f"loops back to state {instance.loop}")
        return f"{loop}{self._after(len(instance.states) - 1)}, and so on for ever"

    def _after(self, time: int) -> str:
        events = self._instance.events[time] if time < len(self._instance.events) else ()
        return f", by {printable(', '.join(events))}" if events else ""

    def _values(self, labels: Sequence[str], indent: str) -> Iterator[str]:
        for label, head in self._heads(labels, indent):
            rows = self._instance.ordered(self._instance.states[0][label])
            items = [_tuple(row) for row in rows]
            fits = len(head) + len("= {}") + len(", ".join(items)) <= self._width
            if len(rows) > 1 and len(rows[0]) > (2 if fits else 1):
                yield from self._table(f"{head}= ", self._columns[label], rows)
            else:
                yield from self._wrapped(f"{head}= {{", items, "}")

    def _changes(self, labels: Sequence[str], time: int) -> Iterator[str]:
        before, after = self._instance.states[time - 1 : time + 1]
        for label, head in self._heads([label for label in labels if before[label] != after[label]], _INDENT):
            old, new = before[label], after[label]
            gained, lost = self._instance.ordered(new - old), self._instance.ordered(old - new)
            if _is_update(gained, lost, old & new):
                updates = [
                    f"{_tuple(now)} (was {_tuple(then[-1:])})" for now, then in zip(gained, lost, strict=True)
                ]
                yield from self._wrapped(f"{head}now ", updates, "")
                continue
            for verb, rows in (("gains", gained), ("loses", lost)):
                if rows:
                    yield from self._wrapped(f"{head}{verb} {{", [_tuple(row) for row in rows], "}")
                    head = " " * len(head)

    def _heads(self, labels: Sequence[str], indent: str) -> list[tuple[str, str]]:
        names = [printable(self._names[label]) for label in labels]
        room = max((len(name) for name in names if len(name) <= _WIDEST_NAME), default=0)
        return [(label, f"{indent}{name:<{room}} ") for label, name in zip(labels, names, strict=True)]

    def _table(self, head: str, columns: Sequence[Sequence[str]], rows: Sequence[Row]) -> Iterator[str]:
        """Rows that differ only in the last column share a line."""
        titles = [" + ".join(sigs) for sigs in columns]
        groups = [
            ([printable(str(atom)) for atom in prefix], [_tuple(row[-1:]) for row in group])
            for prefix, group in groupby(rows, lambda row: row[:-1])
        ]
        sizes = [max(map(len, cells)) for cells in zip(titles, *(cells for cells, _ in groups), strict=False)]

        def start(cells: Sequence[str]) -> str:
            return "".join(f"{cell:<{size}} | " for cell, size in zip(cells, sizes, strict=False))

        margin = " " * len(head)
        yield head + self._palette.faint(start(titles) + titles[-1])
        yield margin + self._palette.faint("-+-".join("-" * size for size in [*sizes, len(titles[-1])]))
        for cells, lasts in groups:
            yield from self._wrapped(margin + start(cells), lasts, "", margin + start([""] * len(sizes)))

    def _wrapped(self, head: str, items: Sequence[str], tail: str, margin: str = "") -> Iterator[str]:
        line, empty = head, True
        for item in items:
            if not empty and len(line) + len(item) + 3 > self._width:
                yield line + ","
                line, empty = margin or " " * len(head), True
            line, empty = line + ("" if empty else ", ") + item, False
        yield line + tail

    def _scalar(self, rows: Rows) -> str:
        items = [_tuple(row) for row in self._instance.ordered(rows)]
        return items[0] if len(items) == 1 else "{" + ", ".join(items) + "}"


def _is_update(gained: Sequence[Row], lost: Sequence[Row], kept: Rows) -> bool:
    """Whether each change gives some atoms a new last column in place of their only one."""
    keys = [row[:-1] for row in gained]
    single = len(set(keys) - {row[:-1] for row in kept} - {()}) == len(keys)
    return single and keys == [row[:-1] for row in lost]


def _tuple(row: Row) -> str:
    return printable("->".join(map(str, row)))


def _worth_showing(schema: Schema) -> list[str]:
    """All but the signatures that the model's text already lists."""
    parents = {sig.parent for sig in schema.signatures}
    known = set()
    open_parents = set()  # those with a child that is not known
    for sig in reversed(schema.signatures):
        single = sig.multiplicity == "one" and not sig.subset_of
        listed = sig.abstract and sig.label in parents and sig.label not in open_parents
        if not sig.var and (single or listed):
            known.add(sig.label)
        else:
            open_parents.add(sig.parent)
    return [entry.label for entry in schema.entries if entry.label not in known]
