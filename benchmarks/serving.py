"""`/parse` under wrk on loopback, beside empty routes on the same uvicorn. Needs Linux and wrk."""

import json
import multiprocessing
import os
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fastapi import FastAPI, Response

import entendre
from benchmarks.corpora import argument_parser, load, thinned
from benchmarks.markdown import print_table
from entendre.server.connections import HttpServer

CONNECTIONS = 64
# Each request carries the next test sentence.
SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  local e = summary.errors
  local errors = e.connect + e.read + e.write + e.status + e.timeout
  print("figures", summary.requests, summary.duration, errors, latency:percentile(99))
end
"""


class Target(NamedTuple):
    url: str
    pid: int


class Run(NamedTuple):
    requests: int
    errors: int
    rate: float
    slow_ms: float  # the 99th percentile
    cpu_us: float  # of the server, for one request
    memory_mb: float  # resident, at the end


def _serve_nothing(listener: socket.socket, framework: bool) -> None:
    app = FastAPI()

    @app.post("/parse")
    async def empty() -> Response:
        return Response()

    async def bare(scope, receive, send) -> None:
        if scope["type"] == "http":
            await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"0")]})
            await send({"type": "http.response.body"})

    HttpServer(app if framework else bare).run([listener])


@contextmanager
def empty_server(framework: bool) -> Iterator[Target]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = multiprocessing.get_context("spawn").Process(target=_serve_nothing, args=(listener, framework))
        process.start()
        try:
            yield Target(f"http://127.0.0.1:{listener.getsockname()[1]}", process.pid)
        finally:
            process.terminate()
            process.join()


@contextmanager
def our_server(model: Path) -> Iterator[Target]:
    command = [sys.executable, "-m", "entendre", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
            yield Target(url, process.pid)
        finally:
            process.terminate()


def _usage(pid: int) -> tuple[float, float]:
    """The process's CPU seconds and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def hammer(target: Target, folder: Path, seconds: int) -> Run:
    before, _ = _usage(target.pid)
    load_options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "10s", "-s", folder / "post.lua"]
    command = ["wrk", *load_options, f"{target.url}/parse", "--", folder / "bodies.jsonl"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    requests, microseconds, errors, slow = map(int, output.rpartition("figures")[2].split())
    after, memory = _usage(target.pid)
    cpu = 1e6 * (after - before) / max(requests, 1)
    return Run(requests, errors, 1e6 * requests / microseconds, slow / 1e3, cpu, memory)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--requests", type=int, default=200_000, help="at least this many go to /parse")
    parser.add_argument("--seconds", type=int, default=5, help="of each run")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        (folder / "post.lua").write_text(SCRIPT)
        bodies = (json.dumps({"text": each.text}) for each in load(arguments.data, "snips", "test").records)
        (folder / "bodies.jsonl").write_text("\n".join(bodies))
        model, corpus = folder / "snips.model", load(arguments.data, "snips", "train")
        entendre.train(thinned(corpus, arguments.limit), vectors=arguments.vectors).save(model)
        targets = {
            "empty FastAPI route": stack.enter_context(empty_server(framework=True)),
            "empty ASGI function": stack.enter_context(empty_server(framework=False)),
            "`/parse`": stack.enter_context(our_server(model)),
        }
        warm = {name: hammer(target, folder, 2) for name, target in targets.items()}
        runs: dict[str, list[Run]] = {name: [] for name in targets}
        while sum(run.requests for run in runs["`/parse`"]) < arguments.requests:
            for name, target in targets.items():  # In turns, so that all meet the same noise.
                runs[name].append(hammer(target, folder, arguments.seconds))
    baseline = median(run.rate for run in runs["empty FastAPI route"])
    print_table(
        f"Serving: one worker, {CONNECTIONS} connections, SNIPS test sentences",
        ("route", "requests/s", "of FastAPI's", "CPU µs", "p99 ms", "requests", "errors", "memory, MB"),
        (_row(name, warm[name], runs[name], baseline) for name in runs),
    )


def _row(name: str, warm: Run, runs: list[Run], baseline: float) -> tuple[str, ...]:
    rate = median(run.rate for run in runs)
    return (
        name,
        f"{rate:,.0f}",
        f"{rate / baseline:.0%}",
        f"{median(run.cpu_us for run in runs):.0f}",
        f"{median(run.slow_ms for run in runs):.1f}",
        f"{sum(run.requests for run in runs):,}",
        f"{sum(run.errors for run in runs):,}",
        f"{warm.memory_mb:.1f} → {runs[-1].memory_mb:.1f}",
    )


if __name__ == "__main__":
    main()
