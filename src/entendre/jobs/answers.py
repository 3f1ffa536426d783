"""From a chunk of the input to the bytes of its results. This is all that a worker does."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct

from entendre.api import Model
from entendre.errors import EntendreError
from entendre.jobs.chunks import Chunk, Lines, requests_of
from entendre.model.turns import Evidence
from entendre.records import Context

_ENCODER = msgspec.json.Encoder()


class Job(Struct, frozen=True, kw_only=True):
    """How to read the input, and the options of `Model.parse_many`."""

    context: Context | None = None
    nbest: int = 1
    evidence: Evidence | None = None
    format: str | None = None
    encoding: str = "utf-8"


class Tally(Struct):
    """How many turns were read, and how many of them were refused."""

    turns: int = 0
    failed: int = 0
    first_error: str = ""

    def add(self, later: "Tally") -> None:
        """Count further turns."""
        self.turns += later.turns
        self.failed += later.failed
        self.first_error = self.first_error or later.first_error


class _Failure(Struct, kw_only=True):
    id: Any = UNSET
    error: str


def check(model: Model, job: Job) -> None:
    """Refuse faulty options once, since they are no fault of any line."""
    model.parse_many([], nbest=job.nbest, evidence=job.evidence)
    if job.context:
        model.parse("", context=job.context)


def answer(model: Model, job: Job, chunk: Chunk) -> tuple[bytes, Tally]:
    """One line of JSON for each request: its result, or its `error`."""
    requests = requests_of(chunk, job.encoding)
    results = model.parse_many(requests, context=job.context, nbest=job.nbest, evidence=job.evidence, errors="yield")
    outcomes: list[object] = list(results)
    tally = Tally(len(requests))
    for index, outcome in enumerate(outcomes):
        if isinstance(outcome, EntendreError):
            place = f"{chunk.name}:{chunk.first + index}" if isinstance(chunk, Lines) else ""
            message = str(outcome.at(place)).encode(errors="replace").decode()
            tally.add(Tally(0, 1, message))
            outcomes[index] = _Failure(id=getattr(requests[index], "id", UNSET), error=message)
    return _ENCODER.encode_lines(outcomes), tally
