"""The forward-backward kernel, with 16 sentences of similar length as vector lanes.

One recurrence serves both orders. A step reads the state (a, b) and writes the state (b, c), where a and c
are tags. In a second-order chain b is the tag between them; in a first-order chain it takes one value.

    P   tags, padded to a multiple of TILE      T[b, a, c]  exponentiated transition scores
    B   values of b: P or 1                     e[t, c]     exponentiated emission scores
    z[t]  what alpha[t] was divided by          g[t, b, c]  beta[t, b, c] * e[t, c] / z[t]

Dividing alpha by its sum would take a pass of its own. So a step divides by the sum of the step before, over
_HEADROOM, and the pass is made only where that leaves a sum below 1.

The first `order` positions have tables of their own, in which only a = 0 is used, for the sentence's start.
Every index below counts whole vectors, hence the factors of L.
"""

from typing import Any

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    NARROW,
    advance,
    exp,
    filled_like,
    flush_subnormals,
    fma,
    keep_alive,
    load,
    load_first,
    load_narrow,
    maximum,
    minimum,
    pointer,
    prefetch,
    reaching,
    restore_subnormals,
    splat,
    store,
    store_first,
    total,
    transpose,
    zeros_like,
)
from prgraph.structure.chain.tiles import (
    TILE,
    contract,
    fma_rows,
    narrow_tile,
    store_tile,
    sum_tile,
    times_tile,
)

_HEADROOM = 2.0**40


@inline
def _scale(source: Any, vectors: int, factor: Any, target: Any) -> None:
    for vector in range(vectors):
        store(target, vector * L, load(source, vector * L) * factor)


@inline
def _clear(target: Any, vectors: int) -> None:
    for vector in range(vectors):
        store(target, vector * L, zeros_like(target))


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
    _clear(advance(e, K * L), P - K)
    store(shift, 0, top)


@inline
def _forward_step(
    previous: Any, table: Any, e: Any, P: int, B: int, rows: int, floor: Any, alpha: Any, sums: Any, w: Any
) -> Any:
    """alpha[b, c] = e[c] * sum_a previous[a, b] * T[b, a, c] / z. Returns z.

    Reads the sum of the step before from sums[-1], and writes its own, as it was before any second pass.
    """
    one, mass = filled_like(e, 1.0), zeros_like(e)
    z = maximum(one, load(sums, -L)) * filled_like(e, 1 / _HEADROOM)
    _scale(e, P, one / z, w)
    for b in range(B):
        for c in range(0, P, TILE):
            s = contract(advance(previous, b * L), B * L, rows, advance(table, b * P * P + c), P)
            s = times_tile(s, advance(w, c * L), L)
            store_tile(advance(alpha, (b * P + c) * L), L, s)
    for state in range(0, B * P, TILE):
        mass = mass + sum_tile(advance(alpha, state * L))
    store(sums, 0, mass)
    if reaching(one, mass):
        rest = minimum(one, maximum(floor, mass))
        _scale(alpha, B * P, one / rest, alpha)
        z = z * rest
    return z


@inline
def _backward_step(g: Any, transposed: Any, P: int, B: int, beta: Any) -> None:
    """beta[a, b] = sum_c T[b, a, c] * g[b, c]."""
    for b in range(B):
        for a in range(0, P, TILE):
            s = contract(advance(g, b * P * L), L, P, advance(transposed, b * P * P + a), P)
            store_tile(advance(beta, (a * B + b) * L), B * L, s)


@inline
def _absorb_state(alpha: Any, beta: Any, at: int, w: Any, marginal: Any) -> Any:
    own = load(beta, at)
    store(beta, at, own * w)
    return fma(own, load(alpha, at), marginal)


