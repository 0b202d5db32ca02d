"""The forward-backward kernel, with 16 sentences of similar length as vector lanes.

One recurrence serves both orders. A step reads the state (a, b) and writes the state (b, c), where a and c
are tags. In a second-order chain b is the tag between them; in a first-order chain it takes one value.

    P   tags, padded to a multiple of TILE      T[b, a, c]  exponentiated transition scores
    B   values of b: P or 1                     e[t, c]     exponentiated emission scores
    z[t]  what alpha[t] was divided by          g[t, b, c]  beta[t, b, c] * e[t, c] / z[t]

The first `order` positions have tables of their own, in which only a = 0 is used, for the sentence's start.
Every index below counts whole vectors, hence the factors of L.
"""

from typing import Any

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import (
    HAS_WIDE_REGISTERS,
    advance,
    exp,
    filled_like,
    flush_subnormals,
    fma,
    keep_alive,
    load,
    load_first,
    maximum,
    pointer,
    prefetch,
    restore_subnormals,
    splat,
    store,
    store_first,
    total,
    transpose,
    zeros_like,
)
from prgraph.numeric.simd import LANES as L

TILE = 6


@inline
def _load_tile(base: Any) -> Any:
    return (
        load(base, 0),
        load(base, L),
        load(base, 2 * L),
        load(base, 3 * L),
        load(base, 4 * L),
        load(base, 5 * L),
    )


@inline
def _splat_tile(base: Any) -> Any:
    return splat(base, 0), splat(base, 1), splat(base, 2), splat(base, 3), splat(base, 4), splat(base, 5)


@inline
def _store_tile(base: Any, stride: int, tile: Any) -> None:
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
def _contract(x: Any, stride: int, rows: int, table: Any, P: int) -> Any:
    """tile[j] = sum_i x[i] * table[i, j]. Given the registers, even and odd rows are summed apart."""
    zero = zeros_like(x)
    s = r = (zero, zero, zero, zero, zero, zero)
    if not HAS_WIDE_REGISTERS:
        for _ in range(rows):
            s = _fma_tile(load(x, 0), _splat_tile(table), s)
            x, table = advance(x, stride), advance(table, P)
        return s
    for _ in range(rows >> 1):
        s = _fma_tile(load(x, 0), _splat_tile(table), s)
        r = _fma_tile(load(x, stride), _splat_tile(advance(table, P)), r)
        x, table = advance(x, 2 * stride), advance(table, 2 * P)
    return s[0] + r[0], s[1] + r[1], s[2] + r[2], s[3] + r[3], s[4] + r[4], s[5] + r[5]


@inline
def _copy(source: Any, vectors: int, target: Any) -> None:
    for vector in range(vectors):
        store(target, vector * L, load(source, vector * L))


@inline
def _exponentiate(
    emissions: Any, K: int, P: int, starts: Any, lengths: Any, t: int, e: Any, shift: Any
) -> None:
    """e[c] = exp(score[c] - max score); the maximum goes to `shift`. Overwrites up to L vectors past e."""
    for first in range(0, K, L):
        for lane in range(L):
            # A finished sentence repeats its last token, and is ignored later.
            row = (starts[lane] + max(0, min(t, lengths[lane] - 1))) * K + first
            store(e, (first + lane) * L, load_first(emissions, row, K - first))
            prefetch(emissions, row + 2 * K)
        transpose(advance(e, first * L))
    top = load(e, 0)
    for c in range(1, K):
        top = maximum(load(e, c * L), top)
    for c in range(K):
        store(e, c * L, exp(load(e, c * L) - top))
    for c in range(K, P):
        store(e, c * L, zeros_like(e))
    store(shift, 0, top)


