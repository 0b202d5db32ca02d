"""The measures of speed.py on larger tag sets and richer models."""

from collections.abc import Iterator

import numpy as np
from speed_timing import Row, timed_fit
from speed_workloads import Workloads, first

# A second-order pass over 45 tags is slow enough that this text has to be short.
_TEXTS = {"yor": ("Yoruba", 1000), "penn": ("English", 400)}
_ROUNDS = 2


def tag_sets(work: Workloads) -> Iterator[Row]:
    """Both orders, with the tags of Universal Dependencies and of the Penn Treebank."""
    for name, (title, sentences) in _TEXTS.items():
        gold = first(work.gold(name), sentences)
        costs, cells = [], []
        for order in 1, 2:
            settings = work.settings("joint", order=order, max_iter=1 if work.smoke else _ROUNDS, tol=0)
            timing = timed_fit(work.sampled(gold), settings)[1]
            costs.append(1e6 * np.mean(timing.rounds) / len(gold.tokens))
            cells.append(
                f"order {order}: {timing.cpu:.3g} s, {costs[-1]:.0f} µs a token each round, "
                f"error {work.error(gold, timing.tags):.1f}%"
            )
        size = f"{len(gold.tagset)} tags, {len(gold.tokens):,} {title} tokens"
        measure = f"`joint` with {size}, {len(timing.rounds)} rounds"
        yield Row(measure, cells[1], cells[0], f"a round takes {costs[1] / costs[0]:.1f}× as long")


def joint_plus(work: Workloads) -> Iterator[Row]:
    """`joint_plus` against `joint`, on English."""
    gold = work.gold("en")
    plus, plain = timed_fit(work.sampled(gold), work.settings("joint_plus"))[1], work.english_joint[1]
    ours, base = (f"{t.cpu:.3g} s, error {work.error(gold, t.tags):.1f}%" for t in (plus, plain))
    yield Row(
        "A whole `joint_plus` fit on English", ours, f"`joint` {base}", f"{plus.cpu / plain.cpu:.2f}× as long"
    )
