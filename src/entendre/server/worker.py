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
from types import FrameType
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from entendre import limits
from entendre.server.app import create_app
from entendre.server.assistant import converse
from entendre.server.live import POLL_SECONDS, LiveModel
from entendre.server.metrics import Metrics
from entendre.server.service import Service
from entendre.server.settings import Settings

GRACE_SECONDS = 10  # for requests under way to finish, once told to stop


class HttpServer(uvicorn.Server):
    """Uvicorn, set up to spend nothing on a request and to write nothing of it."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                ws="none",
                access_log=False,  # A query may hold the token.
                log_level="error",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop in good order. Uvicorn would then raise the signal again, and so report a failure."""
        self.should_exit = True


@dataclass
class Worker:
    """All that a worker starts from. It is pickled for each new process."""

    settings: Settings
    live: LiveModel
    counts: Any
    web: socket.socket
    wyoming: socket.socket | None

    def run(self, index: int, ready: Callable[[], object]) -> None:
        """Serve until told to stop, or until the supervisor is gone."""
        service = Service(self.settings, self.live, Metrics(self.counts, index, self.live))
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
        server = HttpServer(create_app(service, lifespan))
        server.run([self.web])