@inline
def _forward_step(
    previous: Any, table: Any, e: Any, P: int, B: int, rows: int, floor: Any, alpha: Any
) -> Any:
    """alpha[b, c] = e[c] * sum_a previous[a, b] * T[b, a, c] / z. Returns z."""
    z = zeros_like(e)
    for c in range(0, P, TILE):
        w = _load_tile(advance(e, c * L))
        for b in range(B):
            s = _contract(advance(previous, b * L), B * L, rows, advance(table, b * P * P + c), P)
            s = (s[0] * w[0], s[1] * w[1], s[2] * w[2], s[3] * w[3], s[4] * w[4], s[5] * w[5])
            _store_tile(advance(alpha, (b * P + c) * L), L, s)
            z = z + ((s[0] + s[1]) + (s[2] + s[3]) + (s[4] + s[5]))
    z = maximum(floor, z)
    scale = filled_like(e, 1.0) / z
    for state in range(B * P):
        store(alpha, state * L, load(alpha, state * L) * scale)
    return z


@inline
def _end_sentences(
    alpha: Any, end: Any, states: int, lengths: Any, weights: Any, t: int, z_end: Any, work: Any, beta: Any
) -> None:
    """In the lanes whose last position is t: z_end = sum alpha * end, and beta = weight * end / z_end."""
    z = zeros_like(alpha)
    for state in range(states):
        z = fma(load(alpha, state * L), splat(end, state), z)
    store(work, 0, z)
    for lane in range(L):
        if lengths[lane] == t + 1:
            z_end[lane] = work[lane]
            work[lane] = weights[lane] / work[lane]
        else:
            work[lane] = 0
    scale = load(work, 0)
    for state in range(states):
        store(beta, state * L, fma(splat(end, state), scale, load(beta, state * L)))


@inline
def _absorb(alpha: Any, beta: Any, e: Any, z: Any, P: int, B: int, g: Any, marginal: Any) -> Any:
    """marginal[c] = sum_b alpha[b, c] * beta[b, c], and g. Returns their sum: the sentence's weight."""
    scale = filled_like(e, 1.0) / z
    mass = zeros_like(e)
    for c in range(P):
        weight = load(e, c * L) * scale
        m = zeros_like(e)
        for b in range(B):
            state = (b * P + c) * L
            m = fma(load(alpha, state), load(beta, state), m)
            store(g, state, load(beta, state) * weight)
        store(marginal, c * L, m)
        mass = mass + m
    scale = filled_like(e, 1.0) / mass
    for c in range(P):
        store(marginal, c * L, load(marginal, c * L) * scale)
    return mass


@inline
def _write_marginals(marginal: Any, K: int, starts: Any, lengths: Any, t: int, out: Any) -> None:
    for first in range(0, K, L):
        transpose(advance(marginal, first * L))
        for lane in range(L):
            if t < lengths[lane]:
                row = (starts[lane] + t) * K + first
                store_first(out, row, K - first, load(marginal, (first + lane) * L))
                prefetch(out, row - 2 * K)


@inline
def _log_partition(z: Any, shift: Any, z_end: float, length: int, smallest: float) -> float:
    """One lane's log Z = sum_t (shift[t] + log z[t]) + log z_end, with one logarithm for many factors."""
    result, product = 0.0, np.float64(z_end)
    usable = product > smallest
    for t in range(length):
        if not 1e-100 < product < 1e100:
            result, product = result + np.log(product), np.float64(1)
        result += shift[t * L]
        product *= z[t * L]
        usable &= z[t * L] > smallest
    return result + np.log(product) if usable else np.nan


@inline
def _backward_step(g: Any, transposed: Any, P: int, B: int, beta: Any) -> None:
    """beta[a, b] = sum_c T[b, a, c] * g[b, c]."""
    for b in range(B):
        for a in range(0, P, TILE):
            s = _contract(advance(g, b * P * L), L, P, advance(transposed, b * P * P + a), P)
            _store_tile(advance(beta, (a * B + b) * L), B * L, s)


@inline
def _count_one_row(x: Any, y: Any, step: int, positions: int, out: Any) -> None:
    s = _load_tile(out)
    for _ in range(positions):
        s = _fma_tile(load(x, 0), _load_tile(y), s)
        x, y = advance(x, step), advance(y, step)
    _store_tile(out, L, s)


