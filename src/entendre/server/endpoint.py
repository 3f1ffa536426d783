"""What the routes behind the token share, as bare ASGI, and `/parse` itself."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from time import perf_counter
from typing import Any, ClassVar
from urllib.parse import parse_qs

import msgspec
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from entendre import limits
from entendre.errors import EntendreError
from entendre.server.bodies import RefusedError, decode, read_body
from entendre.server.service import Question, Service

_JSON = (b"content-type", b"application/json")
_READINGS_AT_ONCE = 128  # of a batch, between which other callers have their turn

encode = msgspec.json.Encoder().encode


class Failure(msgspec.Struct):
    """Why a request, or one record of a batch, was refused."""

    error: str
    id: Any = msgspec.UNSET


class Endpoint(ABC):
    """A route that answers with JSON, or with the cause of its refusal."""

    path: ClassVar[str]
    method: ClassVar[str] = "POST"

    def __init__(self, service: Service) -> None:
        self.service = service

    @abstractmethod
    async def reply(self, scope: Scope, receive: Receive) -> bytes | AsyncIterator[bytes]:
        """The body of a successful answer."""

    def failure(self, status: int, cause: str) -> object:
        """The body of a refusal."""
        return Failure(cause)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = perf_counter(), 500
        try:
            try:
                if scope["method"] != self.method:
                    raise RefusedError(405, f"this route takes {self.method}; see /docs")
                body, status = await self.reply(scope, receive), 200
            except (RefusedError, EntendreError) as error:
                status = error.status if isinstance(error, RefusedError) else 422
                body = encode(self.failure(status, str(error)))
            if isinstance(body, bytes):
                headers = [_JSON, (b"content-length", b"%d" % len(body))]
                if status == 401:
                    headers.append((b"www-authenticate", b"Bearer"))
                elif status == 405:
                    headers.append((b"allow", self.method.encode()))
                await send({"type": "http.response.start", "status": status, "headers": headers})
                await send({"type": "http.response.body", "body": body})
            else:
                await StreamingResponse(body, media_type="application/json")(scope, receive, send)
        finally:
            if scope["method"] == self.method == "POST":
                self.service.metrics.count_request(self.path, status, perf_counter() - started)


def authorise(service: Service, scope: Scope, in_body: str | None = None) -> None:
    """Refuse a request that lacks the server's token: as a bearer's, in the query, or in its body."""
    if service.settings.token is None:
        return
    scheme, _, bearer = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").partition(" ")
    if scheme.lower() == "bearer" and service.accepts(bearer.strip()):
        return
    in_query = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0]
    if not (service.accepts(in_query) or service.accepts(in_body or "")):
        raise RefusedError(401, "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`")


class Parse(Endpoint):
    """A record or a list of records in, results out."""

    path = "/parse"
    _decoder: msgspec.json.Decoder[Question | list[Question]] = msgspec.json.Decoder(Question | list[Question])

    async def reply(self, scope: Scope, receive: Receive) -> bytes | AsyncIterator[bytes]:
        authorise(self.service, scope)
        body = await read_body(scope, receive, limits.REQUEST_BYTES)
        asked = decode(body, self._decoder)
        if isinstance(asked, list):
            return self._batch(asked)
        return encode(await self.service.answer(asked, len(body), self.service.live.model))

    async def _batch(self, questions: list[Question]) -> AsyncIterator[bytes]:
        """The results as they come, so that memory does not grow with their number."""
        model = self.service.live.model
        step = max(1, _READINGS_AT_ONCE // max((question.nbest for question in questions), default=1))
        for start in range(0, len(questions), step):
            some = questions[start : start + step]
            outcomes = await self.service.answer_many(some, model)
            items = [
                Failure(str(outcome), question.id) if isinstance(outcome, Exception) else outcome
                for question, outcome in zip(some, outcomes, strict=True)
            ]
            yield (b"," if start else b"[") + encode(items)[1:-1]
        yield b"]" if questions else b"[]"
