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
    expect_phrases,
    mark_phrases,
    mark_types,
    symbol_of,
)
from entendre.maths.arrays import Floats, Ints, Keys, Longs, Table
from entendre.maths.compiled import kernel, leaf
from entendre.maths.hashing import expect_key
from entendre.maths.scratch import Scratch, clear, close, copy_rows, open_scratch, take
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


@leaf
def observe(lexicon: Lexicon, batch: Batch, turn: int, text: int, scratch: Scratch) -> Observation:
    """Look up the words of a text."""
    row, words = batch.turns[turn], batch.words[batch.first[text] : batch.first[text + 1]]
    facts, pauses = take(scratch, (len(words), FACTS), np.uint64), take(scratch, len(words), np.bool_)
    pieces, symbols = take(scratch, len(words) * PIECES_A_WORD, PIECE), take(scratch, len(words), np.uint64)
    marks = take(scratch, 16 * len(words) + (row[ALLOWED] - row[SPANS]) // 5, MARK)
    for at in range(len(words)):
        expect_key(lexicon.piece_slots, words[at].key)
    expect_phrases(lexicon.phrases, words, batch.letters)

    count = 0
    for at in range(row[SPANS], row[ALLOWED], 5):
        span = batch.numbers[at : at + 5]
        low, high = words_within(words, span[1], span[2])
        if span[0] == text - row[TEXTS] - row[PROMPTED] and low < high:
            count = add_mark(marks, count, low, high, span[3], span[4], 0)
    for at in range(len(words)):
        symbols[at] = symbol_of(lexicon.automaton, words[at].key, words[at].shape)
    count = mark_types(lexicon.automaton, symbols, marks, count)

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
        form = symbols[at] if symbols[at] else np.uint64(1000 + rarity)
        facts[at, FORM] = extend_key(word.shape + np.uint64((FORM << 32) + (word.gap == JOINED)), form)
    count = mark_phrases(lexicon.phrases, words, batch.letters, marks, count)
    for index in range(count):  # The comma of "May 5, 2027" or of a listed name is no pause.
        for at in range(marks[index].low + 1, marks[index].high):
            pauses[at] = False
    expected, prompt = _context(batch, turn, scratch)
    return Observation(facts, pieces[:cut], pauses, marks[:count], expected, prompt)


@kernel
def facts_of(lexicon: Lexicon, batch: Batch, turns: int) -> Keys:
    """Every fact and key of context in the first `turns`, once for each time that it occurs."""
    keys: Keys = take(None, FACTS * len(batch.words) + len(batch.numbers), np.uint64)
    count, scratch = 0, open_scratch()
    for turn in range(turns):
        clear(scratch)
        seen = observe(lexicon, batch, turn, batch.turns[turn, TEXTS] + batch.turns[turn, PROMPTED], scratch)
        for run in (seen.facts.ravel(), seen.expected, seen.prompt):
            copy_rows(keys[count:], run, len(run))
            count += len(run)
    close(scratch)
    return keys[:count]


@leaf
def _context(batch: Batch, turn: int, scratch: Scratch) -> tuple[Keys, Keys]:
    row = batch.turns[turn]
    end = batch.first[row[TEXTS] + 1]
    expected = take(scratch, row[SPANS] - row[EXPECTS], np.uint64)
    prompt = take(scratch, min(end - batch.first[row[TEXTS]], _PROMPT_WORDS) * row[PROMPTED], np.uint64)
    for at in range(len(expected)):
        expected[at] = extend_key(np.uint64(FACTS << 32), batch.numbers[row[EXPECTS] + at])
    for at in range(len(prompt)):
        word = batch.words[end - len(prompt) + at]
        prompt[at] = extend_key(np.uint64((FACTS + 1) << 32), word.shape if word.shape else word.key)
    return expected, prompt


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
