"""The statistical classifier of specifiers that the paper's conclusion proposes.

    P(specifier | segment) ∝ exp Σ weight(feature, specifier),  over the specifiers of its attribute

The features are the concepts and values present, their order, and the words in and near the segment. Each
counts once for all attributes and once for the segment's own. Weights are hashed, and fitted by AdaGrad.
"""

import math
import zlib
from collections.abc import Sequence

import numpy as np

from entendre.maths.arrays import Floats, Ints, Keys, Longs, offsets_of
from entendre.maths.compiled import inner, kernel, leaf
from entendre.maths.linear import adagrad, softmax
from entendre.records import Segment
from entendre.words.tokeniser import extend_key

_LOW, _HIGH, _ATTRIBUTE, _VALUE = range(4)
_WINDOW, _NEIGHBOURS = 6, 10  # the words, and the segments, seen on each side
_PASSES, _RATE = 6, 0.15


def name_key(name: object) -> int:
    """A hash that is the same in every process."""
    return zlib.crc32(str(name).encode("utf-8", "surrogatepass"))


def describe(segments: Sequence[Segment], spans: Sequence[tuple[int, int]]) -> Longs:
    """A row for each segment. `spans` gives the words of the first ones; the others have none."""
    places = [*spans, *[(-1, -1)] * (len(segments) - len(spans))]
    rows = [
        (
            *place,
            name_key(segment.attribute),
            name_key(segment.value) if isinstance(segment.value, str) else 0,
        )
        for segment, place in zip(segments, places, strict=True)
    ]
    return np.array(rows, np.int64)


def fit(cases: Sequence[tuple[Keys, Keys, int]]) -> Floats:
    """Weights, from each case's features, its candidates' keys, and the index of the right one."""
    features, candidates, right = zip(*cases, strict=True)
    keys = np.concatenate(features)
    weights = np.zeros(1 << min((4 * len(np.unique(keys))).bit_length(), 20), np.float32)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(cases)) for _ in range(_PASSES)])
    first, first_candidate = (offsets_of(list(map(len, runs))) for runs in (features, candidates))
    _fit(weights, keys, first, np.concatenate(candidates), first_candidate, np.array(right, np.int32), order)
    return weights


@kernel
def features_of(words: Keys, segments: Longs, index: int, question: int) -> Keys:
    """The features of one of the described segments, given the keys of the turn's words."""
    keys = np.empty(2 * (12 + 3 * _WINDOW + 6 * _NEIGHBOURS), np.uint64)
    low, high, attribute = segments[index, _LOW], segments[index, _HIGH], segments[index, _ATTRIBUTE]
    count = _add(keys, 0, attribute, 0, np.uint64(question + 1))
    pair = np.uint64(0)
    for distance in range(1, _WINDOW + 1):
        before = words[low - distance] if low >= distance else np.uint64(0)
        after = words[high + distance - 1] if high + distance <= len(words) else np.uint64(0)
        if before:
            count = _add(keys, count, attribute, 1, before)
        if after:
            count = _add(keys, count, attribute, 2, after)
        if low + distance <= high:
            count = _add(keys, count, attribute, 3, words[low + distance - 1])
        if distance <= 3:
            pair = extend_key(pair, before)
            count = _add(keys, count, attribute, 4, pair)
            count = _add(keys, count, attribute, 10 + distance, before)
        if distance == 1:
            count = _add(keys, count, attribute, 5, after)
    earlier = later = 0
    for other in range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(segments))):
        if other != index:
            name = np.uint64(segments[other, _ATTRIBUTE])
            meaning = extend_key(name, segments[other, _VALUE])
            count = _add(keys, count, attribute, 6, name)
            count = _add(keys, count, attribute, 7, meaning)
            count = _add(keys, count, attribute, 20 + max(-2, min(other - index, 2)), meaning)
            if segments[other, _ATTRIBUTE] == attribute:
                earlier, later = earlier + (other < index), later + (other > index)
    count = _add(keys, count, attribute, 8, np.uint64(3 * min(earlier, 2) + min(later, 2)))
    count = _add(keys, count, attribute, 9, np.uint64(0))
    return keys[:count]


@inner
def _probabilities(weights: Floats, features: Keys, candidates: Keys) -> Floats:
    scores = np.zeros(len(candidates), np.float32)
    for candidate in range(len(candidates)):
        for feature in features:
            scores[candidate] += weights[_cell(weights, feature, candidates[candidate])]
    softmax(scores)
    return scores


@kernel
def classify(weights: Floats, features: Keys, candidates: Keys) -> tuple[int, float]:
    """The index of the best candidate, and its probability."""
    scores = _probabilities(weights, features, candidates)
    best = 0
    for candidate in range(len(scores)):
        if scores[candidate] > scores[best]:
            best = candidate
    return best, scores[best]


@kernel
def _fit(weights: Floats, keys: Keys, first: Ints, names: Keys, first_name: Ints, right: Ints, order: Longs) -> None:
    squares = np.zeros(len(weights), np.float32)
    for case in order:
        features = keys[first[case] : first[case + 1]]
        candidates = names[first_name[case] : first_name[case + 1]]
        gradient = _probabilities(weights, features, candidates)
        gradient[right[case]] -= 1
        for candidate in range(len(candidates)):
            slope = gradient[candidate]
            if math.fabs(slope) > 1e-2:
                for feature in features:
                    cell = _cell(weights, feature, candidates[candidate])
                    weights[cell] -= adagrad(squares, cell, slope * slope, _RATE) * slope


@leaf
def _cell(weights: Floats, feature: np.uint64, candidate: np.uint64) -> int:
    return int(np.int64(extend_key(feature, candidate)) & (len(weights) - 1))


@leaf
def _add(keys: Keys, count: int, attribute: int, kind: int, item: np.uint64) -> int:
    keys[count] = extend_key(extend_key(np.uint64(0), kind), item)
    keys[count + 1] = extend_key(keys[count], attribute)
    return count + 2
