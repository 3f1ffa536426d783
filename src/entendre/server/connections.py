"""Uvicorn, set up to spend nothing on a request, to write nothing of it, and to wait for no caller for ever."""

import asyncio
from functools import partial
from http import HTTPStatus
from time import monotonic
from types import FrameType
from typing import Any, cast

import msgspec
import uvicorn
from httptools import HttpParserUpgrade, HttpRequestParser
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from entendre import limits

GRACE_SECONDS = 10  # for requests under way to finish, once told to stop


class HttpServer(uvicorn.Server):
    """A caller has `timeout` seconds to send a request, and as long to take an answer that waits for it."""

    def __init__(self, app: ASGIApp, timeout: float = limits.REQUEST_SECONDS) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                http=cast(Any, partial(_Connection, timeout)),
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


class _Parser(HttpRequestParser):
    """Declines offers of another protocol, such as Java's of HTTP/2. Its base would drop their requests' bodies."""

    plain_head = b""  # the head that made the offer, without it

    def feed_data(self, data: Any) -> None:
        while data:
            try:
                super().feed_data(data)
                return
            except HttpParserUpgrade as offer:
                data, self.plain_head = self.plain_head + data[offer.args[0] :], b""


class _Connection(HttpToolsProtocol):
    """Uvicorn bounds neither the time that a request takes to arrive, nor the size of its head.

    A request only moves the deadline, which costs less than setting a timer.
    """

    parser: _Parser

    def __init__(self, timeout: float, **settings: Any) -> None:
        super().__init__(**settings)
        self.parser = _Parser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as Uvicorn's own
        self._timeout = timeout
        self._deadline = monotonic() + timeout
        self._timer: asyncio.TimerHandle = self.loop.call_later(timeout, self._check)
        self._arriving = False
        self._unanswered = 0  # requests that came whole; -1 once one is refused before its end
        self._head_bytes: int | None = 0  # None within a body

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None and self._arriving:
            self._head_bytes += len(data)
            if self._head_bytes > limits.MESSAGE_BYTES:
                self._drop(431, f"the headers have more than {limits.MESSAGE_BYTES:,} bytes; shorten them")

    def on_message_begin(self) -> None:
        self._arriving, self._deadline = True, monotonic() + self._timeout
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers):
            line = b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url)
            headers = (b"%s: %s" % header for header in self.headers if header[0] != b"upgrade")
            self.parser.plain_head = b"\r\n".join([line, *headers, b"\r\n"])
            return
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        if self.parser.plain_head:
            return
        self._arriving, self._head_bytes = False, 0
        self._unanswered += 1
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._deadline = monotonic() + self._timeout
        self._unanswered -= 1
        super().on_response_complete()

    def pause_writing(self) -> None:
        self._deadline = monotonic() + self._timeout
        super().pause_writing()

    def _check(self) -> None:
        working = self._unanswered > 0 and not self.flow.write_paused
        left = self._timeout if working else self._deadline - monotonic()
        if left > 0:
            self._timer = self.loop.call_later(left, self._check)
        else:
            self._drop(408, f"the request took more than {self._timeout:g} seconds to arrive; send it at once")

    def _drop(self, status: int, cause: str) -> None:
        if self._arriving and not self._unanswered and not self.transport.is_closing():
            body = msgspec.json.encode({"error": cause})
            head = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\ncontent-type: application/json\r\n"
            self.transport.write(f"{head}content-length: {len(body)}\r\nconnection: close\r\n\r\n".encode() + body)
        self.transport.abort()
