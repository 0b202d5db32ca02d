"""L-BFGS with a diagonal preconditioner D, in the precision of its weights.

SciPy's is float64, single-threaded and cannot reject a step that overflows. With a million weights the
vector work rivals the objective, so the two-loop recursion runs on inner products of the stored steps s
and gradient changes y, and each iteration reads them only twice.
"""

from collections.abc import Callable

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.base.progress import reported
from prgraph.numeric.compiling import kernel
from prgraph.numeric.linalg import combine
from prgraph.numeric.parallel import even_blocks, parallel_map
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    flush_subnormals,
    fma,
    load_first,
    pointer,
    prefetch,
    restore_subnormals,
    splat,
    store_first,
    total,
    zeros_like,
)

Objective = Callable[[np.ndarray, np.ndarray], float]
"""Takes the weights, writes the gradient into its second argument and returns the value."""

_SUFFICIENT_DECREASE = 1e-4
_BACKTRACKS = 12
_STRIP = 1024


@kernel
def _inner_products(
    s: np.ndarray, y: np.ndarray, pairs: int, newest: int, D: np.ndarray, g: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Rows s_i.g, y_i.Dg, s_i.y_newest, y_i.Dy_newest and g.Dg."""
    mode = flush_subnormals()
    size, result = len(g), np.zeros((5, len(s)))
    for left in range(start, stop, _STRIP):
        right = min(left + _STRIP, stop)
        for pair in range(max(1, pairs)):
            sg = yg = sy = yy = gg = zeros_like(pointer(g))
            for i in range(left, right, L):
                n = right - i
                prefetch(pointer(s), pair * size + i + _STRIP)
                prefetch(pointer(y), pair * size + i + _STRIP)
                g_i, D_i = load_first(pointer(g), i, n), load_first(pointer(D), i, n)
                s_i = load_first(pointer(s), pair * size + i, n)
                Dy_i = D_i * load_first(pointer(y), pair * size + i, n)
                last = load_first(pointer(y), newest * size + i, n)
                sg, yg, gg = fma(s_i, g_i, sg), fma(Dy_i, g_i, yg), fma(D_i * g_i, g_i, gg)
                sy, yy = fma(s_i, last, sy), fma(Dy_i, last, yy)
            for row, lanes in enumerate((sg, yg, sy, yy, gg)):
                result[row, pair] += total(lanes)
    restore_subnormals(mode)
    return result


@kernel
def _take_step(
    s: np.ndarray,
    y: np.ndarray,
    pairs: int,
    slot: int,
    D: np.ndarray,
    g: np.ndarray,
    factors: np.ndarray,
    x: np.ndarray,
    trial: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """s[slot] = D (f_0 g + sum f_(2i+1) y_i) + sum f_(2i+2) s_i, and trial = x + s[slot]."""
    mode = flush_subnormals()
    size, f = len(g), pointer(factors)
    for i in range(start, stop, L):
        n = stop - i
        scaled, plain = splat(f, 0) * load_first(pointer(g), i, n), zeros_like(f)
        for pair in range(pairs):
            scaled = fma(splat(f, 2 * pair + 1), load_first(pointer(y), pair * size + i, n), scaled)
            plain = fma(splat(f, 2 * pair + 2), load_first(pointer(s), pair * size + i, n), plain)
        step = fma(load_first(pointer(D), i, n), scaled, plain)
        store_first(pointer(s), slot * size + i, n, step)
        store_first(pointer(trial), i, n, load_first(pointer(x), i, n) + step)
    restore_subnormals(mode)


class LBFGS:
    def __init__(self, preconditioner: np.ndarray, memory: int) -> None:
        self._D = preconditioner
        self._s = np.zeros((memory, len(preconditioner)), preconditioner.dtype)
        self._y = np.zeros_like(self._s)
        self._sy, self._yy = np.zeros((memory, memory)), np.zeros((memory, memory))
        self._slots: list[int] = []  # Oldest first.
        self._blocks = even_blocks(len(preconditioner), 1 << 16)

    def minimise(
        self,
        objective: Objective,
        start: np.ndarray,
        iterations: int,
        tolerance: float = 0.0,
        stage: str | None = None,
        patience: int = 5,
    ) -> tuple[np.ndarray, float]:
        """The weights and their value, which never exceeds the start's.

        Stops once `patience` iterations gain less than `tolerance` of the value, or no step helps.
        Iterations are reported as progress if they are given a `stage`.
        """
        if start.shape != self._D.shape:
            raise ValueError("the weights must match the preconditioner")
        x = start.astype(self._D.dtype)
        trial, g, trial_g = np.empty_like(x), np.empty_like(x), np.empty_like(x)
        values = [objective(x, g)]
        if not np.isfinite(values[0]):
            raise NumericalError("the objective is not finite at the starting weights")
        self._slots = []
        for _ in reported(stage, range(iterations)) if stage else range(iterations):
            factors, slope = self._direction(g)
            if not slope < 0:
                break
            pairs, memory = len(self._slots), len(self._s)
            slot = pairs if pairs < memory else self._slots.pop(0)
            arguments = self._s, self._y, pairs, slot, self._D, g, factors.astype(x.dtype), x, trial
            parallel_map(lambda block, arguments=arguments: _take_step(*arguments, *block), self._blocks)  # type: ignore[misc]
            value = _line_search(objective, x, self._s[slot], values[-1], slope, trial, trial_g)
            if value is None:
                if not pairs:
                    break
                self._slots = []
                continue
            combine(1, trial_g, -1, g, out=self._y[slot])
            self._slots.append(slot)
            x, trial, g, trial_g = trial, x, trial_g, g
            values.append(value)
            if len(values) > patience and values[-1 - patience] - value <= tolerance * abs(value):
                break
        return x, values[-1]

    def _direction(self, g: np.ndarray) -> tuple[np.ndarray, float]:
        """The factors for `_take_step`, and the objective's slope along that step."""
        slots, sy, yy = self._slots, self._sy, self._yy
        newest = slots[-1] if slots else 0
        arguments = self._s, self._y, len(slots), newest, self._D, g
        parts = parallel_map(lambda block: _inner_products(*arguments, *block), self._blocks)
        sg, yg, sy[:, newest], yy[newest], (gg, *_) = np.sum(parts, axis=0)
        yy[:, newest] = yy[newest]
        if slots and not (sy[newest, newest] > 0 and yy[newest, newest] > 0):
            slots.clear()  # Rounding, or a non-convex objective, gave no usable curvature.
        alpha, weight = np.zeros(len(sg)), np.zeros(len(sg))
        # With no curvature yet, take a step that is short both in the preconditioned norm and in effect.
        gamma = sy[newest, newest] / yy[newest, newest] if slots else min(1.0, 10 / np.sqrt(gg + 1e-300))
        for age, i in reversed(list(enumerate(slots))):
            later = slots[age + 1 :]
            alpha[i] = (sg[i] - sy[i, later] @ alpha[later]) / sy[i, i]
        for age, i in enumerate(slots):
            earlier = slots[:age]
            beta = gamma * (yg[i] - yy[i, slots] @ alpha[slots]) + sy[earlier, i] @ weight[earlier]
            weight[i] = alpha[i] - beta / sy[i, i]
        slope = -gamma * (gg - alpha[slots] @ yg[slots]) - weight[slots] @ sg[slots]
        return np.concatenate([[-gamma], np.column_stack([gamma * alpha, -weight]).ravel()]), slope


def _line_search(
    objective: Objective,
    x: np.ndarray,
    step: np.ndarray,
    value: float,
    slope: float,
    trial: np.ndarray,
    trial_g: np.ndarray,
) -> float | None:
    """Shorten `step` in place until `trial` = x + step lowers the value enough. None if it never does."""
    for _ in range(_BACKTRACKS):
        try:
            reached = objective(trial, trial_g)
        except NumericalError:
            reached = np.inf
        if reached < value + _SUFFICIENT_DECREASE * slope:
            return reached
        # The minimum of the parabola through both values, within safe bounds.
        shrink = -slope / (2 * (reached - value - slope)) if np.isfinite(reached) else 0.0
        shrink = min(0.5, max(0.1, shrink))
        combine(shrink, step, 0, step, out=step)
        combine(1, x, 1, step, out=trial)
        slope *= shrink
    return None
