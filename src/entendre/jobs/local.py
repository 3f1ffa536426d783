"""A stream of requests, parsed in order on every core of this machine."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import chain

from entendre.api import Model
from entendre.errors import EntendreError
from entendre.formats.text import FilePath
from entendre.jobs.answers import Job, Tally, answer, check
from entendre.jobs.chunks import Chunk, chunks

# A forked worker starts with the model and its machine code. Elsewhere, forking is unsafe or impossible.
_START_METHOD, _SECONDS_ALONE = ("fork", 0.1) if sys.platform == "linux" else ("spawn", 2.0)
_CHUNKS_AHEAD = 3  # for each worker

Answer = tuple[bytes, Tally]
_work: Callable[[Chunk], Answer]  # in a worker


def parse_stream(
    model: Model,
    paths: Iterable[FilePath],
    write: Callable[[bytes], object],
    job: Job,
    *,
    workers: int | None = None,
) -> Tally:
    """Parse the files ("-" is standard input), and `write` their results as whole lines of JSON, in order.

    Workers start only once the input has proved long enough to repay them.
    """
    check(model, job)
    workers = workers or _cores()
    total = Tally()

    def emit(answered: Answer) -> None:
        write(answered[0])
        total.add(answered[1])

    remaining = chain.from_iterable(chunks(path, job.format, job.encoding) for path in paths)
    busy = 0.0
    for index, chunk in enumerate(remaining):
        if workers > 1 and busy >= _SECONDS_ALONE:
            _share(model, job, chain([chunk], remaining), emit, workers)
            break
        started = time.process_time()
        emit(answer(model, job, chunk))
        busy += time.process_time() - started if index else 0.0  # The first chunk also loads machine code.
    return total


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _share(model: Model, job: Job, work: Iterator[Chunk], emit: Callable[[Answer], None], workers: int) -> None:
    """Another thread writes, so that results go out while this one waits for input."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(_START_METHOD), _begin, (model, job))
    writer = ThreadPoolExecutor(1)
    writes: deque[Future[None]] = deque()

    def deliver(answered: Future[Answer], earlier: Future[None] | None) -> None:
        if earlier:
            earlier.result()  # After a failure nothing is written, so the output has no gap.
        emit(answered.result())

    try:
        try:
            for chunk in work:
                answered = pool.submit(_answer, chunk)
                writes.append(writer.submit(deliver, answered, writes[-1] if writes else None))
                while writes and (len(writes) > _CHUNKS_AHEAD * workers or writes[0].done()):
                    writes.popleft().result()
        except EntendreError:  # What was read before an unreadable file is still answered.
            _finish(writes)
            raise
        _finish(writes)
    except BrokenExecutor:
        raise EntendreError(
            "a worker was killed, and the output is incomplete; free some memory, or use fewer workers"
        ) from None
    finally:
        writer.shutdown(wait=False, cancel_futures=True)
        pool.shutdown(cancel_futures=True)
        writer.shutdown()


def _finish(writes: deque[Future[None]]) -> None:
    if writes:
        writes[-1].result()


def _begin(model: Model, job: Job) -> None:
    global _work
    _work = partial(answer, model, job)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(chunk: Chunk) -> Answer:
    return _work(chunk)
