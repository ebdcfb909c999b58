"""What each line at the REPL does. A line that starts with none of its words is an expression."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TextIO

from relmodel.api.instance import Instance
from relmodel.api.model import Command, Model, Undecided, load
from relmodel.api.options import OptionError
from relmodel.api.subject import Turn
from relmodel.api.tour import Tour
from relmodel.cli.session import fault_message
from relmodel.source import Diagnostic, ModelError
from relmodel.source.render import printable
from relmodel.views.report import complaint, explain
from relmodel.views.terminal import palette_for
from relmodel.views.text import TextReport
from relmodel.views.wording import noun_for

# Each word, what may follow it, and what it does. The method `_word` does that.
_WORDS = {
    "commands": ("", "list the model's commands"),
    "use": ("COMMAND", "execute one of them, by its name or index"),
    "run": ("...", "the same, or a new command: `run { some Book } for 5`"),
    "check": ("...", "likewise: `check { lone Book }`"),
    "next": ("", "the next instance"),
    "back": ("", "the one before"),
    "show": ("", "this instance again"),
    "require": ("[FORMULA]", "start again, with instances in which this holds too; alone, list those"),
    "drop": ("", "stop requiring the latest formula"),
    "scope": ("[TEXT]", "start again in another scope, such as `5 but 2 Book`; alone, the written one"),
    "by": ("[NAMES]", "start again, telling instances apart by these names only; alone, by all"),
    "state": ("[N]", "in a trace, go to a state; expressions are evaluated there"),
    "step": ("[N]", "go one state on, or N; `step -1` goes back"),
    "config": ("", "a trace with another configuration"),
    "init": ("", "a trace with another first state"),
    "path": ("", "another trace of this configuration"),
    "fork": ("[N]", "a trace that takes another step from this state, or from state N"),
    "rm": ("[NAME]", "this instance as a predicate"),
    "reload": ("", "read the file again"),
    "help": ("", "this list"),
    "quit": ("", "leave; so does Ctrl-D"),
}
_ALIASES = {"exit": "quit", "?": "help"}
_KEYWORDS = "all some no one lone disj sum let in and or not implies iff always eventually univ iden none"


class Shell:
    """A change that is refused or interrupted leaves everything as it was."""

    def __init__(self, path: str, options: Mapping[str, Any], out: TextIO) -> None:
        self.finished = False
        self.can_reload = os.path.isfile(path)
        self._file, self._out = path, out
        self._options: dict[str, Any] = {**options, "require": ()}
        self._model: Model | None = None
        self._command: Command | None = None
        self._typed_in = ""  # the command's text, if it is not one of the file's
        self._tour: Tour | None = None
        self._time = 0

    @property
    def prompt(self) -> str:
        if not (self._command and self._tour):
            return "relmodel> "
        instance = self._tour.current
        place = (f" {self._tour.number}" if instance else "") + f", state {self._time}" * bool(
            instance and instance.is_trace
        )
        return f"{printable(self._command.name)}{place}> "

    def start(self, pattern: str | None) -> bool:
        """Whether the file could be read."""
        self._guarded(lambda: self._open(pattern))
        return self._model is not None

    def obey(self, line: str) -> None:
        line = line.strip()
        word, rest = (*line.removeprefix(":").split(None, 1), "", "")[:2]
        word = _ALIASES.get(word, word)
        # `next.next`, `next = prev` and `state in Open` are about the model's own names.
        continues = re.match(r"[.+&=<>!\[]|-(?!\d)|(in|not)\b", rest) and word != "require"
        if word in _WORDS and (line.startswith(":") or not (continues or (rest and not _WORDS[word][0]))):
            action = getattr(self, f"_{word}")
            self._guarded(lambda: action(rest) if _WORDS[word][0] else action())
        elif line:
            self._guarded(lambda: self._evaluate(line))
        self._out.flush()

    def vocabulary(self, before: Sequence[str]) -> list[str]:
        """What may be typed after these words."""
        words = [] if before else [*_WORDS, *(f":{word}" for word in _WORDS)]
        if self._model is None:
            return words
        verb = before[0].removeprefix(":") if len(before) == 1 else ""
        if verb in ("use", "run", "check"):
            words += dict.fromkeys(command.name for command in self._model.commands)
        if verb == "use":
            return words
        typed, instance = self._model.typed, self._tour and self._tour.current
        words += [sig.label for sig in typed.sigs if not (sig.library and sig.private)]
        words += [field.name for field in typed.fields if not field.sig.library]
        words += [function.name for function in typed.functions]
        words += [*instance.witnesses, *instance.atoms] if instance else []
        return [word for word in dict.fromkeys([*words, *_KEYWORDS.split()]) if word.isprintable()]

    def close(self) -> None:
        if self._tour:
            self._tour.close()

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except ModelError as refusal:
            self._tell(*refusal.diagnostics)
        except (OptionError, Undecided, IndexError) as refusal:
            self._tell(complaint("", str(refusal)))
        except KeyboardInterrupt:
            self._say("\nInterrupted.")
        except BrokenPipeError:
            raise
        except OSError as error:
            self._tell(complaint("", f"cannot read `{error.filename}`: {error.strerror}"))
        except Exception as error:
            self._tell(complaint("", fault_message(error)))

    def _open(self, pattern: str | None) -> None:
        model = self._model = load(self._file)
        self._tell(*model.warnings)
        if pattern is None and len(model.commands) > 1:
            self._commands()
            self._say("Choose one with `use`. `help` lists all else.")
        else:
            self._use(pattern or "0")

    def _reload(self) -> None:
        if self._command is None:
            self._open(None)
            return
        model = load(self._file)
        self._tell(*model.warnings)
        alike = [command for command in model.commands if command.name == self._command.name]
        self._model, index = model, self._command.index
        if self._typed_in:
            self._restart(self._typed_in)
        elif alike:
            self._restart(min(alike, key=lambda command: abs(command.index - index)))
        else:
            self.close()
            self._command = self._tour = None
            self._commands()

    def _commands(self) -> None:
        for index, kind, name, _, scope, _ in self._loaded().commands:
            self._say(printable(f"{index:>3}  {kind:<5}  {name}{scope and '  for '}{scope}"))

    def _use(self, pattern: str) -> None:
        if pattern:
            self._restart(self._loaded().command(pattern), require=())
        else:
            self._commands()

    def _run(self, rest: str, kind: str = "run") -> None:
        model, (name, _, scope) = self._loaded(), rest.partition(" for ")
        if not (name.isdecimal() or any(each.matches(name) for each in model.commands)) and rest:
            self._restart(f"{kind} {rest}", require=(), scope=None)
        elif scope:
            self._restart(model.command(name), require=(), scope=scope)
        else:
            self._use(rest)

    def _check(self, rest: str) -> None:
        self._run(rest, "check")

    def _require(self, formula: str) -> None:
        required = self._options["require"]
        if not formula:
            self._say("\n".join(map(printable, required)) or "Nothing is required.")
        elif re.search(r"\w\$\d", formula):
            raise OptionError("atoms are named afresh in each instance; say `some x: Sig | ...` instead")
        else:
            self._restart(self._chosen(), require=(*required, formula))

    def _drop(self) -> None:
        self._restart(self._chosen(), require=self._options["require"][:-1])

    def _scope(self, text: str) -> None:
        self._restart(self._chosen(), scope=text or None)

    def _by(self, names: str) -> None:
        self._restart(self._chosen(), by=names)

    def _restart(self, chosen: Command | str, **changes: Any) -> None:
        options, typed_in = self._options | changes, chosen if isinstance(chosen, str) else ""
        model = self._loaded().extended(typed_in) if typed_in else self._loaded()
        command = model.commands[-1] if isinstance(chosen, str) else chosen
        tour = Tour(model, command, **options)
        with suppress(Undecided):  # the result says so
            tour.next()
        self.close()
        self._options, self._command, self._tour, self._time = options, command, tour, 0
        self._typed_in = typed_in
        self._tell(*tour.result.diagnostics)
        self._show()
        if options["require"] and not tour.current:
            self._say("`drop` takes back the latest `require`.")

    def _next(self) -> None:
        self._arrive(self._touring().next(), f"There is no further {noun_for(self._touring().result)}.")

    def _back(self) -> None:
        self._arrive(self._touring().back(), "There is none before this one.")

    def _config(self) -> None:
        self._turn("configuration", "There is no further configuration.")

    def _init(self) -> None:
        self._turn("first state", "This configuration has no further first state.")

    def _path(self) -> None:
        self._turn("path", "This configuration has no further path.")

    def _fork(self, state: str) -> None:
        time = _number(state, self._time)
        self._turn(time, f"There is no further step from state {time}.")

    def _turn(self, turn: Turn, otherwise: str) -> None:
        self._arrive(self._touring().turn(turn), otherwise, turn if isinstance(turn, int) else 0)

    def _arrive(self, instance: Instance | None, otherwise: str, time: int = 0) -> None:
        if instance is None:
            self._say(otherwise)
        else:
            self._time = time
            self._show()

    def _show(self) -> None:
        tour, report = self._touring(), TextReport(self._out, self._out)
        if tour.current:
            report.instance(tour.result, tour.current, None if tour.number == 1 else tour.number)
        if tour.number <= 1:
            report.result(tour.result, None)

    def _state(self, number: str) -> None:
        instance, time = self._instance(), _number(number, self._time)
        if not instance.is_trace:
            raise OptionError("this instance is not a trace")
        position = instance.position(time)
        self._time = time
        events = instance.events[instance.position(time - 1)] if time and instance.events else ()
        title = f"state {time}" + f", which is state {position} again" * (position != time)
        self._say(title + printable(f", by {', '.join(events)}") * bool(events))
        names = instance.schema.short_names()
        for entry in instance.schema.entries:
            if entry.var:
                self._say(
                    f"  {printable(names[entry.label])} = {_spelt(instance[entry.label, time], instance)}"
                )

    def _step(self, number: str) -> None:
        self._state(str(self._time + _number(number, 1)))

    def _rm(self, name: str) -> None:
        self._say("\n".join(map(printable, self._instance().predicate(name or "Example").split("\n"))))

    def _evaluate(self, text: str) -> None:
        instance = self._instance()
        self._say(_spelt(instance.eval(text, self._time), instance))

    def _help(self) -> None:
        for word, (argument, meaning) in _WORDS.items():
            self._say(f"  {f'{word} {argument}':<18} {meaning}")
        self._say("Anything else is evaluated in this instance. Write `(next)` for a field called `next`.")

    def _quit(self) -> None:
        self.finished = True

    def _loaded(self) -> Model:
        if self._model is None:
            raise OptionError("the model has errors; mend them, and `reload`")
        return self._model

    def _chosen(self) -> Command | str:
        self._loaded()
        if self._command is None:
            raise OptionError("choose a command first, as in `use 0`; `commands` lists them")
        return self._typed_in or self._command

    def _touring(self) -> Tour:
        self._chosen()
        assert self._tour
        return self._tour

    def _instance(self) -> Instance:
        tour = self._touring()
        if (instance := tour.current or tour.result.stuck) is None:
            raise OptionError("there is no instance; try another command, `scope` or `drop`")
        return instance

    def _tell(self, *diagnostics: Diagnostic) -> None:
        for diagnostic in diagnostics:
            self._say(explain(diagnostic, palette_for(self._out)))

    def _say(self, text: str) -> None:
        print(text, file=self._out)


def _number(text: str, default: int) -> int:
    if text and not re.fullmatch(r"[+-]?[0-9]{1,4}", text):
        raise OptionError(f"`{text}` is not a number of states")
    return int(text) if text else default


def _spelt(value: object, instance: Instance) -> str:
    if isinstance(value, frozenset):
        return printable("{" + ", ".join("->".join(map(str, row)) for row in instance.ordered(value)) + "}")
    return str(value).lower()
