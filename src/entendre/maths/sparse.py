"""A linear model with millions of possible (feature, output) weights, of which few are needed.

A feature has a run of cells, one for each output that it ever had a large gradient for. So a look-up costs
what the feature is used for, however many outputs there are, and no two features collide.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.maths.arrays import (
    Floats,
    Ints,
    Keys,
    Longs,
    check_offsets,
    check_range,
    check_shape,
    offsets_of,
)
from entendre.maths.compiled import leaf
from entendre.maths.hashing import ABSENT, find, index_of, slot_of
from entendre.maths.linear import adagrad

_SIZE_BITS = 24  # a feature's number in `slots` is its first cell, then its count of cells
_SIZE_MASK = (1 << _SIZE_BITS) - 1
_WORTH_A_CELL = 0.1
_NEGLIGIBLE = 0.01


class Sparse(NamedTuple):
    """The weights, as compiled code reads them."""

    slots: Longs
    output: Ints
    weight: Floats


class Growth(NamedTuple):
    """What learning needs beside the weights."""

    squares: Floats
    used: Longs  # features, cells


class StoredSparse(Struct):
    """The weights, packed for a model file."""

    keys: Keys
    first: Ints
    output: Ints
    weight: Floats

    def check(self, outputs: int) -> None:
        """Refuse arrays that do not fit each other, or that many outputs."""
        check_shape("feature keys", self.keys, None)
        check_shape("feature outputs", self.output, None)
        check_shape("feature weights", self.weight, len(self.output))
        check_offsets("feature rows", self.first, len(self.keys), len(self.output))
        check_range("feature rows", np.diff(self.first), 0, _SIZE_MASK)
        check_range("feature outputs", self.output, 0, outputs)

    def unpack(self) -> Sparse:
        """The form that `add_scores` reads."""
        runs = (self.first[:-1].astype(np.int64) << _SIZE_BITS) + np.diff(self.first)
        return Sparse(index_of(self.keys, runs), self.output, self.weight)


def empty() -> tuple[Sparse, Growth]:
    """Weights that have learned nothing."""
    cells = 1 << 18
    slots = index_of(np.zeros(0, np.uint64), room=1 << 15)
    weights = Sparse(slots, np.zeros(cells, np.int32), np.zeros(cells, np.float32))
    return weights, Growth(np.zeros(cells, np.float32), np.zeros(2, np.int64))


def with_room(weights: Sparse, growth: Growth) -> tuple[Sparse, Growth]:
    """The same weights, in larger arrays if they are filling up. `learn` adds nothing to full ones."""
    slots, output, weight = weights
    squares, (features, cells) = growth
    if 3 * features > len(slots):
        taken = slots[slots[:, 1] != ABSENT]
        slots = index_of(taken[:, 0].astype(np.uint64), taken[:, 1], room=len(slots) // 2)
    if 2 * cells > len(output):
        output, weight, squares = (np.pad(array, (0, len(array))) for array in (output, weight, squares))
    return Sparse(slots, output, weight), Growth(squares, growth.used)


def pack(weights: Sparse) -> StoredSparse:
    """A copy without the free space and the negligible weights."""
    taken = weights.slots[weights.slots[:, 1] != ABSENT]
    sizes = taken[:, 1] & _SIZE_MASK
    feature = np.repeat(np.arange(len(taken)), sizes)
    cells = ((taken[:, 1] >> _SIZE_BITS) - offsets_of(sizes)[:-1])[feature] + np.arange(len(feature))
    kept = np.abs(weights.weight[cells]) > _NEGLIGIBLE
    sizes, cells = np.bincount(feature[kept], minlength=len(taken)), cells[kept]
    keys = taken[sizes > 0, 0].astype(np.uint64)
    return StoredSparse(keys, offsets_of(sizes[sizes > 0]), weights.output[cells], weights.weight[cells])


@leaf
def cells_of(slots: Longs, key: np.uint64) -> tuple[int, int]:
    """Where a feature's cells start and end; ABSENT twice for an unknown feature."""
    run = find(slots, key)
    return (ABSENT, ABSENT) if run == ABSENT else (run >> _SIZE_BITS, (run >> _SIZE_BITS) + (run & _SIZE_MASK))


@leaf
def add_scores(weights: Sparse, keys: Keys, values: Floats, scores: Floats) -> None:
    """Add each feature's weights, times its value, to `scores`."""
    slots, output, weight = weights
    for feature in range(len(keys)):
        first, last = cells_of(slots, keys[feature])
        value = values[feature]
        for cell in range(np.uint32(first), np.uint32(last)):
            scores[np.uint32(output[cell])] += value * weight[cell]


@leaf
def learn(
    weights: Sparse, growth: Growth, keys: Keys, values: Floats, gradient: Floats, active: Ints, rate: float
) -> None:
    """One AdaGrad step for these features. `gradient`, by output, is 0 outside `active`."""
    slots, output, weight = weights
    squares, used = growth
    for feature in range(len(keys)):
        slot = slot_of(slots, keys[feature])
        run = max(slots[slot, 1], 0)
        first, size = run >> _SIZE_BITS, run & _SIZE_MASK
        for wanted in active:
            if abs(gradient[wanted]) < _WORTH_A_CELL:
                continue
            cell = first
            while cell < first + size and output[cell] != wanted:
                cell += 1
            if cell < first + size:
                continue
            if size & (size - 1) == 0:  # Runs have room for a power of two, so this one is full.
                if used[1] + 2 * size + 1 > len(output) or 4 * used[0] > 3 * len(slots):
                    break
                for index in range(size):
                    old, new = first + index, used[1] + index
                    output[new], weight[new], squares[new] = output[old], weight[old], squares[old]
                first = used[1]
                used[0] += size == 0
                used[1] += max(2 * size, 1)
            output[first + size], squares[first + size] = wanted, 0.1
            size += 1
            slots[slot, 0], slots[slot, 1] = np.int64(keys[feature]), (first << _SIZE_BITS) + size
        for cell in range(first, first + size):
            slope = gradient[output[cell]] * values[feature]
            if slope != 0:
                weight[cell] -= adagrad(squares, cell, slope * slope, rate) * slope
