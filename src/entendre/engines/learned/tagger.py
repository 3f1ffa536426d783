"""A conditional random field that tags the words of one frame with the labels that the frame may hold.

A tag's score at a word is an inner product with the encoder's output, plus hashed weights for the words
around it. A mark adds a weight to its own attribute's tags; all attributes share that weight, so it is
learned from a handful of examples.
"""

from typing import NamedTuple

import numpy as np

from entendre.engines.learned.encoder import place_in
from entendre.engines.learned.labels import COLUMN, END, HELD, INSIDE, MOVE, ROW, TAG, Layout
from entendre.engines.learned.marks import GIVEN, SOURCES, TYPED
from entendre.engines.learned.observation import FORM, SUFFIX, WORD, Observation
from entendre.maths.arrays import Floats, Ints, Keys, Table
from entendre.maths.compiled import inner, leaf
from entendre.maths.decoder import Moves, search
from entendre.maths.hashed import add_scores, expect
from entendre.maths.linear import multiply
from entendre.words.tokeniser import extend_key

CUES = 24  # room for those of one word, and for their count
_ONES = np.ones(CUES, np.float32)
ACROSS = 2 * SOURCES  # the weight of a segment's going on across punctuation, which is all that it counts for
_WIDTH = 24


class Tagger(NamedTuple):
    """The weights."""

    matrices: Floats  # for each holder, (encoder outputs, its tags and their padding), flattened
    hashed: Floats
    moves: Floats
    trust: Floats  # by a mark's source, for one word and for several; then ACROSS
    types: Ints  # each attribute's type, or -1


@leaf
def cues_at(seen: Observation, holder: int, low: int, high: int, word: int, cues: Keys) -> int:
    """Write the sparse features of a word, in a frame from `low` to `high`, and return how many."""
    facts = seen.facts
    edge = np.uint64(1)
    here = facts[word, WORD]
    before = facts[word - 1, WORD] if word > 0 else edge
    after = facts[word + 1, WORD] if word + 1 < len(facts) else edge
    cues[0] = 3 * min(word - low, 2) + min(high - 1 - word, 2)
    cues[1], cues[2], cues[3] = here, before, after
    cues[4] = facts[word - 2, WORD] if word > 1 else edge
    cues[5] = facts[word + 2, WORD] if word + 2 < len(facts) else edge
    cues[6], cues[7] = extend_key(before, here), extend_key(here, after)
    cues[8] = extend_key(cues[4], before)
    cues[9] = facts[word, FORM]
    cues[10] = facts[word, SUFFIX]
    cues[11], cues[12] = extend_key(before, cues[9]), extend_key(cues[9], after)
    count = 13
    for typed in (False, True):
        longest = _longest_mark(seen.marks, word, typed)
        if longest >= 0:
            mark = seen.marks[longest]
            cues[count] = 2 * (4 * mark.what + place_in(mark.low, mark.high, word)) + typed
            # The words on either side of a value tell its role, to each of its words.
            cues[count + 1] = extend_key(facts[mark.low - 1, WORD] if mark.low else edge, 2 * mark.what + typed)
            following = facts[mark.high, WORD] if mark.high < len(facts) else edge
            cues[count + 2] = extend_key(~following, 2 * mark.what + typed)
            count += 3
    for key in seen.expected[:4]:
        cues[count] = key
        count += 1
    for index in range(count):
        cues[index] = extend_key(cues[index], holder * CUES + min(index, 13))
    return count


@leaf
def _longest_mark(marks: Table, word: int, typed: bool) -> int:
    best, most = -1, 0
    for index in range(len(marks)):
        mark = marks[index]
        if mark.low <= word < mark.high and mark.source != GIVEN and (mark.source == TYPED) == typed:
            weight = 1000 * (mark.high - mark.low) + min(mark.count, 999)
            if weight > most:
                best, most = index, weight
    return best


@leaf
def trusts(layout: Layout, tagger: Tagger, label: int, source: int, what: int) -> bool:
    """Whether a mark speaks for a label."""
    attribute = layout.attribute[label]
    return bool(
        attribute >= 0 and source != GIVEN and what == (tagger.types[attribute] if source == TYPED else attribute)
    )


@inner
def matrix_of(layout: Layout, matrices: Floats, holder: int, outputs: int) -> Floats:
    """A view of one holder's weights."""
    start, stop = layout.first[holder, COLUMN], layout.first[holder + 1, COLUMN]
    return matrices[start * outputs : stop * outputs].reshape(outputs, stop - start)


@inner
def emissions(
    layout: Layout, tagger: Tagger, seen: Observation, outputs: Floats, holder: int, low: int, high: int
) -> Floats:
    """The score of each of the holder's tags, at each word from `low` to `high`."""
    matrix = matrix_of(layout, tagger.matrices, holder, outputs.shape[1])
    emit = np.zeros((high - low, matrix.shape[1]), np.float32)
    _score(layout, tagger, seen, outputs, matrix, holder, low, emit, np.empty((4, CUES), np.uint64))
    return emit


@leaf
def _score(
    layout: Layout,
    tagger: Tagger,
    seen: Observation,
    outputs: Floats,
    matrix: Floats,
    holder: int,
    low: int,
    emit: Floats,
    cues: Keys,
) -> None:
    start, stop = layout.first[holder], layout.first[holder + 1]
    high = low + len(emit)
    for first in range(low, high, len(cues)):
        last = min(first + len(cues), high)
        for word in range(first, last):
            row = cues[word - first]
            row[-1] = cues_at(seen, holder, low, high, word, row)
            expect(tagger.hashed, row[: row[-1]], emit.shape[1])
        multiply(emit[first - low : last - low], outputs[first:last], matrix)
        for word in range(first, last):
            row = cues[word - first]
            add_scores(tagger.hashed, row[: row[-1]], _ONES, emit, word - low)
    for word in range(low + 1, high):
        for held in range(stop[HELD] - start[HELD] if seen.pauses[word] else 0):
            emit[word - low, 1 + 4 * held + INSIDE] += tagger.trust[ACROSS]
            emit[word - low, 1 + 4 * held + END] += tagger.trust[ACROSS]
    for index in range(len(seen.marks)):
        mark = seen.marks[index]
        if low <= mark.low and mark.high <= high:
            for held in range(stop[HELD] - start[HELD]):
                if trusts(layout, tagger, layout.held[start[HELD] + held], mark.source, mark.what):
                    trust = tagger.trust[2 * mark.source + (mark.high - mark.low > 1)]
                    for word in range(mark.low, mark.high):
                        place = place_in(mark.low, mark.high, word)
                        emit[word - low, 1 + 4 * held + place] += trust


@inner
def trellis_of(layout: Layout, tagger: Tagger, holder: int, emit: Floats, beam: float) -> Table:
    """The decoder's trellis over a chain of words."""
    start, stop = layout.first[holder], layout.first[holder + 1]
    moves = Moves(
        layout.move_first[start[ROW] : stop[ROW]],
        layout.move_label[start[MOVE] : stop[MOVE]],
        tagger.moves[start[MOVE] : stop[MOVE]],
        layout.final[start[TAG] : stop[TAG]],
    )
    nodes = np.empty(len(emit) + 1, np.int32)
    for node in range(len(nodes)):
        nodes[node] = node
    return search(nodes[:-1], nodes[1:], emit, moves, beam, _WIDTH)
