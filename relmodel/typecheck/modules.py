"""Follows the `open`s: finds each file, and makes one instance of it per list of arguments."""

import os
from collections.abc import Callable

from relmodel import stdlib
from relmodel.model import NONE, Sig
from relmodel.source import ModelError, Source, Span
from relmodel.syntax import parse, tree
from relmodel.typecheck import hierarchy, wording
from relmodel.typecheck.namespace import Namespace
from relmodel.typecheck.report import Report

_SUFFIXES = (".rm", ".als", ".md")
_MOST_INSTANCES = 2000


class Loader:
    """Loads a root module. `modules` then holds every instance, the root first, with its signatures named."""

    def __init__(self, source: Source, read: Callable[[str], Source], report: Report) -> None:
        self.read = read
        self.report = report
        self.modules: list[Namespace] = []
        self.exact: list[tuple[Sig, Span]] = []
        self._parsed: dict[str, tree.Module] = {}
        self._instances: dict[tuple[str, tuple[Sig, ...]], Namespace] = {}
        self._opening: list[str] = []
        root = Namespace(parse(source), "", "", library=False)
        for name, exactly in root.written.params:
            with report:
                sig = hierarchy.declare_parameter(root, name)
                self.exact += [(sig, name.span)] * exactly
        self._fill(root, os.path.realpath(source.name))

    def _fill(self, module: Namespace, identity: str) -> None:
        self.modules.append(module)
        hierarchy.declare_sigs(module, self.report)
        self._opening.append(identity)
        # An argument may be declared by a module that is opened further down.
        waiting = _with_aliases([*module.written.opens, *_implied_opens(module.written)])
        waiting.sort(key=lambda opening: bool(opening.args))
        while waiting:
            among = module.reachable()
            ready = (o for o in waiting if all(module.lookup(arg.text, among) for arg in o.args))
            opening = next(ready, waiting[0])
            waiting.remove(opening)
            with self.report:
                self._open(module, opening, tuple(module.find_sig(arg, among) for arg in opening.args))
        self._opening.pop()

    def _open(self, opener: Namespace, opening: tree.Open, arguments: tuple[Sig, ...]) -> None:
        path = opening.path.text
        file = None if opener.library else self._find_file(opener.written, opening.path)
        identity = os.path.realpath(file.name) if file else path
        if identity in self._opening:
            if opening.span.end == 0:  # an implied `open`, in a copy of that very module
                return
            message = f"opening {path} here makes a cycle: a module cannot open itself, even through others"
            raise ModelError.at(opening.span, message, "move what they share into a module of its own")
        if identity not in self._parsed:
            self._parsed[identity] = parse(file or _built_in(opener.written, opening.path))
        written = self._parsed[identity]
        _check_arguments(opening, written, arguments)
        alias = opening.alias.text if opening.alias else ""
        module = self._instances.get((identity, arguments))
        if module is None:
            if len(self.modules) >= _MOST_INSTANCES:
                raise ModelError.at(opening.span, f"more than {_MOST_INSTANCES} copies of modules are opened")
            label = alias or f"{os.path.basename(path)}[{','.join(sig.name for sig in arguments)}]"
            module = Namespace(written, path, f"{opener.prefix}{label.removesuffix('[]')}/", library=not file)
            self._instances[identity, arguments] = module
            for (name, exactly), sig in zip(written.params, arguments, strict=True):
                hierarchy.refuse_duplicate(module, name)
                module.parameters[name.text] = sig
                self.exact += [(sig, opening.span)] * exactly
            self._fill(module, identity)
        opener.opened.append((module, opening.private))
        if opening.alias and opener.aliases.setdefault(alias, (module, opening.private))[0] is not module:
            message = f"two different modules are opened as `{alias}`"
            raise ModelError.at(opening.alias.span, message, "give each its own name after `as`")

    def _find_file(self, opener: tree.Module, path: tree.Name) -> Source | None:
        stem = _stem(opener, path.text)
        for file in (stem + suffix for suffix in _SUFFIXES):
            try:
                return self.read(file)
            except OSError as error:
                if os.path.isfile(file):
                    raise ModelError.at(path.span, f"cannot read {file}: {error.strerror}") from None
        return None


def _implied_opens(module: tree.Module) -> list[tree.Open]:
    start = Span(module.source, 0, 0)
    opens = [tree.Open(tree.Name("util/integer", start), (), None, False, start)]
    if module.uses_seq:
        opens.append(tree.Open(tree.Name("util/sequniv", start), (), tree.Name("seq", start), False, start))
    for enum in module.paragraphs:
        if isinstance(enum, tree.Enum):
            own = tree.Name(f"this/{enum.name.text}", enum.name.span)
            opens.append(
                tree.Open(tree.Name("util/ordering", enum.span), (own,), None, enum.private, enum.span)
            )
    return opens


def _with_aliases(opens: list[tree.Open]) -> list[tree.Open]:
    """Give each `open` without an alias the last part of its path, if that is still free."""
    taken = {opening.alias.text for opening in opens if opening.alias}
    named = []
    for opening in opens:
        default = opening.path.text.rpartition("/")[2]
        if opening.alias is None and default not in taken:
            taken.add(default)
            opening = opening._replace(alias=tree.Name(default, opening.path.span))
        named.append(opening)
    return named


def _stem(opener: tree.Module, path: str) -> str:
    """Where `path` is, without a suffix. A file that calls itself `a/b/c` lies two folders below the root."""
    own = opener.path.text.split("/")[:-1] if opener.path and not path.startswith("../") else []
    parts = path.split("/")
    while own and len(parts) > 1 and own[0] == parts[0]:
        del own[0], parts[0]
    return os.path.normpath(os.path.join(os.path.dirname(opener.source.name), *[".."] * len(own), *parts))


def _built_in(opener: tree.Module, path: tree.Name) -> Source:
    source = stdlib.find(path.text)
    if source is None:
        stem = _stem(opener, path.text)
        hint = wording.did_you_mean(path.text, stdlib.names()) or f"looked for {stem}.rm and {stem}.als"
        raise ModelError.at(path.span, f"there is no module {path.text}", hint)
    return source


def _check_arguments(opening: tree.Open, module: tree.Module, arguments: tuple[Sig, ...]) -> None:
    path = opening.path.text
    if len(arguments) != len(module.params):
        names = ", ".join(name.text for name, _ in module.params)
        message = f"{path} {wording.takes(len(module.params), len(arguments), 'signature')}"
        hint = f"write `open {path}[{names}]` with your own signatures" if names else f"write `open {path}`"
        raise ModelError.at(opening.span, message, hint)
    if NONE in arguments:
        raise ModelError.at(opening.span, "`none` cannot be the argument of a module")
