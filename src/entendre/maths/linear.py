"""Small dense products and gradient steps, in float32, with the same result on any number of cores."""

import math

import numpy as np

from entendre.maths.arrays import Floats, Table
from entendre.maths.compiled import leaf
from entendre.maths.lanes import LANES, add_scaled, load, store


def padded(width: int) -> int:
    """The next multiple of LANES."""
    return width + -width % LANES


@leaf
def multiply(out: Floats, left: Floats, right: Floats) -> None:
    """`out += left @ right`, where the width of `out` and `right` is a multiple of LANES."""
    whole = len(left) & -4
    for row in range(whole, len(left)):
        multiply_row(out, row, left, row, right)
    for column in range(0, right.shape[1], LANES):
        for first in range(0, whole, 4):
            second, third, fourth = first + 1, first + 2, first + 3
            a, b = load(out, first, column), load(out, second, column)
            c, d = load(out, third, column), load(out, fourth, column)
            for k in range(len(right)):
                lanes = load(right, k, column)
                a, b = add_scaled(a, left[first, k], lanes), add_scaled(b, left[second, k], lanes)
                c, d = add_scaled(c, left[third, k], lanes), add_scaled(d, left[fourth, k], lanes)
            store(out, first, column, a)
            store(out, second, column, b)
            store(out, third, column, c)
            store(out, fourth, column, d)


@leaf
def multiply_row(out: Floats, row: int, left: Floats, left_row: int, right: Floats) -> None:
    """`out[row] += left[left_row] @ right`, in the same way.

    A block that overhangs the edge repeats the last lanes, and so stores the same result twice.
    """
    last = right.shape[1] - LANES
    for first in range(0, right.shape[1], 4 * LANES):
        second, third, fourth = (
            min(first + LANES, last),
            min(first + 2 * LANES, last),
            min(first + 3 * LANES, last),
        )
        a, b = load(out, row, first), load(out, row, second)
        c, d = load(out, row, third), load(out, row, fourth)
        for k in range(len(right)):
            factor = left[left_row, k]
            a, b = add_scaled(a, factor, load(right, k, first)), add_scaled(b, factor, load(right, k, second))
            c, d = add_scaled(c, factor, load(right, k, third)), add_scaled(d, factor, load(right, k, fourth))
        store(out, row, first, a)
        store(out, row, second, b)
        store(out, row, third, c)
        store(out, row, fourth, d)


@leaf
def dot(left: Floats, left_row: int, right: Floats, right_row: int) -> np.float32:
    """The inner product of two rows."""
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[left_row, k] * right[right_row, k]
    return total


@leaf
def add_row(out: Floats, row: int, factor: float, source: Table, source_row: int) -> None:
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
    size = np.float32(rate * math.sqrt(1.0 - 0.99 ** float(step)) / (1.0 - 0.9 ** float(step)))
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
