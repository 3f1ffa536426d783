"""Many files on a Dask cluster, one task a file. The workers read and write the files themselves."""

import secrets
from collections.abc import Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from entendre.api import Model
from entendre.errors import EntendreError
from entendre.formats.text import FilePath
from entendre.jobs.answers import Job, Tally, check
from entendre.jobs.outputs import parse_file, plan
from entendre.progress import Progress, silent

try:
    from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker
except ImportError:
    raise EntendreError(
        "--scheduler needs the cluster extra; in Entendre's folder, run: pip install '.[cluster]'"
    ) from None

_CONNECT_SECONDS = 10


class Report(Struct):
    """Files written, files already finished, the turns of both, and the files that failed."""

    written: int
    skipped: int
    tally: Tally
    errors: list[EntendreError]


class _Kit(WorkerPlugin):
    """The scheduler hands a plugin once to each worker, including those that join later."""

    def __init__(self, model: Model, job: Job) -> None:
        self.data, self.job = model.to_bytes(), job

    def setup(self, worker: Any) -> None:
        self.model = Model.from_bytes(self.data)


def parse_files(
    model: Model,
    paths: Iterable[FilePath],
    folder: FilePath,
    address: str,
    job: Job,
    progress: Progress = silent,
) -> Report:
    """Parse each file, or each file of a folder, into `folder`. A file that fails stops no other."""
    check(model, job)
    targets = plan(paths, folder)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        problem = f"no Dask scheduler answers ({error}); start one, or correct the address"
        raise EntendreError(problem, address) from None
    name = f"entendre-{secrets.token_hex(8)}"
    with client:
        try:
            client.register_plugin(_Kit(model, job), name=name)
            outcomes = _run(client, name, targets, progress)
        except (OSError, CancelledError, RuntimeError, ImportError) as error:
            problem = f"the cluster failed ({error}); check that it is up and has Entendre, then run again"
            raise EntendreError(problem, address) from None
        finally:
            with suppress(Exception):  # The scheduler may be gone, and the plugin with it.
                client.unregister_worker_plugin(name)

    report = Report(0, 0, Tally(), [])
    for outcome in (outcomes[source] for source in targets):
        if isinstance(outcome, EntendreError):
            report.errors.append(outcome)
        else:
            report.written += outcome[0]
            report.skipped += not outcome[0]
            report.tally.add(outcome[1])
    return report


Outcome = tuple[bool, Tally] | EntendreError


def _run(client: Any, name: str, targets: dict[Path, Path], progress: Progress) -> dict[Path, Outcome]:
    tasks = client.map(_task, list(targets), list(targets.values()), kit=name, pure=False)
    sources = dict(zip(tasks, targets, strict=True))
    outcomes: dict[Path, Outcome] = {}
    progress("Parsing files", 0, len(targets))
    for task in as_completed(tasks, loop=client.loop):
        source = sources[task]
        try:
            outcomes[source] = task.result()
        except KilledWorker:
            problem = "each worker that tried this file died; give the workers more memory, then run again"
            outcomes[source] = EntendreError(problem, str(source))
        task.release()  # Otherwise a worker's death would have its finished files done again.
        progress("Parsing files", len(outcomes), len(targets))
    return outcomes


def _task(source: Path, target: Path, kit: str) -> Outcome:
    plugin: Any = get_worker().plugins[kit]
    try:
        return parse_file(plugin.model, plugin.job, source, target)
    except EntendreError as error:
        return error
