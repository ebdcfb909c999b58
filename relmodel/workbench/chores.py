"""The desk's work in progress, by kind, so that new work can replace old and the page can say what runs."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any


class Chores:
    """A kind is the word that the page shows for it. `changed` hears of each end, with its error if any."""

    def __init__(self, changed: Callable[[BaseException | None], None]) -> None:
        self._changed = changed
        self._kinds: dict[asyncio.Task[None], str] = {}

    @property
    def running(self) -> list[str]:
        return [kind for task, kind in self._kinds.items() if not task.cancelling()]

    def start(self, kind: str, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._kinds[task] = kind
        task.add_done_callback(self._ended)
        self._changed(None)

    def cancel(self, *kinds: str) -> None:
        """With no kinds, all."""
        for task, kind in self._kinds.items():
            if (kind in kinds or not kinds) and not task.cancelling():
                task.cancel()

    async def close(self) -> None:
        self.cancel()
        await asyncio.gather(*self._kinds, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        del self._kinds[task]
        self._changed(None if task.cancelled() else task.exception())
