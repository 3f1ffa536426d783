"""A linear model over any number of features, in one array of fixed size.

A feature's key picks a place in the array, and the weights of all its outputs follow from there. Windows
overlap, but a feature learns large weights for very few outputs, so they hardly disturb each other. A look-up
is a few vector loads, with no comparison and no branch.
"""

import numpy as np

from entendre.maths.arrays import Floats, Ints, Keys
from entendre.maths.compiled import leaf
from entendre.maths.lanes import LANES, add_scaled, load, prefetch, store
from entendre.maths.linear import adagrad


@leaf
def _window(weights: Floats, key: np.uint64, width: int) -> int:
    return int(np.int64(((key >> np.uint64(32)) * np.uint64(weights.shape[1] - width)) >> np.uint64(32)))


@leaf
def expect(weights: Floats, keys: Keys, width: int) -> None:
    """Start fetching the weights that `add_scores` will need, so that other work hides the wait."""
    for key in keys:
        start = _window(weights, key, width)
        for column in range(0, min(width, 4 * LANES), LANES):
            prefetch(weights, 0, start + column)


@leaf
def add_scores(weights: Floats, keys: Keys, values: Floats, scores: Floats, row: int) -> None:
    """Add each feature's weights, times its value, to `scores[row]`, whose width is a multiple of LANES.

    `weights` is one row, wider than `scores`.
    """
    width = scores.shape[1]
    for feature in range(len(keys)):
        start = _window(weights, keys[feature], width)
        for column in range(0, width, LANES):
            lanes = add_scaled(load(scores, row, column), values[feature], load(weights, 0, start + column))
            store(scores, row, column, lanes)


@leaf
def learn(
    weights: Floats, squares: Floats, keys: Keys, values: Floats, slopes: Floats, active: Ints, rate: float
) -> None:
    """One AdaGrad step for these features' `active` outputs. `slopes` is as wide as the scores were."""
    for feature in range(len(keys)):
        start = _window(weights, keys[feature], len(slopes))
        for output in active:
            slope = np.float64(slopes[output] * values[feature])
            weights[0, start + output] -= adagrad(squares, start + output, slope * slope, rate) * slope