@inline
def _count_three_rows(x: Any, y: Any, step: int, positions: int, out: Any, P: int, B: int) -> None:
    s0, s1, s2 = _load_tile(out), _load_tile(advance(out, P * L)), _load_tile(advance(out, 2 * P * L))
    for _ in range(positions):
        u = _load_tile(y)
        s0 = _fma_tile(load(x, 0), u, s0)
        s1 = _fma_tile(load(x, B * L), u, s1)
        s2 = _fma_tile(load(x, 2 * B * L), u, s2)
        x, y = advance(x, step), advance(y, step)
    _store_tile(out, L, s0)
    _store_tile(advance(out, P * L), L, s1)
    _store_tile(advance(out, 2 * P * L), L, s2)


@inline
def _count(alpha: Any, g: Any, positions: int, P: int, B: int, rows: int, counts: Any) -> None:
    """counts[b, a, c] += sum_t alpha[t - 1, a, b] * g[t, b, c], lane by lane. The caller multiplies by T."""
    step = B * P * L
    for b in range(B):
        for a in range(0, rows, 3 if HAS_WIDE_REGISTERS else 1):
            for c in range(0, P, TILE):
                out = advance(counts, ((b * P + a) * P + c) * L)
                x, y = advance(alpha, (a * B + b) * L), advance(g, (b * P + c) * L)
                if HAS_WIDE_REGISTERS:
                    _count_three_rows(x, y, step, positions, out, P, B)
                else:
                    _count_one_row(x, y, step, positions, out)


@inline
def _counted(matrix: int, order: int, P: int, B: int) -> range:
    """The entries of one (a, c) matrix of counts that `_count` writes."""
    return range(matrix * P * P, (matrix * P + (P if matrix >= order * B else 3)) * P)


