"""Handing a model's many arrays to compiled code as one pointer.

Converting dozens of arrays at each call would cost more than parsing a sentence.
"""

from typing import Any

from numba import types
from numba.experimental import structref

from entendre.maths.compiled import kernel


class _HeldType(types.StructRef):
    pass


class Held(structref.StructRefProxy):
    """Compiled code finds what it holds as `.value`."""


structref.register(_HeldType)
structref.define_proxy(Held, _HeldType, ["value"])


@kernel
def hold(value: Any) -> Any:
    """A `Held` that keeps the value alive."""
    return Held(value)
