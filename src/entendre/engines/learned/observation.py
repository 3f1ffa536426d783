"""What is known of each word of a text before any learned weight is applied."""

from typing import NamedTuple

import numpy as np

from entendre.engines.learned.batch import ALLOWED, EXPECTS, PROMPTED, SPANS, TEXTS, Batch
from entendre.engines.learned.marks import MARK, Automaton, add_mark, mark_phrases, mark_types, symbol_of
from entendre.maths.arrays import Floats, Ints, Keys, Longs, Table
from entendre.maths.compiled import inner, kernel, leaf
from entendre.maths.sparse import Sparse
from entendre.words.tokeniser import extend_key
from entendre.words.vectors import Pieces, embed

# A word's facts, each a key; 0 is no fact. Those before FORM tell which word it is.
WORD, STEM, PREFIX, SUFFIX, RARITY, FORM, GAP, FACTS = range(8)
_PROMPT_WORDS = 40  # the last ones, where the question is


class Lexicon(NamedTuple):
    """What is fixed before training starts."""

    pieces: Pieces
    phrases: Sparse
    automaton: Automaton


class Observation(NamedTuple):
    """One text, with the context of its turn."""

    facts: Keys  # (words, FACTS)
    vectors: Floats  # (words, dimensions)
    marks: Table
    expected: Keys
    prompt: Keys


@inner
def observe(lexicon: Lexicon, batch: Batch, turn: int, text: int) -> Observation:
    """Look up the words of a text."""
    size = batch.first[text + 1] - batch.first[text]
    row = batch.turns[turn]
    prompt = batch.first[row[TEXTS] + 1] - batch.first[row[TEXTS]] if row[PROMPTED] else 0
    seen = Observation(
        np.empty((size, FACTS), np.uint64),
        np.zeros((size, lexicon.pieces.table.shape[1]), np.float32),
        np.empty(16 * size + (row[ALLOWED] - row[SPANS]) // 5, MARK),
        np.empty(row[SPANS] - row[EXPECTS], np.uint64),
        np.empty(min(prompt, _PROMPT_WORDS), np.uint64),
    )
    count = _fill(lexicon, batch, turn, text, seen)
    return Observation(seen.facts, seen.vectors, seen.marks[:count], seen.expected, seen.prompt)


@kernel
def facts_of(lexicon: Lexicon, batch: Batch, turns: Longs) -> Keys:
    """Every fact and key of context in these distinct turns, once for each time that it occurs."""
    keys = np.empty(FACTS * len(batch.words) + len(batch.numbers), np.uint64)
    count = 0
    for turn in turns:
        seen = observe(lexicon, batch, turn, batch.turns[turn, TEXTS] + batch.turns[turn, PROMPTED])
        for run in (seen.facts.ravel(), seen.expected, seen.prompt):
            for key in run:
                keys[count] = key
                count += 1
    return keys[:count]


@leaf
def _fill(lexicon: Lexicon, batch: Batch, turn: int, text: int, seen: Observation) -> int:
    facts, vectors, marks, expected, prompt = seen
    row = batch.turns[turn]
    words = batch.words[batch.first[text] : batch.first[text + 1]]
    for at in range(len(expected)):
        expected[at] = extend_key(np.uint64(FACTS << 32), batch.numbers[row[EXPECTS] + at])
    for at in range(len(prompt)):
        word = batch.words[batch.first[row[TEXTS] + 1] - len(prompt) + at]
        prompt[at] = extend_key(np.uint64((FACTS + 1) << 32), word.shape if word.shape else word.key)

    count = 0
    for at in range(row[SPANS], row[ALLOWED], 5):
        span = batch.numbers[at : at + 5]
        low, high = words_within(words, span[1], span[2])
        if span[0] == text - row[TEXTS] - row[PROMPTED] and low < high:
            count = add_mark(marks, count, low, high, span[3], span[4], 0)
    for at in range(len(words)):
        facts[at, FORM] = symbol_of(lexicon.automaton, words[at].key, words[at].shape)
    count = mark_types(lexicon.automaton, facts[:, FORM], marks, count)

    for at in range(len(words)):
        word = words[at]
        letters = batch.letters[word.low : word.high]
        rarity = embed(lexicon.pieces, letters, word.key, vectors, at)
        facts[at, RARITY] = extend_key(np.uint64(RARITY << 32), rarity)
        facts[at, WORD] = word.key
        facts[at, STEM] = _affix(np.uint64(STEM), letters[:5])
        facts[at, PREFIX] = _affix(np.uint64(PREFIX), letters[:3])
        facts[at, SUFFIX] = _affix(np.uint64(SUFFIX), letters[max(len(letters) - 3, 0) :])
        facts[at, FORM] = extend_key(word.shape + np.uint64(FORM << 32), facts[at, FORM])
        facts[at, GAP] = extend_key(np.uint64(GAP << 32), np.int32(word.gap))
    return mark_phrases(lexicon.phrases, words, batch.letters, marks, count)


@leaf
def _affix(kind: np.uint64, letters: Ints) -> np.uint64:
    key = kind << np.uint64(32)
    for letter in letters:
        key = extend_key(key, letter)
    return key


@leaf
def words_within(words: Table, start: int, end: int) -> tuple[int, int]:
    """The run of words that the characters from `start` to `end` touch."""
    low, high = 0, len(words)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if words[middle].end <= start else (low, middle)
    while high < len(words) and words[high].start < end:
        high += 1
    return low, high
