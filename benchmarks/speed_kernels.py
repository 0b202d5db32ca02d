"""The measures of speed.py on the kernels: their arithmetic rate, precision and compilation."""

import os
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from speed_timing import Row, fastest, in_fresh_process
from speed_workloads import Workloads, first

from prgraph.base.settings import Settings
from prgraph.data.corpus import Corpus
from prgraph.structure.chain.chain import Chain
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.training import train


def _matmul_rate(size: int) -> float:
    a, b, out = np.random.default_rng(0).random((3, size, size), np.float32)
    return 2 * size**3 / fastest(lambda: np.matmul(a, b, out=out))


def forward_backward(work: Workloads) -> Iterator[Row]:
    """The second-order kernel against a matrix multiply."""
    gold = work.gold("en")
    scores, chain = Predictor(work.english_joint[0].model).scores(gold), Chain(gold.offsets)
    (tokens, tags), out = scores.local.shape, np.empty_like(scores.local)
    seconds = fastest(lambda: chain.posterior(scores, out=out), 50)
    rate = 6 * tags**3 * tokens / seconds
    peak = max(map(_matmul_rate, (256,) if work.smoke else (512, 1024, 2048)))
    yield Row(
        f"Second-order forward-backward with counts, {tags} tags, `joint`'s weights",
        f"{1e6 * seconds / tokens:.2f} µs a token, {rate / 1e9:.1f} GFLOP/s",
        f"float32 matrix multiply {peak / 1e9:.1f} GFLOP/s",
        f"{rate / peak:.1%}",
    )


def precision(work: Workloads) -> Iterator[Row]:
    """Marginals in float32 against float64, whose kernel the tests check by enumeration."""
    gold = work.gold("en")
    crf = train(work.sampled(gold), work.settings("crf"))
    for method, model in ("crf", crf.model), ("joint", work.english_joint[0].model):
        scores = Predictor(model).scores(gold)
        wide = scores._replace(local=scores.local.astype(float))
        single, double = (Chain(gold.offsets).posterior(each).marginals for each in (scores, wide))
        worst = float(np.abs(single - double).max())
        measure = f"Largest difference of a {single.dtype} marginal, `{method}`'s weights on English"
        yield Row(measure, f"{worst:.1e}", str(double.dtype))


def _first_use(corpus: Corpus, settings: Settings) -> float:
    """CPU seconds that a process's first fit takes beyond its second."""
    start = time.process_time()
    train(corpus, settings)
    return time.process_time() - start - fastest(lambda: train(corpus, settings), 1)


def compilation(work: Workloads) -> Iterator[Row]:
    """The first fit of a process, with an empty kernel cache and with a full one."""
    arguments = first(work.gold("en"), 10).keep_tags(np.arange(4)), work.settings("joint", max_iter=1)
    with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        empty, full = (in_fresh_process(_first_use, *arguments) for _ in range(2))
    yield Row("Compiling `joint`'s kernels into an empty cache", f"{empty:.3g} s")
    yield Row("Loading them from the cache", f"{full:.3g} s")
