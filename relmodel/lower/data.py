"""Given data as bounds: its atoms replace the scopes, and its rows replace the solver's choices."""

from collections.abc import Iterator, Mapping
from itertools import combinations, count, islice
from typing import NamedTuple

from relmodel.kernel import build
from relmodel.kernel.build import later, make
from relmodel.kernel.nodes import Atom, Node, Op, Row
from relmodel.kernel.problem import Bound, Box, Column, Constraint, Problem, Steps
from relmodel.lower.arithmetic import integers_of, width_for
from relmodel.lower.atoms import Share
from relmodel.lower.formulas import apart
from relmodel.lower.orders import Ordering
from relmodel.lower.reach import Reach
from relmodel.lower.scopes import MAX_WIDTH, Sizes
from relmodel.lower.widths import DEFAULT_SEQUENCE
from relmodel.model import INT, SEQ_INT, UNIV, Field, Model, Sig, SigScope
from relmodel.source import Diagnostic, ModelError, Span


class Data(NamedTuple):
    """Signatures and fields are known by their labels, and an atom's name is the one that is shown."""

    states: tuple[Mapping[str, tuple[Row, ...]], ...]  # the rows that were given
    loop: int | None
    members: Mapping[str, tuple[str, ...]]  # for each signature of a family that the data touches
    closed: frozenset[str]  # the signatures that have no other members
    growing: frozenset[str]  # those that may have atoms which the data does not name
    partial: frozenset[str]  # the fields and subsets that may hold more
    unknown: Mapping[str, frozenset[Atom]]  # for a field, the atoms whose values are left open
    atoms: tuple[str, ...]  # every one that is named, even if it is in no signature
    strings: tuple[str, ...]
    numbers: Mapping[int, Span]  # the least and the greatest
    longest: int  # of the sequences
    places: Mapping[Row, str]  # where each tuple, or an atom alone, was read
    warnings: tuple[Diagnostic, ...]

    def reached(self, reach: Reach, sizes: Sizes, wraps: bool) -> Reach:
        """The data's integers and strings count as literals."""
        width = sizes.written(INT)
        width = width if width is not None else 4 if wraps else MAX_WIDTH
        for number, span in self.numbers.items():
            if number not in integers_of(width):
                hint = (
                    f'widen it: --scope "{width_for(number)} Int"' if width_for(number) <= MAX_WIDTH else ""
                )
                raise ModelError.at(span, f"{number} does not fit in this command's {width}-bit `Int`", hint)
        strings = tuple(dict.fromkeys((*reach.strings, *self.strings)))
        return reach._replace(numbers={**self.numbers, **reach.numbers}, strings=strings)

    def steps(self, written: Steps | None) -> Steps | None:
        length = len(self.states)
        if written and self.loop is not None:
            return Steps(length, length)
        return written._replace(most=written.most and max(written.most, length)) if written else None

    def fitted(
        self, model: Model, sizes: Sizes, shares: Mapping[Sig, Share]
    ) -> tuple[Sizes, dict[Sig, Share]]:
        """The sizes and the atoms of the signatures, with those of the families that the data touches."""
        sigs = [sig for sig in model.sigs if sig.parent and sig.label in self.members]
        certain: dict[Sig, tuple[str, ...]] = {}
        for sig in reversed(sigs):
            below = (atom for child in sig.children for atom in certain[child])
            certain[sig] = tuple(below) if sig.var else self.members[sig.label]
        fitted, most, exact, listed = dict(shares), dict(sizes.most), set(sizes.exact), dict(sizes.listed)
        for sig in sigs:
            own, parent = self.members[sig.label], sig.parent
            assert parent
            if parent is UNIV:
                family = [other for other in sigs if other.label in self.growing and _top(other) is sig]
                fresh = self._fresh(sig, max((sizes.most[other] for other in family), default=0))
                fitted[sig] = Share(certain[sig], (*own, *fresh))
            else:
                rivals = [other for other in parent.children if other is not sig]
                taken = {atom for other in (sig, *rivals) for atom in certain[other]}
                offered = own if sig.label in self.closed else fitted[parent].possible
                extra = tuple(atom for atom in offered if atom not in taken)
                contested = bool(extra) and (fitted[parent].contested or bool(rivals))
                fitted[sig] = Share(certain[sig], certain[sig] + extra, contested)
            if own or sig.label in self.closed or not (sig in listed or sig.multiplicity in ("one", "lone")):
                listed.pop(sig, None)
                most[sig] = len(fitted[sig].possible)
                (exact.add if fitted[sig].fixed else exact.discard)(sig)
        usual = DEFAULT_SEQUENCE if sizes.overall is None else sizes.overall
        if self.longest > (listed[SEQ_INT].size if SEQ_INT in listed else usual):
            listed[SEQ_INT] = SigScope(SEQ_INT, self.longest, False, sizes.span)
        return sizes._replace(most=most, exact=frozenset(exact), listed=listed), fitted

    def orders(self, orders: list[Ordering]) -> list[Ordering]:
        """`util/ordering` follows the order of the rows. A model's own order is given like any field."""
        return [
            order
            if order.first.sig.library or order.sig.label not in self.members
            else order._replace(pinned=False)
            for order in orders
        ]

    def pinning(self) -> "Pinning":
        return Pinning(self)

    def _fresh(self, top: Sig, number: int) -> Iterator[str]:
        taken = set(self.atoms)
        return islice((name for serial in count() if (name := f"{top.label}${serial}") not in taken), number)


