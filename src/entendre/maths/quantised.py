"""Matrices kept in one byte a number."""

from typing import NamedTuple

import numpy as np

from entendre.maths.arrays import Bytes, Floats, check_shape
from entendre.maths.compiled import kernel, leaf
from entendre.maths.linear import multiply


class Quantised(NamedTuple):
    """Row i stands for `table[i] * scale[i]`."""

    table: Bytes
    scale: Floats


def quantise(matrix: Floats) -> Quantised:
    """The nearest quantised matrix."""
    scale = np.abs(matrix).max(axis=1, initial=0) / np.float32(127) + np.float32(1e-12)
    return Quantised((matrix / scale[:, None]).round().astype(np.int8), scale)


def check_quantised(what: str, matrix: Quantised, rows: int, columns: int | None) -> None:
    """Require this shape."""
    check_shape(what, matrix.table, rows, columns)
    check_shape(what, matrix.scale, rows)


def times(left: Quantised, right: Floats) -> Quantised:
    """The product. BLAS would give other bytes on another number of cores."""
    product = np.zeros((len(left.table), right.shape[1]), np.float32)
    _multiply(product, left, np.ascontiguousarray(right))
    return quantise(product)


@kernel
def _multiply(out: Floats, left: Quantised, right: Floats) -> None:
    for start in range(0, len(out), 16):
        rows = np.zeros((min(16, len(out) - start), len(right)), np.float32)
        for row in range(len(rows)):
            add_quantised(rows, row, 1.0, left, start + row)
        multiply(out[start : start + 16], rows, right)


@leaf
def add_quantised(out: Floats, row: int, factor: float, source: Quantised, source_row: int) -> None:
    """`out[row] += factor * source[source_row]`."""
    table, scale = source.table, np.float32(factor * source.scale[source_row])
    for column in range(out.shape[1]):
        out[row, column] += scale * np.float32(table[source_row, column])
