"""The `serve` command."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from click import FloatRange, command, option

from entendre import limits
from entendre.cli import options
from entendre.cli.outputs import check_output
from entendre.errors import EntendreError


@command
@options.model
@options.host
@options.port
@option("--workers", type=options.PROCESSES, metavar="N", default=1, help="Processes; one uses one core.")
@option("--token", help="What callers must present; better set as ENTENDRE_TOKEN.")
@option("--log", type=options.PATH, metavar="FILE", help="Add each parsed record to this file.")
@option(
    "--timeout",
    type=FloatRange(0.1),
    metavar="SECONDS",
    default=limits.REQUEST_SECONDS,
    help="How long a caller may take to send a request.",
)
@options.context
@option("--rasa-keep-intent", is_flag=True, help="Do not fall back on a negated or unresolved segment.")
@option("--wyoming-port", type=options.PORT, metavar="N", help="Also answer Home Assistant, on this port.")
@option("--wyoming-host", metavar="ADDRESS", help="By default --host, or loopback if there is a token.")
@option("--wyoming-confidence", type=options.PROBABILITY, metavar="P", default=0.5, help="What a command must reach.")
def serve(model: Path, log: Path | None, **settings: Any) -> None:
    """Answer over HTTP and Wyoming, with a playground at /."""
    require_server()
    if log:
        check_output(log, [model], holds_data=True)
    run_server(model=model, log=log, **settings)


def require_server() -> None:
    """Refuse to go on without the libraries of the `serve` extra."""
    for library in ("fastapi", "uvicorn", "httptools", "prometheus_client", "wyoming"):
        if find_spec(library) is None:
            raise EntendreError(
                f"serving needs {library}, which is not installed; install Entendre with its `serve` extra, "
                'as in pip install ".[serve]"'
            )


def run_server(on_ready: Callable[[str], object] = lambda url: None, token: str | None = None, **settings: Any) -> None:
    """Serve until told to stop."""
    from entendre import server

    # Click would take an empty variable for no token, and leave the server open by mistake.
    token = os.environ.get("ENTENDRE_TOKEN") if token is None else token
    server.serve(server.Settings(token=token, **settings), on_ready)
