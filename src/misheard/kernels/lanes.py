"""A value for numba's kernels that holds 64 floats and computes on all of them at once.

numba vectorises only an innermost loop, and keeps its running sums in memory. Lanes stay in the
CPU's vector registers, whatever their width, which doubles the speed of scoring Gaussians.
`+`, `-`, `*`, `/`, `max` and `math.sqrt` work lane by lane, and a plain number fills every lane.
`dot_products` fills them from 16-bit integers, of which a CPU multiplies twice as many at a time.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_SUMS = ir.VectorType(ir.IntType(32), LANES)
_FAST = ["fast"]
_CACHE_LINE_BYTES = 64


class _LanesType(types.Type):
    pass


_TYPE = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_empty(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Like `np.empty`, from the start of a cache line. Lanes that straddle two load slowly."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE_BYTES
    return memory[start : start + size].view(dtype).reshape(shape)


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


@intrinsic
def dot_products(_: Any, columns: Any, vectors: Any, row: Any) -> Any:
    """Return the product of a row of `vectors` (rows, n, 2) with each of `columns` (n, 64, 2).

    Both are contiguous int16, and the sums must fit in 32 bits.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shape = context.make_array(columns)(context, builder, values[0]).shape
        pairs = builder.extract_value(shape, 0)
        total = cgutils.alloca_once_value(builder, _SUMS(None))
        with cgutils.for_range(builder, pairs) as loop:
            index = builder.add(builder.mul(values[2], pairs), loop.index)
            pair = _address(context, builder, vectors, values[1], index, _SUMS.element)
            lanes = _address(context, builder, columns, values[0], loop.index, _SUMS)
            sides = builder.load(lanes, align=2), _filled(builder, builder.load(pair, align=2))
            builder.store(builder.add(builder.load(total), _pair_products(builder, *sides)), total)
        return builder.sitofp(builder.load(total), _VECTOR)

    return _TYPE(columns, vectors, types.intp), build


def _pair_products(builder: Any, a: Any, b: Any) -> Any:
    """Multiply the pairs of int16 that fill two vectors' lanes, and add up each lane's pair.

    LLVM knows this pattern, and makes one instruction of it where the CPU has one.
    """
    narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
    products = builder.mul(*(builder.sext(builder.bitcast(side, narrow), wide) for side in (a, b)))
    halves = (_SUMS(list(range(half, 2 * LANES, 2))) for half in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))


def _address(context: Any, builder: Any, kind: Any, rows: Any, row: Any, of: Any = _VECTOR) -> Any:
    start = context.make_array(kind)(context, builder, rows).data
    return builder.gep(builder.bitcast(start, of.as_pointer()), [row])


def _filled(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    empty = ir.VectorType(value.type, LANES)(ir.Undefined)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _SUMS(None))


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
