"""Streams of requests on one machine."""

import gzip
import json
import multiprocessing
import os
import select
import signal
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre import limits
from entendre.errors import EntendreError
from entendre.formats import stream
from entendre.jobs import Job, chunks, local, parse_stream
from entendre.records import Context

# Workers start at once, and each answer is followed by the number of them.
PIPE = """
import multiprocessing, sys, entendre
from entendre.jobs import Job, local, parse_stream
local._SECONDS_ALONE = 0
def write(lines):
    print(lines.decode().strip(), len(multiprocessing.active_children()), flush=True)
parse_stream(entendre.load(sys.argv[1]), ["-"], write, Job(), workers=2)
"""


def run(model, *paths, workers=1, **options):
    written = []
    tally = parse_stream(model, paths, written.append, Job(**options), workers=workers)
    return [json.loads(line) for line in b"".join(written).splitlines()], tally


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(local, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(stream, "_BYTES", 500)


@pytest.fixture
def calls(tmp_path):
    path = tmp_path / "calls.jsonl"
    lines = [json.dumps({"id": n, "text": "book Lyon é" + " please" * (n % 7)}) for n in range(1000)]
    lines[500], lines[700] = "{broken", '{"id": 700, "asr": {"lattice": [[0, 0, "a", 1]]}}'
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_keep_the_order_and_errors_keep_their_place(model, calls, eager, monkeypatch, method):
    monkeypatch.setattr(local, "_START_METHOD", method)
    lines, tally = run(model, calls, workers=2, nbest=2)
    assert (lines, tally) == run(model, calls, workers=1, nbest=2)
    assert [line.get("id", 500) for line in lines] == list(range(1000))
    assert lines[0] == model.parse({"id": 0, "text": "book Lyon é"}, nbest=2).to_dict()
    assert "calls.jsonl:701: in asr.lattice" in lines[700]["error"]
    assert (tally.turns, tally.failed, tally.first_error) == (1000, 2, lines[500]["error"])
    assert "calls.jsonl:501: not valid JSON" in tally.first_error


def test_a_small_input_starts_no_worker(model, tmp_path, monkeypatch):
    monkeypatch.delattr(local, "ProcessPoolExecutor")
    (tmp_path / "few.txt").write_text("book Lyon\n" * 100)
    assert run(model, tmp_path / "few.txt", workers=8)[1].turns == 100


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_gives_a_result_for_every_line_however_reads_cut_it(model, tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(stream, "_BYTES", 3)
    path = tmp_path / "said.txt.gz"
    path.write_bytes(gzip.compress("book é😀\r\n\r\nfind\u2028Nice\n{last}".encode(encoding)))
    lines, _ = run(model, path, encoding=encoding.removesuffix("-sig"))
    assert [line["text"] for line in lines] == ["book é😀", "", "find\u2028Nice", "{last}"]


def test_a_bad_byte_or_an_endless_line_fails_alone(model, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100_000)
    path = tmp_path / "said.txt"
    path.write_bytes(b"book\ncaf\xe9\n" + b"a" * 300_000 + b"\n" + b"a" * 60_000 + b"\nfind\n")
    lines, _ = run(model, path)
    assert [line.get("text") for line in lines] == ["book", None, None, None, "find"]
    for number, fault in enumerate(["0xe9", "100,000 characters", "60,000 characters"], 2):
        assert f"said.txt:{number}: " in lines[number - 1]["error"]
        assert fault in lines[number - 1]["error"]


def test_a_recognisers_own_file_is_one_turn(model, tmp_path):
    (tmp_path / "turn.mesh").write_text("numaligns 2\nalign 0 book 1\nalign 1 Lyon 0.9 lion 0.1\n")
    assert [line["text"] for line in run(model, tmp_path / "turn.mesh")[0]] == ["book Lyon"]


def test_a_faulty_context_is_refused_before_any_line(model, calls):
    with pytest.raises(EntendreError, match="Mars"):
        run(model, calls, context=Context(timezone="Mars"))


def test_memory_does_not_grow_with_the_input(model, tmp_path):
    def peak(count):
        (tmp_path / "said.txt").write_text(f"book Lyon{' ' * 1000}\n" * count)
        tracemalloc.start()
        parse_stream(model, [tmp_path / "said.txt"], len, Job(), workers=1)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(500) * 1.5 > peak(5000)


def test_files_before_a_missing_one_are_answered(model, calls, eager):
    written = []
    with pytest.raises(EntendreError, match="missing"):
        parse_stream(model, [calls, calls.with_name("missing.txt")], written.append, Job(), workers=2)
    assert b"".join(written).count(b"\n") == 1000


def test_nothing_is_written_after_a_failed_write(model, calls, eager):
    attempts = []

    def write(lines):
        attempts.append(lines)
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        parse_stream(model, [calls], write, Job(), workers=2)
    assert len(attempts) == 1


def test_a_killed_worker_is_an_error_and_no_hang(model, calls, eager):
    others, victims = set(multiprocessing.active_children()), []

    def write(_):
        if not victims:
            victims.extend(set(multiprocessing.active_children()) - others)
            os.kill(victims[0].pid, signal.SIGKILL)

    with pytest.raises(EntendreError, match="worker was killed"):
        parse_stream(model, [calls], write, Job(), workers=2)


def test_a_pipe_is_answered_line_by_line_and_a_killed_run_leaves_no_worker(model, tmp_path):
    model.save(tmp_path / "model")
    command = [sys.executable, "-c", PIPE, tmp_path / "model"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            for sent, text in [("book Lyon", "book Lyon"), ("", ""), ('{"text": "find"}', "find")]:
                process.stdin.write(f"{sent}\n".encode())
                assert select.select([process.stdout], [], [], 120)[0]
                result, _, workers = process.stdout.readline().rpartition(b" ")
                assert (json.loads(result)["text"], int(workers)) == (text, 2)
        finally:
            process.kill()
        # The pipe ends only when every worker has let go of it.
        assert select.select([process.stdout], [], [], 30)[0]
        assert process.stdout.read() == b""


PIECES = [b"\n", b"\r\n", b" ", b"{", b'{"text": "a"}', b"book", b"\xff", b"\xc3", b"\xa9", b"\0"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.integers(1, 9))
def test_any_piped_bytes_give_the_same_requests_however_they_arrive(pieces, size):
    def read(size):
        reader, writer = os.pipe()
        os.write(writer, b"".join(pieces))
        os.close(writer)
        with os.fdopen(reader) as stdin, pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "stdin", stdin)
            patch.setattr(stream, "_BYTES", size)
            found = chunks.chunks("-", None, "utf-8")
            return [repr(request) for chunk in found for request in chunks.requests_of(chunk, "utf-8")]

    assert read(size) == read(1000)
