"""A second opinion on a turn's likeliest trees: how like the examples each one is worded.

The tagger scores a word at a time. It cannot see that a reading has two artists, or a track beside an album, or
leaves over words that no example says. So trees that come close to the best are weighed again, by

    a trigram of each chunk's words and inner chunks, given its kind (a frame's name or a segment's attribute);
    how much likelier each chunk's kind is beside its neighbours than it is in that frame at all;
    a cost for a label said twice, if no example repeats its kind and no conjunction joins the two.

They share out the probability that they had together.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.engines.learned.beam import RIVALS, Forest
from entendre.engines.learned.labels import Layout
from entendre.engines.learned.marks import SEEN
from entendre.engines.learned.tagger import Tagger, trusts
from entendre.engines.learned.wording import NEIGHBOURS, NOBODY, Wording, pair, tell
from entendre.maths.arrays import Doubles, Ints, Longs, Table
from entendre.maths.compiled import leaf
from entendre.maths.ngrams import fill
from entendre.maths.scratch import Scratch, copy_rows, take, take_zeros
from entendre.words.tokeniser import PAUSE, extend_key

LONGEST = 64  # words; a longer turn has too many close readings for a few to stand for them
_TRIGRAM, _COMPANY, _REPEAT, _CHUNK = 0.22, 1.1, -4.0, 0.4
_VOUCHED = -3.0  # the least log-probability of a value that a list or a type vouches for
# One n-gram, with its weight in each rival's score.
_TERM = np.dtype([("key", "u8"), ("floor", "f8"), ("parents", "i8"), ("row", "i4", 4), ("weights", "f4", RIVALS)])


class _Tally(NamedTuple):
    slots: Ints  # a hash table of positions in `terms`, counted from 1
    terms: Table
    size: Longs


@leaf
def reweigh(
    wording: Wording, layout: Layout, tagger: Tagger, words: Table, marks: Table, forest: Forest, scratch: Scratch
) -> None:
    """Change the probabilities of the forest's rivals, and of their chunks."""
    chunks, first, _, rivals = forest
    gains: Doubles = take(scratch, rivals, np.float64)
    room = rivals * len(words) + (2 + 2 * NEIGHBOURS) * first[rivals]
    tally = _Tally(
        take_zeros(scratch, 2 * room, np.int32), take(scratch, room + 1, _TERM), take_zeros(scratch, 1, np.int64)
    )
    for tree in range(rivals):
        own = chunks[first[tree] : first[tree + 1]]
        gains[tree] = _list_terms(
            wording, words, own, _vouched(layout, tagger, marks, own, scratch), tree, tally, scratch
        )
    work = take(scratch, (max(len(wording.trigrams.nodes), len(wording.company.nodes)), 1), np.float32)
    for index in range(1, tally.size[0] + 1):
        term, differs = tally.terms[index], False
        for tree in range(1, rivals):
            differs |= term.weights[tree] != term.weights[0]
        if differs:  # Most terms are common to all rivals, and cancel.
            model = wording.trigrams if term.parents == 3 else wording.company
            fill(model, term.row[0], term.row[1 : 1 + term.parents], work)
            score = math.log(max(work[len(model.nodes) - 1, 0], term.floor))
            for tree in range(rivals):
                gains[tree] += term.weights[tree] * score
    _share(forest, gains)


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
def _list_terms(
    wording: Wording, words: Table, chunks: Table, vouched: Ints, tree: int, tally: _Tally, scratch: Scratch
) -> float:
    """Add the n-grams of a tree's score to the tally, and return the rest of that score."""
    items = take(scratch, (chunks[0].high + 2 * len(chunks), 5), np.int32)
    for index in range(tell(wording.kinds, words, chunks, items)):
        word = items[index, 4]
        _count(tally, items[index, :4], vouched[word] if word >= 0 else 0, tree, _TRIGRAM)
    total, pairs = _CHUNK * len(chunks), take(scratch, (NEIGHBOURS * len(chunks), 5), np.int32)
    for index in range(pair(wording.kinds, chunks, pairs)):
        row = pairs[index]
        one, other = chunks[row[3]], chunks[row[4]]
        if row[0] != row[1]:
            _count(tally, row[:3], 0, tree, _COMPANY)
            row[1] = NOBODY
            _count(tally, row[:3], 0, tree, -_COMPANY)
        elif one.label == other.label and not _may_repeat(wording, row[0], words[other.high : one.low + 1]):
            total += _REPEAT
    return total


@leaf
def _count(tally: _Tally, row: Ints, vouched: int, tree: int, weight: float) -> None:
    slots, terms, size = tally
    key = np.uint64(vouched << 32)
    for item in row:
        key = extend_key(key, item)
    slot = np.int64((key >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
    while slots[slot] and terms[slots[slot]].key != key:
        slot = slot + 1 if slot + 1 < len(slots) else 0
    if not slots[slot]:
        slots[slot] = size[0] = size[0] + 1
        term = terms[size[0]]
        term.key, term.parents, term.floor = key, len(row) - 1, math.exp(_VOUCHED / vouched) if vouched else 1e-30
        copy_rows(term.row, row, len(row))
        for other in range(RIVALS):
            term.weights[other] = 0
    terms[slots[slot]].weights[tree] += weight


@leaf
def _share(forest: Forest, gains: Doubles) -> None:
    chunks, first, p, rivals = forest
    before = after = 0.0
    for tree in range(rivals - 1, -1, -1):
        gains[tree] = p[tree] * math.exp(min(gains[tree] - gains[0], 30.0))
        before, after = before + p[tree], after + gains[tree]
    for tree in range(rivals):
        gain = gains[tree] * before / after - p[tree]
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
