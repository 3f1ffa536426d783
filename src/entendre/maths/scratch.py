"""Working memory for compiled code: arrays cut from one block, and given back all at once.

A parse needs some forty small arrays, and allocating and counting them took a fifth of its time. An array from
a scratch is gone after `clear` or `close`, so a kernel never returns one.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from entendre.maths.arrays import Longs, Table
from entendre.maths.compiled import intrinsic, leaf

Scratch: TypeAlias = Longs
_FREE, _END, _SPILLED = range(3)  # addresses; what does not fit the block is allocated apart, in a chain
_BYTES, _LINE = 48 << 10, 64
_array_intrinsic: Callable[[Any], Callable[..., Table]] = intrinsic
_malloc: Any = types.ExternalFunction("malloc", types.intp(types.intp))
_free: Any = types.ExternalFunction("free", types.void(types.intp))


@_array_intrinsic
def array_at(_: Any, address: Any, shape: Any, dtype: Any) -> Any:
    """The memory at an address, as a C-ordered array that does not own it."""
    kind = _array_type(shape, dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sizes = _sizes(context, builder, signature.args[1], arguments[1])
        return _array(context, builder, kind, sizes, lambda _: arguments[0])

    return kind(types.intp, shape, dtype), build


@intrinsic
def address_of(_: Any, data: Any) -> Any:
    """Where a run of bytes starts. The kernel's caller keeps them alive."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(context.make_array(data)(context, builder, arguments[0]).data, cgutils.intp_t)

    return types.intp(data), build


@_array_intrinsic
def take(_: Any, scratch: Any, shape: Any, dtype: Any) -> Any:
    """`np.empty(shape, dtype)` from the scratch; or, if that is None, in memory that a kernel may return."""
    return _taking(scratch, shape, dtype, zeroed=False)


@_array_intrinsic
def take_zeros(_: Any, scratch: Any, shape: Any, dtype: Any) -> Any:
    """Likewise `np.zeros`."""
    return _taking(scratch, shape, dtype, zeroed=True)


@leaf
def open_scratch() -> Scratch:
    """A scratch, which must be closed."""
    scratch: Scratch = array_at(_allocate(_BYTES), 3, np.int64)
    scratch[_END], scratch[_SPILLED] = np.int64(scratch.ctypes.data) + _BYTES, 0
    clear(scratch)
    return scratch


@leaf
def clear(scratch: Scratch) -> None:
    """Give back all that was taken."""
    scratch[_FREE] = (scratch[_END] - _BYTES + 2 * _LINE) & -_LINE
    while scratch[_SPILLED]:
        block = scratch[_SPILLED]
        scratch[_SPILLED] = array_at(block, 1, np.int64)[0]
        _free(block)


@leaf
def close(scratch: Scratch) -> None:
    """Give back the scratch itself."""
    clear(scratch)
    _free(scratch[_END] - _BYTES)


@leaf
def copy_rows(target: Table, source: Table, rows: int) -> None:
    """`target[:rows] = source[:rows]`, which Numba is slow to compile."""
    for row in range(rows):
        target[row] = source[row]


@leaf
def _reserve(scratch: Scratch, size: int) -> int:
    address: int = scratch[_FREE]
    if address + size <= scratch[_END]:
        scratch[_FREE] = (address + size + _LINE - 1) & -_LINE
        return address
    block = _allocate(size + _LINE + 8)
    array_at(block, 1, np.int64)[0], scratch[_SPILLED] = scratch[_SPILLED], block
    return (block + _LINE + 7) & -_LINE


@leaf
def _allocate(size: int) -> int:
    address: int = _malloc(size)
    if not address:
        raise MemoryError
    return address


def _taking(scratch: Any, shape: Any, dtype: Any, zeroed: bool) -> Any:
    kind = _array_type(shape, dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        owner = None

        def reserve(size: Any) -> Any:
            nonlocal owner
            if isinstance(scratch, types.Array):
                callee = context.typing_context.resolve_value_type(_reserve)
                called = callee.get_call_type(context.typing_context, (scratch, types.intp), {})
                address = context.get_function(callee, called)(builder, (arguments[0], size))
            else:
                owner = context.nrt.meminfo_alloc_aligned(builder, size, _LINE)
                address = builder.ptrtoint(context.nrt.meminfo_data(builder, owner), cgutils.intp_t)
            if zeroed:
                cgutils.memset(builder, builder.inttoptr(address, cgutils.voidptr_t), size, 0)
            return address

        sizes = _sizes(context, builder, signature.args[1], arguments[1])
        array = context.make_array(kind)(context, builder, _array(context, builder, kind, sizes, reserve))
        if owner is not None:
            array.meminfo = owner
        return array._getvalue()

    return kind(scratch, shape, dtype), build


def _array_type(shape: Any, dtype: Any) -> Any:
    return types.Array(dtype.dtype, len(shape) if isinstance(shape, types.BaseTuple) else 1, "C")


def _sizes(context: Any, builder: Any, kind: Any, shape: Any) -> list[Any]:
    several = isinstance(kind, types.BaseTuple)
    given = zip(kind, cgutils.unpack_tuple(builder, shape), strict=True) if several else [(kind, shape)]
    return [context.cast(builder, size, one, types.intp) for one, size in given]


def _array(context: Any, builder: Any, kind: Any, sizes: list[Any], address_for: Any) -> Any:
    item = context.get_data_type(kind.dtype)
    strides = [cgutils.intp_t(context.get_abi_sizeof(item))]
    for size in reversed(sizes):
        strides.insert(0, builder.mul(strides[0], size))
    data = builder.inttoptr(address_for(strides[0]), item.as_pointer())
    array = context.make_array(kind)(context, builder)
    return populate_array(array, data, sizes, strides[1:], strides[-1], meminfo=None)._getvalue()
