"""The kernel's one kind of term: a formula, a set of tuples or an exact integer.

Nodes are hash-consed, so equal terms are one object and a term is a DAG. Walk it with a memo.
"""

from enum import IntEnum, auto
from typing import Any, NamedTuple, cast
from weakref import WeakValueDictionary

Atom = int | str
Row = tuple[Atom, ...]

FORMULA = 0  # the `arity` of a formula
NUMBER = -1  # the `arity` of an integer term


class Op(IntEnum):
    """A binder's args are (variable, domain, body). The domain is read in the current state."""

    # Formulas
    AND = auto()  # any number of args; true with none
    OR = auto()  # any number of args; false with none
    NOT = auto()
    IFF = auto()
    IN = auto()
    EQUAL = auto()
    SOME = auto()
    LONE = auto()
    ONE = auto()
    LESS = auto()  # two numbers
    SAME = auto()  # two numbers
    ALL = auto()  # binder over the atoms of a unary domain
    EXISTS = auto()  # binder over the atoms of a unary domain
    CHOOSE = auto()  # means EXISTS; a pass puts it where a fresh witness may replace the expansion
    SOME_SET = auto()  # existential binder over the subsets of a domain of any arity
    AFTER = auto()
    ALWAYS = auto()
    EVENTUALLY = auto()
    UNTIL = auto()
    RELEASES = auto()
    BEFORE = auto()
    SINCE = auto()

    # Sets of tuples
    RELATION = auto()  # data: Relation
    VARIABLE = auto()  # data: Variable
    CONSTANT = auto()  # data: (arity, rows); a row may hold any integer
    INTEGERS = auto()  # data: a range, perhaps far too wide to list
    SUCCESSOR = auto()  # data: a range; the pairs (i, i + 1) inside it
    IDENTITY = auto()  # the pairs (a, a) over a unary set
    SINGLETON = auto()  # the set that holds one number, however large
    UNION = auto()  # two or more args
    INTERSECT = auto()
    DIFFERENCE = auto()
    OVERRIDE = auto()
    PRODUCT = auto()
    JOIN = auto()
    DOMAIN = auto()  # (set, relation): set <: relation
    RANGE = auto()  # (relation, set): relation :> set
    TRANSPOSE = auto()
    CLOSURE = auto()
    CLOSURE_ABOVE = auto()  # means CLOSURE; a pass puts it where any larger set is harder to satisfy
    COMPREHENSION = auto()  # binder: each atom, if the body is a formula that holds, or times a body set

    # Sets or numbers, as the last arg is
    IF = auto()  # (formula, then, otherwise)
    PRIME = auto()  # the arg in the next state

    # Exact integers
    LITERAL = auto()  # data: int
    COUNT = auto()
    SUM = auto()  # of the integers in a unary set
    SUM_OVER = auto()  # binder
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()  # towards zero; x / 0 is 0
    REMAINDER = auto()  # has the dividend's sign; x % 0 is x
    SHIFT_LEFT = auto()  # floor(x * 2**n), for n of either sign
    SHIFT_RIGHT = auto()  # floor(x / 2**n), for n of either sign
    WRAP = auto()  # data: width; the arg in two's complement
    UNSIGNED = auto()  # data: width; the arg modulo 2**width


BINDERS = frozenset({Op.ALL, Op.EXISTS, Op.CHOOSE, Op.SOME_SET, Op.COMPREHENSION, Op.SUM_OVER})
FUTURE = frozenset({Op.ALWAYS, Op.EVENTUALLY, Op.UNTIL, Op.RELEASES})
PAST = frozenset({Op.BEFORE, Op.SINCE})
STEP = frozenset({Op.AFTER, Op.PRIME})
TEMPORAL = FUTURE | PAST | STEP


class Relation(NamedTuple):
    """What the solver chooses a value for. Names are unique in a problem."""

    name: str
    arity: int
    mutable: bool = False


class Variable(NamedTuple):
    """A bound name. It keeps its value from state to state, and an inner binder may shadow it."""

    serial: int
    name: str
    arity: int = 1


class Timing(NamedTuple):
    """How a term that depends on the state does so."""

    ahead: int  # the deepest nesting of primes and `after`
    past: int  # the deepest nesting of past operators
    future: bool  # whether it looks arbitrarily far ahead

    @property
    def local(self) -> bool:
        """Whether the current state and the next `ahead` ones settle the value."""
        return not (self.past or self.future)


class Node:
    """`free` holds the VARIABLE nodes that are not bound inside; `timing` is None for a static term."""

    __slots__ = ("__weakref__", "args", "arity", "data", "free", "op", "timing")
    __match_args__ = ("op", "args", "data")

    op: Op
    args: tuple["Node", ...]
    data: Any
    arity: int
    free: frozenset["Node"]
    timing: Timing | None

    def __new__(cls, op: Op, args: tuple["Node", ...] = (), data: Any = None) -> "Node":
        key = (op, args, data)
        if (node := _LIVE.get(key)) is None:
            node = super().__new__(cls)
            node.op, node.args, node.data = key
            node.arity = _arity(op, args, data)
            node.free = _free(node)
            node.timing = _timing(op, args, data)
            node = _LIVE.setdefault(key, node)
        return node

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op in (Op.RELATION, Op.VARIABLE):
            return cast(str, self.data.name)
        parts = [self.op.name.lower(), *map(repr, self.args)]
        return f"({' '.join(parts)})" if self.data is None else f"({' '.join(parts)} {self.data})"

    def with_args(self, args: tuple["Node", ...]) -> "Node":
        return self if args == self.args else Node(self.op, args, self.data)


# Weak, so it is no cache: a node lives only as long as its problem does.
_LIVE: WeakValueDictionary[tuple[Op, tuple[Node, ...], Any], Node] = WeakValueDictionary()
_CLOSED: frozenset[Node] = frozenset()
_NOW = Timing(0, 0, False)


def _arity(op: Op, args: tuple[Node, ...], data: Any) -> int:
    if op < Op.RELATION:
        return FORMULA
    if op >= Op.LITERAL:
        return NUMBER
    match op:
        case Op.JOIN:
            return args[0].arity + args[1].arity - 2
        case Op.RELATION | Op.VARIABLE:
            return cast(int, data.arity)
        case Op.PRODUCT:
            return args[0].arity + args[1].arity
        case Op.CONSTANT:
            return cast(int, data[0])
        case Op.INTEGERS | Op.SINGLETON:
            return 1
        case Op.SUCCESSOR | Op.IDENTITY:
            return 2
        case Op.COMPREHENSION:
            return 1 + args[2].arity
        case Op.RANGE:
            return args[0].arity
    return args[-1].arity


def _free(node: Node) -> frozenset[Node]:
    if node.op is Op.VARIABLE:
        return frozenset((node,))
    if node.op in BINDERS:
        variable, domain, body = node.args
        return domain.free | (body.free - {variable})
    free = _CLOSED
    for arg in node.args:
        if not arg.free <= free:
            free = free | arg.free if free else arg.free
    return free


def _timing(op: Op, args: tuple[Node, ...], data: Any) -> Timing | None:
    if op is Op.RELATION:
        return _NOW if data.mutable else None
    parts = [arg.timing for arg in args if arg.timing]
    if not parts and op not in TEMPORAL:
        return None
    ahead, past, future = map(max, zip(_NOW, *parts, strict=True))
    return Timing(ahead + (op in STEP), past + (op in PAST), bool(future) or op in FUTURE)


TRUE = Node(Op.AND)
FALSE = Node(Op.OR)
