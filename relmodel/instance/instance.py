"""One answer to a command: the value of every signature and field, in each state."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NoReturn, TypeVar

from relmodel.instance.explanation import Reason
from relmodel.instance.schema import Schema

Atom = int | str
Row = tuple[Atom, ...]
Rows = frozenset[Row]
State = Mapping[str, Rows]

_Value = TypeVar("_Value")


class _Frozen(dict[str, _Value]):
    """A read-only mapping that, unlike MappingProxyType, can be pickled."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("an instance cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frozen, (dict(self),)


class Instance:
    """An atom is an int, a name such as `Person$0`, or a string's text between double quotes.

    Instances are equal when their states, loops and witnesses are.
    """

    schema: Schema
    atoms: Mapping[str, str]  # each named atom's most specific signature, in reading order
    states: tuple[State, ...]  # values by label; a static instance has one state
    loop: int | None  # the state that follows the last; None if static or stuck
    witnesses: Mapping[str, Rows]  # a run's parameters, and the variables that show why a formula holds
    events: tuple[tuple[str, ...], ...]  # for each state, the predicate calls that make the step from it
    marked: int | None  # the first state in which an invariant fails, or a run's goal is reached
    stuck: bool  # whether these states are a prefix that cannot go on for ever
    divides_by_zero: bool
    why: tuple[Reason, ...] = ()  # in a counterexample, why the claim is false

    def __init__(
        self,
        schema: Schema,
        atoms: Mapping[str, str],
        states: Iterable[State],
        loop: int | None = None,
        witnesses: Mapping[str, Rows] = {},
        events: tuple[tuple[str, ...], ...] = (),
        marked: int | None = None,
        stuck: bool = False,
        divides_by_zero: bool = False,
    ) -> None:
        vars(self).update(
            schema=schema,
            atoms=_Frozen(atoms),
            states=tuple(map(_Frozen, states)),
            loop=loop,
            witnesses=_Frozen(witnesses),
            events=events,
            marked=marked,
            stuck=stuck,
            divides_by_zero=divides_by_zero,
        )

    def explained(self, why: tuple[Reason, ...]) -> "Instance":
        """The same instance, with its reasons."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), why=why)
        return other

    @property
    def is_trace(self) -> bool:
        return self.loop is not None or self.stuck

    def state(self, time: int) -> State:
        """The state after `time` steps, going round the loop as often as that takes."""
        return self.states[self.position(time)]

    def position(self, time: int) -> int:
        """The index in `states` of the state after `time` steps."""
        if 0 <= time < len(self.states):
            return time
        if time < 0 or self.loop is None:
            raise IndexError(f"there is no state {time}: the states are 0 to {len(self.states) - 1}")
        return self.loop + (time - self.loop) % (len(self.states) - self.loop)

    def __getitem__(self, key: str | tuple[str, int]) -> Rows:
        """`instance["friends"]` is a signature, field or witness; `instance["friends", 2]` is in state 2."""
        name, time = (key, 0) if isinstance(key, str) else key
        state = self.state(time)
        try:
            return state[name if name in state else self.schema.label(name)]
        except KeyError:
            if name in self.witnesses:
                return self.witnesses[name]
            raise

    def ordered(self, rows: Iterable[Row]) -> list[Row]:
        """The rows in reading order: named atoms as in `atoms`, then integers, then strings."""
        ranks = self._ranks
        return sorted(
            rows, key=lambda row: [ranks.get(atom) or (1 + isinstance(atom, str), atom) for atom in row]
        )

    @cached_property
    def _ranks(self) -> Mapping[Atom, tuple[int, Atom]]:
        return {atom: (0, rank) for rank, atom in enumerate(self.atoms)}

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("an instance cannot be changed")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Instance):
            return NotImplemented
        return (self.states, self.loop, self.witnesses) == (other.states, other.loop, other.witnesses)

    def __hash__(self) -> int:
        return hash(tuple(frozenset(state.items()) for state in self.states))

    def __repr__(self) -> str:
        states = f" in {len(self.states)} states" if self.is_trace else ""
        return f"<Instance of {len(self.atoms)} atoms{states}>"
