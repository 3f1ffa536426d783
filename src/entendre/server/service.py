"""What every protocol shares: the model, the default context, the token, the counts and the log."""

import asyncio
from collections.abc import Sequence
from hashlib import sha256
from hmac import compare_digest
from itertools import groupby
from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta, field

from entendre import limits
from entendre.api import Model
from entendre.errors import EntendreError
from entendre.model.turns import Evidence
from entendre.records import Record, Result
from entendre.server.gathering import Gatherer
from entendre.server.live import LiveModel
from entendre.server.log import Log
from entendre.server.metrics import Metrics
from entendre.server.settings import Settings

# Up to this much input, times the readings asked for, parsing costs less than handing it to a thread.
_LIGHT_BYTES = 4096


class Question(Record):
    """A record to parse, with the number of readings wanted and the evidence to read."""

    logged: ClassVar[bool] = True
    nbest: Annotated[int, Meta(ge=1, le=limits.READINGS)] = 1
    evidence: Evidence | None = field(default=None, name="from")


class Service:
    """One worker's parser. Long work goes to a thread, so that it holds up no other caller."""

    def __init__(self, settings: Settings, live: LiveModel, metrics: Metrics, log: Log | None) -> None:
        self.settings = settings
        self.live = live
        self.metrics = metrics
        self._light_bytes = _LIGHT_BYTES - len(msgspec.json.encode(settings.context))
        self._gatherer = Gatherer(self._parse)
        self._log = log

    def accepts(self, token: str) -> bool:
        """Whether this is the server's token. Comparing digests hides its length too."""
        given, wanted = (sha256(text.encode()).digest() for text in (token, self.settings.token or ""))
        return compare_digest(given, wanted)

    async def answer(self, question: Question, size: int, model: Model) -> Result:
        """The result for a question that came in `size` bytes."""
        if size * question.nbest <= self._light_bytes:
            outcome = await self._gatherer.submit((question, model))
        else:
            [outcome] = await asyncio.to_thread(self._parse, [(question, model)])
        self.metrics.count_turn(outcome)
        if isinstance(outcome, EntendreError):
            raise outcome
        return outcome

    async def answer_many(self, questions: Sequence[Question], model: Model) -> list[Result | EntendreError]:
        """For each question its result, or the reason for refusing it."""
        outcomes = await asyncio.to_thread(self._parse, [(question, model) for question in questions])
        for outcome in outcomes:
            self.metrics.count_turn(outcome)
        return outcomes

    def _parse(self, asked: Sequence[tuple[Question, Model]]) -> list[Result | EntendreError]:
        outcomes: list[Result | EntendreError] = []
        context = self.settings.context
        for (model, nbest, evidence), alike in groupby(asked, lambda one: (one[1], one[0].nbest, one[0].evidence)):
            questions = [question for question, _ in alike]
            outcomes += model.parse_many(questions, context=context, nbest=nbest, evidence=evidence, errors="yield")
        if self._log:
            pairs = zip((question for question, _ in asked), outcomes, strict=True)
            self._log.add([(each, result) for each, result in pairs if each.logged and isinstance(result, Result)])
        return outcomes
