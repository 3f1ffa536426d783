"""A turn's search, in one compiled call: its likeliest topics, and the best segmentations under each.

The few topics near the best share the probability. Those further off only lengthen an n-best list, so the best
reading does not depend on how many are asked for.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from entendre.engines.stochastic.concepts import ConceptModel
from entendre.engines.stochastic.decoding import FOUND, decode
from entendre.engines.stochastic.tokens import TOO_AMBIGUOUS
from entendre.engines.stochastic.topics import rank
from entendre.errors import EntendreError
from entendre.maths.arrays import Doubles, Floats, Table
from entendre.maths.compiled import kernel, leaf, unchecked
from entendre.maths.ngrams import NGrams
from entendre.maths.scratch import clear, close, open_scratch, take

Span: TypeAlias = tuple[int, int, int, int, int]  # concept, low, high, start, end
# log P(words, topic, segmentation) and log P(words, topic); the topic; where its spans start and end in their list
Path: TypeAlias = tuple[float, float, int, int, int]

PATHS_A_READING = 4  # paths repeat a meaning, by way of a class or of other bounds
_TOPICS, _TOPIC_BEAM = 3, 4.0  # how many topics are near the best at most, and how far below it they may rank
_BEAM, _WIDTH = 12.0, 24
_HOPELESS = -1e9


class Tables(NamedTuple):
    """What the search reads."""

    model: ConceptModel
    topic_words: NGrams
    asked: NGrams
    silent: Table  # by topic: it is out of scope, and so has no segments
    first_word: int
    votes: int  # the row of topic 0 among the model's votes
    shortlist: int


@unchecked
@kernel
def search(
    held: Any, tokens: Table, prior: Floats, question: int, n: int, segmenting: bool
) -> tuple[list[Path], int, list[tuple[Span, float]]]:
    """Paths for `n` readings; how many of them belong to near topics; and spans, with P(span | topic).

    `held` holds the Tables. Unless `segmenting`, each topic has one path, without spans.
    """
    model, topic_words, asked, silent, first_word, votes, shortlist = held.value
    scratch, brief = open_scratch(), open_scratch()
    topics, scores = rank(topic_words, asked, prior, tokens, first_word, question, max(_TOPICS, n), scratch)
    most = 1 if n == 1 else PATHS_A_READING * n
    paths: list[Any] = [(0.0, 0.0, 0, 0, 0) for _ in range(0)]
    spans: list[Any] = [((0, 0, 0, 0, 0), 0.0) for _ in range(0)]
    best = take(scratch, most, np.float64)  # the highest weights so far, descending
    for place in range(most):
        best[place] = -np.inf
    top, near, likelihood = -np.inf, 0, 0.0
    for place in range(len(topics)):
        topic, score = topics[place], scores[place]
        is_near = place < _TOPICS and score >= scores[0] - _TOPIC_BEAM
        floor = -np.inf if is_near else best[most - 1]
        if not is_near and (n == 1 or score < floor):
            break
        wanted = most if segmenting and len(tokens) and not silent[topic] else 0
        clear(brief)
        wholes, found = take(brief, 0, np.float64), take(brief, 0, FOUND)
        if len(tokens) and (wanted or len(topics) > 1):
            likelihood, wholes, found = decode(
                model,
                tokens,
                first_word,
                question,
                topic,
                votes,
                shortlist,
                _BEAM,
                _WIDTH,
                wanted,
                floor - score,
                brief,
            )
            if likelihood == np.inf:
                break
            score += max(likelihood, _HOPELESS)
        score = score if is_near else min(score, top)

        row = 0
        for path in range(max(len(wholes), 1) if score >= floor else 0):
            weight, low = score + (math.log(max(wholes[path], 1e-300)) if len(wholes) else 0.0), len(spans)
            while row < len(found) and found[row].path == path:
                if weight >= floor:
                    spans.append((_span(found[row]), found[row].p))
                row += 1
            if weight >= floor:
                paths.append((weight, score, np.int64(topic), low, len(spans)))
                _insert(best, weight)
        if is_near:
            top, near = max(top, score), len(paths)
    close(scratch)
    close(brief)
    if likelihood == np.inf:
        raise EntendreError(TOO_AMBIGUOUS)
    return paths, near, spans


@unchecked
@kernel
def best_topic_score(held: Any, tokens: Table, prior: Floats, question: int) -> float:
    """How well the words suit the domain."""
    tables, scratch = held.value, open_scratch()
    score: float = rank(tables.topic_words, tables.asked, prior, tokens, tables.first_word, question, 1, scratch)[1][0]
    close(scratch)
    return score


@leaf
def _span(row: Any) -> tuple[Any, ...]:
    return np.int64(row.concept), np.int64(row.low), np.int64(row.high), np.int64(row.start), np.int64(row.end)


@leaf
def _insert(best: Doubles, weight: float) -> None:
    for place in range(len(best)):
        if weight > best[place]:
            best[place], weight = weight, best[place]
