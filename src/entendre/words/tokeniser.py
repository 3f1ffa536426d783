"""From text to words, with exact offsets.

A word is a run of letters, a run of digits (`8:00`, `2,5` and `03/04` are one), or one symbol or
character of a script without spaces. Case and Latin accents are folded away. Punctuation is no word, since a
recogniser gives none: it is kept as the `gap` before the next word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Ints, Table
from entendre.maths.compiled import kernel, leaf
from entendre.maths.scratch import Scratch, take
from entendre.words import characters
from entendre.words.characters import CHARACTERS, DIGIT, LETTER, MARK, MOST_LETTERS, SOLO, code_points

# What stands between a word and the one before; the strongest wins. A first word follows a STOP.
JOINED, SPACE, HYPHEN, APOSTROPHE, PAUSE, STOP = range(6)
_GAPS = np.full(characters.OTHER + 1, SPACE, np.int32)
_GAPS[[characters.HYPHEN, characters.APOSTROPHE]] = HYPHEN, APOSTROPHE
_GAPS[[characters.PAUSE, characters.STOP]] = PAUSE, STOP

WORD = np.dtype(
    [
        ("key", "u8"),  # a hash of the word's letters
        ("shape", "u8"),  # the same hash with every digit read as 0; 0 for a word without digits
        ("start", "i4"),
        ("end", "i4"),
        ("low", "i4"),  # the word's letters are letters[low:high]
        ("high", "i4"),
        ("gap", "i8"),
    ]
)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ZERO, _NINE, _DOT, _COMMA, _COLON, _SLASH = map(ord, "09.,:/")


class Words(NamedTuple):
    """The words of many texts. Those of text i are `table[first[i]:first[i + 1]]`."""

    first: Ints
    table: Table
    letters: Ints  # folded code points, word after word, with nothing between

    def spelled(self) -> list[str]:
        """Each word's folded letters."""
        letters = self.letters.tobytes().decode("utf-32-le")
        bounds = zip(self.table["low"].tolist(), self.table["high"].tolist(), strict=True)
        return [letters[low:high] for low, high in bounds]


class Word(NamedTuple):
    """One word, for code that is not compiled."""

    folded: str
    start: int
    end: int
    gap: int


def tokenise(texts: Sequence[str]) -> Words:
    """The words of all the texts, in one compiled call."""
    lengths = np.array(list(map(len, texts)), np.int32)
    return Words(*scan(code_points("".join(texts)), lengths, CHARACTERS))


def split_all(texts: Sequence[str]) -> list[list[Word]]:
    """The words of each text."""
    first, table, letters = tokenise(texts)
    folded = letters.tobytes().decode("utf-32-le")
    words = [Word(folded[low:high], start, end, gap) for _, _, start, end, low, high, gap in table.tolist()]
    bounds = first.tolist()
    return [words[bounds[index] : bounds[index + 1]] for index in range(len(texts))]


def split(text: str) -> list[Word]:
    """The words of one text."""
    return split_all((text,))[0]


@leaf
def extend_key(key: np.uint64, item: int | np.uint64) -> np.uint64:
    """The hash of a sequence, from that of all but its last item. The empty sequence has 0."""
    mixed = (key + np.uint64(item) + np.uint64(1)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


@kernel
def scan(codes: Ints, lengths: Ints, described: Ints, scratch: Scratch | None = None) -> tuple[Ints, Table, Ints]:
    """The fields of `Words`, for texts whose code points stand end to end. `described` is CHARACTERS."""
    first = take(scratch, len(lengths) + 1, np.int32)
    table = take(scratch, len(codes), WORD)
    letters = take(scratch, MOST_LETTERS * len(codes), np.int32)
    count = filled = stop = 0
    for text in range(len(lengths)):
        first[text] = count
        at = origin = stop
        stop += lengths[text]
        gap = STOP
        while at < stop:
            kind = described[codes[at], 0]
            if kind != LETTER and kind != DIGIT and kind != SOLO:
                gap = max(gap, _GAPS[kind])
                at += 1
                continue
            end = _word_end(codes, described, at, stop)
            word = table[count]
            word.start, word.end, word.low, word.gap = at - origin, end - origin, filled, gap
            key = shape = np.uint64(0)
            for position in range(at, end):
                for column in range(1, 1 + MOST_LETTERS):
                    letter = described[codes[position], column]
                    if letter == 0:
                        break
                    if letter != _DOT or kind != LETTER:
                        letters[filled] = letter
                        filled += 1
                        key = extend_key(key, letter)
                        if kind == DIGIT:
                            shape = extend_key(shape, _ZERO if _ZERO <= letter <= _NINE else letter)
            word.high, word.key, word.shape = filled, key, shape
            count += 1
            at, gap = end, JOINED
    first[len(lengths)] = count
    return first, table[:count], letters[:filled]


@leaf
def _word_end(codes: Ints, described: Ints, start: int, stop: int) -> int:
    kind = described[codes[start], 0]
    end = start + 1
    while end < stop:
        code = codes[end]
        following = described[code, 0]
        separates_digits = code == _DOT or code == _COMMA or code == _COLON or code == _SLASH
        if following == MARK or (following == kind and kind != SOLO):
            end += 1
        elif kind == DIGIT and separates_digits and end + 1 < stop and described[codes[end + 1], 0] == DIGIT:
            end += 2
        else:
            break
    if kind == LETTER and end == start + 1:
        # Initials such as "p.m." or "U.S.A" are one word, the same as "pm" or "usa".
        while (
            end + 1 < stop
            and codes[end] == _DOT
            and described[codes[end + 1], 0] == LETTER
            and (end + 2 == stop or described[codes[end + 2], 0] != LETTER)
        ):
            end += 2
        if end > start + 1 and end < stop and codes[end] == _DOT:
            end += 1
    return end
