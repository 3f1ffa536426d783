"""Array types, and the checks that stand between a model file and compiled code, which checks no bounds."""

from typing import Any, TypeAlias

import numpy as np

from entendre.errors import EntendreError

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float32]]
Halves: TypeAlias = np.ndarray[Any, np.dtype[np.float16]]
Doubles: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Bytes: TypeAlias = np.ndarray[Any, np.dtype[np.int8]]
Shorts: TypeAlias = np.ndarray[Any, np.dtype[np.int16]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.int32]]
Longs: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
Keys: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]
Table: TypeAlias = np.ndarray[Any, np.dtype[Any]]  # rows of named fields


def require(condition: object, what: str) -> None:
    """Refuse a model in which `what` is inconsistent."""
    if not condition:
        raise EntendreError(f"the model is inconsistent ({what}); train it again")


def check_shape(what: str, array: Table, *shape: int | None) -> None:
    """Require this shape, where None is any size, and no NaN."""
    require(array.ndim == len(shape), what)
    require(all(size in (None, found) for size, found in zip(shape, array.shape, strict=True)), what)
    require(array.dtype.kind != "f" or not np.isnan(array).any(), what)


def check_range(what: str, array: Table, low: float, high: float) -> None:
    """Require every item to lie in [low, high)."""
    require(array.size == 0 or (low <= array.min() and array.max() < high), what)


def check_offsets(what: str, offsets: Table, rows: int | None, items: int) -> None:
    """Require offsets that cut `items` items into `rows` consecutive runs."""
    check_shape(what, offsets, None if rows is None else rows + 1)
    require(len(offsets) and offsets[0] == 0 and offsets[-1] == items, what)
    require((offsets[1:] >= offsets[:-1]).all(), what)


def offsets_of(sizes: Any) -> Ints:
    """Where each run starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes))).astype(np.int32)
