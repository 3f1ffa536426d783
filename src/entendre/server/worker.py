"""One process's event loop: HTTP, Wyoming, and the watch on the model file."""

import asyncio
import gc
import multiprocessing
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from entendre import limits
from entendre.server.app import create_app
from entendre.server.assistant import converse
from entendre.server.connections import HttpServer
from entendre.server.live import POLL_SECONDS, LiveModel
from entendre.server.log import Log
from entendre.server.metrics import Metrics
from entendre.server.service import Service
from entendre.server.settings import Settings


@dataclass
class Worker:
    """All that a worker starts from. It is pickled for each new process."""

    settings: Settings
    live: LiveModel
    counts: Any
    log: Log | None
    web: socket.socket
    wyoming: socket.socket | None

    def run(self, index: int, ready: Callable[[], object]) -> None:
        """Serve until told to stop, or until the supervisor is gone."""
        service = Service(self.settings, self.live, Metrics(self.counts, index, self.live), self.log)
        supervisor = multiprocessing.parent_process() if self.settings.workers > 1 else None

        async def watch() -> None:
            while supervisor is None or supervisor.is_alive():
                await asyncio.to_thread(self.live.refresh, tell=supervisor is None)
                await asyncio.sleep(POLL_SECONDS)
            server.should_exit = True

        @asynccontextmanager
        async def lifespan(_: object) -> AsyncIterator[None]:
            watching, assistant = asyncio.create_task(watch()), None
            if self.wyoming:
                talk = partial(converse, service)
                assistant = await asyncio.start_server(talk, sock=self.wyoming, limit=limits.MESSAGE_BYTES)
            gc.freeze()  # Collections would otherwise walk the libraries' objects again and again.
            ready()
            yield
            watching.cancel()
            if assistant:
                assistant.close()

        sys.setswitchinterval(0.0005)  # A thread busy with a batch soon gives way to the event loop.
        server = HttpServer(create_app(service, lifespan), self.settings.timeout)
        server.run([self.web])
