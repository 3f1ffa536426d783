"""Many files, on a real Dask cluster on loopback."""

import json
import os
import signal
import socket
import threading
import time

import pytest
from disk import full_disk
from distributed import LocalCluster

import entendre
from entendre.errors import EntendreError
from entendre.jobs import Job
from entendre.jobs import cluster as on_cluster
from entendre.jobs.cluster import parse_files
from entendre.jobs.outputs import parse_file, plan


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", memory_limit=0
    ) as started:
        yield started


def write_calls(folder, files, turns):
    for day in range(files):
        path = folder / f"week{day % 2}" / f"day{day}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f'{{"id": {turn}, "text": "book Lyon"}}\n' for turn in range(turns)))


def test_a_worker_killed_while_writing_costs_no_line(model, cluster, tmp_path):
    write_calls(tmp_path / "in", 4, 15_000)
    out, killed, over = tmp_path / "out", [], threading.Event()

    def kill_midway():
        while len(list(out.rglob(".day*.part"))) < 2:  # Both workers are then within a file.
            if over.is_set():
                return
            time.sleep(0.005)
        killed.append(cluster.workers[0].pid)
        os.kill(killed[0], signal.SIGKILL)

    killer = threading.Thread(target=kill_midway)
    cluster.get_client().run(lambda data: entendre.Model.from_bytes(data).warm(), model.to_bytes())
    killer.start()
    try:
        report = parse_files(model, [tmp_path / "in"], out, cluster.scheduler_address, Job())
    finally:
        over.set()
        killer.join()
    assert killed
    assert (report.written + report.skipped, report.tally.turns, report.errors) == (4, 60_000, [])
    assert not list(out.rglob(".day*.part"))
    for day in range(4):
        lines = (out / f"week{day % 2}" / f"day{day}.jsonl").read_text().splitlines()
        assert [json.loads(line)["id"] for line in lines] == list(range(15_000))


def test_a_second_run_does_only_what_is_left(model, cluster, tmp_path):
    def run():
        return parse_files(model, [tmp_path], tmp_path / "out", cluster.scheduler_address, Job())

    write_calls(tmp_path, 3, 5)
    (tmp_path / "bad.jsonl").write_text("{\n")
    (tmp_path / "torn.txt.gz").write_text("not gzip")
    first = run()
    assert (first.written, first.skipped, first.tally.failed) == (4, 0, 1)
    assert [error.place for error in first.errors] == [str(tmp_path / "torn.txt.gz")]
    assert not (tmp_path / "out" / "torn.jsonl").exists()
    (tmp_path / "out" / "week1" / "day1.jsonl").unlink()
    second = run()
    assert (second.written, second.skipped, second.tally) == (1, 3, first.tally)


def test_an_output_is_redone_when_anything_behind_it_changes(model, tmp_path):
    source, target = tmp_path / "said.txt", tmp_path / "said.jsonl"
    other = entendre.train([{"text": text, "intent": text} for text in ("yes", "no")], vectors="none")

    def is_written_once(model, job):
        return [parse_file(model, job, source, target)[0] for _ in range(2)] == [True, False]

    source.write_text("book Lyon\n")
    assert is_written_once(model, Job())
    source.write_text("book Nice\n")
    assert is_written_once(model, Job())
    target.write_text("")
    assert is_written_once(model, Job())
    assert is_written_once(model, Job(nbest=2))
    assert is_written_once(other, Job(nbest=2))


def test_a_full_disk_leaves_the_old_output_and_a_rerun_mends_it(model, tmp_path):
    source, target = tmp_path / "said.txt", tmp_path / "said.jsonl"
    source.write_text("book Lyon\n")
    parse_file(model, Job(), source, target)
    old, files = target.read_bytes(), set(tmp_path.iterdir())
    source.write_text("book Lyon\n" * 20_000)
    with full_disk(1_000_000), pytest.raises(EntendreError, match=r"said\.jsonl: cannot be written"):
        parse_file(model, Job(), source, target)
    assert (target.read_bytes(), set(tmp_path.iterdir())) == (old, files)
    assert parse_file(model, Job(), source, target)[1].turns == 20_000


@pytest.mark.parametrize(
    ("inputs", "output", "message"),
    [
        (["a.jsonl"], ".", "would replace this input"),
        (["."], ".", "holds the inputs"),
        (["a.jsonl", "a.txt"], "out", "would both give"),
        (["b.txt"], "out", "not a file or a folder"),
    ],
)
def test_a_plan_that_would_lose_data_is_refused(tmp_path, inputs, output, message):
    (tmp_path / "a.jsonl").touch()
    (tmp_path / "a.txt").touch()
    with pytest.raises(EntendreError, match=message):
        plan([tmp_path / name for name in inputs], tmp_path / output)


def test_an_absent_scheduler_is_named(model, tmp_path, monkeypatch):
    monkeypatch.setattr(on_cluster, "_CONNECT_SECONDS", 0.3)
    write_calls(tmp_path, 1, 1)
    with socket.socket() as deaf, pytest.raises(EntendreError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        parse_files(model, [tmp_path], tmp_path / "out", f"tcp://127.0.0.1:{deaf.getsockname()[1]}", Job())
