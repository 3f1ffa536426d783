"""Several worker processes, which share the listening sockets."""

import logging
import multiprocessing
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.process import BaseProcess
from threading import Event
from typing import Any

from entendre.errors import EntendreError
from entendre.server.connections import GRACE_SECONDS
from entendre.server.live import POLL_SECONDS
from entendre.server.worker import Worker

_notes = logging.getLogger("entendre")


def supervise(worker: Worker, ready: Callable[[], None]) -> None:
    """Keep the workers running. One that dies is replaced, with the last good model."""
    spawn = multiprocessing.get_context("spawn")
    stopping, started = Event(), spawn.Semaphore(0)
    handlers = {stop: signal.signal(stop, lambda *_: stopping.set()) for stop in (signal.SIGINT, signal.SIGTERM)}

    def start(index: int) -> BaseProcess:
        process = spawn.Process(target=_work, args=(worker, index, started), daemon=True)
        process.start()
        return process

    processes: list[BaseProcess] = []
    try:
        # Starting waits for the process to read its model, so all are started at once.
        with ThreadPoolExecutor(worker.settings.workers, initializer=_mask_interrupts) as starters:
            processes.extend(starters.map(start, range(worker.settings.workers)))
        for _ in processes:
            while not (started.acquire(timeout=POLL_SECONDS) or stopping.is_set()):
                if not all(process.is_alive() for process in processes):
                    raise EntendreError("a worker ended as it started; check free memory, or use fewer")
        if not stopping.is_set():
            ready()
        while not stopping.wait(POLL_SECONDS):
            worker.live.refresh()
            for index, process in enumerate(processes):
                if not (process.is_alive() or stopping.is_set()):
                    _notes.warning(f"A worker ended with status {process.exitcode}; starting another.")
                    processes[index] = start(index)
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(2 * GRACE_SECONDS)
            process.kill()
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def _mask_interrupts() -> None:
    """Processes inherit this, and leave Ctrl-C to the supervisor even as they import their libraries."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _work(worker: Worker, index: int, started: Any) -> None:
    with suppress(KeyboardInterrupt):
        worker.live.model.warm()
        worker.run(index, started.release)
