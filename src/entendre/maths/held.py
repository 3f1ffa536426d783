"""Handing a model's many arrays to compiled code as one pointer.

Converting dozens of arrays at each call would cost more than parsing a sentence. They are converted once, and their
references are not counted, since threads would contend for the counts.
"""

from typing import Any

import numpy as np
from numba import typeof, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_getattr, models, register_model, unbox

from entendre.maths.arrays import Longs
from entendre.maths.compiled import intrinsic, leaf_kernel

_ROOM = 2048  # in words of 8 bytes; an array takes about eight


class Held:
    """Keeps tuples of arrays and numbers alive. Compiled code finds them as `.value`."""

    def __init__(self, value: Any) -> None:
        self._value, self._converted = value, np.empty(_ROOM, np.int64)
        _convert(value, self._converted)
        self.address, self._numba_type_ = self._converted.ctypes.data, _HeldType(typeof(value))


class _HeldType(types.Type):
    def __init__(self, value: Any) -> None:
        self.value = value
        super().__init__(f"Held({value})")


register_model(_HeldType)(models.OpaqueModel)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = _HeldType

    def resolve_value(self, held: _HeldType) -> Any:
        return held.value


@lower_getattr(_HeldType, "value")
def _load(context: Any, builder: Any, held: _HeldType, address: Any) -> Any:
    return builder.load(builder.bitcast(address, context.get_value_type(held.value).as_pointer()), align=8)


@unbox(_HeldType)
def _unbox(_: _HeldType, held: Any, boxing: Any) -> Any:
    number = boxing.pyapi.object_getattr_string(held, "address")
    address = boxing.pyapi.long_as_voidptr(number)
    boxing.pyapi.decref(number)
    return NativeValue(address)


@leaf_kernel
def _convert(value: Any, memory: Longs) -> None:
    _store(value, memory)


@intrinsic
def _store(_: Any, value: Any, memory: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if context.get_abi_sizeof(arguments[0].type) > 8 * _ROOM:
            raise TypeError("too many arrays to hold")
        data = context.make_array(memory)(context, builder, arguments[1]).data
        builder.store(arguments[0], builder.bitcast(data, arguments[0].type.as_pointer()), align=8)

    return types.void(value, memory), build
