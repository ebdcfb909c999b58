"""Fields that share a name, indexed by their owners, so that a use need not look at them all."""

from collections.abc import Iterable

from relmodel.model import NONE, Field, Sig
from relmodel.typecheck.algebra import ancestors


class Namesakes:
    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self._places: dict[Field, int] = {}
        self._at: dict[Sig, list[Field]] = {}
        self._below: dict[Sig, list[Field]] = {}
        self._shapes: dict[int, list[Field]] = {}
        for field in fields:
            self.add(field)

    def add(self, field: Field) -> None:
        self._places[field] = len(self._places)
        self._shapes.setdefault(len(field.type[0]), []).append(field)
        for (owner,) in field.sig.type:
            self._at.setdefault(owner, []).append(field)
            for ancestor in ancestors(owner):
                self._below.setdefault(ancestor, []).append(field)

    def meeting(self, sigs: Iterable[Sig]) -> list[Field]:
        """Those whose owner can share an atom with one of `sigs`, in the order of their declaration."""
        found: set[Field] = set()
        for sig in set(sigs) - {NONE}:
            found.update(self._below.get(sig, ()), *(self._at.get(up, ()) for up in [sig, *ancestors(sig)]))
        return sorted(found, key=self._places.__getitem__)

    def after(self, sigs: Iterable[Sig]) -> list[Field]:
        """Those that matter in a join from `sigs`.

        The rest all give nothing, and two of an arity are as ambiguous as any greater number.
        """
        found = set(self.meeting(sigs))
        for fields in self._shapes.values():
            found.update([field for field in fields[: len(found) + 2] if field not in found][:2])
        return sorted(found, key=self._places.__getitem__)
