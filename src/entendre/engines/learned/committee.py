"""Networks trained apart, joined into one whose scores are the mean of theirs.

Their encoders stand side by side, with no weight between them; the linear parts are simply averaged.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from entendre.engines.learned.labels import COLUMN, Layout
from entendre.engines.learned.network import Weights
from entendre.maths.arrays import Floats
from entendre.maths.quantised import Quantised, quantise
from entendre.maths.recurrent import Recurrent


def join(members: Sequence[Weights], layout: Layout) -> Weights:
    """One network from several of the same shape."""
    first, count = members[0], len(members)
    if count == 1:
        return first
    units = first.layer.carrying.shape[1]

    def mean(arrays: Iterable[Any]) -> Floats:
        averaged: Floats = np.mean(list(arrays), axis=0, dtype=np.float32)
        return averaged

    def side_by_side(arrays: list[Floats], axis: int) -> Floats:
        return np.concatenate(arrays, axis) / np.float32(count)

    def diagonal(blocks: list[Floats]) -> Floats:
        joined = np.zeros((2, count, blocks[0].shape[1], 2, count, units), np.float32)
        for index, block in enumerate(blocks):
            joined[:, index, :, :, index] = block.reshape(2, -1, 2, units)
        return joined.reshape(2, -1, 2 * count * units)

    bounds = pairwise((2 * units * layout.first[:, COLUMN]).tolist())
    matrices = [side_by_side([one.matrices[low:high].reshape(2, -1) for one in members], 1) for low, high in bounds]
    by_state = side_by_side([one.by_state.reshape(-1, 2, units) for one in members], 2)
    folded = not len(first.by_vector)
    return Weights(
        first.row_keys,
        np.hstack([one.rows for one in members]),
        quantise(np.hstack([_restored(one.input_vectors) for one in members])),
        Recurrent(
            diagonal([one.layer.entering for one in members]),
            diagonal([one.layer.carrying for one in members]),
            np.concatenate([one.layer.bias.reshape(2, 2, units) for one in members], 2).reshape(2, -1),
        ),
        np.concatenate([matrix.ravel() for matrix in matrices]),
        mean(one.tag_hashed for one in members).astype(np.float16),
        mean(one.moves for one in members),
        mean(one.trust for one in members),
        mean(one.turn_hashed for one in members).astype(np.float16),
        quantise(mean(_restored(one.turn_vectors) for one in members)) if folded else first.turn_vectors,
        mean(one.by_vector for one in members),
        by_state.reshape(len(by_state), -1),
        first.rejection,
    )


def _restored(matrix: Quantised) -> Floats:
    return matrix.table * matrix.scale[:, None]
