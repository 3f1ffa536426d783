"""What the turn as a whole means: its root frame, and its acts (segments that need no particular words).

Two models are trained apart and their scores averaged, since they err differently: one is linear in words,
pairs and the mean word vector, and the other reads the encoder's outputs. For a recogniser's output, words
and pairs are expected counts over all its alternatives.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.engines.learned.batch import GRAMS, Batch
from entendre.engines.learned.echoes import Echoes, add_echoes, count_echoes
from entendre.engines.learned.marks import GIVEN, TYPED
from entendre.engines.learned.observation import FORM, PREFIX, SUFFIX, WORD, Observation
from entendre.maths.arrays import Floats, Keys, Longs, Shorts
from entendre.maths.compiled import leaf
from entendre.maths.hashed import add_scores
from entendre.maths.hashing import ABSENT, find
from entendre.maths.lanes import LANES, greater, load, store
from entendre.maths.linear import add_row, dot
from entendre.maths.quantised import Quantised, add_quantised
from entendre.maths.scratch import Scratch, take, take_zeros
from entendre.words.tokeniser import extend_key

ACT_BIAS = 3.0  # taken from each act's log-odds, since most acts are absent from most turns


class Classifier(NamedTuple):
    """The weights. Outputs are the roots, then the acts, then padding."""

    hashed: Shorts
    vectors: Quantised
    by_vector: Floats  # empty if `vectors` have been multiplied by it
    by_state: Floats
    rejection: Floats  # see `scope`; empty unless the last root is OUT_OF_SCOPE
    echoes: Echoes
    heard: float  # the share of the examples that had a recogniser's output


class Summary(NamedTuple):
    """A turn, as the classifier sees it."""

    keys: Keys
    values: Floats
    vector: Floats  # one row: the sum of the words' vectors, scaled to a length near 1
    state: Floats  # one row: each encoder output's greatest value
    echoed: Floats  # see `echoes`


@leaf
def is_heard(batch: Batch, turn: int) -> bool:
    """Whether the turn is a recogniser's output."""
    return bool(batch.turns[turn + 1, GRAMS] > batch.turns[turn, GRAMS])


@leaf
def summarise(
    classifier: Classifier,
    familiar: Longs,
    batch: Batch,
    turn: int,
    seen: Observation,
    outputs: Floats,
    scratch: Scratch,
) -> Summary:
    """The turn's features, from its likeliest text, which has at least one word. `familiar` indexes common words."""
    vectors = classifier.vectors
    keys, values, said = _features(familiar, batch, turn, seen, scratch)
    vector = take_zeros(scratch, (1, vectors.table.shape[1]), np.float32)
    # The vectors are those of a recogniser's likeliest path. They only mislead a model that has learned from all paths.
    scale = (1 - classifier.heard * is_heard(batch, turn)) / math.sqrt(len(outputs))
    for index in range(len(seen.pieces) if scale else 0):
        piece = seen.pieces[index]
        add_quantised(vector, 0, piece.weight * scale, vectors, piece.row)
    state = take(scratch, (1, outputs.shape[1]), np.float32)
    for unit in range(0, outputs.shape[1], LANES):
        peak = load(outputs, 0, unit)
        for word in range(1, len(outputs)):
            peak = greater(peak, load(outputs, word, unit))
        store(state, 0, unit, peak)
    return Summary(keys, values, vector, state, count_echoes(classifier.echoes, keys[:said], values, scratch))


@leaf
def _features(
    familiar: Longs, batch: Batch, turn: int, seen: Observation, scratch: Scratch
) -> tuple[Keys, Floats, int]:
    grams = batch.turns[turn + 1, GRAMS] - batch.turns[turn, GRAMS]
    room = (grams if grams else 2 * len(seen.facts) + 1) * (2 + min(len(seen.expected), 2))
    room += 3 * len(seen.facts) + len(seen.marks) + 2 * len(seen.prompt) + len(seen.expected) + 4
    keys, values = take(scratch, room, np.uint64), take(scratch, room, np.float32)
    facts, count = seen.facts, 0
    for gram in range(batch.turns[turn, GRAMS], batch.turns[turn + 1, GRAMS]):
        count = _add(keys, values, count, batch.gram_keys[gram], np.float64(batch.gram_counts[gram]))
    heard = count > 0
    if not heard:
        before = np.uint64(0)
        for word in range(len(facts)):
            count = _add(keys, values, count, facts[word, WORD], 1.0)
            count = _add(keys, values, count, extend_key(before, facts[word, WORD]), 1.0)
            before = facts[word, WORD]
        count = _add(keys, values, count, extend_key(before, np.uint64(0)), 1.0)
    said = count
    for index in range(said if heard else 0):  # A recogniser's habitual errors are evidence of their own.
        count = _add(keys, values, count, extend_key(keys[index], 1), math.sqrt(values[index]))
    for expected in seen.expected[:2]:
        for index in range(said):
            count = _add(keys, values, count, extend_key(expected, keys[index]), 0.5 * values[index])
    for word in range(len(facts)):
        for fact in (PREFIX, SUFFIX, FORM):
            count = _add(keys, values, count, facts[word, fact], 0.1 if heard else 0.5)
    for index in range(len(seen.marks)):
        mark = seen.marks[index]
        if mark.source != GIVEN:
            key = extend_key(np.uint64((1 << 40) + (mark.source == TYPED)), np.uint64(mark.what << 8))
            count = _add(keys, values, count, key, 0.5)
    for at in range(len(seen.prompt)):
        count = _add(keys, values, count, seen.prompt[at], 0.4)
        if at:
            count = _add(keys, values, count, extend_key(seen.prompt[at - 1], seen.prompt[at]), 0.4)
    for expected in seen.expected:
        count = _add(keys, values, count, expected, 1.0)
    count = _add(keys, values, count, extend_key(np.uint64(1 << 41), np.uint64(heard)), 1.0)
    strange = 0
    for word in range(len(facts)):
        strange += find(familiar, facts[word, WORD]) == ABSENT
    count = _add(keys, values, count, extend_key(np.uint64(1 << 42), min(strange, 4)), 1.0)
    count = _add(keys, values, count, extend_key(np.uint64(1 << 43), int(2 * math.log(len(facts)))), 1.0)
    return keys[:count], values[:count], said


@leaf
def _add(keys: Keys, values: Floats, count: int, key: np.uint64, value: float) -> int:
    keys[count], values[count] = key, value
    return count + 1


@leaf
def classify(classifier: Classifier, summary: Summary, scratch: Scratch) -> Floats:
    """Two rows of scores, one from each model."""
    scores = take_zeros(scratch, (2, len(classifier.by_state)), np.float32)
    if not len(classifier.by_vector):
        add_row(scores, 0, 1.0, summary.vector, 0)
    for output in range(len(classifier.by_vector)):
        scores[0, output] = dot(summary.vector, 0, classifier.by_vector, output)
    for output in range(len(classifier.by_state)):
        scores[1, output] = dot(summary.state, 0, classifier.by_state, output)
    add_scores(classifier.hashed, summary.keys, summary.values, scores, 0)
    add_echoes(classifier.echoes, summary.echoed, scores[0])
    return scores
