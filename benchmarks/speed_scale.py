"""The measures of speed.py on more threads and more text."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from speed_timing import Row, isolated_fit
from speed_workloads import Workloads, first

from prgraph.numeric.parallel import use_threads
from prgraph.tagging.training import Prepared, fit

ROUNDS = 3
_TURNS = 3


def threads(work: Workloads) -> Iterator[Row]:
    """Two threads against one, by the wall clock."""
    one, two = work.spanish_joint, isolated_fit(work.sampled(work.gold("es")), work.settings("joint"), 2)
    gain, identical = one.wall / two.wall, one.digest == two.digest
    yield Row(
        f"`joint` on Spanish, graph and {len(one.rounds)} rounds, on two threads (wall time)",
        f"{two.wall:.3g} s, {'identical' if identical else 'different'} output",
        f"one thread {one.wall:.3g} s",
        f"{gain:.2f}× as fast",
    )


def growth(work: Workloads) -> Iterator[Row]:
    """All of the Spanish corpus against its first tenth."""
    gold, whole = work.gold("es"), work.spanish_joint
    part = first(gold, int(np.searchsorted(gold.offsets, len(gold.tokens) / 10)))
    settings = work.settings("joint", max_iter=ROUNDS, tol=0)
    # The sizes take turns and each keeps its best time, so that a slow minute cannot fall on one alone.
    turns = [
        [isolated_fit(work.sampled(text), settings) for text in (gold, part)]
        for _ in range(1 if work.smoke else _TURNS)
    ]
    round_times = np.min([[np.mean(timing.rounds) for timing in turn] for turn in turns], axis=0)
    graph_times = np.min([[timing.graph for timing in turn] for turn in turns], axis=0)
    tenth = turns[0][1]
    size, small = f"{len(gold.tokens):,} Spanish tokens", f"{len(part.tokens):,} tokens"
    for name, (ours, base) in ("An EM round", round_times), ("The graph", graph_times):
        yield Row(
            f"{name} on {size}", f"{ours:.3g} s", f"{small} {base:.3g} s", f"{ours / base:.1f}× as long"
        )
    yield Row(f"Peak memory on {size}", f"{whole.peak_gb:.2f} GB", f"{small} {tenth.peak_gb:.2f} GB")


def pruning(work: Workloads) -> Iterator[Row]:
    """The pruned graph against the exact one, on Spanish."""
    gold, settings = work.gold("es"), work.settings("joint", max_iter=ROUNDS, tol=0)
    corpus = work.sampled(gold)
    prepared, both = Prepared(corpus), [replace(settings, exact_up_to=most) for most in (0, len(gold.tokens))]
    # Nothing here is timed, so it may use both threads.
    with use_threads(2):
        graphs = [prepared.inputs(each)["graph"] for each in both]
        tags = {
            title: [fit(prepared, corpus, replace(each, recipe=recipe)).tags for each in both]
            for title, recipe in (("`gp`", "gp"), (f"`joint` after {ROUNDS} rounds", "joint"))
        }
    pruned, exact = (graph.weights for graph in graphs)
    kept = exact * (pruned > 0)
    recall = kept.count_nonzero() / exact.count_nonzero()
    yield Row(
        f"Recall of the pruned graph, {graphs[0].size:,} Spanish vertices",
        f"{kept.count_nonzero() // 2:,} of its edges, {kept.sum() / exact.sum():.1%} of its weight",
        f"exact graph {exact.count_nonzero() // 2:,} edges",
        f"{recall:.3f}",
    )
    for method, pair in tags.items():
        ours, base = (work.error(gold, found) for found in pair)
        cells = f"{ours:.2f}%", f"exact graph {base:.2f}%", f"{ours - base:+.2f} points"
        yield Row(f"Error of {method} with the pruned graph", *cells)
