"""The HTTP routes."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from entendre import __version__
from entendre.server import playground
from entendre.server.endpoint import Parse
from entendre.server.rasa.routes import RasaParse, Status
from entendre.server.reference import openapi, reference_page
from entendre.server.service import Service

_GUARDED = (Parse, RasaParse, Status, playground.Draw, playground.About)


def create_app(service: Service, lifespan: Callable[[Any], Any] | None = None) -> ASGIApp:
    """Every route, for one worker.

    Those that the token guards are bare endpoints, since FastAPI's middleware costs more than a parse.
    """
    endpoints = {kind.path: kind(service) for kind in _GUARDED}
    public = _public_routes(service, lifespan)

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        await endpoints.get(scope.get("path", ""), public)(scope, receive, send)

    return dispatch


def _public_routes(service: Service, lifespan: Callable[[Any], Any] | None) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(openapi_url=None, lifespan=lifespan, redirect_slashes=False)
    document = openapi(guarded=service.settings.token is not None)
    playground.add_page(app)

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> Response:
        return JSONResponse({"status": "ok", "model": service.live.model.checksum})

    @app.get("/version")
    async def version() -> Response:
        return JSONResponse({"version": __version__, "minimum_compatible_version": __version__})

    @app.get("/metrics")
    async def metrics() -> Response:
        return Response(service.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/openapi.json")
    async def description() -> Response:
        return JSONResponse(document)

    @app.get("/docs")
    async def docs() -> Response:
        return playground.page(reference_page(document), "text/html")

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> Response:
        cause = f"{error.detail.lower()}; see /docs for the routes"
        return JSONResponse({"error": cause}, error.status_code, error.headers)

    return app
