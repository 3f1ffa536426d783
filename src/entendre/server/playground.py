"""The playground: its files, and the routes that it calls."""

from importlib.resources import files
from typing import Any, ClassVar

import msgspec
from fastapi import FastAPI, HTTPException, Response
from starlette.types import Receive, Scope

from entendre import limits
from entendre.drawing import STYLE, reading_html
from entendre.errors import EntendreError
from entendre.server.bodies import decode, read_body
from entendre.server.endpoint import Endpoint, authorise, encode
from entendre.server.service import Question
from entendre.words.recognisers import as_asr

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_MEDIA_TYPES = {"page.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}


class Trial(Question):
    """A question, with whatever was pasted as a recogniser's output."""

    logged: ClassVar[bool] = False  # It is asked at each keystroke.
    pasted: Any = None


class Draw(Endpoint):
    """A question in; its result and drawing out."""

    path = "/playground/parse"
    _decoder = msgspec.json.Decoder(Trial)

    async def reply(self, scope: Scope, receive: Receive) -> bytes:
        authorise(self.service, scope)
        body = await read_body(scope, receive, limits.REQUEST_BYTES)
        trial = decode(body, self._decoder)
        if trial.pasted is not None:
            trial.text, trial.asr = None, _recogniser_output(trial.pasted)
        result = await self.service.answer(trial, len(body), self.service.live.model)
        return encode({"result": result, "html": reading_html(result)})


class About(Endpoint):
    """What the page shows of the model."""

    path, method = "/playground/model", "GET"

    async def reply(self, scope: Scope, receive: Receive) -> bytes:
        authorise(self.service, scope)
        model, settings = self.service.live.model, self.service.settings
        expected = [
            name + suffix
            for name, attribute in model.attributes.items()
            for suffix in ("", *(f"/{specifier}" for specifier in attribute.specifiers if specifier))
        ]
        facts = {"name": settings.model.stem, "language": model.language, "examples": settings.examples}
        counts = {"intents": len(model.intents), "attributes": len(model.attributes)}
        return encode(facts | counts | {"expected": expected})


def _recogniser_output(pasted: Any) -> dict[str, Any]:
    if found := as_asr(pasted):
        return found
    match pasted:
        case str():
            return {"nbest": [{"text": line} for line in pasted.splitlines() if line.strip()]}
        case {"asr": dict(asr)} | dict(asr):
            return asr
        case [[list(), *_], *_]:
            return {"network": pasted}
        case [list(), *_]:
            return {"lattice": pasted}
        case list():
            return {"nbest": pasted}
    raise EntendreError("this is no recogniser's output; paste its JSON, a lattice, or one hypothesis a line")


def page(content: str, media_type: str) -> Response:
    """A response that the browser may neither extend with anything from outside nor frame."""
    return Response(content, media_type=media_type, headers=_HEADERS)


def add_page(app: FastAPI) -> None:
    """Serve the playground at `/`."""
    folder = files("entendre.server") / "static"
    contents = {name: (folder / name).read_text("utf-8") for name in ("index.html", *_MEDIA_TYPES)}
    contents["page.css"] += STYLE

    @app.get("/")
    async def index() -> Response:
        return page(contents["index.html"], "text/html")

    @app.get("/playground/{name}")
    async def asset(name: str) -> Response:
        if name not in _MEDIA_TYPES:
            raise HTTPException(404)
        return page(contents[name], _MEDIA_TYPES[name])
