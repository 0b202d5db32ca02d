"""The measures of speed.py that run python-crfsuite beside prgraph.

CRFsuite's training clock starts once its features are extracted and loaded; ours includes that work.
Its default keeps only the (feature, tag) pairs seen in training. That is a smaller model than ours and a
faster one, so it is timed too, and it is the one that tags.
"""

import time
from collections.abc import Iterator
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pycrfsuite
from speed_timing import Row, fastest, timed_fit, warm_up
from speed_workloads import Workloads, first

from prgraph.api.tagger import Tagger
from prgraph.data.corpus import Sentences, is_punctuation
from prgraph.features.group import WINDOW
from prgraph.features.spelling import is_number
from prgraph.learning.crf import Crf
from prgraph.numeric.lbfgs import Objective
from prgraph.tagging.methods import supervised

SIGMA = 3.0
ITERATIONS = 100
CLOSE = 1e-3
_MANY_TAGS, _FEW_TOKENS = 500, 1700
_SHORT_ROUNDS = {"e_steps": 3, "m_steps": 5}

Trace = list[tuple[float, float]]
"""CPU seconds since the start, and the objective's value then."""


def _features(word: str) -> list[str]:
    """The paper's, as a user of CRFsuite would make them."""
    features = ["w=" + word, "l=" + word.lower()]
    for length in range(2, min(5, len(word))):
        features.append("s=" + word[-length:])
    if word[:1] == word[:1].upper():
        features.append("capital")
    if not word.isalpha():
        flags = is_number(word), is_punctuation(word), "-" in word, "." in word
        features += compress(("number", "punctuation", "hyphen", "dot"), flags)
    return features


def attributes(sentences: Sentences) -> list[list[list[str]]]:
    """For each token, the features of the words in its window, and whether it opens or ends the sentence."""
    named: dict[str, list[list[str]]] = {}
    result = []
    for words in sentences:
        for word in words:
            if word not in named:
                features = _features(word)
                named[word] = [[f"{offset}{name}" for name in features] for offset in WINDOW]
        before = [["start"], *(named[word][0] for word in words[:-1])]
        after = [*(named[word][2] for word in words[1:]), ["end"]]
        result.append(
            [left + named[word][1] + right for left, word, right in zip(before, words, after, strict=False)]
        )
    return result


class PeerFit(NamedTuple):
    model: Path
    trace: Trace

    def seconds_for(self, iterations: int) -> float:
        """Scaled up if it converged sooner."""
        done = min(iterations, len(self.trace))
        return self.trace[done - 1][0] * iterations / done


class _TracedTrainer(pycrfsuite.Trainer):
    def traced(self, model: Path) -> PeerFit:
        self.trace: Trace = []
        self.start = time.process_time()
        self.train(str(model))
        return PeerFit(model, self.trace)

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.trace.append((time.process_time() - self.start, self.logparser.last_iteration["loss"]))


@cache
def peer_fit(work: Workloads, every_tag: bool, language: str, iterations: int = ITERATIONS) -> PeerFit:
    """With `every_tag`, our first-order model exactly. It stops once it is well within `CLOSE`."""
    options = {
        "c2": 1 / (2 * SIGMA**2),
        "feature.possible_states": every_tag,
        "feature.possible_transitions": True,
        "delta": CLOSE / 5,
        "max_iterations": iterations,
    }
    trainer, gold = _TracedTrainer("lbfgs", options), work.taught(language)
    for items, tags in zip(attributes(gold.sentences()), gold.tag_names(), strict=True):
        # A constant attribute stands for our tag unigram; without it the optimum would differ.
        trainer.append([[*item, "constant"] for item in items] if every_tag else items, tags)
    return trainer.traced(work.folder / f"{language}-{every_tag}-{iterations}.crfsuite")


