"""Single machine instructions and C calls that numba has no name for."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

pread = types.ExternalFunction("pread", types.intp(types.intc, types.intp, types.intp, types.int64))
sched_yield = types.ExternalFunction("sched_yield", types.intc())

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def lowered(signature: Any, emit: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    """What an intrinsic returns, from a function of the IR builder and the arguments."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        result = emit(builder, *arguments)
        return context.get_dummy_value() if signature.return_type == types.void else result

    return signature, generate


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes an intrinsic with one signature, from a function of the IR builder and the arguments."""
    return lambda emit: intrinsic(wraps(emit)(lambda *_: lowered(signature, emit)))


@_instruction(types.void(types.intp))
def prefetch(builder: Any, address: Any) -> None:
    pointer = builder.inttoptr(address, cgutils.voidptr_t)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _INT32(0), _INT32(3), _INT32(1))


@_instruction(types.void(types.intp))
def prefetch_to_write(builder: Any, address: Any) -> None:
    """A line that another core has changed would otherwise be asked for twice: to read it, and to own it."""
    pointer = builder.inttoptr(address, cgutils.voidptr_t)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _INT32(1), _INT32(3), _INT32(1))


@_instruction(types.int64(types.uint64))
def trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)


@_instruction(types.int32(types.float32))
def float_bits(builder: Any, value: Any) -> Any:
    return builder.bitcast(value, _INT32)


@_instruction(types.float32(types.int32))
def bits_float(builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.FloatType())


@_instruction(types.float32(types.float32, types.float32, types.float32))
def multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return call(builder, "llvm.fmuladd.f32", ir.FloatType(), left, right, addend)


@_instruction(types.uint64(types.intp))
def load_eight_bytes(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, _INT64.as_pointer()), align=1)


@_instruction(types.float32(types.intp))
def load_float(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, ir.FloatType().as_pointer()))


@_instruction(types.void(types.intp, types.float32))
def store_float(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.inttoptr(address, ir.FloatType().as_pointer()))


@_instruction(types.int64(types.intp))
def load_acquire(builder: Any, address: Any) -> Any:
    return builder.load_atomic(builder.inttoptr(address, _INT64.as_pointer()), "acquire", 8)


@_instruction(types.void(types.intp, types.int64))
def store_release(builder: Any, address: Any, value: Any) -> None:
    builder.store_atomic(value, builder.inttoptr(address, _INT64.as_pointer()), "release", 8)


@_instruction(types.boolean(types.intp, types.int64, types.int64))
def compare_and_swap(builder: Any, address: Any, old: Any, new: Any) -> Any:
    pointer = builder.inttoptr(address, _INT64.as_pointer())
    return builder.extract_value(builder.cmpxchg(pointer, old, new, "acq_rel", "acquire"), 1)


@_instruction(types.void(types.intp, types.int64))
def add_atomically(builder: Any, address: Any, value: Any) -> None:
    builder.atomic_rmw("add", builder.inttoptr(address, _INT64.as_pointer()), value, "acq_rel")
