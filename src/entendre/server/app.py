"""The HTTP routes."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from entendre import __version__
from entendre.server import playground, rasa
from entendre.server.bodies import RefusedError
from entendre.server.endpoint import Parse, authorise
from entendre.server.reference import openapi, reference_page
from entendre.server.service import Service


def create_app(service: Service, lifespan: Callable[[Any], Any] | None = None) -> ASGIApp:
    """Every route, for one worker."""
    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(openapi_url=None, lifespan=lifespan, redirect_slashes=False)
    endpoints = {kind.path: kind(service) for kind in (Parse, rasa.RasaParse, playground.Draw)}
    app.router.routes += [Route(path, endpoint, methods=["POST"]) for path, endpoint in endpoints.items()]
    playground.add_page(app, service)
    _add_operations(app, service)
    _add_rasa_facts(app, service)

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> Response:
        cause = f"{error.detail.lower()}; see /docs for the routes"
        return JSONResponse({"error": cause}, error.status_code, error.headers)

    @app.exception_handler(RefusedError)
    async def unauthorised(request: Request, error: RefusedError) -> Response:
        of_rasa = request.scope["path"] == "/status"
        body = rasa.failure(error.status, str(error)) if of_rasa else {"error": str(error)}
        return JSONResponse(body, error.status, {"WWW-Authenticate": "Bearer"})

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        # The routes that parse need none of FastAPI's middleware, which costs as much as a parse.
        chosen = endpoints.get(scope["path"], app) if scope.get("method") == "POST" else app
        await chosen(scope, receive, send)

    return dispatch


def _add_operations(app: FastAPI, service: Service) -> None:
    document = openapi(guarded=service.settings.token is not None)

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> Response:
        return JSONResponse({"status": "ok", "model": service.live.model.checksum})

    @app.get("/metrics")
    async def metrics() -> Response:
        return Response(service.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/openapi.json")
    async def description() -> Response:
        return JSONResponse(document)

    @app.get("/docs")
    async def docs() -> Response:
        return playground.page(reference_page(document), "text/html")


def _add_rasa_facts(app: FastAPI, service: Service) -> None:
    @app.get("/version")
    async def version() -> Response:
        return JSONResponse({"version": __version__, "minimum_compatible_version": __version__})

    @app.get("/status")
    async def status(request: Request) -> Response:
        authorise(service, request.scope)
        model = {"model_file": service.settings.model.name, "model_id": service.live.model.checksum}
        return JSONResponse(model | {"num_active_training_jobs": 0})
