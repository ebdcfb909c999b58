"""An instance in Alloy's XML format, which its visualiser and other tools read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise, product
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from relmodel.instance import Atom, Instance, Result, Row, State
from relmodel.views.gathering import GatheringReport
from relmodel.views.picture.view import lineage

_BUILT_IN = {"seq/Int": "Int", "Int": "univ", "String": "univ", "univ": None}
_UNLISTED = "unlisted"  # the signature of atoms that the schema leaves out, such as those of `sig$`
WIDEST = 10  # bits; Alloy's reader makes an atom of every integer
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # even as references


def as_xml(result: Result[Instance], instance: Instance) -> str:
    """A trace has one `<instance>` element for each state."""
    root, writer = Element("alloy", builddate="unknown"), _Writer(instance)
    header = _header(result, instance)
    for state in instance.states:
        writer.fill(SubElement(root, "instance", header), state)
    indent(root)
    written = _FORBIDDEN.sub(lambda found: ascii(found[0])[1:-1], tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{written}\n'


def bit_width(result: Result[Instance], instance: Instance) -> int:
    """The one that was searched, cut down as near to WIDEST as the instance's integers allow."""
    searched, integers = result.searched, _Writer(instance).integers
    width = (searched.integers.stop - 1).bit_length() + 1 if searched and searched.integers else 4
    needed = max((max(number, ~number).bit_length() + 1 for number in integers), default=1)
    return max(min(width, WIDEST), needed)


def _header(result: Result[Instance], instance: Instance) -> dict[str, str]:
    searched, length, width = result.searched, len(instance.states), bit_width(result, instance)
    sequence = searched.sequence if searched and searched.sequence is not None else 4
    least, most = searched.steps if searched and searched.steps else (-1, -1)
    header = {
        "bitwidth": width,
        "maxseq": min(sequence, 2 ** (width - 1) - 1),
        "mintrace": least,
        "maxtrace": most or length,
        "command": f"{result.kind.capitalize()} {result.name}",
        "filename": result.file,
        "tracelength": length,
        "looplength": length - (instance.loop or 0),
    }
    return {name: str(value) for name, value in header.items()}


class _Writer:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._lines = lineage(instance.schema)
        values = [rows for state in (*instance.states, instance.witnesses) for rows in state.values()]
        others = {atom for rows in values for row in rows for atom in row if atom not in instance.atoms}
        self.integers = [atom for atom in others if isinstance(atom, int)]
        self._strings = sorted(atom for atom in others if isinstance(atom, str) and atom.startswith('"'))
        self._unlisted = sorted(others.difference(self.integers, self._strings), key=str)
        self._ids = {label: str(id) for id, label in enumerate([*_BUILT_IN, _UNLISTED + "$", *self._lines])}

    def fill(self, element: Element, state: State) -> None:
        instance, ids = self._instance, self._ids
        fresh = map(str, count(len(ids)))
        for label, parent in _BUILT_IN.items():
            above = {"parentID": ids[parent]} if parent else {}
            entry = SubElement(element, "sig", {"label": label, "ID": ids[label], **above, "builtin": "yes"})
            self._atoms(entry, self._strings if label == "String" else ())
        if self._unlisted:
            hidden = {
                "label": _UNLISTED,
                "ID": ids[_UNLISTED + "$"],
                "parentID": ids["univ"],
                "private": "yes",
            }
            self._atoms(SubElement(element, "sig", hidden), self._unlisted)
        self._signatures(element, state)
        for field in instance.schema.fields:
            names = {"label": field.name, "ID": next(fresh), "parentID": ids[field.owner]}
            relation = SubElement(element, "field", names | _flags(var=field.var, private=field.private))
            self._relation(relation, state[field.label], product((field.owner,), *field.columns[1:]))
        for label in (sig.label for sig in instance.schema.signatures if sig.ordered and not sig.enum):
            self._ordering(element, label, instance.ordered(state[label]), fresh)
        for name, rows in instance.witnesses.items():
            types = dict.fromkeys(tuple(map(self._type, row)) for row in instance.ordered(rows))
            skolem = SubElement(element, "skolem", label=f"${name}", ID=next(fresh))
            self._relation(skolem, rows, types or [("univ",)])

    def _signatures(self, element: Element, state: State) -> None:
        """An atom is listed only under its most specific signature, and under subset signatures."""
        instance = self._instance
        for sig in instance.schema.signatures:
            label = sig.label if "/" in sig.label else f"this/{sig.label}"
            attributes = {"label": label, "ID": self._ids[sig.label]}
            if not sig.subset_of:
                attributes["parentID"] = self._id(sig.parent or "univ")
            attributes |= _flags(abstract=sig.abstract, enum=sig.enum, private=sig.private, var=sig.var)
            attributes |= {sig.multiplicity: "yes"} if sig.multiplicity else {}
            below = [state[child.label] for child in instance.schema.signatures if child.parent == sig.label]
            entry = SubElement(element, "sig", attributes)
            self._atoms(entry, [atom for (atom,) in instance.ordered(state[sig.label].difference(*below))])
            for parent in sig.subset_of:
                SubElement(entry, "type", ID=self._id(parent))

    def _ordering(self, element: Element, label: str, rows: Sequence[Row], fresh: Iterator[str]) -> None:
        """Alloy renumbers atoms, and without this helper would put Time$10 before Time$2."""
        helper = f"ordering{label}/Ord"
        id = self._ids[helper] = next(fresh)
        names = {"label": helper, "ID": id, "parentID": self._ids["univ"]}
        self._atoms(SubElement(element, "sig", names | _flags(one=True, private=True)), [f"{helper}$0"])
        links = [before + after for before, after in pairwise(rows)]
        for name, tails, columns in (("First", rows[:1], [label]), ("Next", links, [label, label])):
            field = SubElement(element, "field", label=name, ID=next(fresh), parentID=id, private="yes")
            self._relation(field, [(f"{helper}$0", *tail) for tail in tails], [(helper, *columns)])

    def _relation(self, element: Element, rows: Iterable[Row], types: Iterable[Sequence[str]]) -> None:
        for row in self._instance.ordered(rows):
            self._atoms(SubElement(element, "tuple"), row)
        for labels in types:
            entry = SubElement(element, "types")
            for label in labels:
                SubElement(entry, "type", ID=self._id(label))

    def _atoms(self, element: Element, atoms: Iterable[Atom]) -> None:
        for atom in atoms:
            bare = atom in self._instance.atoms and "$" not in str(atom)  # Alloy numbers every atom
            SubElement(element, "atom", label=f"{atom}$0" if bare else str(atom))

    def _type(self, atom: Atom) -> str:
        if isinstance(atom, int):
            return "Int"
        return (
            "String"
            if atom in self._strings
            else self._lines.get(self._instance.atoms.get(atom, ""), ("univ",))[-1]
        )

    def _id(self, label: str) -> str:
        return self._ids.get(label, self._ids["univ"])


def _flags(**flags: bool) -> dict[str, str]:
    return {name: "yes" for name, value in flags.items() if value}


class XmlReport(GatheringReport):
    def document(self, results: list[Result[Instance]]) -> bytes:
        found = [(result, instance) for result in results for instance in result.instances]
        if len(found) > 1:
            print(
                f"note: an XML file holds one instance, so this is the first of {len(found)}; "
                "choose a command with -c, or write them all with -o FOLDER/",
                file=self.err,
            )
        if not found:
            return b""
        if (width := bit_width(*found[0])) > WIDEST:
            print(
                f"note: this instance has integers of {width} bits, which may be too wide for Alloy",
                file=self.err,
            )
        return as_xml(*found[0]).encode()
