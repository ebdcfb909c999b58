"""A worker process that coroutines can wait for, and stop at any moment by being cancelled."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from relmodel.workers.job import Cancelled, Job, Stopped
from relmodel.workers.pool import Pool

Value = TypeVar("Value")

_GRACE = 0.1  # seconds; work that ends this soon is cheaper to wait for than a new worker


class Lane:
    """Does one piece of work at a time. Only its own thread touches its pool, except to cancel it."""

    def __init__(self, preload: str) -> None:
        self._preload = preload
        self._thread = ThreadPoolExecutor(1)
        self._turn = asyncio.Lock()
        self._pool: Pool | None = None
        self._lent: list[Pool] = []

    def lend(self) -> Pool:
        """For work in this lane that keeps a worker between its turns. The borrower closes the pool."""
        pool, self._pool = self._live_pool(), None
        self._lent = [pool, *(other for other in self._lent if not other.cancelled)]
        self._live_pool()
        return pool

    def later(self, chore: Callable[[], None]) -> None:
        """Do this in the lane's thread, after the work that it has now."""
        self._thread.submit(chore)

    def warm(self) -> None:
        """Have a worker get ready, without waiting for it."""
        self._thread.submit(self._live_pool)

    async def run(self, work: Callable[[Pool], Value]) -> Value:
        async with self._turn:
            pool = await asyncio.wrap_future(self._thread.submit(self._live_pool))
            outcome = asyncio.wrap_future(self._thread.submit(_guarded, work, pool))
            try:
                return await asyncio.shield(outcome)
            except asyncio.CancelledError:
                outcome.add_done_callback(lambda done: done.exception())  # nobody wants to know now
                await asyncio.wait([outcome], timeout=_GRACE)
                raise
            finally:
                if not outcome.done():
                    self._cancel()
                    self.warm()

    async def call(self, job: Job) -> Any:
        """The one item of a job."""
        (item,) = await self.run(lambda pool: list(pool.submit(job)))
        return item

    def close(self) -> None:
        self._cancel()
        self._thread.shutdown(cancel_futures=True)
        for pool in filter(None, [self._pool, *self._lent]):
            pool.close()

    def _cancel(self) -> None:
        for pool in filter(None, [self._pool, *self._lent]):
            pool.cancel()

    def _live_pool(self) -> Pool:
        if self._pool and self._pool.cancelled:
            self._pool.close()
            self._pool = None
        if self._pool is None:
            self._pool = Pool(self._preload)
            self._pool.start_worker()
        return self._pool


def _guarded(work: Callable[[Pool], Value], pool: Pool) -> Value:
    try:
        return work(pool)
    except Cancelled:  # which is a KeyboardInterrupt, and would end the event loop
        raise Stopped("cancelled") from None
