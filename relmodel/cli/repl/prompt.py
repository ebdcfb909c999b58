"""Line editing for the REPL: history between sessions, and completion of the model's names."""

import os
import re
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from relmodel.cli.repl.shell import Shell


class _Names(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *before, word = re.split(r"[^\w$/:]|(?<=.):", document.text_before_cursor)
        for name in self._shell.vocabulary([each for each in before if each]):
            if name.startswith(word):
                yield Completion(name, -len(word))


def reader(shell: Shell) -> Callable[[], str]:
    session: PromptSession[str] = PromptSession(
        history=_history(), completer=_Names(shell), complete_while_typing=False
    )
    return lambda: session.prompt(shell.prompt)


def _history() -> History:
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    path = os.path.join(state, "relmodel", "history")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # lines may quote the user's data
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
