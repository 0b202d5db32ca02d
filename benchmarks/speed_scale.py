"""The measures of speed.py on more threads and more text."""

from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace

import numpy as np
from raw_english import read_raw_english
from speed_timing import Row, isolated_fit
from speed_workloads import Workloads, first

from prgraph.corpus import Corpus
from prgraph.errors import InputError
from prgraph.numeric.parallel import use_threads
from prgraph.pipeline import Prepared, fit
from prgraph.study.datasets.obtain import nltk_data_folders

ROUNDS = 3
RAW_TOKENS = 5_000_000
_SMOKE_RAW_TOKENS = 5_000
_LEAST_RECALL = 0.95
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
        "1.6×, identical",
        gain >= 1.6 and identical,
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
    for name, (ours, base), most in (
        ("An EM round", round_times, 12),
        ("The graph", graph_times, 20),
    ):
        cells = f"{ours:.3g} s", f"{small} {base:.3g} s", f"{ours / base:.1f}× as long", f"at most {most}×"
        yield Row(f"{name} on {size}", *cells, ours <= most * base)
    cells = f"{whole.peak_gb:.2f} GB", f"{small} {tenth.peak_gb:.2f} GB", "", "under 1.5 GB"
    yield Row(f"Peak memory on {size}", *cells, whole.peak_gb < 1.5)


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
        f"{_LEAST_RECALL}",
        recall >= _LEAST_RECALL,
    )
    for method, pair in tags.items():
        ours, base = (work.error(gold, found) for found in pair)
        cells = f"{ours:.2f}%", f"exact graph {base:.2f}%", f"{ours - base:+.2f} points"
        yield Row(f"Error of {method} with the pruned graph", *cells)


def _raw_corpus(work: Workloads) -> Corpus:
    """The English sample, then raw text up to `RAW_TOKENS`."""
    folders = ([work.mirror / "nltk_data"] if work.mirror else []) + nltk_data_folders()
    folder = next((folder for folder in folders if any(folder.glob("corpora/brown*"))), None)
    if folder is None:
        raise InputError("the raw English text is in nltk_data; install it, or set NLTK_DATA to its folder")
    sample = work.sampled(work.gold("en"))
    sample, raw = sample.select(sample.tagged_sentences), read_raw_english(folder)
    ends = np.cumsum([len(sentence) for sentence in raw])
    raw = raw[: np.searchsorted(ends, _SMOKE_RAW_TOKENS if work.smoke else RAW_TOKENS) + 1]
    tags = [*sample.tag_names(), *[None] * len(raw)]
    return Corpus.from_sentences(sample.sentences() + raw, tags, sample.tagset)


def raw_text(work: Workloads) -> Iterator[Row]:
    """Five million tokens of English."""
    corpus, target = _raw_corpus(work), "finishes, under 12 GB"
    measure = f"{len(corpus.tokens):,} English tokens, graph and {ROUNDS} rounds, on two threads (wall time)"
    try:
        timing = isolated_fit(corpus, work.settings("joint", max_iter=ROUNDS, tol=0), threads=2)
    except (BrokenProcessPool, MemoryError):
        yield Row(measure, "did not finish", target=target, met=False)
    else:
        yield Row(
            measure, f"{timing.wall:.0f} s, {timing.peak_gb:.2f} GB", "", "", target, timing.peak_gb < 12
        )
