"""A small model, and real servers on loopback."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx

import entendre

HOME = Path(__file__).with_name("home.yml")
COMMAND = [sys.executable, "-m", "entendre"]


@cache
def home_model():
    return entendre.train([HOME], vectors="none")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return found


class Server:
    def __init__(self, process, stderr):
        self.process = process
        self.notes = stderr.read_text
        self.url = eventually(self._announced, 180)[1]
        self.port = int(self.url.rpartition(":")[2])
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def _announced(self):
        assert self.process.poll() is None, self.notes()
        return re.search(r"Serving .* at (http://\S+)", self.notes())

    @property
    def wyoming_port(self):
        return int(re.search(r"tcp://127.0.0.1:(\d+)", self.notes())[1])

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)", self.client.get("/metrics").text, re.M)[1])


@contextmanager
def running(folder, *arguments, **environment):
    """`entendre ARGUMENTS --port 0`, once it answers."""
    stderr = folder / "stderr.txt"
    with stderr.open("w") as stream:
        command = [*COMMAND, *map(str, arguments), "--port", "0"]
        process = subprocess.Popen(command, stderr=stream, env=os.environ | environment)
    try:
        server = Server(process, stderr)
        with server.client:
            yield server
    finally:
        process.terminate()
        process.wait(60)
    assert "Traceback" not in stderr.read_text()


@contextmanager
def serving(folder, *options, **environment):
    home_model().save(folder / "home.model")
    with running(folder, "serve", folder / "home.model", *options, **environment) as server:
        yield server
