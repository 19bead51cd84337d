"""A value for numba's kernels that holds 64 floats and computes on all of them at once.

numba vectorises only an innermost loop, and keeps its running sums in memory. Lanes stay in the
CPU's vector registers, whatever their width, which doubles the speed of scoring Gaussians.
`+`, `-`, `*`, `/`, `max` and `math.sqrt` work lane by lane, and a plain number fills every lane.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FAST = ["fast"]


class _LanesType(types.Type):
    pass


_TYPE = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def filled(_: Any, number: Any) -> Any:
    """Return lanes that all hold one number."""
    return _TYPE(types.float32), lambda _, builder, signature, values: _filled(builder, *values)


@intrinsic
def load(_: Any, rows: Any, row: Any) -> Any:
    """Return a row of a contiguous float32 array (rows, 64)."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, rows, *values), align=4)

    return _TYPE(rows, types.intp), build


@intrinsic
def store(_: Any, rows: Any, row: Any, lanes: Any) -> Any:
    """Write a row of a contiguous float32 array (rows, 64)."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, rows, *values[:2]), align=4)

    return types.void(rows, types.intp, _TYPE), build


def _address(context: Any, builder: Any, kind: Any, rows: Any, row: Any) -> Any:
    start = context.make_array(kind)(context, builder, rows).data
    return builder.gep(builder.bitcast(start, _VECTOR.as_pointer()), [row])


def _filled(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _teach(function: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    """Let a function of two numbers take lanes, given what builds its LLVM instruction."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return instruction(builder, *(_filled(builder, value) for value in values), flags=_FAST)

    @intrinsic
    def on_lanes(_: Any, a: Any, b: Any) -> Any:
        return _TYPE(*(kind if kind == _TYPE else types.float32 for kind in (a, b))), build

    overload(function)(lambda a, b: (lambda a, b: on_lanes(a, b)) if _TYPE in (a, b) else None)


def _larger(builder: Any, a: Any, b: Any, flags: list[str]) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b, flags=flags), a, b)


@intrinsic
def _root(_: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32")
        return builder.call(root, values, fastmath=_FAST)

    return _TYPE(_TYPE), build


_teach(operator.add, ir.IRBuilder.fadd)
_teach(operator.sub, ir.IRBuilder.fsub)
_teach(operator.mul, ir.IRBuilder.fmul)
_teach(operator.truediv, ir.IRBuilder.fdiv)
_teach(max, _larger)
overload(math.sqrt)(lambda x: (lambda x: _root(x)) if x == _TYPE else None)
