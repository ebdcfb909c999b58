"""Writes the legend: the model's signatures, fields and orders, and the sizes that were searched."""

from collections.abc import Mapping, Sequence

from relmodel.lower.atoms import Share
from relmodel.lower.legend import FieldEntry, SigEntry, Size
from relmodel.lower.scopes import Sizes
from relmodel.model import UNIV, Field, Sig


def sig_entry(sig: Sig) -> SigEntry:
    return SigEntry(
        label=sig.label,
        name=sig.name,
        parent=sig.parent.label if sig.parent and sig.parent is not UNIV else None,
        subset_of=tuple(parent.label for parent in sig.subset_of),
        multiplicity=sig.multiplicity,
        abstract=sig.abstract,
        enum=sig.enum,
        var=sig.var,
        private=sig.private,
        library=sig.library,
        meta=sig.meta,
    )


def field_entry(field: Field) -> FieldEntry:
    columns = zip(*field.type, strict=True)
    return FieldEntry(
        label=field.label,
        name=field.name,
        sig=field.sig.label,
        columns=tuple(tuple(dict.fromkeys(sig.label for sig in column)) for column in columns),
        seq=field.bound.op == "seq",
        defined=field.defined,
        var=field.var,
        private=field.private,
        library=field.sig.library,
        meta=field.sig.meta,
    )


def size_entries(sizes: Sizes, shares: Mapping[Sig, Share]) -> list[Size]:
    most = {sig: min(size, len(shares[sig].possible)) for sig, size in sizes.most.items()}

    def implied(sig: Sig) -> bool:
        if sig.meta or sig.enum or (sig.multiplicity in ("one", "lone") and not sig.var and most[sig] == 1):
            return True
        if sig.abstract and sig.children and all(child.multiplicity == "one" for child in sig.children):
            return not sig.var
        if sig in sizes.exact or sig in sizes.listed:
            return False
        if sig.parent is UNIV:
            return (
                sig.abstract and bool(sig.children) and all(child in sizes.listed for child in sig.children)
            )
        return sig.parent in sizes.most and sizes.most[sig] >= sizes.most[sig.parent]

    return [Size(sig.label, most[sig], sig in sizes.exact, implied(sig)) for sig in most]


def searched(sizes: Sequence[Size]) -> str:
    """Such as "up to 3 Person, 2 Book, exactly 4 Day". Empty if the model leaves no size open."""
    parts = []
    for exact, opening in ((False, "up to "), (True, "exactly ")):
        if group := [f"{size.most} {size.sig}" for size in sizes if size.exact == exact and not size.implied]:
            parts.append(opening + (", exactly " if exact else ", ").join(group))

    return ", ".join(parts)
