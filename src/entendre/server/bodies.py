"""Reading a request's JSON, and refusing it as soon as its bytes show that it is past a limit."""

from codecs import BOM_UTF8
from typing import TypeVar

import msgspec
import numpy as np
from starlette.types import Receive, Scope

from entendre import limits

Shape = TypeVar("Shape")

_STRUCTURE = b"[{,}]"
_DEPTH_STEPS = bytes.maketrans(_STRUCTURE, b"\x01\x01\x00\xff\xff")
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in _STRUCTURE)
_SMALL = 4096  # bytes, which cannot hold too many records


class RefusedError(Exception):
    """A request that gets a 4xx status, with its cause."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Gauge:
    """Follows the nesting of JSON that arrives in pieces, without parsing it."""

    def __init__(self) -> None:
        self._depth = 0
        self._commas = 0  # directly within the outermost value
        self._containers = 0
        self._quoted = False
        self._escape = b""  # a backslash that ended the last piece

    def feed(self, piece: bytes) -> None:
        """Take the next bytes, and refuse them if they nest too deep or hold too much."""
        plain = (self._escape + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escape = b"\\" if plain.endswith(b"\\") else b""
        parts = plain.split(b'"')
        unquoted = b"".join(parts[self._quoted :: 2])
        self._quoted ^= len(parts) % 2 == 0
        steps = np.frombuffer(unquoted.translate(_DEPTH_STEPS, _OTHER_BYTES), np.int8)
        if not steps.size:
            return
        depths = self._depth + steps.cumsum()
        self._depth = int(depths[-1])
        self._commas += int(np.count_nonzero((steps == 0) & (depths == 1)))
        self._containers += int(np.count_nonzero(steps == 1))
        if depths.max() > limits.REQUEST_DEPTH:
            raise RefusedError(422, f"the JSON is nested more than {limits.REQUEST_DEPTH} deep; flatten it")
        if self._commas >= limits.BATCH:
            raise RefusedError(413, f"the batch has more than {limits.BATCH:,} records; split it")
        if self._containers > limits.REQUEST_CONTAINERS:  # Building them would keep other callers waiting.
            most = f"{limits.REQUEST_CONTAINERS:,}"
            raise RefusedError(413, f"the JSON has more than {most} arrays and objects; split it")


async def read_body(scope: Scope, receive: Receive, limit: int) -> bytes:
    """The body, if it is within `limit` bytes and the limits on its JSON."""
    for name, value in scope["headers"]:
        if name == b"content-length" and int(value) > limit:
            raise _too_large(limit)
    message = await receive()
    body: bytes = message.get("body", b"")
    whole = 0 < len(body) < _SMALL and not message.get("more_body")
    if whole and body.count(b"[") + body.count(b"{") <= limits.REQUEST_DEPTH:
        return body
    gauge, pieces, size = Gauge(), [], 0
    while message["type"] == "http.request":
        pieces.append(message.get("body", b""))
        size += len(pieces[-1])
        if size > limit:
            raise _too_large(limit)
        gauge.feed(pieces[-1])
        if not message.get("more_body"):
            return b"".join(pieces)
        message = await receive()
    raise RefusedError(408, "the connection ended before the body did")


def decode(body: bytes, decoder: msgspec.json.Decoder[Shape]) -> Shape:
    """The body as the decoder's type."""
    try:
        return decoder.decode(body.removeprefix(BOM_UTF8))
    except msgspec.ValidationError as error:
        raise RefusedError(422, f"not a valid request ({error}); see /docs for its keys") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        found = f"not JSON in UTF-8 ({error})" if body else "empty"
        raise RefusedError(400, f'the body is {found}; send JSON such as {{"text": "hello"}}') from None


def _too_large(limit: int) -> RefusedError:
    return RefusedError(413, f"the body has more than {limit:,} bytes, which is the limit; split it")
