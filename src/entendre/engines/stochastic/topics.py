"""What belongs to the whole turn: its intent, and the segments that no words express.

The paper has neither. Each combination of them seen in training is a topic, ranked by a word bigram of its
own, and then by how well the concept model explains the words under it:

    score(topic) = log P(topic) + log P(question | topic) + Σ log P(word | previous word, topic)
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET, Struct

from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.stretches import Example
from entendre.engines.stochastic.tokens import BOUNDARY, LEAST_SCORE, UNKNOWN
from entendre.maths.arrays import Doubles, Floats, Ints, Table, check_range, check_shape, require
from entendre.maths.backoff import probabilities
from entendre.maths.compiled import leaf
from entendre.maths.ngrams import NGrams, check_ngrams, estimate
from entendre.maths.scratch import Scratch, clear, close, open_scratch, take, take_zeros
from entendre.records import Context, Mode, Record

UNLABELLED = -1  # the topic of an example without an intent among others with one; the question of no context
_SMALL = 1e-200  # a running product moves into the logarithm before it underflows
_WORDS_AT_ONCE = 32


class Unsaid(NamedTuple):
    """A segment without a span."""

    mode: Mode
    attribute: str
    specifier: str | None
    value: Any


class Topic(NamedTuple):
    """An intent, None if out of scope or unlabelled, with the segments of the whole turn."""

    intent: str | None
    segments: list[Unsaid]


class TopicModel(Struct, dict=True):
    """There is always a topic, even if it says nothing."""

    has_intents: bool
    topics: list[Topic]
    questions: list[str]  # what contexts expected first; "" for nothing
    prior: Floats
    asked: NGrams  # P(question | topic)
    words: NGrams  # P(word | previous word, topic)

    def __post_init__(self) -> None:
        require(self.topics, "topics")
        check_shape("topic prior", self.prior, len(self.topics))
        check_range("topic prior", self.prior, LEAST_SCORE, 1)
        check_ngrams(self.asked, 1)
        check_ngrams(self.words, 2)

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        return {question: index for index, question in enumerate(self.questions)}

    def question(self, context: Context | None) -> int:
        """The id of what the context expects."""
        return self._numbers.get(_expected(context), UNLABELLED)

    def prior_given(self, context: Context | None) -> Floats:
        """log P(topic), less the intents that the context rules out. A topic with no intent is always allowed."""
        if context is None or context.intents is None or not self.has_intents:
            return self.prior
        intents = {None, *context.intents}
        allowed = [topic.intent in intents for topic in self.topics]
        return np.where(allowed, self.prior, np.float32(-np.inf)) if any(allowed) else self.prior


def learn_topics(examples: Sequence[Example], size: int, options: Options) -> tuple[TopicModel, list[tuple[int, int]]]:
    """The model, and each example's question and topic."""
    has_intents = any(example.record.intent is not UNSET for example in examples)
    topics: dict[bytes, tuple[int, Topic]] = {}
    questions: dict[str, int] = {}
    situations = []
    for record in (example.record for example in examples):
        expected = _expected(record.context) if options.context else None
        question = UNLABELLED if expected is None else questions.setdefault(expected, len(questions))
        number = UNLABELLED
        if record.intent is not UNSET or not has_intents:
            topic = _topic(record)
            number, _ = topics.setdefault(msgspec.json.encode(topic), (len(topics), topic))
        situations.append((question, number))

    question_of, topic_of = np.array(situations, np.int32).reshape(-1, 2).T
    known = (question_of >= 0) & (topic_of >= 0)
    asked = estimate(question_of[known], topic_of[known, None], size=len(questions) + 1)
    said = examples if len(topics) > 1 else []
    children = np.array([token for e in said for token in (*(w.id for w in e.words), BOUNDARY)], np.int32)
    labels = np.repeat(topic_of[: len(said)], [len(example.words) + 1 for example in said])
    parents = np.column_stack([np.roll(children, 1), labels])
    words = estimate(children, parents, size=size, backoff=[(0, 1), (1, 0)], smoothing=options.smoothing)
    counts = np.bincount(topic_of[topic_of >= 0], minlength=1).clip(1)
    prior = np.log(counts / counts.sum()).astype(np.float32)
    listed = [topic for _, topic in topics.values()] or [Topic(None, [])]
    return TopicModel(has_intents, listed, list(questions), prior, asked, words), situations


def _expected(context: Context | None) -> str | None:
    if context is None or context.expects is None:
        return None
    return context.expects[0] if context.expects else ""


def _topic(record: Record) -> Topic:
    unsaid = [
        Unsaid(s.mode, s.attribute, s.specifier, s.text if s.value is UNSET else s.value)
        for s in record.segments
        if s.start is None
    ]
    return Topic(record.intent or None, sorted(unsaid, key=msgspec.json.encode))


@leaf
def rank(
    words: NGrams,
    asked: NGrams,
    prior: Floats,
    tokens: Table,
    first_word: int,
    question: int,
    most: int,
    scratch: Scratch,
) -> tuple[Ints, Doubles]:
    """The best topics, and their scores."""
    size = len(prior)
    topics, scores, product = (
        take(scratch, size, np.int32),
        take(scratch, size, np.float64),
        take(scratch, size, np.float64),
    )
    for topic in range(size):
        topics[topic], scores[topic], product[topic] = topic, prior[topic], 1.0
    if question >= 0:
        query = take_zeros(scratch, (1, 2), np.int32)
        query[0, 0] = question
        found = probabilities(asked, query, topics, scratch)
        for topic in range(size):
            product[topic] = found[0, topic]

    queries = take_zeros(scratch, (len(tokens) + 1, 3), np.int32)
    count = 0
    for index in range(len(tokens) + 1 if size > 1 else 0):
        word = tokens[index].id if index < len(tokens) else BOUNDARY
        if not UNKNOWN < word < first_word:
            queries[count, 0], queries[count, 1] = word, queries[count - 1, 0] if count else BOUNDARY
            count += 1
    brief = open_scratch()
    for low in range(0, count, _WORDS_AT_ONCE):
        clear(brief)
        found = probabilities(words, queries[low : min(low + _WORDS_AT_ONCE, count)], topics, brief)
        for row in range(len(found)):
            small = 0
            for topic in range(size):
                product[topic] *= found[row, topic]
                small += product[topic] < _SMALL
            for topic in range(size if small or low + row + 1 == count else 0):
                scores[topic] += math.log(product[topic])
                product[topic] = 1.0
    close(brief)

    best, best_scores = take(scratch, min(most, size), np.int32), take(scratch, min(most, size), np.float64)
    for place in range(len(best)):
        top = 0
        for topic in range(size):
            if scores[topic] > scores[top]:
                top = topic
        if place and not scores[top] > -np.inf:
            return best[:place], best_scores[:place]
        best[place], best_scores[place], scores[top] = top, scores[top], -np.inf
    return best, best_scores
