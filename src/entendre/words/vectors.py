"""Static word vectors. A word's vector is the sum of its pieces', scaled to a length near 1, so any word has one."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Doubles, Floats, Ints, Keys, Longs, Table
from entendre.maths.compiled import leaf
from entendre.maths.hashing import ABSENT, find
from entendre.maths.lanes import LANES
from entendre.maths.quantised import Quantised, quantise
from entendre.words.tokeniser import Words, extend_key, tokenise

MOST_PIECES = 48_000
PIECES_A_WORD = 6
PIECE = np.dtype([("word", "i4"), ("row", "i4"), ("weight", "f4")])
_LONGEST_PIECE = 20
_CONTINUES = np.uint64(1)  # the key of a piece inside a word starts from this, not from 0


class Pretrained(NamedTuple):
    """An encoder's input embeddings, commonest pieces first."""

    pieces: list[str]
    opens_word: list[bool]
    rows: Callable[[Longs], Floats]  # reads these rows, given in order


class Vectors(NamedTuple):
    """The pieces that a model knows."""

    keys: Keys
    squares: Floats  # each vector's squared length
    rows: Quantised


def no_vectors() -> Vectors:
    """Vectors of no dimension."""
    return Vectors(np.zeros(0, np.uint64), np.zeros(0, np.float32), quantise(np.zeros((0, 0), np.float32)))


def select(pretrained: Pretrained, texts: Sequence[str]) -> Vectors:
    """The pieces most likely to serve the language of `texts`: folded, centred and quantised."""
    first, words, letters = tokenise(pretrained.pieces)
    rows = np.flatnonzero(np.diff(first) == 1)
    words = words[first[rows]]
    sizes = words["high"] - words["low"]
    usable = (sizes <= _LONGEST_PIECE) & (sizes >= np.array(list(map(len, pretrained.pieces)))[rows])
    opens = np.array(pretrained.opens_word)[rows]
    keys = words["key"] ^ np.where(opens, 0, _CONTINUES).astype(np.uint64)
    # Pieces that differ in case or accents alone become one, in the place of the commonest.
    chosen = np.sort(np.flatnonzero(usable)[np.unique(keys[usable], return_index=True)[1]])
    if len(chosen) > MOST_PIECES:
        costs = np.log(rows + 1.0) + _strangeness(Words(first, words, letters), tokenise(texts))
        chosen = np.sort(chosen[np.argsort(costs[chosen], kind="stable")[:MOST_PIECES]])
    chosen = chosen[np.argsort(sizes[chosen] == 1, kind="stable")]  # Tables list single letters by their code.

    by_key = np.argsort(keys[chosen])
    places = by_key[np.searchsorted(keys[chosen], keys, sorter=by_key) % len(chosen)]
    taken = usable & (keys[chosen][places] == keys)
    vectors, places = pretrained.rows(rows[taken]), places[taken]
    commonest = np.unique(places, return_index=True)[1]
    table = vectors[commonest]
    for variant in np.setdiff1d(np.arange(len(places)), commonest).tolist():
        table[places[variant]] += vectors[variant]
    table /= np.bincount(places)[:, None].astype(np.float32)
    table -= table.mean(axis=0)
    table = np.pad(table, ((0, 0), (0, -table.shape[1] % LANES))) if table.shape[1] % LANES else table
    return Vectors(keys[chosen], np.einsum("ij,ij->i", table, table), quantise(table))


def _strangeness(pieces: Words, corpus: Words) -> Doubles:
    """How unlike the corpus's words each piece is spelled, which in a multilingual table tells its language."""

    def runs(letters: Ints, size: int) -> Longs:
        padded = np.pad(letters.astype(np.int64), (0, size))
        shifted = [padded[at : at + len(letters)] << (21 * at) for at in range(size)]
        joined: Longs = np.sum(shifted, axis=0, dtype=np.int64)
        return joined

    known = np.concatenate([corpus.letters, np.arange(ord("a"), ord("z") + 1), np.arange(ord("0"), ord("9") + 1)])
    low, high = pieces.table["low"], pieces.table["high"]
    costs = np.where(np.isin(pieces.table["key"], corpus.table["key"]), -100.0, 0.0)
    for size, weight in ((1, 100), (2, 3), (3, 4)):
        unseen = np.concatenate([[0], np.cumsum(~np.isin(runs(pieces.letters, size), runs(known, size)))])
        stop = np.maximum(high - size + 1, low)
        costs += weight * (unseen[stop] - unseen[low]) / np.maximum(stop - low, 1)
    return costs


@leaf
def cut_word(slots: Longs, squares: Floats, letters: Ints, whole: np.uint64, word: int, out: Table) -> int:
    """Write a word's pieces to `out`, the longest each time, and return how many. `whole` is its key."""
    at = count = 0
    total = 1e-12
    while at < len(letters) and count < PIECES_A_WORD and len(squares):
        piece, end = (find(slots, whole) if at == 0 else ABSENT), len(letters)
        if piece == ABSENT:
            key, end = np.uint64(0), at + 1
            for stop in range(at, min(len(letters), at + _LONGEST_PIECE)):
                key = extend_key(key, letters[stop])
                found = find(slots, key ^ _CONTINUES if at else key)
                if found == ABSENT and stop == at:
                    found = find(slots, key if at else key ^ _CONTINUES)
                if found != ABSENT:
                    piece, end = found, stop + 1
        if piece != ABSENT:
            out[count].word, out[count].row = word, piece
            total += squares[piece]
            count += 1
        at = end
    for index in range(count):
        out[index].weight = 1 / math.sqrt(total)
    return count
