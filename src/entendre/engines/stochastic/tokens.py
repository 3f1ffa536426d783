"""What the n-grams read (section 4.1): each word but the fillers, and over them the lexical classes.

A class is an attribute's phrases, or a value type. Every match is a token beside the words that it covers,
so the decoder chooses between a town, a hotel and plain words, by concept.
"""

from typing import Any, NamedTuple

import numpy as np

from entendre.errors import EntendreError
from entendre.limits import ARCS
from entendre.maths.arrays import Floats, Ints, Longs, Table
from entendre.maths.compiled import kernel, leaf, unchecked
from entendre.maths.hashing import ABSENT, find
from entendre.maths.scratch import close, open_scratch, take
from entendre.values import TYPES
from entendre.words.tokeniser import extend_key, scan

# Token ids: these two, a class for each type, a class for each attribute, then the words.
BOUNDARY, UNKNOWN, FIRST_TYPE = range(3)
FIRST_ATTRIBUTE = FIRST_TYPE + len(TYPES)
LONGEST = 16  # words in a class's phrase
LEAST_SCORE = -100.0  # No stored log-probability is lower.

TOKEN = np.dtype(
    [
        ("key", "u8"),  # of its first word
        ("low", "i4"),  # it covers words low to high - 1, fillers not counted
        ("high", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("id", "i4"),
        ("score", "f4"),  # log P(its words | its class); 0 for a word
    ]
)
TOO_AMBIGUOUS = (
    f"lists and values match this turn's words in more than {ARCS:,} ways, the limit of the 2+1 engine; "
    "split the turn, or shorten context.lists"
)
FILLER = -2  # in place of an id
_TYPED_WORD = -2.0  # log P(word | type): a grammar gives no probabilities


class Tables(NamedTuple):
    """Indexes of the words and phrases, the phrases' classes, and the automaton of the value types."""

    words: Longs
    phrases: Longs
    first: Ints
    ids: Ints
    scores: Floats
    symbols: Longs
    following: Ints
    accepts: Ints


@unchecked
@kernel
def find_tokens(held: Any, codes: Ints, described: Ints) -> Table:
    """The TOKEN rows of a text's code points. `held` holds the Tables, and `described` is CHARACTERS."""
    tables, scratch = held.value, open_scratch()
    lengths = take(scratch, 1, np.int32)
    lengths[0] = len(codes)
    words = scan(codes, lengths, described, scratch)[1]
    count = 0
    for index in range(len(words)):
        if find(tables.words, words[index].key) != FILLER:
            words[count] = words[index]
            count += 1
    tokens: Table = take(None, 8 * count, TOKEN)
    found = _match(tables, words[:count], tokens)
    if found > ARCS:
        close(scratch)
        raise EntendreError(TOO_AMBIGUOUS)
    if found > len(tokens):
        tokens = take(None, found, TOKEN)
        _match(tables, words[:count], tokens)
    close(scratch)
    return tokens[:found]


@leaf
def _match(tables: Tables, words: Table, tokens: Table) -> int:
    """Count the tokens, and write those that there is room for."""
    count = 0
    for low in range(len(words)):
        if count > ARCS:
            break
        word = words[low]
        token = _look_up(tables.words, word)
        count = _put(tokens, count, words, low, low, UNKNOWN if token < 0 else token, 0.0)
        key, row, state = np.uint64(0), 0, 0
        for last in range(low, min(len(words), low + LONGEST)):
            if row != ABSENT:
                key = extend_key(key, words[last].key)
                row = find(tables.phrases, key)
            if row != ABSENT:
                for item in range(tables.first[row], tables.first[row + 1]):
                    count = _put(tokens, count, words, low, last, tables.ids[item], tables.scores[item])
            if state >= 0:
                state = tables.following[state, max(_look_up(tables.symbols, words[last]), 0)]
            if state >= 0:
                for kind in range(FIRST_ATTRIBUTE - FIRST_TYPE):
                    if tables.accepts[state] >> kind & 1:
                        score = _TYPED_WORD * (last + 1 - low)
                        count = _put(tokens, count, words, low, last, FIRST_TYPE + kind, score)
            elif row == ABSENT:
                break
    return count


@leaf
def _look_up(slots: Longs, word: np.void) -> int:
    found = find(slots, word["key"])
    return find(slots, word["shape"]) if found == ABSENT and word["shape"] else found


@leaf
def _put(tokens: Table, count: int, words: Table, low: int, last: int, token: int, score: float) -> int:
    if count < len(tokens):
        row = tokens[count]
        row.key, row.id, row.score, row.low, row.high = words[low].key, token, score, low, last + 1
        row.start, row.end = words[low].start, words[last].end
    return count + 1
