"""What a model declares, as far as a reader of its instances needs to know."""

from typing import NamedTuple


class Signature(NamedTuple):
    """`label` is unique in the model, and is how other entries and an instance's states refer to it."""

    label: str
    parent: str | None = None  # None at top level and for a subset signature
    subset_of: tuple[str, ...] = ()
    multiplicity: str | None = None  # one, lone or some
    abstract: bool = False
    enum: bool = False
    ordered: bool = False
    var: bool = False
    private: bool = False
    library: bool = False  # declared in a built-in `util` module


class Field(NamedTuple):
    """`label` is `Sig.name`. `columns` has the signatures that each column may hold, the owner first."""

    label: str
    name: str
    owner: str
    columns: tuple[tuple[str, ...], ...]
    multiplicity: str = "set"  # of the last column: one, lone, some, set or seq
    declared: str = ""  # the bound as written, such as `Name -> lone Address`
    defined: bool = False
    var: bool = False
    private: bool = False
    library: bool = False


class Schema(NamedTuple):
    """Parents come before children. Meta signatures and the workings of `util` modules are left out."""

    signatures: tuple[Signature, ...] = ()
    fields: tuple[Field, ...] = ()

    @property
    def entries(self) -> tuple[Signature | Field, ...]:
        return (*self.signatures, *self.fields)

    def short_names(self) -> dict[str, str]:
        """For each label, the shortest name that means nothing else."""
        names = {signature.label: signature.label for signature in self.signatures}
        uses = dict.fromkeys(names, 1)
        for field in self.fields:
            uses[field.name] = uses.get(field.name, 0) + 1
        return names | {
            field.label: field.name if uses[field.name] == 1 else field.label for field in self.fields
        }

    def label(self, name: str) -> str:
        """The label that `name` is, or is short for."""
        short = self.short_names()
        meant = [name] if name in short else [field.label for field in self.fields if field.name == name]
        if len(meant) == 1:
            return meant[0]
        if meant:
            raise KeyError(f"{name!r} could be {' or '.join(meant)}")
        raise KeyError(f"{name!r} is not a signature or field; there are {', '.join(short.values())}")
