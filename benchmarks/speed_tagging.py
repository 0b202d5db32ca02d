"""The measures of speed.py on tagging with the default model. Both clocks include feature extraction."""

import time
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pycrfsuite
from raw_english import read_raw_english
from speed_peer import against, attributes, peer_fit
from speed_timing import Row, run_python
from speed_workloads import Workloads

from prgraph.api.tagger import Tagger
from prgraph.data.corpus import Sentences

_SINGLE_CALLS, _LARGE_TOKENS, _TURNS = 2000, 1_000_000, 3


@cache
def _new_text(work: Workloads) -> Sentences:
    """The Brown corpus, which the model has not seen."""
    sentences = read_raw_english()
    ends = np.cumsum(list(map(len, sentences)))
    return sentences[: np.searchsorted(ends, 2000 if work.smoke else _LARGE_TOKENS)]


def _loaded(work: Workloads, threads: int = 1) -> Tagger:
    """With its indexes built, and no word of the text in its table."""
    tagger = Tagger.load(work.default_model).set_params(threads=threads)
    tagger.predict([["unheard-of"]])
    return tagger


def _peer(work: Workloads) -> Callable[[Sentences], object]:
    peer = pycrfsuite.Tagger()
    peer.open(str(peer_fit(work, False).model))
    # `attributes` spells out each distinct word once a call.
    return lambda text: [peer.tag(items) for items in attributes(text)]


def _seconds(tag: Callable[[Sentences], object], calls: list[Sentences]) -> float:
    start = time.perf_counter()
    for sentences in calls:
        tag(sentences)
    return time.perf_counter() - start


def _in_turns(work: Workloads, calls: list[Sentences]) -> np.ndarray:
    """Best wall times: ours on new words, ours again, and the peer's. A slow spell meets them all."""
    peer, taggers = _peer(work), (_loaded(work) for _ in range(_TURNS))
    return np.min([[_seconds(tag, calls) for tag in (t.predict, t.predict, peer)] for t in taggers], axis=0)


def one_sentence(work: Workloads) -> Iterator[Row]:
    """One sentence a call."""
    calls = [[sentence] for sentence in _new_text(work)[:_SINGLE_CALLS]]
    new, met, theirs = 1e6 * _in_turns(work, calls) / len(calls)
    for words, ours in ("that it has met", met), (f"as they come in {len(calls):,} new sentences", new):
        cells = f"{ours:.0f} µs", f"CRFsuite {theirs:.0f} µs", f"{theirs / ours:.2g}× as fast"
        yield Row(f"`predict` on one sentence, with words {words}", *cells)


def tagging(work: Workloads) -> Iterator[Row]:
    """A large text in one call, by the wall clock."""
    text = _new_text(work)
    new, met, theirs = _in_turns(work, [text])
    words = len({word for sentence in text for word in sentence})
    yield against(f"Tagging {sum(map(len, text)):,} new tokens, of {words:,} word forms", new, theirs)
    two = min(_seconds(_loaded(work, 2).predict, [text]) for _ in range(_TURNS))
    yield Row(
        "The same on two threads", f"{two:.3g} s", f"one thread {new:.3g} s", f"{new / two:.2f}× as fast"
    )
    yield against("The same once it has met the words", met, theirs)


def shell(work: Workloads) -> Iterator[Row]:
    """The command on one sentence, by the wall clock."""
    (text := work.folder / "sentence.txt").write_text("The miller sells flour .\n")
    commands = {
        "numba": ("-c", "import numba"),
        "`prgraph tag` on one sentence": ("-m", "prgraph", "tag", work.default_model, text),
        "`prgraph --help`": ("-m", "prgraph", "--help"),
    }
    base, *times = np.min([[run_python(*each)[0] for each in commands.values()] for _ in range(7)], axis=0)
    for name, ours in zip(list(commands)[1:], times, strict=True):
        yield Row(name, f"{ours:.2f} s", f"`import numba` {base:.2f} s", f"{ours / base:.1f}× as long")
