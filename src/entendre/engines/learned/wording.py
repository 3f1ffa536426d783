"""How the examples are worded: n-grams of each chunk's words and inner chunks, and of neighbouring chunks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.engines.learned.batch import Batch
from entendre.engines.learned.beam import Forest
from entendre.engines.learned.labels import Inventory
from entendre.maths.arrays import Ints, Keys, Longs, Table, check_shape, require
from entendre.maths.compiled import kernel, leaf
from entendre.maths.ngrams import NGrams, check_ngrams, estimate
from entendre.maths.scratch import take
from entendre.words.tokeniser import tokenise

NEIGHBOURS = 4  # chunks before each, in its frame
_WORDS, _KINDS = 10_000, 100  # over which what was never seen is spread
_HALF_TRUSTED = 100  # examples an intent; n-grams of fewer tell intents apart worse than vectors do
_EDGE, NOBODY = -1, -2  # as items; kinds count down from -3, and words are positive


class Wording(NamedTuple):
    """What compiled code reads. Without `kinds`, there is no second opinion."""

    trigrams: NGrams
    company: NGrams
    repeated: Ints
    conjunctions: Keys
    across: float
    kinds: Ints  # by label


class StoredWording(Struct):
    """What the examples show. `repeated` are the kinds that some frame holds twice."""

    trigrams: NGrams
    company: NGrams
    repeated: Ints
    conjunctions: Keys
    across: float  # how much of the second opinion counts between intents

    def unpack(self, kinds: Ints) -> Wording:
        """The form that compiled code reads."""
        check_ngrams(self.trigrams, 3)
        check_ngrams(self.company, 2)
        check_shape("repeated kinds", self.repeated, None)
        check_shape("conjunctions", self.conjunctions, None)
        require(0 <= self.across <= 1, "wording")
        return Wording(self.trigrams, self.company, self.repeated, self.conjunctions, float(self.across), kinds)


def no_wording() -> Wording:
    """For a model that has none."""
    return _estimated(np.zeros((0, 4), np.int32), np.zeros((0, 3), np.int32), [], 0.0).unpack(np.zeros(0, np.int32))


def learn_wording(
    inventory: Inventory, batch: Batch, trees: Forest, examples: Longs, conjunctions: Sequence[str]
) -> StoredWording:
    """From these examples, of which `trees` has one for each turn of the batch."""
    items, pairs = _tell_all(inventory.kinds(), batch.words, batch.first[batch.likeliest()], trees, examples)
    across = len(examples) / (len(examples) + _HALF_TRUSTED * len(inventory.roots))
    return _estimated(items, np.concatenate([pairs[:, :3], pairs[:, [1, 0, 2]]]), conjunctions, across)


def _estimated(items: Ints, pairs: Ints, conjunctions: Sequence[str], across: float) -> StoredWording:
    return StoredWording(
        estimate(items[:, 0], items[:, 1:], size=_WORDS, label=-1),
        estimate(pairs[:, 0], pairs[:, 1:3], size=_KINDS, label=-1),
        np.unique(pairs[pairs[:, 0] == pairs[:, 1], 0]),
        tokenise(conjunctions).table["key"].copy() if conjunctions else np.zeros(0, np.uint64),
        across,
    )


@kernel
def _tell_all(kinds: Ints, words: Table, origins: Ints, trees: Forest, examples: Longs) -> tuple[Ints, Ints]:
    rows = 0
    for example in examples:
        rows += trees.chunks[trees.first[example]].high + 2 * (trees.first[example + 1] - trees.first[example])
    items, pairs = take(None, (rows, 4), np.int32), take(None, (NEIGHBOURS * rows // 2, 5), np.int32)
    said, told, paired = take(None, rows, np.int32), 0, 0
    for example in examples:
        chunks = trees.chunks[trees.first[example] : trees.first[example + 1]]
        told += tell(kinds, words[origins[example] :], chunks, items[told:], said)
        paired += pair(kinds, chunks, pairs[paired:])
    return items[:told], pairs[:paired]


@leaf
def tell(kinds: Ints, words: Table, chunks: Table, items: Ints, said: Ints) -> int:
    """Write rows of (item, the two before it, its chunk's kind) and each one's word or -1. Return how many."""
    count = _add(items, 0, NOBODY - 1 - kinds[chunks[0].label], NOBODY, NOBODY, len(kinds))
    said[0] = -1
    for at in range(len(chunks)):
        older, old, word, inner = _EDGE, _EDGE, int(np.int64(chunks[at].low)), at + 1
        item = 0
        while item != _EDGE:
            while inner < len(chunks) and chunks[inner].owner != at:
                inner += 1
            said[count] = -1
            if inner < len(chunks) and chunks[inner].low <= word:
                item, word, inner = NOBODY - 1 - kinds[chunks[inner].label], chunks[inner].high, inner + 1
            elif word < chunks[at].high:
                key = words[word].shape if words[word].shape else words[word].key
                item, said[count], word = int(np.int64(key >> np.uint64(34))), word, word + 1
            else:
                item = _EDGE
            count = _add(items, count, item, older, old, kinds[chunks[at].label])
            older, old = old, item
    return count


@leaf
def _add(items: Ints, count: int, item: int, older: int, old: int, kind: int) -> int:
    row = items[count]
    row[0], row[1], row[2], row[3] = item, older, old, kind
    return count + 1


@leaf
def pair(kinds: Ints, chunks: Table, pairs: Ints) -> int:
    """Write rows of (a chunk's kind, an earlier neighbour's, their frame's, the two chunks), and return how many."""
    count = 0
    for at in range(1, len(chunks)):
        for other in range(max(at - NEIGHBOURS, 1), at):
            if chunks[other].owner == chunks[at].owner:
                row, frame = pairs[count], chunks[chunks[at].owner]
                row[0], row[1], row[2] = kinds[chunks[at].label], kinds[chunks[other].label], kinds[frame.label]
                row[3], row[4] = at, other
                count += 1
    return count
