"""Work done through each interface, and what it takes."""

import ctypes
import gc
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing, redirect_stderr, redirect_stdout
from http.client import HTTPConnection
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import msgspec

from benchmarks.serving import Target
from benchmarks.timing import Usage
from entendre.cli import app

_LIBC = ctypes.CDLL(None)
_RUNS, _QUICK_SECONDS = 3, 0.12


class Work(NamedTuple):
    """How many items `run` handles, and in which process."""

    items: int
    run: Callable[[], object]
    pid: int = os.getpid()


def command(items: int, *arguments: object, model: object = None) -> Work:
    """A command line, run in this process. Its model is already loaded, since that would outweigh the rest."""

    def run() -> None:
        with (
            Path(os.devnull).open("w") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(StringIO()) as notes,
            patch("entendre.load", lambda _: model),
        ):
            status = app(list(map(str, arguments)), standalone_mode=False)
        if status:
            raise SystemExit(f"entendre {arguments[0]} failed:\n{notes.getvalue()}")

    return Work(items, run)


def requests(items: int, server: Target, route: str, bodies: Sequence[object]) -> Work:
    """One request after another. Only the server's side counts."""
    encoded = list(map(msgspec.json.encode, bodies))

    def run() -> None:
        with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
            for body in encoded:
                connection.request("POST", route, body)
                response = connection.getresponse()
                if (answer := response.read()) and response.status != 200:
                    raise SystemExit(f"{route} answered {response.status}: {answer[:200]!r}")

    return Work(items, run, server.pid)


def measure(work: Work) -> Usage:
    """Quick work is repeated, since its first run also loads code: its least time counts."""
    ballast = _ballast() if work.pid == os.getpid() else []
    runs = [_once(work)]
    ballast.clear()
    while len(runs) < _RUNS and runs[-1].seconds * len(runs) < _QUICK_SECONDS:
        runs.append(_once(work))
    return Usage(min(runs).seconds, runs[0].megabytes)


def _once(work: Work) -> Usage:
    gc.freeze()  # The collector would otherwise charge this step for the data of the others.
    _LIBC.malloc_trim(0)
    clock = ctypes.c_int()
    _LIBC.clock_getcpuclockid(work.pid, ctypes.byref(clock))
    megabytes, seconds = _reset_peak(work.pid), time.clock_gettime(clock.value)
    work.run()
    return Usage(time.clock_gettime(clock.value) - seconds, _peak(work.pid) - megabytes)


def _ballast() -> list[object]:
    """Small objects of each size, until they take new pages: the gaps that earlier steps left would hide memory."""
    ballast: list[object] = []
    for size in range(8, 200, 16):
        grown = 0.0
        while grown < 2_000 * size / 2**20 + 0.05:
            start = _reset_peak(os.getpid())
            ballast.append([bytes(size) for _ in range(2_000)])
            grown = _peak(os.getpid()) - start
    return ballast


def _reset_peak(pid: int) -> float:
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return _peak(pid)


def _peak(pid: int) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
