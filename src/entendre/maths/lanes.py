"""Sixteen floats held in registers, as a Numba type.

Numba vectorises one loop at a time, and so cannot keep a block of a matrix product in registers. With
this type `linear.multiply` can, and runs three times faster. LLVM fits the lanes to whatever CPU it meets.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from entendre.maths.compiled import intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


register_model(_Lanes)(_LanesModel)
_LANES = _Lanes()


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    place = [context.cast(builder, arguments[at], signature.args[at], types.intp) for at in (1, 2)]
    address = cgutils.get_item_pointer(context, builder, kind, matrix, place)
    return builder.bitcast(address, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column:column + LANES]`, of a C-ordered matrix of float32 or of signed integers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = builder.load(_address(context, builder, signature, arguments), align=1)
        return items if matrix.dtype == types.float32 else builder.sitofp(items, _VECTOR)

    return _LANES(matrix, row, column), build


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Write the lanes to `matrix[row, column:column + LANES]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, lanes), build


@intrinsic
def add_scaled(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """`total + factor * lanes`, for a float32 factor."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(_spread(builder, arguments[1]), arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _LANES(total, types.float32, lanes), build


@intrinsic
def greater(_: Any, one: Any, other: Any) -> Any:
    """The greater number in each lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _LANES(one, other), build


@intrinsic
def squash(_: Any, lanes: Any) -> Any:
    """`x (27 + x²) / (27 + 9 x²)`, for x clipped to ±3: close to tanh."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        x = arguments[0]
        for sign, edge in ((">", _VECTOR(3.0)), ("<", _VECTOR(-3.0))):
            x = builder.select(builder.fcmp_ordered(sign, x, edge), edge, x)
        square = builder.fmul(x, x)
        below = builder.fadd(builder.fmul(square, _VECTOR(9.0), flags=["contract"]), _VECTOR(27.0), flags=["contract"])
        return builder.fdiv(builder.fmul(x, builder.fadd(square, _VECTOR(27.0))), below)

    return _LANES(lanes), build


@intrinsic
def blend(_: Any, low: Any, high: Any, place: Any) -> Any:
    """`low` where `place` is -1, `high` where it is 1, and a straight line between."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        share = builder.fmul(builder.fadd(arguments[2], _VECTOR(1.0)), _VECTOR(0.5))
        rise = builder.fmul(share, builder.fsub(arguments[1], arguments[0]), flags=["contract"])
        return builder.fadd(arguments[0], rise, flags=["contract"])

    return _LANES(low, high, place), build


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start fetching `matrix[row, column]` into the cache."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, number = _address(context, builder, signature, arguments), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), number(0), number(2), number(1)])

    return types.void(matrix, row, column), build
