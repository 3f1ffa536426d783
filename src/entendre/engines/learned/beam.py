"""The likeliest trees of each turn, found top-down, compiled.

A tree's probability is that of its root, times that of the tagging of each of its frames' words. So the root
and the segments are decided together. Each round tags one more frame of every tree in the beam. For flat
meaning there is one round, and the result is the exact n-best.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre import limits
from entendre.engines.learned.encoder import place_in
from entendre.engines.learned.labels import ALONE, BEGIN, END, HELD, Layout
from entendre.engines.learned.marks import GIVEN
from entendre.engines.learned.tagger import Sentence, Tagger, emissions, trellis_of
from entendre.maths.arrays import Doubles, Floats, Ints, Table
from entendre.maths.compiled import leaf
from entendre.maths.decoder import best_paths, posteriors
from entendre.maths.scratch import Scratch, clear, copy_rows, take, take_zeros

CHUNK = np.dtype([("label", "i8"), ("low", "i8"), ("high", "i8"), ("owner", "i8"), ("p", "f8")])
RIVALS, _CLOSE = 6, 3.5  # Up to so many trees within this log-probability of the best are its rivals.
_FAINT = 1e-100  # A less likely tree is no rival: weighing it again would underflow to 0 / 0.


class Forest(NamedTuple):
    """Trees, as runs of chunks: the root, then each frame's chunks together. Owners count from the root, 0."""

    chunks: Table
    first: Ints
    p: Doubles
    rivals: int  # the first so many trees, the best among them


# Trees in the beam share their chunks: each links to the one made before it, and to the next frame to tag.
_LINK = np.dtype(
    [
        *((name, "i8") for name in ("label", "low", "high", "owner", "depth", "before", "waiting", "rank")),
        ("p", "f8"),
    ]
)
_HYPOTHESIS = np.dtype([("score", "f8"), ("last", "i8"), ("waiting", "i8")])
_NARROW, _WIDE = 7.0, 12.0  # the decoder's beam
_UNCOVERED = 12.0  # the cost of leaving a given segment's word out of a frame


@leaf
def best_trees(
    layout: Layout,
    tagger: Tagger,
    sentence: Sentence,
    prior: Floats,
    width: int,
    rivals: int,
    given: bool,
    scratch: Scratch,
    frame_scratch: Scratch,
) -> Forest:
    """The best `width` trees given each root's probability, and more if that many are `rivals`."""
    room = max(width, rivals)
    beam, following = take(scratch, room + 4, _HYPOTHESIS), take(scratch, room + 4, _HYPOTHESIS)
    links = take(scratch, len(beam) + 32, _LINK)
    size = used = _plant(layout, prior, len(sentence.outputs), beam, links)
    searches = 2 if width > 2 and not given else 1
    waiting = True
    while waiting:
        kept = 0
        for index in range(size):
            score, last, frame = beam[index].score, beam[index].last, beam[index].waiting
            if not _deserves(following[:room], kept, width, score):
                break
            if frame < 0:
                kept = _admit(following[:room], kept, score, last, frame)
                continue
            holder, low, high = links[frame].label, links[frame].low, links[frame].high
            clear(frame_scratch)
            emit = emissions(layout, tagger, sentence, holder, low, high, frame_scratch)
            total = split = np.inf
            # Close taggings come from the search that one reading gets, so that asking for more does not move them.
            for further in range(searches):
                margin = _WIDE if further or given else _NARROW
                edges = trellis_of(layout, tagger, holder, emit, margin, frame_scratch)
                found, probability, share = posteriors(edges, frame_scratch)
                if _constrain(layout, links, frame, sentence.marks, given, emit):
                    edges = trellis_of(layout, tagger, holder, emit, 4 * margin, frame_scratch)
                    _, probability, share = posteriors(edges, frame_scratch)
                scores, offsets, steps = best_paths(edges, room, frame_scratch)
                if not further:
                    total, split = found, scores[0] - _CLOSE if len(scores) and searches > 1 else -np.inf
                for path in range(len(scores)):
                    reached = score + min(scores[path] - total, 0.0)
                    if (scores[path] <= split) != further or not _deserves(following[:room], kept, width, reached):
                        continue
                    if used + high - low > len(links):
                        links, full = take(scratch, 2 * (used + high - low), _LINK), links
                        copy_rows(links, full, used)
                    tags = steps[offsets[path] : offsets[path + 1]]
                    used, newest, top = _link_chunks(layout, links, used, last, frame, edges, tags, probability, share)
                    kept = _admit(following[:room], kept, reached, newest, top)
        beam, following, size = following, beam, kept
        waiting = False
        for index in range(size):
            waiting |= beam[index].waiting >= 0
    return _unlinked(beam[:size], links, rivals, scratch)


@leaf
def _deserves(beam: Table, size: int, width: int, score: float) -> bool:
    if size < width or score > beam[width - 1].score:
        return True
    return bool(score > beam[0].score - _CLOSE and (size < len(beam) or score > beam[size - 1].score))


