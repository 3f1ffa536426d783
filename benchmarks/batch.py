"""A million utterances through the command line, beside `parse_many`. Run it on a quiet machine."""

import os
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import msgspec

import entendre
from benchmarks.corpora import argument_parser, load
from benchmarks.markdown import print_table
from benchmarks.timing import cores, run_entendre


def _rows(options, folder: Path) -> Iterator[list[str]]:
    model, count = folder / "snips.model", options.limit
    vectors = ["--vectors", options.vectors] if options.vectors else []
    run_entendre("train", options.data / "snips", "-o", model, *vectors)
    run_entendre("parse", model, "play a song")
    texts = [record.text for record in load(options.data, "snips", "test").records]
    with (folder / "turns.txt").open("w") as plain, (folder / "turns.jsonl").open("wb") as records:
        for number, text in enumerate(islice(cycle(texts), count)):
            plain.write(text + "\n")
            records.write(msgspec.json.encode({"id": number, "text": text}) + b"\n")

    available = sorted(os.sched_getaffinity(0))
    runs = {}
    for name in ("turns.txt", "turns.jsonl"):
        for used in sorted({1, min(2, len(available)), len(available)}):
            with cores(set(available[:used])):
                runs[name, used] = run_entendre("parse", model, "--input", folder / name)

    loaded = entendre.load(model)
    loaded.warm()
    start = time.perf_counter()
    deque(loaded.parse_many(islice(cycle(texts), count)), maxlen=0)
    alone = time.perf_counter() - start
    yield ["`parse_many`", "1", f"{count / alone:,.0f}", "1.00", "", ""]
    for (name, used), (seconds, megabytes) in runs.items():
        ratios = (f"{other / seconds:.2f}" for other in (alone, runs[name, 1].seconds))
        yield [f"`parse --input {name}`", str(used), f"{count / seconds:,.0f}", *ratios, f"{megabytes:.0f}"]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.set_defaults(limit=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            f"{options.limit:,} SNIPS utterances, start-up included",
            ["route", "cores", "a second", "to `parse_many`", "to one core", "peak MB a process"],
            _rows(options, Path(folder)),
        )


if __name__ == "__main__":
    main()
