"""What a reader of an answer needs to know about the model, as plain data."""

from typing import NamedTuple


class SigEntry(NamedTuple):
    """A signature. `label` is unique, and names its value; `parent` and `subset_of` hold labels too."""

    label: str
    name: str
    parent: str | None  # None at top level and for a subset signature
    subset_of: tuple[str, ...]
    multiplicity: str | None
    abstract: bool
    enum: bool
    var: bool
    private: bool
    library: bool
    meta: bool


class FieldEntry(NamedTuple):
    """A field. `label` is `Sig.name`, and `columns` has the labels of the signatures in each column."""

    label: str
    name: str
    sig: str
    columns: tuple[tuple[str, ...], ...]
    seq: bool
    defined: bool
    var: bool
    private: bool
    library: bool
    meta: bool


class Order(NamedTuple):
    """An ordered signature. Field `first` ends in its first atom, and `next` in each atom and the next."""

    sig: str
    first: str
    next: str


class Size(NamedTuple):
    """How many atoms of a signature were searched. `implied` marks a number that says nothing new."""

    sig: str
    most: int
    exact: bool
    implied: bool


class Legend(NamedTuple):
    """`sigs` has parents before children. `strings` gives the text of each atom of `String`.

    `integers` is the range of `Int`, and `sequence` the most elements in a `seq`, if the model has one.
    `searched` words the sizes, as in "up to 3 Person, exactly 2 Book", but not `seq`, `Int` or steps.
    """

    sigs: tuple[SigEntry, ...]
    fields: tuple[FieldEntry, ...]
    orders: tuple[Order, ...]
    strings: tuple[tuple[str, str], ...]
    sizes: tuple[Size, ...]
    searched: str
    width: int
    integers: range
    integers_matter: bool
    wraps: bool
    sequence: int | None
    given: frozenset[str] = frozenset()  # the atoms of given data, which keep their names
