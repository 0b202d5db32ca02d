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

_SINGLE_CALLS, _LARGE_TOKENS, _TURNS = 2000, 1_000_000, 5
_LANGUAGES = {"en": "English", "xho": "Xhosa"}


@cache
def _new_text(work: Workloads, language: str) -> Sentences:
    """What the models have not seen: in English, the Brown corpus."""
    if language != "en":
        return work.gold(language).sentences()[len(work.taught(language)) :]
    sentences = read_raw_english()
    ends = np.cumsum(list(map(len, sentences)))
    return sentences[: np.searchsorted(ends, 2000 if work.smoke else _LARGE_TOKENS)]


def _loaded(work: Workloads, language: str, threads: int = 1) -> Tagger:
    """With its indexes built, and no word of the text in its table."""
    tagger = Tagger.load(work.default_model(language)).set_params(threads=threads)
    tagger.predict([["unheard-of"]])
    return tagger


def _peer(work: Workloads, language: str) -> Callable[[Sentences], object]:
    peer = pycrfsuite.Tagger()
    peer.open(str(peer_fit(work, False, language).model))
    # `attributes` spells out each distinct word once a call.
    return lambda text: [peer.tag(items) for items in attributes(text)]


def _seconds(tag: Callable[[Sentences], object], calls: list[Sentences]) -> float:
    start = time.perf_counter()
    for sentences in calls:
        tag(sentences)
    return time.perf_counter() - start


def _in_turns(work: Workloads, language: str, calls: list[Sentences], threads: int = 1) -> np.ndarray:
    """Best wall times: the peer's, ours on new words, ours again, and on new words with up to `threads`.

    They take turns, so that a slow spell meets them all.
    """
    peer, times = _peer(work, language), []
    for _ in range(_TURNS):
        one, *more = (_loaded(work, language, count).predict for count in range(1, threads + 1))
        times.append([_seconds(tag, calls) for tag in (peer, one, one, *more)])
    return np.min(times, axis=0)


def one_sentence(work: Workloads) -> Iterator[Row]:
    """One sentence a call, in English and in a Bantu language."""
    for language, name in _LANGUAGES.items():
        calls = [[sentence] for sentence in _new_text(work, language)[:_SINGLE_CALLS]]
        theirs, new, met = 1e6 * _in_turns(work, language, calls) / len(calls)
        forms = len({word for [sentence] in calls for word in sentence}) / len(calls)
        measure = (
            f"One sentence a call, on {len(calls):,} new ones in {name}, with {forms:.1f} new words each"
        )
        for title, ours in (measure, new), ("The same once it has met the words", met):
            yield Row(title, f"{ours:.0f} µs", f"CRFsuite {theirs:.0f} µs", f"{theirs / ours:.2f}× as fast")


def tagging(work: Workloads) -> Iterator[Row]:
    """A large text in one call, by the wall clock."""
    text = _new_text(work, "en")
    theirs, new, met, two = _in_turns(work, "en", [text], threads=2)
    words = len({word for sentence in text for word in sentence})
    yield against(f"Tagging {sum(map(len, text)):,} new tokens, of {words:,} word forms", new, theirs)
    is_same = _loaded(work, "en", 2).predict(text) == _loaded(work, "en").predict(text)
    ours = f"{two:.3g} s, {'identical' if is_same else 'different'} tags"
    yield Row("The same on two threads", ours, f"one thread {new:.3g} s", f"{new / two:.2f}× as fast")
    yield against("The same once it has met the words", met, theirs)


def shell(work: Workloads) -> Iterator[Row]:
    """The command on one sentence, by the wall clock."""
    (text := work.folder / "sentence.txt").write_text("The miller sells flour .\n")
    commands = {
        "numba": ("-c", "import numba"),
        "`prgraph tag` on one sentence": ("-m", "prgraph", "tag", work.default_model("en"), text),
        "`prgraph --help`": ("-m", "prgraph", "--help"),
    }
    base, *times = np.min([[run_python(*each)[0] for each in commands.values()] for _ in range(7)], axis=0)
    for name, ours in zip(list(commands)[1:], times, strict=True):
        yield Row(name, f"{ours:.2f} s", f"`import numba` {base:.2f} s", f"{ours / base:.1f}× as long")
