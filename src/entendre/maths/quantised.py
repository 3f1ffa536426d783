"""Matrices kept in one byte a number."""

from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Bytes, Floats, check_shape, require
from entendre.maths.compiled import kernel, leaf
from entendre.maths.lanes import LANES
from entendre.maths.linear import add_row, multiply
from entendre.maths.scratch import take_zeros


class Quantised(NamedTuple):
    """Row i stands for `table[i] * scale[i]`."""

    table: Bytes
    scale: Floats


def quantise(matrix: Floats) -> Quantised:
    """The nearest quantised matrix."""
    scale = np.abs(matrix).max(axis=1, initial=0) / np.float32(127) + np.float32(1e-12)
    return Quantised((matrix / scale[:, None]).round().astype(np.int8), scale)


def check_quantised(what: str, matrix: Quantised, rows: int, columns: int | None) -> None:
    """Require this shape, and whole lanes."""
    check_shape(what, matrix.table, rows, columns)
    check_shape(what, matrix.scale, rows)
    require(matrix.table.shape[1] % LANES == 0, what)


def times(left: Quantised, right: Floats) -> Quantised:
    """The product. BLAS would give other bytes on another number of cores."""
    product = np.zeros((len(left.table), right.shape[1]), np.float32)
    _multiply(product, left, np.ascontiguousarray(right))
    return quantise(product)


@kernel
def _multiply(out: Floats, left: Quantised, right: Floats) -> None:
    for start in range(0, len(out), 16):
        rows = take_zeros(None, (min(16, len(out) - start), len(right)), np.float32)
        for row in range(len(rows)):
            add_quantised(rows, row, 1.0, left, start + row)
        multiply(out[start : start + 16], rows, right)


@leaf
def add_quantised(out: Floats, row: int, factor: float, source: Quantised, source_row: int) -> None:
    """`out[row] += factor * source[source_row]`."""
    add_row(out, row, factor * source.scale[source_row], source.table, source_row)
