"""One instance of a module: what it declares, what it opens, and so what a name in it can mean."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from relmodel.model import INT, NONE, SEQ_INT, STRING, UNIV, Claim, Field, Function, Sig, Type
from relmodel.source import ModelError
from relmodel.syntax import tree
from relmodel.typecheck import wording
from relmodel.typecheck.namesakes import Namesakes
from relmodel.typecheck.report import already_reported

CONSTANTS = {sig.name: sig for sig in (UNIV, NONE, INT, SEQ_INT, STRING)}
_FEW_MEANINGS = 16  # of one name; up to this many, an error can list them all


class Routine:
    """A function or predicate as written. Those of built-in modules are checked only once they are named."""

    def __init__(self, written: tree.Function, module: Namespace) -> None:
        self.written = written
        self.module = module
        self.private = written.private
        self.function: Function | None = None


class Macro(NamedTuple):
    written: tree.Macro
    module: Namespace
    private: bool


class Broken(NamedTuple):
    """Stands in for a declaration that was refused, so that its uses are not reported as well."""

    private: bool = False


Member = Sig | Field | Routine | Macro | Broken


class Namespace:
    """`prefix` is the chain of aliases that first led here from the root, such as `shelf/inner/`."""

    def __init__(self, written: tree.Module, path: str, prefix: str, library: bool) -> None:
        self.written = written
        self.path = path
        self.prefix = prefix
        self.library = library
        self.parameters: dict[str, Sig] = {}
        self.members: dict[str, list[Member]] = {}
        self.assertions: dict[str, Claim | None] = {}  # None if it was refused
        self.opened: list[tuple[Namespace, bool]] = []  # each with whether the `open` is private
        self.aliases: dict[str, tuple[Namespace, bool]] = {}
        self.sigs: list[tuple[Sig, tree.Sig]] = []
        self._indexes: dict[tuple[str, int], tuple[Namesakes, list[Member]]] = {}

    def declare(self, name: str, member: Member) -> None:
        self.members.setdefault(name, []).append(member)

    def reachable(self, through_private: bool = False) -> list[Namespace]:
        """This module, then those whose public names it sees."""
        found = [self]
        for module in found:
            for other, private in module.opened:
                if other not in found and (module is self or through_private or not private):
                    found.append(other)
        return found

    @cached_property
    def visible(self) -> list[Namespace]:
        """`reachable`, for use once every module is loaded."""
        return self.reachable()

    def follow(self, name: str) -> tuple[Namespace | None, str]:
        """Split a qualified name into the module that its aliases lead to, and its last part."""
        *aliases, last = name.removeprefix("this/").split("/")
        module = self
        for alias in aliases:
            if alias not in module.aliases or (module is not self and module.aliases[alias][1]):
                return None, last
            module = module.aliases[alias][0]
        return module, last

    def lookup(self, name: str, among: list[Namespace] | None = None) -> list[Member]:
        """Everything visible here under `name`. `alias/x` prefers that module's own x, and fields last."""
        if name in CONSTANTS:
            return [CONSTANTS[name]]
        if "/" not in name:
            return self._declared(name, among or self.visible)
        owner, name = self.follow(name)
        if owner is None:
            return []
        found = self._declared(name, [owner]) or self._declared(name, owner.reachable())
        return [member for member in found if not isinstance(member, Field)] or found

    def lookup_after(self, name: str, left: Type) -> list[Member]:
        """`lookup` for the `name` of `left.name`, less the fields that cannot affect the choice."""
        # Fields are still being declared while the first of them are used.
        key = name, sum(len(module.members.get(name, ())) for module in self.visible)
        if key[1] <= _FEW_MEANINGS:
            return self.lookup(name)
        if key not in self._indexes:
            members = self.lookup(name)
            fields = Namesakes(member for member in members if isinstance(member, Field))
            self._indexes[key] = fields, [member for member in members if not isinstance(member, Field)]
        fields, others = self._indexes[key]
        return [*fields.after(p[-1] for p in left if p), *others]

    def _declared(self, name: str, modules: list[Namespace]) -> list[Member]:
        found = [
            member
            for module in modules
            for member in module.members.get(name, ())
            if module is self or not member.private
        ]
        if name in self.parameters and self in modules and self.parameters[name] not in found:
            found.append(self.parameters[name])
        return found

    def find_sig(self, name: tree.Name, among: list[Namespace] | None = None) -> Sig:
        """The one signature called `name`, where nothing but a signature may stand."""
        found = self.lookup(name.text, among)
        sigs = [member for member in found if isinstance(member, Sig)]
        if len(sigs) == 1:
            return sigs[0]
        if sigs:
            spellings = wording.listing((f"`{self.qualified(sig.name, sig)}`" for sig in sigs), "or")
            message = f"`{name.text}` is ambiguous: {len(sigs)} signatures have that name"
            raise ModelError.at(name.span, message, f"write {spellings}")
        if Broken() in found:
            raise already_reported()
        known = [n for n, member in self.entries() if isinstance(member, Sig)] + ["Int", "String", "univ"]
        hint = wording.did_you_mean(name.text, known) or f"declare it with `sig {name.text} {{}}`"
        raise self.hidden(name) or ModelError.at(name.span, f"there is no signature `{name.text}`", hint)

    def entries(self) -> Iterator[tuple[str, Member]]:
        """Every visible declaration with its name."""
        yield from self.parameters.items()
        for module in self.reachable():
            for name, members in module.members.items():
                yield from ((name, member) for member in members if module is self or not member.private)

    def qualified(self, name: str, member: Member | Function) -> str:
        """A spelling of `name` that means `member` alone among the modules."""
        routes = [(self, "")]
        for module, route in routes:
            declared = [m.function if isinstance(m, Routine) else m for m in module.members.get(name, ())]
            if member in declared:
                return (route or "this/") + name
            seen = [other for other, _ in routes]
            routes += [
                (other, f"{route}{a}/") for a, (other, _) in module.aliases.items() if other not in seen
            ]
        return name

    def hidden(self, name: tree.Name) -> ModelError | None:
        """The error for a name that fails because of privacy or of an unknown alias."""
        owner, last = self.follow(name.text)
        if owner is None:
            route = name.text.rpartition("/")[0]
            aliases = wording.listing(f"`{alias}`" for alias in self.aliases or ["this"])
            hint = wording.did_you_mean(route, self.aliases) or f"the modules opened here are {aliases}"
            hint += "; to divide, write `div[a, b]`" * (not self.lookup(last) or " " in name.span.text)
            return ModelError.at(name.span, f"no module is opened as `{route}`", hint)
        for module in [owner] if "/" in name.text else self.reachable(through_private=True):
            for member in module.members.get(last, ()):
                if module is not self and member.private:
                    what = {Sig: "the signature ", Field: "the field "}.get(type(member), "")
                    return ModelError.at(name.span, f"{what}`{last}` is private to {module.path}")
                if module not in self.reachable():
                    message = f"`{last}` belongs to {module.path}, which another module opens privately"
                    return ModelError.at(name.span, message, f"add `open {module.path}`")
        return None
