"""Threads that cannot change a result.

Work is cut into blocks that depend on the data alone, and partial results come back in block order.
Kernels release the GIL, so a plain thread pool runs them; BLAS is held to one thread beneath it.
"""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

import numpy as np
from threadpoolctl import OpenBLASController, ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_BLOCKS = 32
_workers: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("workers", default=None)


@contextmanager
def _any_thread_may_limit() -> Iterator[None]:
    """From threadpoolctl 3.8, OpenBLAS heeds only the thread that last set its limit, until that lets go."""
    let_go = getattr(OpenBLASController, "clear_controlling_thread", lambda force: None)
    let_go(force=True)
    yield
    let_go(force=True)


class _OneNativeThread:
    """Holds BLAS to one thread from the first caller's entry to the last one's exit, on whatever threads."""

    def __init__(self) -> None:
        self._lock, self._callers = threading.Lock(), 0
        self._modules = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                # Finding pools takes longer than tagging a sentence, so only an import repeats it.
                if self._modules != len(sys.modules):
                    self._modules, self._pools = len(sys.modules), ThreadpoolController()
                with _any_thread_may_limit():
                    self._limit = self._pools.select(user_api="blas").limit(limits=1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                with _any_thread_may_limit():
                    self._limit.restore_original_limits()

    def openmp(self) -> AbstractContextManager[object]:
        """OpenMP's limit is each thread's own."""
        return self._pools.select(user_api="openmp").limit(limits=1)


_one_native_thread = _OneNativeThread()


@contextmanager
def use_threads(count: int) -> Iterator[None]:
    """Run the enclosed computations on exactly `count` threads, the caller's included."""
    with ThreadPoolExecutor(max(1, count - 1)) as pool, _one_native_thread, _one_native_thread.openmp():
        token = _workers.set((pool, count - 1) if count > 1 else None)
        try:
            yield
        finally:
            _workers.reset(token)


def thread_count() -> int:
    workers = _workers.get()
    return 1 if workers is None else workers[1] + 1


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    items = list(items)
    workers = _workers.get()
    if workers is None or len(items) < 2:
        return [function(item) for item in items]
    results: dict[int, Result] = {}
    queue = iter(list(enumerate(items)))

    def drain() -> None:
        try:
            for number, item in queue:
                results[number] = function(item)
        finally:
            # After a failure or Ctrl-C, leave the other threads nothing more to start.
            for _ in queue:
                pass

    pool, count = workers
    futures = [pool.submit(drain) for _ in range(min(count, len(items) - 1))]
    token = _workers.set(None)
    try:
        drain()
    finally:
        _workers.reset(token)
        for future in futures:
            future.result()
    return [results[number] for number in range(len(items))]


def _block_count(work: float, grain: int, most: int) -> int:
    # A power of two shares out evenly on the usual thread counts.
    return min(most, 1 << max(0, int(work // grain).bit_length() - 1))


def even_blocks(size: int, grain: int, most: int = MAX_BLOCKS) -> list[tuple[int, int]]:
    """Cut `range(size)` into (start, stop) blocks of at least `grain`."""
    if size < 2 * grain:
        return [(0, size)]
    count = _block_count(size, grain, most)
    return list(pairwise(size * block // count for block in range(count + 1)))


def balanced_blocks(cumulative_work: np.ndarray, grain: int, most: int = MAX_BLOCKS) -> list[tuple[int, int]]:
    """Cut items into blocks of similar work, given the work that precedes each item and the total."""
    total = cumulative_work[-1]
    count = _block_count(total, grain, most)
    inner = np.searchsorted(cumulative_work, np.arange(1, count) * (total / count))
    return list(pairwise(sorted({0, *inner.tolist(), len(cumulative_work) - 1})))
