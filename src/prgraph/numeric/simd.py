"""A 16-lane vector type for numba kernels, in float32 or float64.

Numba's own vectoriser cannot hold a tile of accumulators in registers. LLVM lowers these operations to
whatever the processor has: AVX-512, AVX2 or NEON. They take raw pointers and check no bounds.
"""

import math
import operator
import platform
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from prgraph.numeric.compiling import cgutils, get_host_cpu_features

LANES = 16
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
# With AVX-512 a vector fits in one of 32 registers. Elsewhere only eight vectors fit at a time.
HAS_WIDE_REGISTERS = "+avx512f" in get_host_cpu_features()
NARROW = LANES if HAS_WIDE_REGISTERS else LANES // 2
"""The lanes of a narrow vector, of which at least 16 fit. It can be loaded, stored and given to `fma`."""


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _operation(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic from `emit(builder, result_type, *values)` and a rule for its result's type."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(*arguments: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                value = emit(builder, context.get_value_type(signature.return_type), *values)
                return context.get_dummy_value() if signature.return_type == types.void else value

            return result(*arguments)(*map(types.unliteral, arguments)), generate

        # Numba reads an intrinsic's arity from its signature.
        typer = [
            lambda _: typed(),
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        ][emit.__code__.co_argcount - 2]
        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return define


_gives_lanes = _operation(lambda first, *_: first if isinstance(first, Lanes) else Lanes(first.dtype))
_gives_nothing = _operation(lambda *_: types.void)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _suffix(vector: Any) -> str:
    return f"v{vector.count}{vector.element.intrinsic_name}"


def _broadcast(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, LANES), ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(empty, scalar, _INT(0)), empty, _INTS(None))


def _address(builder: Any, base: Any, index: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(base, [index]), vector.as_pointer())


def _first_lanes(builder: Any, count: Any) -> Any:
    count = builder.trunc(count, _INT) if count.type.width > 32 else count
    return builder.icmp_signed("<", _INTS(list(range(LANES))), _broadcast(builder, count))


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """The data of a contiguous array, which the caller must keep alive."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), generate


@_gives_nothing
def keep_alive(builder: Any, _: Any, arrays: Any) -> None:
    """Numba frees an array after its last use, and does not count uses of its pointer."""


@_operation(lambda base, _: base)
def advance(builder: Any, _: Any, base: Any, count: Any) -> Any:
    return builder.gep(base, [count])


@_gives_lanes
def zeros_like(builder: Any, vector: Any, _: Any) -> Any:
    return vector(None)


@_gives_lanes
def splat(builder: Any, vector: Any, base: Any, index: Any) -> Any:
    """`base[index]` in every lane."""
    return _broadcast(builder, builder.load(builder.gep(base, [index])))


@_gives_lanes
def filled_like(builder: Any, vector: Any, _: Any, value: Any) -> Any:
    return _broadcast(builder, builder.fptrunc(value, vector.element))


@_gives_lanes
def load(builder: Any, vector: Any, base: Any, index: Any) -> Any:
    return builder.load(_address(builder, base, index, vector), align=4)


@_operation(lambda base, _: Lanes(base.dtype, NARROW))
def load_narrow(builder: Any, vector: Any, base: Any, index: Any) -> Any:
    return builder.load(_address(builder, base, index, vector), align=4)


@_gives_nothing
def store(builder: Any, _: Any, base: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, base, index, value.type), align=4)


@_gives_lanes
def load_first(builder: Any, vector: Any, base: Any, index: Any, count: Any) -> Any:
    """Read `count` lanes; the others are zero."""
    address, mask = _address(builder, base, index, vector), _first_lanes(builder, count)
    return _call(
        builder, f"llvm.masked.load.{_suffix(vector)}.p0", vector, address, _INT(4), mask, vector(None)
    )


@_gives_nothing
def store_first(builder: Any, _: Any, base: Any, index: Any, count: Any, value: Any) -> None:
    """Write `count` lanes. Only AVX-512 does that quickly with a mask, so elsewhere it goes by halves."""
    address = _address(builder, base, index, value.type)
    if HAS_WIDE_REGISTERS:
        name, mask = f"llvm.masked.store.{_suffix(value.type)}.p0", _first_lanes(builder, count)
        _call(builder, name, ir.VoidType(), value, address, _INT(4), mask)
        return

    def write(first: int, size: int) -> None:
        part = builder.shuffle_vector(value, value, ir.VectorType(_INT, size)([*range(first, first + size)]))
        builder.store(part, _address(builder, builder.gep(base, [index]), _INT(first), part.type), align=4)

    def write_rest(first: int, size: int) -> None:
        """Of the lanes from `first`, fewer than twice `size` remain."""
        if size:
            with builder.if_else(builder.icmp_signed(">=", count, count.type(first + size))) as (more, fewer):
                with more:
                    write(first, size)
                    write_rest(first + size, size // 2 if size < LANES else 0)
                with fewer:
                    write_rest(first, size // 2)

    write_rest(0, LANES)


@_gives_nothing
def transpose(builder: Any, _: Any, base: Any) -> None:
    """Transpose 16 consecutive vectors in place: each square of four lanes, and then the squares."""
    vector = ir.VectorType(base.type.pointee, LANES)
    addresses = [_address(builder, base, _INT(row * LANES), vector) for row in range(LANES)]
    rows = [builder.load(address, align=4) for address in addresses]
    # Rows that are so far apart interleave runs of lanes, within groups: one instruction on any processor.
    for apart, run, group in (2, 1, 4), (1, 1, 4), (4, 4, 8), (8, 8, 16):
        order = [
            lane - lane % group + lane % group // (2 * run) * run + lane % run + LANES * (lane // run % 2)
            for lane in range(LANES)
        ]
        for row in (row for row in range(LANES) if not row & apart):
            pair = rows[row], rows[row + apart]
            rows[row] = builder.shuffle_vector(*pair, _INTS(order))
            rows[row + apart] = builder.shuffle_vector(*pair, _INTS([lane + group // 2 for lane in order]))
    for row, address in zip(rows, addresses, strict=True):
        builder.store(row, address, align=4)


@_gives_nothing
def prefetch(builder: Any, _: Any, base: Any, index: Any) -> None:
    """Ask for a cache line. The address need not be valid."""
    address = builder.bitcast(builder.gep(base, [index]), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


def _fma(builder: Any, vector: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.{_suffix(vector)}", vector, a, b, c)


fma = _gives_lanes(_fma)


@_gives_lanes
def maximum(builder: Any, _: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_gives_lanes
def minimum(builder: Any, _: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_gives_lanes
def square_root(builder: Any, vector: Any, x: Any) -> Any:
    return _call(builder, f"llvm.sqrt.{_suffix(vector)}", vector, x)


@_operation(lambda *_: types.int64)
def reaching(builder: Any, result: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which a >= b."""
    return builder.zext(builder.bitcast(builder.fcmp_ordered(">=", a, b), ir.IntType(LANES)), result)


