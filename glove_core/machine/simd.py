"""A vector of float32 lanes for numba, so that each training kernel is written once for every processor.

Each operation here is one that IEEE 754 defines to the last bit. The kernels sum every dot product in 16
lanes, whatever their own width, and so give the same bytes everywhere.
"""

import operator
import platform
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

from .intrinsics import call, lowered

# A width is a tuple with an item for each lane, because numba compiles and caches by type.
Lanes = tuple[int, ...]
EIGHT: Lanes = (0,) * 8
SIXTEEN: Lanes = (0,) * 16
_FLOAT, _INT32 = ir.FloatType(), ir.IntType(32)
# A guess at 1 / sqrt from a number's bits, and the constant of one Newton step. They were found together, by
# a search for the least error, which is under 1 part in 1,100.
_ROOT_BITS, _NEWTON = 0x5F0B3900, 1.89099


def fastest_lanes() -> Lanes:
    return SIXTEEN if _has("avx512f") else EIGHT


def has_fused_multiply_add() -> bool:
    """Without it a product is rounded before it is added, which gives other last digits."""
    return _has("fma") or platform.machine() in ("aarch64", "arm64")


def _has(feature: str) -> bool:
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return f"+{feature}" in features.split(",")


class Vector(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"float32x{width}")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(_FLOAT, self.width)

    def elementwise(self, builder: Any, function: str, *operands: Any) -> Any:
        return call(builder, f"llvm.{function}.v{self.width}f32", self.llvm, *operands)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


@intrinsic
def load(_: Any, lanes: Any, address: Any) -> Any:
    vector = Vector(lanes.count)

    def emit(builder: Any, _: Any, address: Any) -> Any:
        return builder.load(builder.inttoptr(address, vector.llvm.as_pointer()), align=4)

    return lowered(vector(lanes, types.intp), emit)


@intrinsic
def store(_: Any, address: Any, vector: Any) -> Any:
    def emit(builder: Any, address: Any, value: Any) -> None:
        builder.store(value, builder.inttoptr(address, vector.llvm.as_pointer()), align=4)

    return lowered(types.void(types.intp, vector), emit)


@intrinsic
def broadcast(_: Any, lanes: Any, scalar: Any) -> Any:
    vector = Vector(lanes.count)

    def emit(builder: Any, _: Any, scalar: Any) -> Any:
        first = builder.insert_element(vector.llvm(ir.Undefined), scalar, _INT32(0))
        return _pick(builder, first, [0] * vector.width)

    return lowered(vector(lanes, types.float32), emit)


@intrinsic
def widened(_: Any, vector: Any) -> Any:
    """EIGHT lanes as SIXTEEN, with zeros after them."""

    def emit(builder: Any, value: Any) -> Any:
        return _pick(builder, value, range(len(SIXTEEN)), vector.llvm(None))

    return lowered(Vector(len(SIXTEEN))(vector), emit)


@intrinsic
def lane_sum(_: Any, vector: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        while half := value.type.count // 2:
            low, high = _pick(builder, value, range(half)), _pick(builder, value, range(half, 2 * half))
            value = builder.fadd(low, high)
        return builder.extract_element(value, _INT32(0))

    return lowered(types.float32(vector), emit)


@intrinsic
def lane_sums(_: Any, vectors: Any) -> Any:
    """The sums of eight vectors, as a vector of EIGHT. It takes a third of the work of single sums."""

    def emit(builder: Any, vectors: Any) -> Any:
        def fold(left: Any, right: Any, low: list[int], step: int) -> Any:
            high = [lane + step for lane in low]
            return builder.fadd(_pick(builder, left, low, right), _pick(builder, left, high, right))

        values = [builder.extract_value(vectors, index) for index in range(8)]
        if values[0].type.count == 16:
            values = [fold(value, value, [*range(8)], 8) for value in values]
        # These orders keep each shuffle within the halves of a register, until the last.
        while len(values) > 2:
            pairs = zip(values[::2], values[1::2], strict=True)
            values = [fold(left, right, [0, 2, 8, 10, 4, 6, 12, 14], 1) for left, right in pairs]
        return fold(values[0], values[1], [0, 1, 2, 3, 8, 9, 10, 11], 4)

    return lowered(Vector(len(EIGHT))(vectors), emit)


@intrinsic
def add_product(_: Any, vector: Any, left: Any, right: Any) -> Any:
    def emit(builder: Any, total: Any, left: Any, right: Any) -> Any:
        return vector.elementwise(builder, "fmuladd", left, right, total)

    return lowered(vector(vector, left, right), emit)


@intrinsic
def subtract_over_root(_: Any, vector: Any, step: Any, square: Any) -> Any:
    """vector - step / sqrt(square). The processors' own quick roots all differ, and the exact one is slow."""

    def emit(builder: Any, value: Any, step: Any, square: Any) -> Any:
        integers = ir.VectorType(_INT32, vector.width)
        halved = builder.lshr(builder.bitcast(square, integers), integers([1] * vector.width))
        guess = builder.bitcast(builder.sub(integers([_ROOT_BITS] * vector.width), halved), vector.llvm)
        root, newton = builder.fmul(square, guess), vector.llvm([_NEWTON] * vector.width)
        correction = vector.elementwise(builder, "fmuladd", builder.fneg(root), guess, newton)
        reciprocal = builder.fmul(guess, correction)
        return vector.elementwise(builder, "fmuladd", builder.fneg(step), reciprocal, value)

    return lowered(vector(vector, step, square), emit)


@intrinsic
def clip(_: Any, vector: Any, limit: Any) -> Any:
    def emit(builder: Any, value: Any, limit: Any) -> Any:
        value = builder.select(builder.fcmp_ordered(">", value, limit), limit, value)
        return builder.select(
            builder.fcmp_ordered("<", value, builder.fneg(limit)), builder.fneg(limit), value
        )

    return lowered(vector(vector, limit), emit)


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return lowered(left(left, right), lambda builder, *operands: getattr(builder, instruction)(*operands))

    @overload(operation, strict=False)
    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if isinstance(left, Vector) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _pick(builder: Any, value: Any, lanes: Any, second: Any = None) -> Any:
    return builder.shuffle_vector(value, second or value, ir.VectorType(_INT32, len(lanes))(list(lanes)))