@leaf
def _unlinked(beam: Table, links: Table, rivals: int, scratch: Scratch) -> Forest:
    first, p = take_zeros(scratch, len(beam) + 1, np.int32), take(scratch, len(beam), np.float64)
    close = 0
    for tree in range(len(beam)):
        first[tree + 1], p[tree] = first[tree] + links[beam[tree].last].rank + 1, math.exp(beam[tree].score)
        close += tree < rivals and p[tree] > _FAINT and beam[tree].score > beam[0].score - _CLOSE
    chunks = take(scratch, first[len(beam)], CHUNK)
    for tree in range(len(beam)):
        at = beam[tree].last
        for index in range(first[tree + 1] - 1, first[tree] - 1, -1):
            chunk, link = chunks[index], links[at]
            chunk.label, chunk.low, chunk.high, chunk.p = link.label, link.low, link.high, link.p
            chunk.owner, at = links[link.owner].rank, link.before
    return Forest(chunks, first, p, close)


@leaf
def _plant(layout: Layout, prior: Floats, words: int, beam: Table, links: Table) -> int:
    """Start a tree from each of the likeliest roots, and return how many."""
    size = 0
    for root in range(len(prior)):
        if prior[root] > 0 and (size < len(beam) or math.log(prior[root]) > beam[size - 1].score):
            size = _admit(beam, size, np.float64(math.log(prior[root])), root, -1)
    for index in range(size):
        link, root = links[index], beam[index].last
        link.label, link.low, link.high, link.p = layout.roots[root], 0, words, prior[root]
        link.owner, link.depth, link.waiting, link.rank = index, 1, -1, 0
        beam[index].last = index
        beam[index].waiting = index if _holds(layout, link.label) else -1
    return size


@leaf
def _holds(layout: Layout, label: int) -> bool:
    return bool(layout.first[label + 1, HELD] > layout.first[label, HELD])


@leaf
def _admit(beam: Table, size: int, score: float, last: int, waiting: int) -> int:
    """Insert a hypothesis in order; a full beam loses its worst."""
    place = min(size, len(beam) - 1)
    while place > 0 and beam[place - 1].score < score:
        beam[place] = beam[place - 1]
        place -= 1
    beam[place].score, beam[place].last, beam[place].waiting = score, last, waiting
    return min(size + 1, len(beam))


@leaf
def _link_chunks(
    layout: Layout,
    links: Table,
    used: int,
    last: int,
    frame: int,
    edges: Table,
    steps: Ints,
    probability: Doubles,
    share: Doubles,
) -> tuple[int, int, int]:
    """Add the chunks of one tagging of a frame. Return the links used, the last one, and the next frame."""
    owner = links[frame]
    waiting, low, chance = owner.waiting, 0, 1.0
    for word in range(len(steps)):
        tag = edges[steps[word]].label - 1
        if tag < 0:
            continue
        if tag % 4 == ALONE or tag % 4 == BEGIN:
            low, chance = word, 1.0
        else:
            chance *= share[steps[word]]
        if tag % 4 == ALONE or tag % 4 == END:
            link = links[used]
            link.label = layout.held[layout.first[owner.label, HELD] + tag // 4]
            link.low, link.high = owner.low + low, owner.low + word + 1
            link.owner, link.depth, link.before, link.waiting = frame, owner.depth + 1, last, waiting
            link.rank = links[last].rank + 1
            link.p = min(owner.p * chance * probability[steps[word]] / share[steps[word]], 1.0)
            waiting = used if _holds(layout, link.label) else waiting
            last, used = used, used + 1
    return used, last, waiting


@leaf
def _constrain(layout: Layout, links: Table, frame: int, marks: Table, given: bool, emit: Floats) -> bool:
    """Forbid frames past the greatest depth, and whatever contradicts given segments. Say if any was."""
    link = links[frame]
    deepest = link.depth >= limits.DEPTH - 1
    if not (given or deepest):
        return False
    labels = layout.held[layout.first[link.label, HELD] : layout.first[link.label + 1, HELD]]
    index = 0  # Given segments are the first marks, in order.
    for word in range(link.low, link.high):
        while index < len(marks) and marks[index].source == GIVEN and marks[index].high <= word:
            index += 1
        covered = index < len(marks) and marks[index].source == GIVEN and marks[index].low <= word
        row = emit[word - link.low]
        row[0] -= _UNCOVERED * covered
        for held in range(len(labels)):
            attribute = layout.attribute[labels[held]]
            for place in range(4):
                if attribute < 0:
                    cuts = covered and (
                        (place <= BEGIN and word > marks[index].low)
                        or ((place == ALONE or place == END) and word < marks[index].high - 1)
                    )
                    fits = not (deepest or cuts)
                elif covered:
                    low, high = marks[index].low, marks[index].high
                    fits = attribute == marks[index].what and place == place_in(low, high, word)
                else:
                    fits = not given
                if not fits:
                    row[1 + 4 * held + place] = -np.inf
    return True