@_operation(lambda _: types.int64)
def ones(builder: Any, _: Any, bits: Any) -> Any:
    """How many of 64 bits are set."""
    return builder.ctpop(bits)


@_operation(lambda *_: types.int64)
def rotated(builder: Any, result: Any, bits: Any, places: Any) -> Any:
    """64 bits, turned to the right."""
    return _call(builder, "llvm.fshr.i64", result, bits, bits, places)


@_gives_lanes
def at_least(builder: Any, vector: Any, a: Any, b: Any) -> Any:
    """1 where a >= b, and otherwise 0."""
    return builder.select(builder.fcmp_ordered(">=", a, b), vector([1.0] * LANES), vector(None))


@_operation(lambda _, value: value)
def where_nonzero(builder: Any, _: Any, condition: Any, value: Any) -> Any:
    is_nonzero = builder.fcmp_unordered("!=", condition, condition.type(None))
    return builder.select(is_nonzero, value, value.type(None))


@_operation(lambda _: Lanes(types.float64))
def widen(builder: Any, vector: Any, value: Any) -> Any:
    return builder.fpext(value, vector)


@_operation(lambda value: value.dtype)
def total(builder: Any, _: Any, value: Any) -> Any:
    """Sum the lanes pairwise, in the same order on every processor."""
    for step in (8, 4, 2, 1):
        rotation = _INTS([(lane + step) % LANES for lane in range(LANES)])
        value = builder.fadd(value, builder.shuffle_vector(value, value, rotation))
    return builder.extract_element(value, _INT(0))


@_gives_lanes
def exp(builder: Any, vector: Any, x: Any) -> Any:
    """e^x for x <= 0. In float32 it is 2^n * e^r with |r| <= ln(2)/2, and zero below the normal range."""
    if isinstance(vector.element, ir.DoubleType):
        return _call(builder, f"llvm.exp.{_suffix(vector)}", vector, x)

    def constant(value: float) -> Any:
        return vector([value] * LANES)

    # Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits, here with the exponent's bias.
    magic = constant(1.5 * 2**23 + 127)
    rounded = _fma(builder, vector, x, constant(1 / math.log(2)), magic)
    n = builder.fsub(rounded, magic)
    ln2_high = 355 / 512
    r = _fma(builder, vector, n, constant(-ln2_high), x)
    r = _fma(builder, vector, n, constant(ln2_high - math.log(2)), r)
    series = constant(1 / math.factorial(7))
    for power in range(6, -1, -1):
        series = _fma(builder, vector, series, r, constant(1 / math.factorial(power)))
    scale = builder.bitcast(builder.shl(builder.bitcast(rounded, _INTS), _INTS([23] * LANES)), vector)
    return builder.select(
        builder.fcmp_ordered("<", x, constant(-87.0)), vector(None), builder.fmul(series, scale)
    )


def _control_register(builder: Any, instruction: str, value: Any) -> Any:
    slot = cgutils.alloca_once_value(builder, value)
    if _IS_X86:
        _call(builder, f"llvm.x86.sse.{instruction}", ir.VoidType(), builder.bitcast(slot, cgutils.voidptr_t))
    return builder.load(slot)


@_operation(lambda: types.int32)
def flush_subnormals(builder: Any, _: Any) -> Any:
    """Treat subnormal floats as zero on this thread, as they are ten times slower on Intel cores.

    Returns the mode to hand to `restore_subnormals`.
    """
    mode = _control_register(builder, "stmxcsr", _INT(0))
    _control_register(builder, "ldmxcsr", builder.or_(mode, _INT(0x8040)))
    return mode


@_gives_nothing
def restore_subnormals(builder: Any, _: Any, mode: Any) -> None:
    _control_register(builder, "ldmxcsr", mode)


def _overload_arithmetic(python_operator: Any, instruction: str) -> None:
    apply = _gives_lanes(lambda builder, _, a, b: getattr(builder, instruction)(a, b))

    @overload(python_operator, jit_options={"forceinline": True})
    def for_lanes(a: Any, b: Any) -> Any:
        def implementation(a: Any, b: Any) -> Any:
            return apply(a, b)

        return implementation if isinstance(a, Lanes) and a == b else None


_overload_arithmetic(operator.add, "fadd")
_overload_arithmetic(operator.sub, "fsub")
_overload_arithmetic(operator.mul, "fmul")
_overload_arithmetic(operator.truediv, "fdiv")
