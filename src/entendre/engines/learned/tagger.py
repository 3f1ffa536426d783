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
from entendre.maths.arrays import Floats, Ints, Keys, Shorts, Table
from entendre.maths.compiled import leaf
from entendre.maths.decoder import Moves, search
from entendre.maths.hashed import add_scores, expect
from entendre.maths.linear import multiply
from entendre.maths.scratch import Scratch, take, take_zeros
from entendre.words.tokeniser import extend_key

CUES = 24  # room for those of one word, and for their count
_OWN_CUES = 13  # those that every word has
ONES = np.ones(CUES, np.float32)
ACROSS = 2 * SOURCES  # the weight of a segment's going on across punctuation, which is all that it counts for
_WIDTH = 24
_AHEAD = 4  # words whose hashed weights are fetched while their products are taken


class Tagger(NamedTuple):
    """The weights."""

    matrices: Floats  # for each holder, (encoder outputs, its tags and their padding), flattened
    hashed: Shorts
    moves: Floats
    trust: Floats  # by a mark's source, for one word and for several; then ACROSS
    types: Ints  # each attribute's type, or -1


class Sentence(NamedTuple):
    """A text, as the tagger sees it in every frame."""

    outputs: Floats
    cues: Keys  # each word's sparse features, with room for its place in the frame before them and their count after
    marks: Table
    pauses: Table


@leaf
def sentence_of(seen: Observation, outputs: Floats, scratch: Scratch) -> Sentence:
    """What the tagger needs of an observation."""
    facts, marks, edge = seen.facts, seen.marks, np.uint64(1)
    longest = take_zeros(scratch, (len(facts), 2, 2), np.int32)  # of listed and of typed marks: weight, index
    for index in range(len(marks)):
        mark = marks[index]
        weight, typed = 1000 * (mark.high - mark.low) + min(mark.count, 999), int(mark.source == TYPED)
        for word in range(mark.low, mark.low if mark.source == GIVEN else mark.high):
            if weight > longest[word, typed, 0]:
                longest[word, typed, 0], longest[word, typed, 1] = weight, index
    table = take(scratch, (len(facts), CUES), np.uint64)
    for word in range(len(facts)):
        cues, here = table[word], facts[word, WORD]
        before = facts[word - 1, WORD] if word > 0 else edge
        after = facts[word + 1, WORD] if word + 1 < len(facts) else edge
        cues[1], cues[2], cues[3] = here, before, after
        cues[4] = facts[word - 2, WORD] if word > 1 else edge
        cues[5] = facts[word + 2, WORD] if word + 2 < len(facts) else edge
        cues[6], cues[7] = extend_key(before, here), extend_key(here, after)
        cues[8] = extend_key(cues[4], before)
        cues[9] = facts[word, FORM]
        cues[10] = facts[word, SUFFIX]
        cues[11], cues[12] = extend_key(before, cues[9]), extend_key(cues[9], after)
        count = _OWN_CUES
        for typed in range(2):
            if longest[word, typed, 0]:
                mark = marks[longest[word, typed, 1]]
                cues[count] = 2 * (4 * mark.what + place_in(mark.low, mark.high, word)) + typed
                # The words on either side of a value tell its role, to each of its words.
                cues[count + 1] = extend_key(facts[mark.low - 1, WORD] if mark.low else edge, 2 * mark.what + typed)
                following = facts[mark.high, WORD] if mark.high < len(facts) else edge
                cues[count + 2] = extend_key(~following, 2 * mark.what + typed)
                count += 3
        for index in range(min(len(seen.expected), 4)):
            cues[count] = seen.expected[index]
            count += 1
        cues[CUES - 1] = count
    return Sentence(outputs, table, marks, seen.pauses)


@leaf
def cues_at(sentence: Sentence, holder: int, low: int, high: int, word: int, keys: Keys) -> Keys:
    """The sparse features of a word in a frame from `low` to `high`, written to `keys`."""
    count = np.int64(sentence.cues[word, CUES - 1])
    keys[0] = extend_key(np.uint64(3 * min(word - low, 2) + min(high - 1 - word, 2)), holder * CUES)
    for index in range(1, count):
        keys[index] = extend_key(sentence.cues[word, index], holder * CUES + min(index, _OWN_CUES))
    return keys[:count]


@leaf
def trusts(layout: Layout, tagger: Tagger, label: int, source: int, what: int) -> bool:
    """Whether a mark speaks for a label."""
    attribute = layout.attribute[label]
    return bool(
        attribute >= 0 and source != GIVEN and what == (tagger.types[attribute] if source == TYPED else attribute)
    )


@leaf
def matrix_of(layout: Layout, matrices: Floats, holder: int, outputs: int) -> Floats:
    """A view of one holder's weights."""
    start, stop = layout.first[holder, COLUMN], layout.first[holder + 1, COLUMN]
    return matrices[start * outputs : stop * outputs].reshape(outputs, stop - start)


@leaf
def emissions(
    layout: Layout, tagger: Tagger, sentence: Sentence, holder: int, low: int, high: int, scratch: Scratch
) -> Floats:
    """The score of each of the holder's tags, at each word from `low` to `high`."""
    matrix = matrix_of(layout, tagger.matrices, holder, sentence.outputs.shape[1])
    emit: Floats = take_zeros(scratch, (high - low, matrix.shape[1]), np.float32)
    keys = take(scratch, (_AHEAD, CUES), np.uint64)
    start, stop = layout.first[holder], layout.first[holder + 1]
    for first in range(low, high, _AHEAD):
        last = min(first + _AHEAD, high)
        for word in range(first, last):
            expect(tagger.hashed, cues_at(sentence, holder, low, high, word, keys[word - first]), emit.shape[1])
        multiply(emit[first - low : last - low], sentence.outputs[first:last], matrix)
        for word in range(first, last):
            count = np.int64(sentence.cues[word, CUES - 1])
            add_scores(tagger.hashed, keys[word - first, :count], ONES, emit, word - low)
    for word in range(low + 1, high):
        for held in range(stop[HELD] - start[HELD] if sentence.pauses[word] else 0):
            emit[word - low, 1 + 4 * held + INSIDE] += tagger.trust[ACROSS]
            emit[word - low, 1 + 4 * held + END] += tagger.trust[ACROSS]
    for index in range(len(sentence.marks)):
        mark = sentence.marks[index]
        if low <= mark.low and mark.high <= high:
            for held in range(stop[HELD] - start[HELD]):
                if trusts(layout, tagger, layout.held[start[HELD] + held], mark.source, mark.what):
                    trust = tagger.trust[2 * mark.source + (mark.high - mark.low > 1)]
                    for word in range(mark.low, mark.high):
                        place = place_in(mark.low, mark.high, word)
                        emit[word - low, 1 + 4 * held + place] += trust
    return emit


@leaf
def trellis_of(layout: Layout, tagger: Tagger, holder: int, emit: Floats, beam: float, scratch: Scratch) -> Table:
    """The decoder's trellis over a chain of words."""
    start, stop = layout.first[holder], layout.first[holder + 1]
    moves = Moves(
        layout.move_first[start[ROW] : stop[ROW]],
        layout.move_label[start[MOVE] : stop[MOVE]],
        tagger.moves[start[MOVE] : stop[MOVE]],
        layout.final[start[TAG] : stop[TAG]],
    )
    nodes = take(scratch, len(emit) + 1, np.int32)
    for node in range(len(nodes)):
        nodes[node] = node
    return search(nodes[:-1], nodes[1:], emit, moves, beam, _WIDTH, scratch)
