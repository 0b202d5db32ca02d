"""Single tag sequences: the best one, and the score and transitions of a given one."""

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.numeric.compiling import kernel
from prgraph.numeric.parallel import balanced_blocks, parallel_map
from prgraph.structure.chain.layout import to_tables
from prgraph.structure.protocol import Scores


@kernel
def _viterbi(
    emissions: np.ndarray, offsets: np.ndarray, steps: np.ndarray, ends: np.ndarray, tags: np.ndarray
) -> bool:
    """best[t, b, c] = emissions[t, c] + max_a best[t - 1, a, b] + steps[b, a, c], then trace back."""
    order, B, K = len(steps) - 1, steps.shape[1], steps.shape[2]
    best = np.empty((np.diff(offsets).max() + 1, B * K))
    best[0] = -np.inf
    best[0, 0] = 0.0
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        if length == 0:
            continue
        for t in range(length):
            for b in range(B):
                row = best[t + 1, b * K : (b + 1) * K]
                row[:] = -np.inf
                for a in range(K):
                    before, step = best[t, a * B + b], steps[min(t, order), b, a]
                    for c in range(K):
                        row[c] = max(row[c], before + step[c])
                for c in range(K):
                    row[c] += emissions[start + t, c]
        top, state = -np.inf, -1
        for candidate in range(B * K):
            score = best[length, candidate] + ends[min(length - 1, 1), candidate]
            if score > top:
                top, state = score, candidate
        if state < 0:
            return False
        for t in range(length - 1, -1, -1):
            b, c = divmod(state, K)
            tags[start + t] = c
            top = -np.inf
            for a in range(K):
                score = best[t, a * B + b] + steps[min(t, order), b, a, c]
                if score > top:
                    top, state = score, a * B + b
    return True


def best_path(scores: Scores, offsets: np.ndarray) -> np.ndarray:
    """The highest-scoring tag sequence of each sentence, as one tag per token."""
    emissions, transitions = scores
    steps, ends = to_tables(transitions, emissions.shape[1])
    tags = np.empty(len(emissions), np.int32)

    def run(block: tuple[int, int]) -> bool:
        return _viterbi(emissions, offsets[block[0] : block[1] + 1], steps, ends.reshape(2, -1), tags)

    finite = (emissions < np.inf).all() and (transitions < np.inf).all()
    if not (finite and all(parallel_map(run, balanced_blocks(offsets, 4096)))):
        raise NumericalError("a sentence's scores are NaN or allow no tag sequence")
    return tags


def transitions_used(
    tags: np.ndarray, offsets: np.ndarray, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The flat index of each transition that the tags use, and its sentence."""
    boundary, order = shape[0] - 1, len(shape) - 1
    lengths = np.diff(offsets)
    steps = np.where(lengths > 0, lengths + 1, 0)
    sentence = np.repeat(np.arange(len(lengths)), steps)
    t = np.arange(len(sentence)) - (np.cumsum(steps) - steps)[sentence]
    padded = np.append(tags, boundary)
    history = [
        padded[np.where((t >= back) & (t - back < lengths[sentence]), offsets[sentence] + t - back, -1)]
        for back in range(order, -1, -1)
    ]
    return np.ravel_multi_index(history, shape), sentence


def path_scores(scores: Scores, offsets: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """score(tags) for each sentence."""
    used, sentence = transitions_used(tags, offsets, scores.shared.shape)
    count = len(offsets) - 1
    of_token = np.repeat(np.arange(count), np.diff(offsets))
    emitted = np.bincount(of_token, scores.local[np.arange(len(tags)), tags], count)
    return emitted + np.bincount(sentence, scores.shared.ravel()[used], count)
