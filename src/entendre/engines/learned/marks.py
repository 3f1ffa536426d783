"""Marks: runs of words that are a known value of an attribute, or that a value type can read.

Phrases are compared by their letters alone, so "Saint-Étienne", "saint etienne" and "sain tetienne" are one.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.maths.arrays import (
    Ints,
    Keys,
    Longs,
    Table,
    check_offsets,
    check_range,
    check_shape,
    offsets_of,
)
from entendre.maths.compiled import kernel, leaf
from entendre.maths.hashing import ABSENT, expect_key, find, index_of
from entendre.maths.scratch import take
from entendre.words.tokeniser import extend_key, tokenise

SEEN, LISTED, TYPED, GIVEN = range(4)  # labelled in an example; declared; read by a type; the caller's segment
SOURCES = 3  # those that the model learns to trust
# `what` is an attribute, or for TYPED a type. `count` is how many examples label a SEEN phrase so.
MARK = np.dtype([("low", "i4"), ("high", "i4"), ("source", "i4"), ("what", "i4"), ("count", "i4")])


class Automaton(NamedTuple):
    """The value types' recogniser, as compiled code reads it."""

    symbols: Longs
    next: Ints
    accepts: Ints


class Phrases(NamedTuple):
    """Known phrases, as compiled code reads them."""

    slots: Longs
    first: Ints
    cells: Ints


class StoredPhrases(Struct):
    """Each key's run of cells: (2 * attribute + source, count). The mere beginning of a phrase has none."""

    keys: Keys
    first: Ints
    cells: Ints

    def check(self, attributes: int) -> None:
        """Refuse arrays that do not fit each other, or that many attributes."""
        check_shape("phrases", self.keys, None)
        check_shape("phrases", self.cells, None, 2)
        check_offsets("phrases", self.first, len(self.keys), len(self.cells))
        check_range("phrases", self.cells[:, 0], 0, 2 * attributes)

    def unpack(self) -> Phrases:
        """The form that `mark_phrases` reads."""
        return Phrases(index_of(self.keys), self.first, self.cells)


def phrase_table(phrases: Mapping[tuple[int, int], Sequence[str]]) -> StoredPhrases:
    """From the phrases of each (attribute, source), a table of their counts."""
    words = tokenise([phrase for run in phrases.values() for phrase in run])
    outputs = np.array([2 * what + source for what, source in phrases], np.int64).repeat(
        np.array([len(run) for run in phrases.values()], np.int64)
    )
    spoken = np.diff(words.first) > 0
    keys, rows = np.unique(_running_keys(words.first, words.table, words.letters), return_inverse=True)
    whole = rows[words.first[1:][spoken] - 1]
    cells, counts = np.unique((whole << 32) + outputs[spoken].astype(np.int64), return_counts=True)
    first = offsets_of(np.bincount(cells >> 32, minlength=len(keys)))
    return StoredPhrases(keys, first, np.column_stack([cells & 0xFFFFFFFF, counts]).astype(np.int32))


@kernel
def _running_keys(first: Ints, table: Table, letters: Ints) -> Keys:
    keys = take(None, len(table), np.uint64)
    for phrase in range(len(first) - 1):
        key = np.uint64(0)
        for word in range(first[phrase], first[phrase + 1]):
            for at in range(table[word].low, table[word].high):
                key = extend_key(key, letters[at])
            keys[word] = key
    return keys


@leaf
def add_mark(marks: Table, count: int, low: int, high: int, source: int, what: int, seen: int) -> int:
    """Append a mark if there is room, and return the new count."""
    if count == len(marks):
        return count
    mark = marks[count]
    mark.low, mark.high, mark.source, mark.what, mark.count = low, high, source, what, seen
    return count + 1


@leaf
def expect_phrases(phrases: Phrases, words: Table, letters: Ints) -> None:
    """Start fetching most of what `mark_phrases` will need."""
    one = two = three = np.uint64(0)  # the keys of the last so many words
    for word in range(len(words)):
        one, two, three = words[word].key, one, two
        for at in range(words[word].low, words[word].high):
            two, three = extend_key(two, letters[at]), extend_key(three, letters[at])
        expect_key(phrases.slots, one)
        expect_key(phrases.slots, two)
        expect_key(phrases.slots, three)


@leaf
def mark_phrases(phrases: Phrases, words: Table, letters: Ints, marks: Table, count: int) -> int:
    """Append a mark for each phrase found in the words."""
    for low in range(len(words)):
        key = words[low].key
        misses = 0
        for high in range(low + 1, min(len(words), low + 40) + 1):
            if high > low + 1:
                for at in range(words[high - 1].low, words[high - 1].high):
                    key = extend_key(key, letters[at])
            row = find(phrases.slots, key)
            if row == ABSENT:
                misses += 1
                if misses == 2:  # One miss may be a word that the recogniser split.
                    break
                continue
            misses = 0
            for cell in range(phrases.first[row], phrases.first[row + 1]):
                both = phrases.cells[cell, 0]
                count = add_mark(marks, count, low, high, both & 1, both >> 1, phrases.cells[cell, 1])
    return count


@leaf
def symbol_of(automaton: Automaton, key: np.uint64, shape: np.uint64) -> int:
    """A word's class in the value grammar, such as month or number; 0 if it has none."""
    symbol = find(automaton.symbols, key)
    return max(find(automaton.symbols, shape) if symbol == ABSENT and shape else symbol, 0)


@leaf
def mark_types(automaton: Automaton, symbols: Keys, marks: Table, count: int) -> int:
    """Append the longest matches of each value type."""
    start = count
    for low in range(len(symbols)):
        state = 0
        for high in range(low + 1, min(len(symbols), low + 24) + 1):
            state = automaton.next[state, symbols[high - 1]]
            if state < 0:
                break
            accepted, kind = automaton.accepts[state], 0
            while accepted > 0:
                if accepted & 1:
                    latest = count - 1
                    while latest >= max(start, count - 32) and marks[latest].what != kind:
                        latest -= 1
                    if latest < max(start, count - 32) or marks[latest].high <= low:
                        count = add_mark(marks, count, low, high, TYPED, kind, 0)
                    elif marks[latest].low == low:
                        marks[latest].high = high
                accepted, kind = accepted >> 1, kind + 1
    return count
