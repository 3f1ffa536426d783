"""Networks trained apart, joined into one whose scores are the mean of theirs.

Their encoders stand side by side, with no weight between them; the linear parts are simply averaged.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec.structs import replace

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

    bounds = pairwise((2 * units * layout.first[:, COLUMN]).tolist())
    matrices = [one.matrices[low:high] for low, high in bounds for one in members]
    folded = not len(first.by_vector)
    return Weights(
        first.row_keys,
        np.hstack([one.rows for one in members]),
        quantise(np.hstack([_restored(one.input_vectors) for one in members])),
        Recurrent(*map(np.concatenate, zip(*(one.layer for one in members), strict=True))),
        np.concatenate(matrices) / np.float32(count),
        mean(one.tag_hashed for one in members).astype(np.float16),
        mean(one.moves for one in members),
        mean(one.trust for one in members),
        mean(one.turn_hashed for one in members).astype(np.float16),
        quantise(mean(_restored(one.turn_vectors) for one in members)) if folded else first.turn_vectors,
        mean(one.by_vector for one in members),
        np.hstack([one.by_state for one in members]) / np.float32(count),
        first.rejection,
        first.echoes and replace(first.echoes, weights=mean(one.echoes.weights for one in members if one.echoes)),
        first.heard,
    )


def _restored(matrix: Quantised) -> Floats:
    return matrix.table * matrix.scale[:, None]
