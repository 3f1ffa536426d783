"""Requests that arrive together are parsed together, which costs each of them about half as much."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Gatherer(Generic[Item, Outcome]):
    """Calls `work` once for all the items given in one turn of the event loop. None waits for company."""

    def __init__(self, work: Callable[[Sequence[Item]], Sequence[Outcome]]) -> None:
        self._work = work
        self._waiting: list[tuple[Item, asyncio.Future[Outcome]]] = []

    def submit(self, item: Item) -> asyncio.Future[Outcome]:
        """The item's outcome, once the loop has heard every caller that is ready."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._flush)
        future: asyncio.Future[Outcome] = loop.create_future()
        self._waiting.append((item, future))
        return future

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._settle([(item, future) for item, future in waiting if not future.cancelled()])

    def _settle(self, waiting: list[tuple[Item, asyncio.Future[Outcome]]]) -> None:
        try:
            outcomes = self._work([item for item, _ in waiting])
        except Exception as error:  # An item that breaks the work must not fail the others.
            for one in waiting:
                if len(waiting) == 1:
                    one[1].set_exception(error)
                else:
                    self._settle([one])
            return
        for (_, future), outcome in zip(waiting, outcomes, strict=True):
            future.set_result(outcome)