class Pinning:
    """Puts the data into one problem: `narrowed` for each field and subset, and then `finished`."""

    def __init__(self, data: Data) -> None:
        self._data, self._named = data, frozenset(data.atoms)
        self._strays: list[Constraint] = []

    def narrowed(self, owner: Field | Sig, bound: Bound) -> Bound:
        """A static relation holds its rows, and no others of the atoms whose values are all given."""
        data, label = self._data, owner.label
        outside = _outside([row for state in data.states for row in state.get(label, ())], bound.boxes)
        if outside:
            stray = build.empty(build.constant(bound.relation.arity, outside))
            self._strays.append(Constraint(stray, owner.span, "declaration", _declared(owner)))
        if label not in data.states[0] or bound.relation.mutable:
            return bound
        rows, boxes = data.states[0][label], bound.boxes
        if label not in data.partial:
            unknown = data.unknown.get(label, frozenset())
            owners = [[a for a in box[0].atoms if a in unknown or a not in self._named] for box in boxes]
            owners = [[atom for atom in each if str(atom)[0] != '"'] for each in owners]
            boxes = tuple(
                (Column(tuple(each)), *box[1:])
                for each, box in zip(owners, boxes, strict=True)
                if each and isinstance(owner, Field)
            )
        # Where the rows break a multiplicity, its constraint says so better than a bound could.
        unique = (
            at for at in bound.determined if len({row[:at] + row[at + 1 :] for row in rows}) == len(rows)
        )
        return bound._replace(lower=rows, boxes=boxes, determined=tuple(unique))

    def finished(self, problem: Problem, model: Model, values: Mapping[str, Node]) -> Problem:
        subsets = {sig.label: sig for sig in model.sigs if sig.subset_of}
        bounds = tuple(
            self.narrowed(subsets[bound.relation.name], bound) if bound.relation.name in subsets else bound
            for bound in problem.bounds
        )
        pins = [*self._overlaps(model, values), *self._pins(model, values)]
        return problem._replace(
            atoms=tuple(dict.fromkeys((*problem.atoms, *self._data.atoms))),
            bounds=bounds,
            constraints=(*self._strays, *pins, *problem.constraints),
        )

    def _overlaps(self, model: Model, values: Mapping[str, Node]) -> Iterator[Constraint]:
        members = self._data.members
        for sig in model.sigs:
            for one, other in combinations([child for child in sig.children if members.get(child.label)], 2):
                if not set(members[one.label]).isdisjoint(members[other.label]):
                    label = f"{one.label} and {other.label} share no atom"
                    yield Constraint(
                        apart(values[one.label], values[other.label]), sig.span, "declaration", label
                    )

    def _pins(self, model: Model, values: Mapping[str, Node]) -> Iterator[Constraint]:
        """What bounds cannot say: values in time, and those of signatures and fields that are derived."""
        data, length = self._data, len(self._data.states)
        # Two lassos of one length that agree for twice as long are the same.
        times = range(length if data.loop is None else 2 * length)
        entries: tuple[Sig | Field, ...] = (*model.sigs, *model.fields)
        for entry in entries:
            term, label = values[entry.label], entry.label
            if term.op is Op.RELATION and term.data.name == label and not entry.var:
                continue
            if not entry.var and (members := data.members.get(label)):
                within = make(Op.IN, build.constant(1, zip(members)), term)
                yield Constraint(
                    within, entry.span, "declaration", f"each {label} is in one of its extensions"
                )
                continue
            for time in times if term.timing or entry.var else (0,):
                loop = data.loop or 0
                state = data.states[time if time < length else loop + (time - loop) % (length - loop)]
                if label in state:
                    formula = self._as_given(
                        label, later(term, time), build.constant(term.arity, state[label])
                    )
                    yield Constraint(formula, entry.span, "declaration", f"{label} is as given")

    def _as_given(self, label: str, term: Node, rows: Node) -> Node:
        if label in self._data.partial:
            return make(Op.IN, rows, term)
        if unknown := self._data.unknown.get(label):
            left_open = make(Op.DOMAIN, build.constant(1, zip(sorted(unknown, key=str))), term)
            return make(Op.EQUAL, term, make(Op.UNION, rows, left_open))
        return make(Op.EQUAL, term, rows)


def _top(sig: Sig) -> Sig:
    return sig if sig.parent in (UNIV, None) else _top(sig.parent)


def _declared(owner: Field | Sig) -> str:
    if isinstance(owner, Field):
        return f"{owner.label} is declared as `{' '.join(owner.bound.span.text.split())}`"
    return f"{owner.label} is a subset of {' + '.join(parent.label for parent in owner.subset_of)}"


def _outside(rows: list[Row], boxes: tuple[Box, ...]) -> list[Row]:
    for box in boxes if rows else ():
        columns = [(set(column.atoms), column.integers) for column in box]
        rows = [
            row
            for row in rows
            if not all(
                a in atoms or (isinstance(a, int) and a in ints)
                for a, (atoms, ints) in zip(row, columns, strict=True)
            )
        ]
    return list(dict.fromkeys(rows))
