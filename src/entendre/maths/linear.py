"""Small dense products and gradient steps, in float32, with the same result on any number of cores."""

import math

import numpy as np

from entendre.maths.arrays import Floats
from entendre.maths.compiled import leaf
from entendre.maths.lanes import LANES, add_scaled, load, store

BLOCK = 4 * LANES


@leaf
def multiply(out: Floats, left: Floats, right: Floats) -> None:
    """`out += left @ right`, where the width of `out` and `right` is a multiple of LANES."""
    rows, depth = left.shape
    width = right.shape[1]
    blocked = rows - rows % 4
    for column in range(0, width, LANES):
        for row in range(0, blocked, 4):
            a, b = load(out, row, column), load(out, row + 1, column)
            c, d = load(out, row + 2, column), load(out, row + 3, column)
            for k in range(depth):
                lanes = load(right, k, column)
                a, b = add_scaled(a, left[row, k], lanes), add_scaled(b, left[row + 1, k], lanes)
                c, d = add_scaled(c, left[row + 2, k], lanes), add_scaled(d, left[row + 3, k], lanes)
            store(out, row, column, a)
            store(out, row + 1, column, b)
            store(out, row + 2, column, c)
            store(out, row + 3, column, d)
    wide = width - width % BLOCK
    for row in range(blocked, rows):
        for column in range(0, wide, BLOCK):
            a, b = load(out, row, column), load(out, row, column + LANES)
            c, d = load(out, row, column + 2 * LANES), load(out, row, column + 3 * LANES)
            for k in range(depth):
                factor = left[row, k]
                a = add_scaled(a, factor, load(right, k, column))
                b = add_scaled(b, factor, load(right, k, column + LANES))
                c = add_scaled(c, factor, load(right, k, column + 2 * LANES))
                d = add_scaled(d, factor, load(right, k, column + 3 * LANES))
            store(out, row, column, a)
            store(out, row, column + LANES, b)
            store(out, row, column + 2 * LANES, c)
            store(out, row, column + 3 * LANES, d)
        for column in range(wide, width, LANES):
            a = load(out, row, column)
            for k in range(depth):
                a = add_scaled(a, left[row, k], load(right, k, column))
            store(out, row, column, a)


@leaf
def dot(left: Floats, left_row: int, right: Floats, right_row: int) -> np.float32:
    """The inner product of two rows."""
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[left_row, k] * right[right_row, k]
    return total


@leaf
def add_row(out: Floats, row: int, factor: float, source: Floats, source_row: int) -> None:
    """`out[row] += factor * source[source_row]`, for a width that is a multiple of LANES."""
    for column in range(0, out.shape[1], LANES):
        lanes = add_scaled(load(out, row, column), np.float32(factor), load(source, source_row, column))
        store(out, row, column, lanes)


@leaf
def adagrad(squares: Floats, index: int, square: float, rate: float) -> float:
    """Count a squared gradient for one weight or row, and return the rate at which it now learns."""
    squares[index] += square
    return rate / math.sqrt(squares[index] + 1e-12)


@leaf
def adam(weights: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float, step: int) -> None:
    """One step of Adam, counted from 1, which also clears the gradient."""
    size = np.float32(rate * math.sqrt(1.0 - 0.99**step) / (1.0 - 0.9**step))
    for k in range(len(weights)):
        mean[k] += np.float32(0.1) * (gradient[k] - mean[k])
        square[k] += np.float32(0.01) * (gradient[k] * gradient[k] + np.float32(1e-12) - square[k])
        weights[k] -= size * mean[k] / (np.sqrt(square[k]) + np.float32(1e-6))
        gradient[k] = np.float32(1e-20)  # Never 0: a mean that decays to a subnormal number is slow.


@leaf
def softmax(scores: Floats) -> float:
    """Turn scores into probabilities in place, and return the log of their normaliser."""
    best = -np.inf
    for k in range(len(scores)):
        best = max(best, scores[k])
    total = 0.0
    for k in range(len(scores)):
        scores[k] = math.exp(scores[k] - best) if scores[k] > best - 25.0 else 0.0
        total += scores[k]
    for k in range(len(scores)):
        scores[k] /= total
    return best + math.log(total)
