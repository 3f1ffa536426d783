"""Counting the values of each concept, and fitting the penalties on held-out segments (section 4.2)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

import msgspec
import numpy as np
from msgspec import UNSET

from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.stochastic.normalisation import (
    BOUNDARY,
    SIZES,
    UNKNOWN,
    Normaliser,
    Said,
    Value,
    encoded,
    folded,
    group_of,
    is_listed,
)
from entendre.engines.stochastic.options import Options
from entendre.maths.ngrams import estimate
from entendre.records import Record, Segment

_USUAL = 4.0  # among sizes that do equally well, the nearest to this wins
_FOLDS, _MOST_HELD_OUT = 4, 2000


def learn_normaliser(records: Sequence[Record], dictionary: Dictionary, options: Options) -> Normaliser:
    """The normaliser of the attributes whose values are neither their words, nor typed, nor patterns."""
    learned = {
        name
        for name, lexicon in dictionary.attributes.items()
        if not (lexicon.plain or lexicon.type or lexicon.patterns)
    }
    segments = [
        (segment, record.text[segment.start : segment.end])
        for record in records
        for segment in record.segments
        if segment.attribute in learned and segment.start is not None and record.text
    ]
    call = Call()
    observed = []
    for (segment, _), words in zip(segments, folded([text for _, text in segments]), strict=True):
        value = segment.value
        if isinstance(value, str) and dictionary.attributes[segment.attribute].listed:
            # A label may be a synonym, or spelled otherwise than in the list.
            canonical = Segment(attribute=segment.attribute, text=value)
            if is_listed(canonical, dictionary):
                dictionary.normalise(canonical, call)
                value = canonical.value
        if value is not UNSET:
            observed.append((group_of(segment, options), encoded(value), words))
    malus, bonus = _fit_penalties(observed, options) if options.values == "penalties" else (0.0, 0.0)
    return msgspec.structs.replace(_estimate(observed, options), malus=malus, bonus=bonus)


def _estimate(observed: list[tuple[str, bytes, Said]], options: Options) -> Normaliser:
    counts: defaultdict[str, defaultdict[bytes, Counter[Said]]] = defaultdict(lambda: defaultdict(Counter))
    for group, value, words in observed:
        counts[group][value][words] += 1
    vocabulary = sorted({word for _, _, words in observed for word in words})
    ids = {word: UNKNOWN + 1 + index for index, word in enumerate(vocabulary)}
    rows: list[tuple[int, ...]] = []
    pairs = [(number, said) for number, values in enumerate(counts.values()) for said in values.values()]
    for label, (number, said) in enumerate(pairs if options.values != "rules" else []):
        for words, count in said.items():
            line = [BOUNDARY, *(ids[word] for word in words), BOUNDARY]
            rows += [(line[at + 1], line[at], label, number) for at in range(len(line) - 1)] * count
    table = np.array(rows, np.int32).reshape(-1, 4)
    # Counts this small, of words this few, give Kneser-Ney no usable discounts.
    bigrams = estimate(table[:, 0], table[:, 1:], size=len(ids) + 2, smoothing="witten-bell", label=1)
    concepts = {
        group: [
            Value(msgspec.json.decode(value), {" ".join(words): count for words, count in said.items()})
            for value, said in values.items()
        ]
        for group, values in counts.items()
    }
    return Normaliser(options, concepts, vocabulary, bigrams)


def _fit_penalties(observed: list[tuple[str, bytes, Said]], options: Options) -> tuple[float, float]:
    """The malus and bonus that get the most held-out values right."""
    tops, rights, weights = [], [], []  # by held-out phrase and case: the best score, and whether it is right
    for fold in range(_FOLDS):
        model = _estimate([item for at, item in enumerate(observed) if at % _FOLDS != fold], options)
        held_out = list(Counter(observed[fold::_FOLDS]).items())[: _MOST_HELD_OUT // _FOLDS]
        for (group, value, words), count in held_out:
            if len(values := model.concepts.get(group, ())) > 1:
                scores, cases = model.scores(group, words)
                by_case = np.where(cases == np.arange(3)[:, None], scores, -np.inf)
                tops.append(by_case.max(axis=1))
                rights.append([encoded(values[best].value) == value for best in by_case.argmax(axis=1)])
                weights.append(count)
    top, right = np.array(tops).reshape(-1, 3), np.array(rights).reshape(-1, 3)

    def merit(sizes: tuple[float, float]) -> tuple[float, float]:
        winners = (top + np.array([-sizes[0], sizes[1], 0.0])).argmax(axis=1)
        return float(right[np.arange(len(top)), winners] @ weights), -sum(abs(s - _USUAL) for s in sizes)

    return max(product(SIZES, SIZES), key=merit)
