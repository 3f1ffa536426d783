"""`parse --input`: where a job's results go, and how it ends."""

import gzip
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from entendre.api import Model
from entendre.cli.console import note, progress_bar, show_json_lines
from entendre.errors import EntendreError
from entendre.files import replacing
from entendre.jobs import Job, Tally, parse_stream
from entendre.progress import silent


def run_here(model: Model, inputs: Sequence[Path], output: Path | None, job: Job, workers: int | None) -> None:
    """Write every result to one file, or else to standard output."""
    with ExitStack() as stack:
        write: Callable[[bytes], object] = show_json_lines
        if output:
            file = stack.enter_context(replacing(output))
            packed = output.suffix.lower() == ".gz"
            write = stack.enter_context(gzip.GzipFile("", "wb", 1, file, 0)).write if packed else file.write
        # A bar would be drawn over results that reach the same terminal, as through `| jq`.
        alone = output or (sys.stdout.seekable() and not sys.stdout.isatty())
        progress, done = stack.enter_context(progress_bar()) if alone else silent, 0

        def deliver(lines: bytes) -> None:
            nonlocal done
            write(lines)
            done += lines.count(b"\n")
            progress("Parsing", done, 0)

        tally = parse_stream(model, inputs, deliver, job, workers=workers)
    _refuse_failures(tally)


def run_on_cluster(model: Model, inputs: Sequence[Path], folder: Path, job: Job, scheduler: str) -> None:
    """Write one file of results for each input file."""
    from entendre.jobs.cluster import parse_files

    with progress_bar() as progress:
        report = parse_files(model, inputs, folder, scheduler, job, progress)
    note(f"Wrote to {folder} (files: {report.written:,}, already finished: {report.skipped:,}).")
    for error in report.errors:
        note(f"error: {error}")
    _refuse_failures(report.tally)
    if report.errors:
        sys.exit(2)


def _refuse_failures(tally: Tally) -> None:
    if tally.failed:
        count = f"{tally.failed:,} of {tally.turns:,} turns failed, each with an `error` line"
        raise EntendreError(f"{tally.first_error} ({count})")
