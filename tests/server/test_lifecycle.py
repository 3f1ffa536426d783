import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import httpx
import pytest
from server.support import COMMAND, eventually, home_model, serving

import entendre

ANSWERED = 'entendre_requests_total{route="/parse",status="200"}'


def ask(server):
    """On a connection of its own, which any worker may take."""
    return server.client.post("/parse", json={"text": "hello"}, headers={"Connection": "close"})


@contextmanager
def under_load(server):
    statuses, done = [], Event()

    def call():
        while not done.wait(0.005):
            statuses.append(ask(server).status_code)

    with ThreadPoolExecutor() as pool:
        calling = pool.submit(call)
        try:
            yield statuses
        finally:
            done.set()
        calling.result()


def workers_of(server):
    pid = server.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(child) for child in children if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes()]


def test_a_new_model_is_taken_and_a_bad_one_ignored_with_no_failed_request(tmp_path):
    examples = [{"text": "hello", "intent": "wave"}, {"text": "goodbye", "intent": "leave"}]
    other = entendre.train(examples, language="en", vectors="none")
    path = tmp_path / "home.model"
    with serving(tmp_path) as server, under_load(server) as statuses:
        path.write_bytes(other.to_bytes()[:-100])
        eventually(lambda: server.metric("entendre_model_stale"))
        assert ask(server).json()["intent"] == "greet"
        other.save(path)
        eventually(lambda: ask(server).json()["intent"] == "wave")
        assert server.client.get("/status").json()["model_id"] == other.checksum
        assert server.metric("entendre_model_stale") == 0
    assert set(statuses) == {200}
    assert "Keeping the previous model" in server.notes()
    assert server.process.returncode == 0


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux")
def test_workers_share_their_counts_outlive_a_bad_file_and_stop_in_good_order(tmp_path):
    with serving(tmp_path, "--workers", 2) as server:
        first, second = workers_of(server)
        for paused in (first, second):  # Each worker answers ten requests.
            os.kill(paused, signal.SIGSTOP)
            try:
                assert all(ask(server).is_success for _ in range(10))
            finally:
                os.kill(paused, signal.SIGCONT)
        eventually(lambda: server.metric(ANSWERED) == 20)

        (tmp_path / "home.model").write_bytes(b"broken")
        os.kill(first, signal.SIGKILL)
        os.kill(second, signal.SIGKILL)
        eventually(lambda: server.notes().count("starting another") == 2)
        assert eventually(lambda: _try(server)).json()["intent"] == "greet"
        eventually(lambda: server.metric(ANSWERED) == 21)

        replacements = workers_of(server)
        with server.client.stream("POST", "/parse", json=[{"text": "hello"}] * 5000) as unfinished:
            server.process.terminate()
            assert len(json.loads(unfinished.read())) == 5000
        assert server.process.wait(60) == 0
    assert not any(Path(f"/proc/{pid}").exists() for pid in replacements)


def _try(server):
    try:
        return ask(server)
    except httpx.TransportError:  # A kept connection led to a worker that is gone.
        return None


def test_it_listens_on_loopback_by_default(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_a_port_in_use_or_an_empty_token_is_refused(tmp_path):
    home_model().save(tmp_path / "home.model")

    def refusal(port, **environment):
        command = [*COMMAND, "serve", tmp_path / "home.model", "--port", str(port)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        return done.stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}: cannot listen" in refusal(port)
        assert "token is empty" in refusal(port, ENTENDRE_TOKEN="")
