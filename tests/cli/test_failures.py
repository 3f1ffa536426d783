"""A command that is stopped midway, or whose disk fills, loses nothing that was stored."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from disk import full_disk
from server.support import COMMAND, HOME, eventually

from entendre import hotel

OLD = b"what was there before"
WRITERS = {
    "train": ("train", HOME, "--vectors", "none", "-o", "out.model"),
    "convert": ("convert", HOME, "-o", "out.jsonl"),
    "convert to a domain": ("convert", HOME, "-o", "out.yml"),
    "annotate": ("annotate", hotel.domain_path("en"), "calls.jsonl", "-o", "out.jsonl.gz"),
    "parse": ("parse", "home.model", "--input", "calls.jsonl", "-o", "out.jsonl"),
    "report": ("evaluate", "home.model", HOME, "--report", "out.html"),
}
# The command, with workers from the first line on.
EAGER = "from entendre import cli, jobs; jobs.local._SECONDS_ALONE = 0; cli.main()"
# The command, waiting for a thread that nothing interrupts, as it does while it trains.
STUCK = """
import entendre.cli, time
from concurrent.futures import ThreadPoolExecutor
def train(*_, **__):
    with ThreadPoolExecutor() as threads:
        threads.submit(lambda: (print(flush=True), time.sleep(600))).result()
entendre.train, entendre.cli._SECONDS_TO_STOP = train, 0.1
entendre.cli.main()
"""


@pytest.mark.parametrize("arguments", WRITERS.values(), ids=WRITERS)
def test_a_full_disk_leaves_the_old_file_and_no_draft(run, arguments):
    Path("calls.jsonl").write_text("".join(f'{{"text": "hello {n}"}}\n' for n in range(200)))
    output = Path(arguments[-1])
    output.write_bytes(OLD)
    files = set(Path().iterdir())
    with full_disk(100):
        done = run(*arguments, status=2)
    assert f"error: {output}: cannot be written" in done.stderr
    assert (output.read_bytes(), set(Path().iterdir())) == (OLD, files)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
def test_a_full_disk_under_standard_output_is_one_message(run):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, "parse", "home.model"], input=b"hi\n", stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"standard output is incomplete (No space left" in done.stderr


@pytest.mark.parametrize(
    ("stop", "send", "status"),
    [(signal.SIGINT, os.killpg, 130), (signal.SIGTERM, os.kill, 143), (signal.SIGKILL, os.kill, -9)],
    ids=["Ctrl-C", "SIGTERM", "SIGKILL"],
)
def test_a_stopped_batch_leaves_the_old_file_and_no_worker(run, stop, send, status):
    Path("out.jsonl").write_bytes(OLD)
    command = [sys.executable, "-c", EAGER, "parse", "home.model", "--input", "-", "-o", "out.jsonl", "--workers", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        process.stdin.write(b"hello\n" * 500)
        process.stdin.flush()
        eventually(lambda: any(draft.stat().st_size for draft in Path().glob(".*.part")))
        send(process.pid, stop)
        assert process.stderr.read() == b""  # It ends only when every worker has let go of it.
        assert process.wait(60) == status
    assert Path("out.jsonl").read_bytes() == OLD
    assert stop == signal.SIGKILL or not list(Path().glob(".*.part"))


def test_ctrl_c_does_not_wait_for_training(run):
    before = Path("home.model").read_bytes()
    command = [sys.executable, "-c", STUCK, "train", HOME, "-o", "home.model"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, b"")
        finally:
            process.kill()
    assert Path("home.model").read_bytes() == before