@cache
def _our_fit(work: Workloads) -> tuple[Tagger, Trace]:
    gold, trace, untraced = work.gold("en"), [], Crf.objective
    sentences, tags = gold.sentences(), gold.tag_names()
    warm_up(gold, work.settings("crf"))

    def traced(*arguments: Any, **options: Any) -> Objective:
        objective = untraced(*arguments, **options)
        if trace:  # The later fits are the calibration's.
            return objective

        def evaluate(weights: np.ndarray, gradient: np.ndarray) -> float:
            value = objective(weights, gradient)
            trace.append((time.process_time() - start, value))
            return value

        return evaluate

    # Our usual stopping rule can end a fit before it is `CLOSE`.
    with patch.object(Crf, "objective", traced), patch.object(supervised, "TOLERANCE", CLOSE / 100):
        start = time.process_time()
        return Tagger("crf", order=1, sigma=SIGMA).fit(sentences, tags), trace


def against(measure: str, ours: float, theirs: float, note: str = "") -> Row:
    return Row(measure, f"{ours:.3g} s", f"CRFsuite {theirs:.3g} s{note}", f"{theirs / ours:.3g}× as fast")


def joint(work: Workloads) -> Iterator[Row]:
    """A whole `joint` fit against CRFsuite's supervised training."""
    timing = work.english_joint[1]
    same, smaller = (peer_fit(work, dense, "en").seconds_for(ITERATIONS) for dense in (True, False))
    measure = f"`joint` on {len(work.gold('en')):,} English sentences, graph and {len(timing.rounds)} rounds"
    yield against(measure, timing.cpu, same, f", {ITERATIONS} iterations on all their tags")
    yield against("The same fit", timing.cpu, smaller, ", with only the feature-tag pairs seen")
    gold = work.gold("en")
    short = timed_fit(work.sampled(gold), work.settings("joint", order=2, **_SHORT_ROUNDS))[1]
    errors = [work.error(gold, each.tags) for each in (short, timing)]
    changes = " and ".join(f"`{name}={value}`" for name, value in _SHORT_ROUNDS.items())
    yield against(f"With {changes}: error {errors[0]:.2f}%, against {errors[1]:.2f}%", short.cpu, same)


def first_order(work: Workloads) -> Iterator[Row]:
    """The same first-order CRF on both sides, to the same objective."""
    traces = _our_fit(work)[1], peer_fit(work, True, "en", 1000).trace
    lowest = [min(value for _, value in trace) for trace in traces]
    goal = min(lowest) * (1 + CLOSE)
    ours, theirs = (next((at for at, value in trace if value <= goal), trace[-1][0]) for trace in traces)
    measure = f"First-order CRF on English, σ={SIGMA:g}, to within {CLOSE:.1%} of the lowest objective"
    yield against(measure, ours, theirs)
    values = f"{lowest[0]:.2f}", f"CRFsuite {lowest[1]:.2f}", f"{max(lowest) / min(lowest) - 1:.3%} apart"
    yield Row("The lowest objective of each", *values)


def many_tags(work: Workloads) -> Iterator[Row]:
    """The default method with the most tags that it takes. They are made from a word's tag and ending."""
    gold, numbers = work.gold("en"), {}
    gold = first(gold, int(np.searchsorted(gold.offsets, _FEW_TOKENS // 10 if work.smoke else _FEW_TOKENS)))
    sentences = gold.sentences()
    tags = [
        [
            str(numbers.setdefault((tag, word[-3:]), len(numbers)) % _MANY_TAGS)
            for word, tag in zip(*pair, strict=True)
        ]
        for pair in zip(sentences, gold.tag_names(), strict=True)
    ]
    Tagger().fit(sentences[:2], tags[:2])
    ours = fastest(lambda: Tagger().fit(sentences, tags), 1)
    options = {"c2": 1 / (2 * SIGMA**2), "feature.possible_transitions": True, "max_iterations": 5}
    trainer = _TracedTrainer("lbfgs", options)
    for pair in zip(attributes(sentences), tags, strict=True):
        trainer.append(*pair)
    theirs = trainer.traced(work.folder / "many-tags.crfsuite").seconds_for(ITERATIONS)
    measure = f"The default fit with {min(len(numbers), _MANY_TAGS)} tags on {len(gold.tokens):,} tokens"
    yield against(measure, ours, theirs, f" for {ITERATIONS} iterations, from the time of five")
