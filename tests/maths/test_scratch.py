"""Working memory: arrays never overlap, however many spill out of the block."""

import numpy as np

from entendre.maths.compiled import kernel
from entendre.maths.scratch import clear, close, open_scratch, take, take_zeros


@kernel
def spoiled_items(sizes):
    scratch, spoiled = open_scratch(), 0
    for _ in range(3):
        clear(scratch)
        arrays = []
        for number, size in enumerate(sizes):
            array = take_zeros(scratch, (size, 3), np.int16)
            arrays.append(array)
            spoiled += np.count_nonzero(array)
            array[:] = number + 1
            take(scratch, 5, np.int8)[:] = -1
        for number, array in enumerate(arrays):
            spoiled += np.count_nonzero(array != number + 1)
    close(scratch)
    return spoiled


def test_arrays_start_zeroed_and_keep_their_contents():
    sizes = np.random.default_rng(0).choice([0, 1, 7, 300, 8_000, 50_000], 200)
    assert spoiled_items(sizes) == 0
