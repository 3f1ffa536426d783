"""The `serve` command."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from entendre.cli import options
from entendre.errors import EntendreError


def serve(
    model: options.ModelFile,
    host: options.Host = "127.0.0.1",
    port: options.Port = 5005,
    workers: Annotated[int, Option(metavar="N", min=1, max=256, help="Processes; one uses one core.")] = 1,
    token: Annotated[
        str | None, Option(metavar="TEXT", help="What callers must present; better set as ENTENDRE_TOKEN.")
    ] = None,
    log: Annotated[Path | None, Option(metavar="FILE", help="Add each parsed record to this file.")] = None,
    context: options.GivenContext = None,
    rasa_keep_intent: Annotated[
        bool, Option("--rasa-keep-intent", help="Do not fall back on a negated or unresolved segment.")
    ] = False,
    wyoming_port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="Also answer Home Assistant, on this port.")
    ] = None,
    wyoming_host: Annotated[
        str | None, Option(metavar="ADDRESS", help="By default --host, or loopback if there is a token.")
    ] = None,
    wyoming_confidence: Annotated[
        float, Option(metavar="P", min=0, max=1, help="The confidence that a command needs.")
    ] = 0.5,
) -> None:
    """Answer over HTTP and Wyoming, with a playground at /."""
    from entendre.cli.inputs import read_context
    from entendre.cli.outputs import check_output

    require_server()
    if log:
        check_output(log, [model, *([Path(context)] if context else [])], holds_data=True)
    run_server(
        model=model,
        host=host,
        port=port,
        workers=workers,
        token=token,
        log=log,
        context=read_context(context),
        rasa_keep_intent=rasa_keep_intent,
        wyoming_port=wyoming_port,
        wyoming_host=wyoming_host,
        wyoming_confidence=wyoming_confidence,
    )


def require_server() -> None:
    """Refuse to go on without the libraries of the `serve` extra."""
    for library in ("fastapi", "uvicorn", "prometheus_client", "wyoming"):
        if find_spec(library) is None:
            raise EntendreError(
                f"serving needs {library}, which is not installed; install Entendre with its `serve` extra, "
                'as in pip install ".[serve]"'
            )


def run_server(on_ready: Callable[[str], object] = lambda url: None, token: str | None = None, **settings: Any) -> None:
    """Serve until told to stop."""
    from entendre import server

    # Typer would take an empty variable for no token, and leave the server open by mistake.
    token = os.environ.get("ENTENDRE_TOKEN") if token is None else token
    server.serve(server.Settings(token=token, **settings), on_ready)
