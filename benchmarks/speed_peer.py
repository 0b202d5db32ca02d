"""The measures of speed.py that run python-crfsuite beside prgraph.

CRFsuite's training clock starts once its features are extracted and loaded; ours includes that work.
Its default keeps only the (feature, tag) pairs seen in training. That is a smaller model than ours and a
faster one, so it is timed too, and it is the one that tags.
"""

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pycrfsuite
from speed_timing import Row, fastest, warm_up
from speed_workloads import Workloads

from prgraph.corpus import Sentences
from prgraph.features.named import SPELLINGS
from prgraph.learning.crf import Crf
from prgraph.methods import supervised
from prgraph.numeric.lbfgs import Objective
from prgraph.tagger import Tagger

SIGMA = 3.0
ITERATIONS = 100
CLOSE = 1e-3
_SINGLE_CALLS = 200

Trace = list[tuple[float, float]]
"""CPU seconds since the start, and the objective's value then."""


def attributes(sentences: Sentences, spelling: str) -> list[list[list[str]]]:
    """For each token, the features of the words in its window, and whether it opens or ends the sentence."""
    template, offsets, _ = SPELLINGS[spelling]
    named: dict[str, list[list[str]]] = {}
    result = []
    for words in sentences:
        for word in words:
            if word not in named:
                features = template(word)
                named[word] = [[f"{offset}{name}" for name in features] for offset in offsets]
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
def _peer_fit(work: Workloads, every_tag: bool) -> PeerFit:
    """With `every_tag`, our first-order model exactly, trained past the point where it is `CLOSE`."""
    options = {
        "c2": 1 / (2 * SIGMA**2),
        "feature.possible_states": every_tag,
        "feature.possible_transitions": True,
        "delta": CLOSE / 5,
        "max_iterations": 1000 if every_tag else ITERATIONS,
    }
    trainer, gold = _TracedTrainer("lbfgs", options), work.gold("en")
    for items, tags in zip(attributes(gold.sentences(), "paper"), gold.tag_names(), strict=True):
        # A constant attribute stands for our tag unigram; without it the optimum would differ.
        trainer.append([[*item, "constant"] for item in items] if every_tag else items, tags)
    return trainer.traced(work.folder / f"every-tag-{every_tag}.crfsuite")


@cache
def _our_fit(work: Workloads) -> tuple[Tagger, Trace]:
    gold, trace, untraced = work.gold("en"), [], Crf.objective
    sentences, tags = gold.sentences(), gold.tag_names()
    warm_up(gold, work.settings("crf"))

    def traced(*arguments: Any, **options: Any) -> Objective:
        objective = untraced(*arguments, **options)

        def evaluate(weights: np.ndarray, gradient: np.ndarray) -> float:
            value = objective(weights, gradient)
            trace.append((time.process_time() - start, value))
            return value

        return evaluate

    # Our usual stopping rule can end a fit before it is `CLOSE`.
    with patch.object(Crf, "objective", traced), patch.object(supervised, "TOLERANCE", CLOSE / 100):
        start = time.process_time()
        return Tagger("crf", order=1, sigma=SIGMA).fit(sentences, tags), trace


def _against(measure: str, ours: float, theirs: float, note: str, least: float | None = None) -> Row:
    times = f"{ours:.3g} s", f"CRFsuite {theirs:.3g} s{note}"
    row = Row(measure, *times, f"{theirs / ours:.3g}× as fast")
    return row if least is None else row._replace(target=f"{least:g}×", met=theirs / ours >= least)


def joint(work: Workloads) -> Iterator[Row]:
    """A whole `joint` fit against CRFsuite's supervised training."""
    timing = work.english_joint[1]
    same, smaller = (_peer_fit(work, every_tag).seconds_for(ITERATIONS) for every_tag in (True, False))
    measure = f"`joint` on {len(work.gold('en')):,} English sentences, graph and {len(timing.rounds)} rounds"
    yield _against(measure, timing.cpu, same, f", {ITERATIONS} iterations on all their tags", least=1)
    yield _against("The same fit", timing.cpu, smaller, ", with only the feature-tag pairs seen")


def first_order(work: Workloads) -> Iterator[Row]:
    """The same first-order CRF on both sides, to the same objective."""
    traces = _our_fit(work)[1], _peer_fit(work, True).trace
    lowest = [min(value for _, value in trace) for trace in traces]
    goal = min(lowest) * (1 + CLOSE)
    ours, theirs = (next((at for at, value in trace if value <= goal), trace[-1][0]) for trace in traces)
    measure = f"First-order CRF on English, σ={SIGMA:g}, to within {CLOSE:.1%} of the lowest objective"
    row = _against(measure, ours, theirs, "", least=3)
    yield row._replace(met=row.met and max(lowest) <= goal)
    values = f"{lowest[0]:.2f}", f"CRFsuite {lowest[1]:.2f}", f"{max(lowest) / min(lowest) - 1:.3%} apart"
    yield Row("The lowest objective of each", *values, f"{CLOSE:.1%}", max(lowest) <= goal)


def tagging(work: Workloads) -> Iterator[Row]:
    """From lists of words to lists of tags, with the models already loaded."""
    ours, sentences = _our_fit(work)[0], work.gold("en").sentences()
    with pycrfsuite.Tagger().open(str(_peer_fit(work, False).model)) as peer:

        def theirs(text: Sentences) -> list[list[str]]:
            # `attributes` spells out each distinct word once a call, as we do.
            return [peer.tag(items) for items in attributes(text, "paper")]

        # In turns, so that a slow spell of the machine meets both.
        turns = [
            (fastest(lambda: ours.predict(sentences), 1), fastest(lambda: theirs(sentences), 1))
            for _ in range(10)
        ]
        times = tuple(map(min, zip(*turns, strict=True)))
        measure = f"Tagging {sum(map(len, sentences)):,} tokens from strings, first order"
        yield _against(measure, *times, "", least=5)
        few = sentences[:_SINGLE_CALLS]
        times = (
            fastest(lambda: [ours.predict([sentence]) for sentence in few], 2),
            fastest(lambda: [theirs([sentence]) for sentence in few], 2),
        )
        yield _against(f"Tagging {len(few)} sentences, one a call", *times, "")
