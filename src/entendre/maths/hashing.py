"""A hash table from 64-bit keys to numbers, for compiled code. Models store the keys and rebuild it."""

import numpy as np

from entendre.maths.arrays import Ints, Keys, Longs
from entendre.maths.compiled import kernel, leaf
from entendre.maths.lanes import prefetch

ABSENT = -1


@leaf
def slot_of(slots: Longs, key: np.uint64) -> int:
    """The row of `slots` that holds this well-mixed key, or else the free one that would."""
    mask = len(slots) - 1
    slot = np.int64(key) & mask
    while slots[slot, 1] != ABSENT and slots[slot, 0] != np.int64(key):
        slot = (slot + 1) & mask
    return int(slot)


@leaf
def find(slots: Longs, key: np.uint64) -> int:
    """The key's number, or ABSENT."""
    return int(slots[slot_of(slots, key), 1])


@leaf
def expect_key(slots: Longs, key: np.uint64) -> None:
    """Start fetching what `find` will need, so that other work hides the wait."""
    prefetch(slots, np.int64(key) & (len(slots) - 1), 0)


def index_of(keys: Keys, numbers: Ints | Longs | None = None) -> Longs:
    """Rows of (key, number), at most half full. By default, keys count from 0."""
    slots = np.full((2 << len(keys).bit_length(), 2), ABSENT, np.int64)
    _fill(slots, keys, np.arange(len(keys)) if numbers is None else numbers.astype(np.int64))
    return slots


@kernel
def _fill(slots: Longs, keys: Keys, numbers: Longs) -> None:
    for index in range(len(keys)):
        slot = slot_of(slots, keys[index])
        slots[slot, 0], slots[slot, 1] = np.int64(keys[index]), numbers[index]