@inline
def _absorb(alpha: Any, beta: Any, w: Any, P: int, B: int, marginal: Any) -> None:
    """marginal[c] = sum_b alpha[b, c] * beta[b, c], for three tags at a time. Beta becomes g."""
    for c in range(0, P * L, 3 * L):
        m0 = m1 = m2 = zeros_like(w)
        w0, w1, w2 = load(w, c), load(w, c + L), load(w, c + 2 * L)
        for b in range(B):
            at = b * P * L + c
            m0 = _absorb_state(alpha, beta, at, w0, m0)
            m1 = _absorb_state(alpha, beta, at + L, w1, m1)
            m2 = _absorb_state(alpha, beta, at + 2 * L, w2, m2)
        store(marginal, c, m0)
        store(marginal, c + L, m1)
        store(marginal, c + 2 * L, m2)


@inline
def _any_ends(lengths: Any, t: int) -> bool:
    found = False
    for lane in range(L):
        found |= lengths[lane] == t + 1
    return found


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
def _normalise(marginal: Any, P: int) -> Any:
    """Returns the sum that it had: the sentence's weight."""
    mass = zeros_like(marginal)
    for c in range(P):
        mass = mass + load(marginal, c * L)
    _scale(marginal, P, filled_like(marginal, 1.0) / mass, marginal)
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
def _log_partition(z: Any, sums: Any, shift: Any, z_end: float, length: int, smallest: float) -> float:
    """One lane's log Z = sum_t (shift[t] + log z[t]) + log z_end, with one logarithm for many factors."""
    result, product = 0.0, np.float64(z_end)
    usable = product > smallest * max(1, sums[(length - 1) * L])
    for t in range(length):
        if not 1e-100 < product < 1e100:
            result, product = result + np.log(product), np.float64(1)
        result += shift[t * L]
        product *= z[t * L]
        usable &= sums[t * L] > smallest * _HEADROOM
    return result + np.log(product) if usable else np.nan


@inline
def _count(alpha: Any, g: Any, positions: int, P: int, B: int, rows: int, counts: Any) -> None:
    """counts[b, a, c] += sum_t alpha[t - 1, a, b] * g[t, b, c], in narrow lanes, and without T."""
    for b in range(B):
        for a in range(0, rows, 2):
            for c in range(0, P, TILE):
                out = advance(counts, ((b * P + a) * P + c) * NARROW)
                x, y = advance(alpha, (a * B + b) * L), advance(g, (b * P + c) * L)
                s, r = narrow_tile(out, NARROW), narrow_tile(advance(out, P * NARROW), NARROW)
                for _ in range(positions):
                    for part in range(0, L, NARROW):
                        s, r = fma_rows(
                            load_narrow(x, part), load_narrow(x, B * L + part), advance(y, part), s, r
                        )
                    x, y = advance(x, B * P * L), advance(y, B * P * L)
                store_tile(out, NARROW, s)
                store_tile(advance(out, P * NARROW), NARROW, r)


@inline
def _counted(matrix: int, order: int, P: int, B: int) -> range:
    """The entries of one (a, c) matrix of counts that `_count` writes."""
    return range(matrix * P * P, (matrix * P + (P if matrix >= order * B else 2)) * P)


