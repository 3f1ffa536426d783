"""From settings to listening workers, and back."""

import logging
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_address

from entendre.errors import EntendreError
from entendre.server.live import LiveModel
from entendre.server.log import Log
from entendre.server.metrics import shared_table
from entendre.server.settings import Settings
from entendre.server.supervisor import supervise
from entendre.server.worker import Worker

_notes = logging.getLogger("entendre")


def serve(settings: Settings, on_ready: Callable[[str], object] = lambda url: None) -> None:
    """Serve until SIGINT or SIGTERM. `on_ready` gets the server's URL once it answers."""
    token = settings.token
    if token is not None and not (token and all("!" <= character <= "~" for character in token)):
        raise EntendreError("the token is empty, or is not plain ASCII without spaces; choose another")
    with ExitStack() as stack:
        # A port in use is reported at once, but none listens until the model is compiled.
        web = stack.enter_context(_bind(settings.host, settings.port))
        wyoming = None
        if settings.wyoming_port is not None:
            wyoming = stack.enter_context(_bind(settings.wyoming_address, settings.wyoming_port))
        live = LiveModel(settings.model, settings.context)
        log = Log(settings.log) if settings.log else None
        for bound in filter(None, (web, wyoming)):
            _listen(bound)
        worker = Worker(settings, live, shared_table(settings.workers), log, web, wyoming)

        def ready() -> None:
            _announce(settings, web, wyoming)
            on_ready(f"http://{_address(web)}")

        if settings.workers == 1:
            worker.run(0, ready)
        else:
            supervise(worker, ready)


def _bind(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with ExitStack() as stack:
            bound = stack.enter_context(socket.socket(family, kind, protocol))
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
            bound.bind(address)
            stack.pop_all()
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(f"{host}:{port}", error) from None
    return bound


def _listen(bound: socket.socket) -> None:
    try:
        bound.listen()
    except OSError as error:
        raise _cannot_listen(_address(bound), error) from None


def _cannot_listen(address: str, error: Exception) -> EntendreError:
    cause = getattr(error, "strerror", error)
    return EntendreError(f"cannot listen there ({cause}); choose another host or port", address)


def _address(bound: socket.socket) -> str:
    host, port = bound.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _is_private(bound: socket.socket) -> bool:
    return ip_address(bound.getsockname()[0]).is_loopback


def _announce(settings: Settings, web: socket.socket, wyoming: socket.socket | None) -> None:
    if wyoming:
        _notes.warning(f"Wyoming is at tcp://{_address(wyoming)}")
        if settings.token and not settings.wyoming_host:
            _notes.warning("Wyoming carries no token, so it stays on loopback; --wyoming-host opens it.")
    if not settings.token and not _is_private(web):
        _notes.warning("Anyone who can reach this address can parse; set ENTENDRE_TOKEN to ask for a token.")
    _notes.warning(f"Serving {settings.model.name} at http://{_address(web)} (Ctrl-C stops it)")
