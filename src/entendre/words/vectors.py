"""Static word vectors. A word's vector is the sum of its pieces', scaled to a length near 1, so any word has one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Floats, Ints, Keys, Longs, Table
from entendre.maths.compiled import leaf
from entendre.maths.hashing import ABSENT, find
from entendre.maths.lanes import LANES
from entendre.maths.quantised import Quantised, quantise
from entendre.words.tokeniser import extend_key, tokenise

MOST_PIECES = 48_000
PIECES_A_WORD = 6
PIECE = np.dtype([("word", "i4"), ("row", "i4"), ("weight", "f4")])
_LONGEST_PIECE = 20
_CONTINUES = np.uint64(1)  # the key of a piece inside a word starts from this, not from 0


class Pretrained(NamedTuple):
    """An encoder's input embeddings, commonest pieces first."""

    pieces: list[str]
    opens_word: list[bool]
    table: Floats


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
    words = tokenise(pretrained.pieces)
    spelled = words.spelled()
    variants: dict[tuple[str, bool], list[int]] = {}
    for row in np.flatnonzero(np.diff(words.first) == 1).tolist():
        word = words.first[row]
        if len(spelled[word]) <= _LONGEST_PIECE and len(spelled[word]) >= len(pretrained.pieces[row]):
            variants.setdefault((spelled[word], pretrained.opens_word[row]), []).append(row)
    chosen = _likeliest(list(variants), texts)
    chosen.sort(
        key=lambda piece: (len(piece[0]) == 1, variants[piece][0])
    )  # Single letters are listed by code.
    rows = [variants[piece] for piece in chosen]
    sizes = np.array([len(group) for group in rows])
    table = np.add.reduceat(pretrained.table[np.concatenate(rows)], np.cumsum(sizes) - sizes)
    table /= sizes[:, None].astype(np.float32)
    table -= table.mean(axis=0)
    table = np.pad(table, ((0, 0), (0, -table.shape[1] % LANES)))
    keys = words.table["key"][words.first[[group[0] for group in rows]]]
    keys[[not opens for _, opens in chosen]] ^= _CONTINUES
    return Vectors(keys, np.square(table).sum(axis=1), quantise(table))


def _likeliest(pieces: list[tuple[str, bool]], texts: Sequence[str]) -> list[tuple[str, bool]]:
    """Of a multilingual table, the common pieces that are spelled like the corpus's words."""
    if len(pieces) <= MOST_PIECES:
        return pieces
    vocabulary = {f" {word}" for word in tokenise(texts).spelled()}
    alphabet = set("".join(vocabulary)) | set("abcdefghijklmnopqrstuvwxyz0123456789")
    seen = {word[at : at + size] for word in vocabulary for size in (2, 3, 4) for at in range(len(word))}
    costs = {}
    for rank, (letters, opens) in enumerate(pieces):
        if alphabet.issuperset(letters):
            word = f" {letters}" if opens else letters
            runs = [word[at : at + size] for size in (2, 3, 4) for at in range(len(word) - size + 1)]
            strange = sum(run not in seen for run in runs) / max(len(runs), 1)
            costs[letters, opens] = -math.inf if word in vocabulary else math.log(rank + 1) + 6 * strange
    return sorted(costs, key=costs.__getitem__)[:MOST_PIECES]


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