@inline
def _chunk_of(P: int) -> int:
    """Positions whose counts are summed in registers at a time: more, once the counts outgrow the cache."""
    return max(12, P // 12)


@inline
def _scratch_size(P: int, B: int, order: int, longest: int, span: int, with_counts: bool) -> int:
    """How many floats `forward_backward` needs, one vector for alignment included."""
    vectors = (span + longest // span + _chunk_of(P) + 3) * B * P + longest * (P + 3) + 2 * P + 2 * L + 6
    return L * vectors + NARROW * with_counts * (order + 1) * B * P * P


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
    lanes = pointer(start), pointer(length)

    origin = advance(pointer(scratch), np.int64(-scratch.ctypes.data % 64) // scratch.itemsize)
    # `origin` holds the state before each span, the start state first. alpha[-1] is that of the current span.
    alpha = advance(origin, (longest // span + 2) * states * L)
    g = advance(alpha, span * states * L)
    e = advance(g, (chunk + 1) * states * L)
    z = advance(e, (longest * P + L) * L)
    sums = advance(z, (longest + 1) * L)
    shift = advance(sums, longest * L)
    w = advance(shift, longest * L)
    mass = advance(w, P * L)
    marginal = advance(mass, L)
    work = advance(marginal, (P + L) * L)
    z_end = advance(work, L)
    lane_counts = advance(z_end, L)
    one, floor = filled_like(e, 1.0), filled_like(e, smallest * _HEADROOM / 2)
    _clear(origin, states)
    store(origin, 0, one)
    store(sums, -L, one)
    for matrix in range(with_counts * (order + 1) * B):
        entries = _counted(matrix, order, P, B)
        _clear(advance(lane_counts, entries.start * NARROW), len(entries) * NARROW // L)

    for batch in range(0, len(sentences), L):
        for lane in range(L):
            # A spare lane has no length, and starts at a token so that reading it is safe.
            sentence = sentences[min(batch + lane, len(sentences) - 1)]
            start[lane], weight[lane] = offsets[sentence], weights[sentence] if len(weights) else 1.0
            length[lane] = (offsets[sentence + 1] - offsets[sentence]) * (batch + lane < len(sentences))
        for t in range(length[0]):
            _exponentiate(pointer(emissions), K, P, *lanes, t, advance(e, t * P * L), advance(shift, t * L))

        top, slot, later, computed = chunk, chunk, g, 0
        for t in range(length[0] - 1, -1, -1):
            if t == length[0] - 1 or t % span == span - 1:
                # The forward pass runs up to t: at first over every span, and later over t's again.
                for s in range(min(computed, t - t % span), t + 1):
                    here = advance(alpha, s % span * states * L)
                    if s % span == 0:
                        before = advance(origin, s // span * states * L)
                        if s and not computed:
                            _scale(advance(alpha, (span - 1) * states * L), states, one, before)
                        _scale(before, states, one, advance(alpha, -states * L))
                    table, rows = advance(pointer(tables), min(s, order) * table_size), P if s >= order else 2
                    previous, e_s = advance(here, -states * L), advance(e, s * P * L)
                    own = advance(sums, s * L)
                    store(z, s * L, _forward_step(previous, table, e_s, P, B, rows, floor, here, own, w))
                computed = length[0]
            slot -= 1
            here, g_t = advance(alpha, t % span * states * L), advance(g, slot * states * L)
            if t + 1 < length[0]:
                _backward_step(later, advance(pointer(transposed), min(t + 1, order) * table_size), P, B, g_t)
            else:
                _clear(g_t, states)
            if _any_ends(pointer(length), t):
                end, first = advance(pointer(ends), min(t, 1) * states), tables.size + min(t, 1) * states
                _end_sentences(here, end, states, pointer(length), pointer(weight), t, z_end, work, g_t)
                for state in range(with_counts * states):
                    counts[first + state] += total(load(here, state * L) * load(work, 0))
            _scale(advance(e, t * P * L), P, one / load(z, t * L), w)
            _absorb(here, g_t, w, P, B, marginal)
            store(mass, 0, _normalise(marginal, P))
            _write_marginals(marginal, K, *lanes, t, pointer(marginals))
            if not with_counts or slot == 0 or t <= order or t % span == 0:
                if with_counts:
                    out = advance(lane_counts, min(t, order) * table_size * NARROW)
                    _count(advance(here, -states * L), g_t, top - slot, P, B, P if t >= order else 2, out)
                top = slot = chunk + (slot != chunk)  # The next step reads this g, and must not overwrite it.
            later = g_t

        for lane in range(L):
            if length[lane]:
                # An overflow anywhere in the backward pass spoils the mass at the first position.
                sound = abs(mass[lane] - weight[lane]) < 0.01 * weight[lane]
                factors = advance(z, lane), advance(sums, lane), advance(shift, lane), z_end[lane]
                result = _log_partition(*factors, length[lane], smallest)
                is_sound &= sound and abs(result) < np.inf
                if len(log_z):
                    log_z[sentences[batch + lane]] = result

    for matrix in range(with_counts * (order + 1) * B):
        for entry in _counted(matrix, order, P, B):
            pointer(counts)[entry] += total(load_first(lane_counts, entry * NARROW, NARROW))
    restore_subnormals(mode)
    keep_alive((scratch, start, length, weight))
    return is_sound
