"""A conditional random field that tags the words of one frame with the labels that the frame may hold.

A part's score at a word is an inner product with the encoder's output, plus sparse weights for the words
around it. A mark adds a weight to its own attribute's tags; all attributes share that weight, so it is
learned from a handful of examples.
"""

from typing import NamedTuple

import numpy as np

from entendre.engines.learned.encoder import place_in
from entendre.engines.learned.labels import HELD, MOVE, PART, PARTS, ROW, TAG, Layout
from entendre.engines.learned.marks import GIVEN, TYPED
from entendre.engines.learned.observation import FORM, RARITY, STEM, SUFFIX, WORD, Observation
from entendre.maths.arrays import Floats, Ints, Keys, Table
from entendre.maths.compiled import inner, leaf
from entendre.maths.decoder import Moves, search
from entendre.maths.linear import dot
from entendre.maths.sparse import Sparse, add_scores
from entendre.words.tokeniser import extend_key

CUES = 24  # at one word, at most
_ONES = np.ones(CUES, np.float32)
_WIDTH = 24


class Tagger(NamedTuple):
    """The weights."""

    parts: Floats  # (parts, encoder outputs)
    sparse: Sparse
    moves: Floats
    trust: Floats  # by a mark's source, for one word and for several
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
    cues[10] = facts[word, RARITY]
    count = 11
    for index in range(count):
        cues[index] = extend_key(cues[index], np.uint64(holder * 32 + index))
    cues[count], cues[count + 1] = here, facts[word, SUFFIX]
    cues[count + 2] = facts[word, STEM]
    count += 3
    for key in seen.expected[:4]:
        cues[count] = key
        count += 1
    return count


@leaf
def trusts(layout: Layout, tagger: Tagger, label: int, source: int, what: int) -> bool:
    """Whether a mark speaks for a label."""
    attribute = layout.attribute[label]
    return bool(attribute >= 0 and source != GIVEN and what == (tagger.types[attribute] if source == TYPED else attribute))


@inner
def emissions(
    layout: Layout, tagger: Tagger, seen: Observation, outputs: Floats, holder: int, low: int, high: int
) -> Floats:
    """The score of each of the holder's tags, at each word from `low` to `high`."""
    emit = np.empty((high - low, layout.first[holder + 1, TAG] - layout.first[holder, TAG]), np.float32)
    scores = np.zeros(len(tagger.parts), np.float32)
    _emit(layout, tagger, seen, outputs, holder, low, emit, scores, np.empty(CUES, np.uint64))
    return emit


@leaf
def _emit(
    layout: Layout,
    tagger: Tagger,
    seen: Observation,
    outputs: Floats,
    holder: int,
    low: int,
    emit: Floats,
    scores: Floats,
    cues: Keys,
) -> None:
    start, stop = layout.first[holder], layout.first[holder + 1]
    parts, tag_parts = layout.parts[start[PART] : stop[PART]], layout.tag_parts[start[TAG] : stop[TAG]]
    high = low + len(emit)
    for word in range(low, high):
        for part in parts:
            scores[np.uint32(part)] = dot(outputs, word, tagger.parts, part)
        add_scores(tagger.sparse, cues[: cues_at(seen, holder, low, high, word, cues)], _ONES, scores)
        scores[0] = 0
        for tag in range(len(tag_parts)):
            total = np.float32(0)
            for column in range(PARTS):
                total += scores[np.uint32(tag_parts[tag, column])]
            emit[word - low, tag] = total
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
