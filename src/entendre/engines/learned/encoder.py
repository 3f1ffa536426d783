"""Each word in the light of the whole turn.

A word's input is its pretrained vector, projected, plus a learned row for each of its facts and marks and
for the turn's context. A recurrent layer then reads the inputs in both directions.
"""

import math
from typing import NamedTuple

import numpy as np

from entendre.engines.learned.labels import ALONE, BEGIN, END, INSIDE
from entendre.engines.learned.marks import GIVEN, TYPED
from entendre.engines.learned.observation import FACTS, Observation
from entendre.maths.arrays import Floats, Longs, Table
from entendre.maths.compiled import leaf
from entendre.maths.hashing import ABSENT, expect_key, find
from entendre.maths.lanes import prefetch
from entendre.maths.linear import adagrad, add_row, dot, multiply
from entendre.maths.quantised import Quantised, add_quantised
from entendre.maths.recurrent import Recurrent
from entendre.maths.scratch import Scratch, take, take_zeros

TYPE_ROOM = 16  # the first rows are for marks: four for each type, then four for each attribute
# One learned row, added to the words from `low` to `high`.
USE = np.dtype([("row", "i4"), ("low", "i4"), ("high", "i4"), ("weight", "f4")])


class Encoder(NamedTuple):
    """The weights below the tagger and the classifier."""

    slots: Longs  # from a fact or a key of the context to its row
    rows: Floats
    vectors: Quantised
    projection: Floats  # empty once training is over, and `vectors` have been multiplied by it
    layer: Recurrent


@leaf
def place_in(low: int, high: int, word: int) -> int:
    """Whether a word is ALONE in a run, or its BEGIN, INSIDE or END."""
    return ALONE if high - low == 1 else BEGIN if word == low else END if word == high - 1 else INSIDE


@leaf
def inputs_of(encoder: Encoder, seen: Observation, scratch: Scratch) -> tuple[Floats, Floats, Table]:
    """The recurrent layer's inputs, and the vectors and rows that went into them."""
    size, count = len(seen.facts), 0
    for word in range(size):
        for fact in range(FACTS):
            expect_key(encoder.slots, seen.facts[word, fact])
    for index in range(len(seen.pieces)):
        prefetch(encoder.vectors.table, seen.pieces[index].row, 0)
    inputs = take_zeros(scratch, (size, encoder.rows.shape[1]), np.float32)
    uses = take(scratch, size * FACTS + 3 * len(seen.marks) + len(seen.expected) + len(seen.prompt), USE)
    vectors = take_zeros(scratch, (size, len(encoder.projection)), np.float32) if len(encoder.projection) else inputs
    for word in range(size):
        for fact in range(FACTS):
            count = _use(uses, count, find(encoder.slots, seen.facts[word, fact]), word, word + 1, 1.0)
    for index in range(len(seen.marks)):
        mark = seen.marks[index]
        low, high = mark.low, mark.high
        row = 4 * (mark.what if mark.source == TYPED else TYPE_ROOM + mark.what)
        if mark.source != GIVEN:
            count = _use(uses, count, row + place_in(low, high, low), low, low + 1, 1.0)
            if high - low > 1:
                count = _use(uses, count, row + INSIDE, low + 1, high - 1, 1.0)
                count = _use(uses, count, row + END, high - 1, high, 1.0)
    for key in seen.expected:
        count = _use(uses, count, find(encoder.slots, key), 0, size, 1.0)
    for key in seen.prompt:
        count = _use(uses, count, find(encoder.slots, key), 0, size, 1 / math.sqrt(len(seen.prompt)))
    for index in range(count):
        use = uses[index]
        for word in range(use.low, use.high):
            add_row(inputs, word, np.float64(use.weight), encoder.rows, use.row)
    for index in range(len(seen.pieces)):
        piece = seen.pieces[index]
        add_quantised(vectors, piece.word, np.float64(piece.weight), encoder.vectors, piece.row)
    if len(encoder.projection):
        multiply(inputs, vectors, encoder.projection)
    return inputs, vectors, uses[:count]


@leaf
def _use(uses: Table, count: int, row: int, low: int, high: int, weight: float) -> int:
    if row == ABSENT:
        return count
    use = uses[count]
    use.row, use.low, use.high, use.weight = row, low, high, weight
    return count + 1


@leaf
def learn_rows(rows: Floats, squares: Floats, uses: Table, slopes: Floats, rate: float) -> None:
    """One AdaGrad step for each row used, given the slope of the loss at each word's input."""
    for index in range(len(uses)):
        use = uses[index]
        row, square = use.row, 0.0
        for word in range(use.low, use.high):
            square += float(dot(slopes, word, slopes, word))
        step = adagrad(squares, row, square * use.weight * use.weight, rate) * use.weight
        for word in range(use.low, use.high):
            add_row(rows, row, -step, slopes, word)
