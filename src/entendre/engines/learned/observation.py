"""What is known of each word of a text before any learned weight is applied."""

import math
from typing import NamedTuple

import numpy as np

from entendre.engines.learned.batch import ALLOWED, EXPECTS, PROMPTED, SPANS, TEXTS, Batch
from entendre.engines.learned.marks import (
    MARK,
    Automaton,
    Phrases,
    add_mark,
    mark_phrases,
    mark_types,
    symbol_of,
)
from entendre.maths.arrays import Floats, Ints, Keys, Longs, Table
from entendre.maths.compiled import inner, kernel, leaf
from entendre.words.tokeniser import JOINED, PAUSE, extend_key
from entendre.words.vectors import PIECE, PIECES_A_WORD, cut_word

# A word's facts, each a key; 0 is no fact. Those before FORM tell which word it is.
WORD, PREFIX, SUFFIX, FORM, FACTS = range(5)
_PROMPT_WORDS = 40  # the last ones, where the question is


class Lexicon(NamedTuple):
    """What is fixed before training starts."""

    piece_slots: Longs
    piece_squares: Floats
    phrases: Phrases
    automaton: Automaton


class Observation(NamedTuple):
    """One text, with the context of its turn."""

    facts: Keys  # (words, FACTS)
    pieces: Table
    pauses: Table  # for each word, whether a comma or a stop comes before it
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
        np.empty(size * PIECES_A_WORD, PIECE),
        np.empty(size, np.bool_),
        np.empty(16 * size + (row[ALLOWED] - row[SPANS]) // 5, MARK),
        np.empty(row[SPANS] - row[EXPECTS], np.uint64),
        np.empty(min(prompt, _PROMPT_WORDS), np.uint64),
    )
    pieces, marks = _fill(lexicon, batch, turn, text, seen)
    return Observation(seen.facts, seen.pieces[:pieces], seen.pauses, seen.marks[:marks], seen.expected, seen.prompt)


@kernel
def facts_of(lexicon: Lexicon, batch: Batch, turns: int) -> Keys:
    """Every fact and key of context in the first `turns`, once for each time that it occurs."""
    keys = np.empty(FACTS * len(batch.words) + len(batch.numbers), np.uint64)
    count = 0
    for turn in range(turns):
        seen = observe(lexicon, batch, turn, batch.turns[turn, TEXTS] + batch.turns[turn, PROMPTED])
        for run in (seen.facts.ravel(), seen.expected, seen.prompt):
            for key in run:
                keys[count] = key
                count += 1
    return keys[:count]


@leaf
def _fill(lexicon: Lexicon, batch: Batch, turn: int, text: int, seen: Observation) -> tuple[int, int]:
    facts, pieces, pauses, marks, expected, prompt = seen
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

    cut = 0
    for at in range(len(words)):
        word = words[at]
        letters = batch.letters[word.low : word.high]
        found = cut_word(lexicon.piece_slots, lexicon.piece_squares, letters, word.key, at, pieces[cut:])
        # Names are rare words: they have several pieces, or one from far down the table.
        rarity = int(math.log(pieces[cut].row + 1.0) * 1.5) if found == 1 else 20 + min(found, 3)
        cut += found
        pauses[at] = word.gap >= PAUSE
        facts[at, WORD] = word.key
        facts[at, PREFIX] = _affix(np.uint64(PREFIX), letters[:4])
        facts[at, SUFFIX] = _affix(np.uint64(SUFFIX), letters[max(len(letters) - 3, 0) :])
        form = facts[at, FORM] if facts[at, FORM] else np.uint64(1000 + rarity)
        facts[at, FORM] = extend_key(word.shape + np.uint64((FORM << 32) + (word.gap == JOINED)), form)
    count = mark_phrases(lexicon.phrases, words, batch.letters, marks, count)
    for index in range(count):  # The comma of "May 5, 2027" or of a listed name is no pause.
        for at in range(marks[index].low + 1, marks[index].high):
            pauses[at] = False
    return cut, count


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
