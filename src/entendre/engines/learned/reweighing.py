"""A second opinion on a turn's likeliest trees: how like the examples each one is worded.

The tagger scores a word at a time. It cannot see that a reading has two artists, or a track beside an album, or
leaves over words that no example says. So trees that come close to the best are weighed again, by

    a trigram of each chunk's words and inner chunks, given its kind (a frame's name or a segment's attribute);
    how much likelier each chunk's kind is beside its neighbours than it is in that frame at all;
    a cost for a label said twice, if no example repeats its kind and no conjunction joins the two.

They share out the probability that they had together.
"""

import math

import numpy as np

from entendre.engines.learned.beam import Forest
from entendre.engines.learned.labels import Layout
from entendre.engines.learned.marks import SEEN
from entendre.engines.learned.tagger import Tagger, trusts
from entendre.engines.learned.wording import NEIGHBOURS, NOBODY, Wording, pair, tell
from entendre.maths.arrays import Doubles, Ints, Table
from entendre.maths.backoff import probabilities
from entendre.maths.compiled import leaf
from entendre.maths.scratch import Scratch, copy_rows, take, take_zeros
from entendre.words.tokeniser import PAUSE

LONGEST = 64  # words; a longer turn has too many close readings for a few to stand for them
_TRIGRAM, _COMPANY, _REPEAT = 0.22, 1.1, -4.0
_CHUNK, _CHUNK_IF_FEW = 0.2, 0.8  # for each chunk; a tagger that has seen few examples finds too few
_VOUCHED = -3.0  # the least log-probability of a value that a list or a type vouches for
_ONLY = np.zeros(1, np.int32)


@leaf
def reweigh(
    wording: Wording, layout: Layout, tagger: Tagger, words: Table, marks: Table, forest: Forest, scratch: Scratch
) -> None:
    """Change the probabilities of the forest's rivals, and of their chunks."""
    chunks, first, _, rivals = forest
    gains: Doubles = take(scratch, rivals, np.float64)
    each_chunk = _CHUNK + _CHUNK_IF_FEW * (1 - wording.across)
    for tree in range(rivals):
        own = chunks[first[tree] : first[tree + 1]]
        gains[tree] = each_chunk * len(own) + _company(wording, words, own, scratch)
        gains[tree] += _trigrams(wording, words, own, _vouched(layout, tagger, marks, own, scratch), scratch)
    _share(forest, gains, wording.across, scratch)


@leaf
def _vouched(layout: Layout, tagger: Tagger, marks: Table, chunks: Table, scratch: Scratch) -> Ints:
    """For each word, the length of the listed or typed value of its segment that it is part of, or 0."""
    lengths = take_zeros(scratch, chunks[0].high, np.int32)
    for index in range(len(marks)):
        mark = marks[index]
        for at in range(1, 1 if mark.source == SEEN else len(chunks)):
            inside = chunks[at].low <= mark.low and mark.high <= chunks[at].high
            if inside and trusts(layout, tagger, chunks[at].label, mark.source, mark.what):
                for word in range(mark.low, mark.high):
                    lengths[word] = mark.high - mark.low
    return lengths


@leaf
def _trigrams(wording: Wording, words: Table, chunks: Table, vouched: Ints, scratch: Scratch) -> float:
    room = chunks[0].high + 2 * len(chunks)
    items, said = take(scratch, (room, 4), np.int32), take(scratch, room, np.int32)
    found = probabilities(wording.trigrams, items[: tell(wording.kinds, words, chunks, items, said)], _ONLY, scratch)
    total = 0.0
    for index in range(len(found)):
        length, score = vouched[said[index]] if said[index] >= 0 else 0, math.log(found[index, 0])
        total += max(score, _VOUCHED / length) if length else score
    return _TRIGRAM * total


@leaf
def _company(wording: Wording, words: Table, chunks: Table, scratch: Scratch) -> float:
    pairs, count, total = take(scratch, (NEIGHBOURS * len(chunks), 5), np.int32), 0, 0.0
    queries = take(scratch, (2 * len(pairs), 3), np.int32)
    for index in range(pair(wording.kinds, chunks, pairs)):
        row = pairs[index]
        one, other = chunks[row[3]], chunks[row[4]]
        if row[0] != row[1]:
            copy_rows(queries[count], row, 3)
            copy_rows(queries[count + 1], row, 3)
            queries[count + 1, 1], count = NOBODY, count + 2
        elif one.label == other.label and not _may_repeat(wording, row[0], words[other.high : one.low + 1]):
            total += _REPEAT
    found = probabilities(wording.company, queries[:count], _ONLY, scratch)
    for index in range(0, count, 2):
        total += _COMPANY * math.log(found[index, 0] / found[index + 1, 0])
    return total


@leaf
def _share(forest: Forest, gains: Doubles, across: float, scratch: Scratch) -> None:
    chunks, first, p, rivals = forest
    for tree in range(rivals - 1, -1, -1):
        gains[tree] = p[tree] * math.exp(min(max(gains[tree] - gains[0], -30.0), 30.0))
    weights, before, after = take(scratch, rivals, np.float64), 0.0, 0.0
    for tree in range(rivals):
        old = new = 0.0  # of the trees with the same root
        for other in range(rivals):
            if chunks[first[other]].label == chunks[first[tree]].label:
                old, new = old + p[other], new + gains[other]
        weights[tree] = gains[tree] * (old / new) ** (1 - across)
        before, after = before + p[tree], after + weights[tree]
    for tree in range(rivals):
        gain = weights[tree] * before / after - p[tree]
        p[tree] += gain
        for at in range(first[tree] + 1, first[tree + 1]):
            one = chunks[at]
            for index in range(first[len(p)]):
                other = chunks[index]
                if one.label == other.label and one.low == other.low and one.high == other.high:
                    other.p += gain
    for tree in range(len(p)):
        for index in range(first[tree], first[tree + 1]):
            chunks[index].p = min(max(chunks[index].p, p[tree]), 1.0)


@leaf
def _may_repeat(wording: Wording, kind: int, between: Table) -> bool:
    allowed = len(between) == 2 and not len(wording.conjunctions)  # In another language, any word may be one.
    for repeated in wording.repeated:
        allowed |= repeated == kind
    for word in range(len(between)):
        allowed |= between[word].gap >= PAUSE
        for conjunction in wording.conjunctions:
            allowed |= between[word].key == conjunction
    return allowed