@inline
def _chunk_of(P: int) -> int:
    """Positions whose counts are summed in registers at a time: more, once the counts outgrow the cache."""
    return max(8, P // 12)


@inline
def _scratch_size(P: int, B: int, order: int, longest: int, span: int, with_counts: bool) -> int:
    """How many floats `forward_backward` needs, one vector for alignment included."""
    vectors = (span + longest // span + _chunk_of(P) + 3) * B * P + longest * (P + 2) + P + 2 * L + 4
    return L * (vectors + with_counts * (order + 1) * B * P * P)


@kernel
def forward_backward(
    emissions: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    weights: np.ndarray,
    tables: np.ndarray,
    transposed: np.ndarray,
    ends: np.ndarray,
    smallest: float,
    kept: int,
    log_z: np.ndarray,
    marginals: np.ndarray,
    counts: np.ndarray,
) -> bool:
    """Run some sentences, which come longest first and are not empty. False if one has no usable log Z.

    Writes their `marginals`, and their `log_z` without the tables' shifts. It adds to `counts`: the tables',
    and then the ends'. Any of `weights`, `log_z` and `counts` may be empty, if it is not needed.
    A sentence that would keep more than `kept` vectors of alpha is cut into spans, which are computed twice.
    """
    if not len(sentences):
        return True
    mode = flush_subnormals()
    K, with_counts, is_sound = emissions.shape[1], len(counts) > 0, True
    order, B, P = tables.shape[0] - 1, tables.shape[1], tables.shape[2]
    states, longest = B * P, offsets[sentences[0] + 1] - offsets[sentences[0]]
    table_size, span, chunk = states * P, max(1, min(longest, kept // states)), _chunk_of(P)
    scratch = np.empty(_scratch_size(P, B, order, longest, span, with_counts), tables.dtype)
    start, length, weight = np.empty(L, np.int64), np.empty(L, np.int64), np.empty(L)

    origin = advance(pointer(scratch), np.int64(-scratch.ctypes.data % 64) // scratch.itemsize)
    # `origin` holds the state before each span, the start state first. alpha[-1] is that of the current span.
    alpha = advance(origin, (longest // span + 2) * states * L)
    beta = advance(alpha, span * states * L)
    g = advance(beta, states * L)
    e = advance(g, chunk * states * L)
    z = advance(e, (longest * P + L) * L)
    shift = advance(z, longest * L)
    mass = advance(shift, longest * L)
    marginal = advance(mass, L)
    work = advance(marginal, (P + L) * L)
    z_end = advance(work, L)
    lane_counts = advance(z_end, L)
    zero, floor = zeros_like(e), filled_like(e, smallest / 2)
    for state in range(states):
        store(origin, state * L, zero if state else filled_like(e, 1.0))
    for matrix in range(with_counts * (order + 1) * B):
        for entry in _counted(matrix, order, P, B):
            store(lane_counts, entry * L, zero)

    for batch in range(0, len(sentences), L):
        for lane in range(L):
            # A spare lane has no length, and starts at a token so that reading it is safe.
            sentence = sentences[min(batch + lane, len(sentences) - 1)]
            start[lane], weight[lane] = offsets[sentence], weights[sentence] if len(weights) else 1.0
            length[lane] = (offsets[sentence + 1] - offsets[sentence]) * (batch + lane < len(sentences))
        for t in range(length[0]):
            e_t = advance(e, t * P * L)
            _exponentiate(
                pointer(emissions), K, P, pointer(start), pointer(length), t, e_t, advance(shift, t * L)
            )

        for state in range(states):
            store(beta, state * L, zero)
        slot, computed = chunk, 0
        for t in range(length[0] - 1, -1, -1):
            if t == length[0] - 1 or t % span == span - 1:
                # The forward pass runs up to t: at first over every span, and later over t's again.
                for s in range(min(computed, t - t % span), t + 1):
                    here = advance(alpha, s % span * states * L)
                    if s % span == 0:
                        before = advance(origin, s // span * states * L)
                        if s and not computed:
                            _copy(advance(alpha, (span - 1) * states * L), states, before)
                        _copy(before, states, advance(alpha, -states * L))
                    table, rows = advance(pointer(tables), min(s, order) * table_size), P if s >= order else 2
                    previous, e_s = advance(here, -states * L), advance(e, s * P * L)
                    store(z, s * L, _forward_step(previous, table, e_s, P, B, rows, floor, here))
                computed = length[0]
            here = advance(alpha, t % span * states * L)
            if t + 1 >= length[L - 1]:
                end = advance(pointer(ends), min(t, 1) * states)
                _end_sentences(here, end, states, pointer(length), pointer(weight), t, z_end, work, beta)
                for state in range(with_counts * states):
                    entry = tables.size + min(t, 1) * states + state
                    counts[entry] += total(load(here, state * L) * load(work, 0))
            slot -= 1
            g_t = advance(g, slot * states * L)
            store(mass, 0, _absorb(here, beta, advance(e, t * P * L), load(z, t * L), P, B, g_t, marginal))
            _write_marginals(marginal, K, pointer(start), pointer(length), t, pointer(marginals))
            which = min(t, order) * table_size
            if t > 0:
                _backward_step(g_t, advance(pointer(transposed), which), P, B, beta)
            if not with_counts:
                slot = chunk
            elif slot == 0 or t <= order or t % span == 0:
                rows = P if t >= order else 3
                _count(
                    advance(here, -states * L), g_t, chunk - slot, P, B, rows, advance(lane_counts, which * L)
                )
                slot = chunk

        for lane in range(L):
            if length[lane]:
                # An overflow anywhere in the backward pass spoils the mass at the first position.
                sound = abs(mass[lane] - weight[lane]) < 0.01 * weight[lane]
                result = _log_partition(
                    advance(z, lane), advance(shift, lane), z_end[lane], length[lane], smallest
                )
                is_sound &= sound and abs(result) < np.inf
                if len(log_z):
                    log_z[sentences[batch + lane]] = result

    for matrix in range(with_counts * (order + 1) * B):
        for entry in _counted(matrix, order, P, B):
            pointer(counts)[entry] += total(load(lane_counts, entry * L))
    restore_subnormals(mode)
    keep_alive((scratch, start, length, weight))
    return is_sound
