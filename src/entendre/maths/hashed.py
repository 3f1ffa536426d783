"""A linear model over any number of features, in one array of fixed size.

A feature's key picks a place in the array, and the weights of all its outputs follow from there. Windows
overlap, but a feature learns large weights for very few outputs, so they hardly disturb each other. A look-up
is a few vector loads, with no comparison and no branch. Its cost is in fetching, so weights take 16 bits.
"""

import numpy as np

from entendre.maths.arrays import Floats, Halves, Ints, Keys, Shorts
from entendre.maths.compiled import leaf
from entendre.maths.lanes import LANES, add_scaled, load, prefetch, store
from entendre.maths.linear import adagrad

_UNIT = np.float32(1 / 2048)
_MOST, _BLOCK = 32767, 1 << 15


def in_units(weights: Halves) -> Shorts:
    """A stored row of weights, as compiled code reads it. NumPy converts halves slowly, so each is looked up."""
    every = np.nan_to_num(np.arange(1 << 16, dtype=np.uint16).view(np.float16)).astype(np.float32)
    table = (every / _UNIT).clip(-_MOST, _MOST).round().astype(np.int16)
    units = np.empty(weights.shape, np.int16)
    for start in range(0, weights.size, _BLOCK):
        table.take(
            weights[0, start : start + _BLOCK].view(np.uint16), out=units[0, start : start + _BLOCK], mode="clip"
        )
    return units


def as_stored(weights: Shorts) -> Halves:
    """The inverse of `in_units`."""
    return (weights * _UNIT).astype(np.float16)


@leaf
def _window(weights: Shorts, key: np.uint64, width: int) -> int:
    return int(np.int64(((key >> np.uint64(32)) * np.uint64(weights.shape[1] - width)) >> np.uint64(32)))


@leaf
def expect(weights: Shorts, keys: Keys, width: int) -> None:
    """Start fetching the weights that `add_scores` will need, so that other work hides the wait."""
    for index in range(len(keys)):
        start = _window(weights, keys[index], width)
        prefetch(weights, 0, start)
        prefetch(weights, 0, start + min(width, 2 * LANES))


@leaf
def add_scores(weights: Shorts, keys: Keys, values: Floats, scores: Floats, row: int) -> None:
    """Add each feature's weights, times its value, to `scores[row]`, whose width is a multiple of LANES.

    `weights` is one row, wider than `scores`.
    """
    width = scores.shape[1]
    for first in range(0, width, 2 * LANES):
        second = min(first + LANES, width - LANES)
        a, b = load(scores, row, first), load(scores, row, second)
        for feature in range(len(keys)):
            start, value = _window(weights, keys[feature], width), values[feature] * _UNIT
            a = add_scaled(a, value, load(weights, 0, start + first))
            b = add_scaled(b, value, load(weights, 0, start + second))
        store(scores, row, first, a)
        store(scores, row, second, b)


@leaf
def learn(
    weights: Shorts, squares: Floats, keys: Keys, values: Floats, slopes: Floats, active: Ints, rate: float
) -> None:
    """One AdaGrad step for these features' `active` outputs. `slopes` is as wide as the scores were."""
    for feature in range(len(keys)):
        start = _window(weights, keys[feature], len(slopes))
        for output in active:
            slope = np.float64(slopes[output] * values[feature])
            moved = weights[0, start + output] - adagrad(squares, start + output, slope * slope, rate) * slope / _UNIT
            weights[0, start + output] = np.rint(min(max(moved, -_MOST), _MOST))
