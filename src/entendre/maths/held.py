"""Handing a model's many arrays to compiled code as one pointer.

Converting dozens of arrays at each call would cost more than parsing a sentence.
"""

from typing import Any

from numba import types
from numba.experimental import structref

from entendre.maths.compiled import intrinsic, kernel


class _HeldType(types.StructRef):
    pass


class Held(structref.StructRefProxy):
    """Compiled code finds what it holds as `.value`."""


structref.register(_HeldType)
structref.define_proxy(Held, _HeldType, ["value", "owner"])


@kernel
def hold(value: Any) -> Any:
    """A `Held` that keeps the value alive."""
    return Held(_borrowed(value), value)


@intrinsic
def _borrowed(_: Any, value: Any) -> Any:
    """The same tuples of arrays, whose references are not counted: threads would contend for the counts."""

    def disown(context: Any, builder: Any, kind: Any, item: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, item)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        if not isinstance(kind, types.BaseTuple):
            context.nrt.incref(builder, kind, item)
            return item
        for at, inner in enumerate(kind.types):
            item = builder.insert_value(item, disown(context, builder, inner, builder.extract_value(item, at)), at)
        return item

    return value(value), lambda context, builder, _, arguments: disown(context, builder, value, arguments[0])
