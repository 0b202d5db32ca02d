"""Six vectors as one tuple, which stays in registers. Strides and indices count floats."""

from typing import Any

from prgraph.numeric.compiling import inline
from prgraph.numeric.simd import (
    HAS_WIDE_REGISTERS,
    advance,
    fma,
    load,
    load_narrow,
    splat,
    store,
    zeros_like,
)
from prgraph.numeric.simd import LANES as L

TILE = 6


@inline
def narrow_tile(base: Any, stride: int) -> Any:
    return (
        load_narrow(base, 0),
        load_narrow(base, stride),
        load_narrow(base, 2 * stride),
        load_narrow(base, 3 * stride),
        load_narrow(base, 4 * stride),
        load_narrow(base, 5 * stride),
    )


@inline
def _splat_tile(base: Any) -> Any:
    return splat(base, 0), splat(base, 1), splat(base, 2), splat(base, 3), splat(base, 4), splat(base, 5)


@inline
def store_tile(base: Any, stride: int, tile: Any) -> None:
    store(base, 0, tile[0])
    store(base, stride, tile[1])
    store(base, 2 * stride, tile[2])
    store(base, 3 * stride, tile[3])
    store(base, 4 * stride, tile[4])
    store(base, 5 * stride, tile[5])


@inline
def _fma_tile(x: Any, u: Any, s: Any) -> Any:
    return (
        fma(x, u[0], s[0]),
        fma(x, u[1], s[1]),
        fma(x, u[2], s[2]),
        fma(x, u[3], s[3]),
        fma(x, u[4], s[4]),
        fma(x, u[5], s[5]),
    )


@inline
def times_tile(s: Any, base: Any, stride: int) -> Any:
    return (
        s[0] * load(base, 0),
        s[1] * load(base, stride),
        s[2] * load(base, 2 * stride),
        s[3] * load(base, 3 * stride),
        s[4] * load(base, 4 * stride),
        s[5] * load(base, 5 * stride),
    )


@inline
def sum_tile(base: Any) -> Any:
    first = load(base, 0) + load(base, L) + load(base, 2 * L)
    return first + (load(base, 3 * L) + load(base, 4 * L) + load(base, 5 * L))


@inline
def contract(x: Any, stride: int, rows: int, table: Any, P: int) -> Any:
    """tile[j] = sum_i x[i] * table[i, j]. Given the registers, even and odd rows are summed apart."""
    zero = zeros_like(x)
    s = r = (zero, zero, zero, zero, zero, zero)
    for _ in range(rows >> 1):
        s = _fma_tile(load(x, 0), _splat_tile(table), s)
        if HAS_WIDE_REGISTERS:
            r = _fma_tile(load(x, stride), _splat_tile(advance(table, P)), r)
        else:
            s = _fma_tile(load(x, stride), _splat_tile(advance(table, P)), s)
        x, table = advance(x, 2 * stride), advance(table, 2 * P)
    if HAS_WIDE_REGISTERS:
        return s[0] + r[0], s[1] + r[1], s[2] + r[2], s[3] + r[3], s[4] + r[4], s[5] + r[5]
    return s


@inline
def _fma_both(u: Any, v: Any, y: Any, s: Any, r: Any) -> Any:
    return fma(u, y, s), fma(v, y, r)


@inline
def fma_rows(u: Any, v: Any, y: Any, s: Any, r: Any) -> Any:
    """s += u * y and r += v * y. Only one vector of y fits in the registers beside them."""
    s0, r0 = _fma_both(u, v, load_narrow(y, 0), s[0], r[0])
    s1, r1 = _fma_both(u, v, load_narrow(y, L), s[1], r[1])
    s2, r2 = _fma_both(u, v, load_narrow(y, 2 * L), s[2], r[2])
    s3, r3 = _fma_both(u, v, load_narrow(y, 3 * L), s[3], r[3])
    s4, r4 = _fma_both(u, v, load_narrow(y, 4 * L), s[4], r[4])
    s5, r5 = _fma_both(u, v, load_narrow(y, 5 * L), s[5], r[5])
    return (s0, s1, s2, s3, s4, s5), (r0, r1, r2, r3, r4, r5)
