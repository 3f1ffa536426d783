"""Clocks that are fair on a busy machine."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import median
from typing import Any, NamedTuple

Job = tuple[Callable[[Any], object], Sequence[Any]]  # a function, and each input to call it with
_ROUNDS, _BLOCKS = 3, 10


class Usage(NamedTuple):
    """What a process took."""

    seconds: float
    megabytes: float


def medians(*jobs: Job) -> list[float]:
    """Each job's median seconds a call.

    The jobs take turns, a tenth of their inputs at a time: noise hits all alike, and caches stay warm.
    """
    for call, inputs in jobs:
        for item in inputs[:20]:
            call(item)
    times: list[list[float]] = [[] for _ in jobs]
    for block in [*range(_BLOCKS)] * _ROUNDS:
        for (call, inputs), taken in zip(jobs, times, strict=True):
            for item in inputs[block::_BLOCKS]:
                start = time.perf_counter()
                call(item)
                taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The processor seconds that the work takes, and its result."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def run_entendre(*arguments: object, environment: Mapping[str, str] | None = None) -> Usage:
    """Run the command. A child's peak memory is never below ours, so call this while ours is low."""
    command = [sys.executable, "-m", "entendre", *map(str, arguments)]
    # An installed package has its bytecode.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(environment or {})}
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment) as process:
        messages = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed:\n{messages}")
    return Usage(time.perf_counter() - start, usage.ru_maxrss / 1024)


@contextmanager
def cores(allowed: set[int]) -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, on these cores (Linux)."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def time_text(seconds: float) -> str:
    """A time, in the unit that suits it."""
    if abs(seconds) >= 0.1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1e3:.2f} ms" if abs(seconds) >= 1e-3 else f"{seconds * 1e6:.1f} µs"
