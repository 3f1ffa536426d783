"""The vocabulary of a corpus, and its examples with lexical classes in place of their values' words (section 4.1)."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import starmap

import numpy as np
from msgspec.structs import replace

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.stretches import Example, Token, cut
from entendre.engines.stochastic.tokens import FIRST_ATTRIBUTE, FIRST_TYPE, LONGEST, UNKNOWN
from entendre.engines.stochastic.vocabulary import Vocabulary, phrase_keys, phrases_from
from entendre.languages import facts
from entendre.maths.arrays import Keys
from entendre.records import Record
from entendre.values import TYPES
from entendre.values.recogniser import recogniser
from entendre.words.tokeniser import Words, tokenise

Phrase = tuple[int, ...]
_TYPICAL = 0.2  # the share of an untyped attribute's segments that a type must match to become its class
_MEANINGFUL = 0.2  # the share of a filler's occurrences that must be whole segments for it to be kept


def prepare(
    records: Sequence[Record], dictionary: Dictionary, options: Options
) -> tuple[Vocabulary, list[Example], dict[str, int]]:
    """The vocabulary, the examples, and the id of each attribute's type class."""
    texts = [record.text or "" for record in records]
    words = tokenise(texts)
    declared = {
        (phrase, FIRST_ATTRIBUTE + index): 0.0
        for listed in [dictionary.listed()]
        for index, name in enumerate(dictionary.attributes)
        for phrase in phrase_keys(listed.get(name, []))
    }
    fillers = _fillers(records, words, dictionary.language, {key for phrase, _ in declared for key in phrase})
    vocabulary = Vocabulary(
        list(dictionary.attributes) if options.classes else [],
        _known_words(words),
        fillers if options.drop_fillers else fillers[:0],
        phrases_from(declared if options.classes else {}),
        recogniser(dictionary.language),
    )
    examples = []
    first_word = vocabulary.first_word
    for record, text in zip(records, texts, strict=True):
        tokens = list(starmap(Token, vocabulary.tokens(text, dictionary).tolist()))
        plain = [token for token in tokens if not UNKNOWN < token.id < first_word]
        classes = [token for token in tokens if UNKNOWN < token.id < first_word]
        examples.append(Example(record, plain, classes, cut(record, plain, options.propagate_modes)))
    if not options.classes:
        return vocabulary, examples, {}
    types = _type_classes(examples, dictionary)
    counts = _substitute(examples, vocabulary.class_of, types)
    return replace(vocabulary, phrases=phrases_from(_shares(counts, list(declared)))), examples, types


def _known_words(words: Words) -> Keys:
    """Every word, except that a number seen once is known only by its shape."""
    table = words.table
    keys, counts = np.unique(table["key"][table["shape"] != 0], return_counts=True)
    shapes = table["shape"]
    return np.unique(np.concatenate([table["key"][shapes == 0], keys[counts > 1], shapes[shapes != 0]]))


def _fillers(records: Sequence[Record], words: Words, language: str, listed: set[int]) -> Keys:
    """The language's fillers, less those that mean something here."""
    said = [
        (record.text or "")[segment.start : segment.end]
        for record in records
        for segment in record.segments
        if segment.start is not None
    ]
    alone = Counter(phrase_keys(said))
    keys = [
        phrase[0]
        for phrase in phrase_keys(facts(language, "dialogue").get("fillers", []))
        if len(phrase) == 1
        and phrase[0] not in listed
        and alone[phrase] <= _MEANINGFUL * np.count_nonzero(words.table["key"] == np.uint64(phrase[0]))
    ]
    return np.array(keys, np.uint64)


def _type_classes(examples: list[Example], dictionary: Dictionary) -> dict[str, int]:
    """An attribute's own type; failing that, the one that most often matches its whole segments."""
    segments: Counter[str] = Counter()
    matched: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for example in examples:
        for stretch in example.stretches:
            if segment := stretch.segment:
                segments[segment.attribute] += 1
                for token in example.classes_in(stretch):
                    if token.low == stretch.low and token.high == stretch.high and token.id < FIRST_ATTRIBUTE:
                        matched[segment.attribute][token.id] += 1
    types = {}
    for name, attribute in dictionary.attributes.items():
        if attribute.type:
            types[name] = FIRST_TYPE + TYPES.index(attribute.type)
        elif matched[name] and matched[name].most_common(1)[0][1] >= _TYPICAL * segments[name]:
            types[name] = matched[name].most_common(1)[0][0]
    return types


def _substitute(
    examples: list[Example], class_of: dict[str, int], types: dict[str, int]
) -> Counter[tuple[Phrase, int]]:
    """Put each segment's own class in place of its value's words, and count the phrases of each class.

    A phrase that no list declares stays words the first time that it is said, and is its class afterwards.
    So the words' n-grams learn what new values look like, and the class learns how often old ones return.
    """
    named = sorted(
        {
            stretch.segment.value
            for example in examples
            for stretch in example.stretches
            if stretch.segment and isinstance(stretch.segment.value, str)
        }
    )
    spelling = dict(zip(named, phrase_keys(named), strict=True))
    counts: Counter[tuple[Phrase, int]] = Counter()
    for example in examples:
        keys = tuple(word.key for word in example.words)
        for stretch in example.stretches:
            segment, low, high, ids = stretch.segment, stretch.low, stretch.high, stretch.ids
            if segment is None:
                continue
            own = class_of[segment.attribute]
            inside = [token for token in example.classes_in(stretch) if token.id in (own, types.get(segment.attribute))]
            if inside:
                match = max(inside, key=lambda token: token.high - token.low)
                ids[match.low - low : match.high - low] = [match.id]
                if match.id == own and match.key:
                    counts[keys[match.low : match.high], own] += 1
                continue
            value = spelling[segment.value] if isinstance(segment.value, str) else ()
            first, last = _core(keys[low:high], value)
            phrase = keys[low + first : low + last]
            # A class serves every mode, so "no wifi" must stay words, or the negation would be lost.
            bare = segment.mode == "+" or phrase == value
            if len(phrase) <= LONGEST and (bare or counts[phrase, own]):
                if counts[phrase, own]:
                    ids[first:last] = [own]
                counts[phrase, own] += 1
    return counts


def _core(words: Phrase, value: Phrase) -> tuple[int, int]:
    """The words that spell the value, or else all of them."""
    for first in range(len(words) if value else 0):
        if words[first : first + len(value)] == value:
            return first, first + len(value)
    return 0, len(words)


def _shares(counts: Counter[tuple[Phrase, int]], declared: list[tuple[Phrase, int]]) -> dict[tuple[Phrase, int], float]:
    """log P(phrase | class), a declaration counting as one occurrence."""
    counts = counts + Counter(declared)
    totals: Counter[int] = Counter()
    for (_, token), count in counts.items():
        totals[token] += count
    return {entry: math.log(count / totals[entry[1]]) for entry, count in counts.items()}
