"""Slow, plain answers to compare the library with. Nothing here imports prgraph.

Transition arrays have order + 1 axes of K + 1, and index K is the sentence boundary.
"""

import math
from collections import Counter
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from scipy import optimize

log_sum = np.logaddexp.reduce


class Posterior(NamedTuple):
    log_z: np.ndarray
    marginals: np.ndarray
    counts: np.ndarray


def sentences_of(per_token, offsets):
    return [np.asarray(per_token[start:stop]) for start, stop in pairwise(offsets)]


def all_paths(length, tags):
    return np.array(list(product(range(tags), repeat=length)), int).reshape(tags**length, length)


def steps_of(path, transitions):
    """The entries of `transitions` that a path uses. An empty sentence uses none."""
    boundary, order = len(transitions) - 1, transitions.ndim - 1
    padded = [boundary] * order + list(path) + [boundary]
    return [tuple(padded[t : t + order + 1]) for t in range(len(path) + 1)] if len(path) else []


def path_score(emissions, transitions, path):
    emitted = sum(float(emissions[t, tag]) for t, tag in enumerate(path))
    return emitted + sum(float(transitions[step]) for step in steps_of(path, transitions))


def all_scores(emissions, transitions):
    """One sentence's score for each of `all_paths`."""
    return np.array([path_score(emissions, transitions, path) for path in all_paths(*emissions.shape)])


def log_probabilities(emissions, transitions):
    scores = all_scores(emissions, transitions)
    return scores - log_sum(scores)


def marginals_of(probabilities, length, tags):
    """Token marginals of an explicit distribution over `all_paths`."""
    return np.einsum("p,ptk->tk", probabilities, np.eye(tags)[all_paths(length, tags)])


def enumerated(emissions, transitions, offsets, weights=None):
    log_z, marginals, counts = [], [], np.zeros(transitions.shape)
    for number, sentence in enumerate(sentences_of(emissions, offsets)):
        scores = all_scores(sentence, transitions)
        log_z.append(log_sum(scores))
        probabilities = np.exp(scores - log_z[-1])
        marginals.append(marginals_of(probabilities, *sentence.shape))
        for path, probability in zip(all_paths(*sentence.shape), probabilities, strict=True):
            for step in steps_of(path, transitions):
                counts[step] += probability * (1 if weights is None else weights[number])
    return Posterior(np.array(log_z), np.concatenate(marginals), counts)


def expected_log_ratio(q, p, offsets):
    """Each sentence's KL(q || p) for two (emissions, transitions) pairs; with p None, minus q's entropy."""
    result = []
    for start, stop in pairwise(offsets):
        log_q = log_probabilities(q[0][start:stop], q[1])
        log_p = np.zeros_like(log_q) if p is None else log_probabilities(p[0][start:stop], p[1])
        possible = np.isfinite(log_q)
        result.append(np.exp(log_q[possible]) @ (log_q[possible] - log_p[possible]))
    return np.array(result)


def forward_backward(emissions, transitions, offsets):
    """In logarithms and float64, for sentences that are not empty and too long to enumerate."""
    tags, order = emissions.shape[1], transitions.ndim - 1
    log_z, marginals, counts = [], [], np.zeros(transitions.shape)
    for sentence in sentences_of(emissions, offsets):
        # One more position, which can only be the boundary.
        local = np.full((len(sentence) + 1, tags + 1), -np.inf)
        local[:-1, :tags], local[-1, tags] = sentence, 0
        forward = [np.full((tags + 1,) * order, -np.inf)]
        forward[0][(tags,) * order] = 0
        for row in local:
            forward.append(log_sum(forward[-1][..., None] + transitions + row, axis=0))
        log_z.append(log_sum(forward[-1].ravel()))
        backward, rows = np.zeros((tags + 1,) * order), []
        for t in reversed(range(len(local))):
            ahead = transitions + local[t] + backward[None]
            joint = np.exp(forward[t][..., None] + ahead - log_z[-1])
            counts += joint
            rows.append(joint.reshape(-1, tags + 1).sum(axis=0)[:tags])
            backward = log_sum(ahead, axis=-1)
        marginals += rows[:0:-1]
    return Posterior(np.array(log_z), np.array(marginals), counts)


def projected_by_dual(emissions, transitions, offsets, constraints):
    """The scores of the q that minimises KL(q || p) + strength / 2 |max(0, A m - b)|^2 (Ganchev et al. 2010).

    It is s_q = s_p - A'u, where u >= 0 minimises log Z_q + b.u + |u|^2 / (2 strength).
    """
    A, b, strength = constraints.matrix, constraints.bounds, constraints.strength

    def tilted(u):
        return emissions - (A.T @ u).reshape(emissions.shape), transitions

    def dual(u):
        q = enumerated(*tilted(u), offsets)
        return q.log_z.sum() + b @ u + u @ u / (2 * strength), b + u / strength - A @ q.marginals.ravel()

    options = {"ftol": 1e-15, "gtol": 1e-9}
    return tilted(optimize.minimize(dual, 0 * b, jac=True, bounds=optimize.Bounds(0), options=options).x)


def numerical_gradient(function, point, step=1e-5):
    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        nudge = np.zeros(point.shape)
        nudge[index] = step
        gradient[index] = (function(point + nudge) - function(point - nudge)) / (2 * step)
    return gradient


def nearest(similarities, k):
    """Each row's k columns of largest positive similarity, in rising order. Ties go to the lower column."""
    ranked = np.argsort(-similarities, axis=1, kind="stable")[:, :k]
    return [sorted(best[row[best] > 0].tolist()) for best, row in zip(ranked, similarities, strict=True)]


def cosines(vectors):
    """Between different rows; the diagonal is zero."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    similarities = unit.astype(float) @ unit.T
    np.fill_diagonal(similarities, 0)
    return similarities


def is_mark(word):
    return set(word) <= set(".,!?:;")


def emission_features(word):
    """The paper's features of one word, for text whose numbers are plain digits."""
    flags = {
        "upper": word[0] == word[0].upper(),
        "number": word.isdigit(),
        "mark": is_mark(word),
        "hyphen": "-" in word,
        "dot": "." in word,
    }
    suffixes = [f"suffix {word[-size:]}" for size in (2, 3, 4) if size < len(word)]
    return [f"word {word}", f"lower {word.lower()}", *suffixes, *(name for name in flags if flags[name])]


def trigram_cosines(sentences, skip_marks=True):
    """Each token's vertex (or -1) in order of first use, and the cosines of the vertices' PMI vectors."""
    places = ("12", "13", "23", "2", "01", "34", "0134", "012", "234", "024", "023", "124", "02", "24")
    vertices, vertex_of_token, pairs = {}, [], Counter()
    for sentence in sentences:
        padded = [None, None, *("0" if word.isdigit() else word for word in sentence), None, None]
        for t, word in enumerate(sentence):
            if skip_marks and is_mark(word):
                vertex_of_token.append(-1)
                continue
            vertex = vertices.setdefault(tuple(padded[t + 1 : t + 4]), len(vertices))
            vertex_of_token.append(vertex)
            window = [item and item.lower() for item in padded[t : t + 5]]
            for template in places:
                pairs[vertex, (template, *(window[int(place)] for place in template))] += 1
            for side in (1, 3):
                ending = window[side]
                # The edge of a sentence, and a number, are endings of their own.
                if ending not in (None, "0"):
                    ending = ending[-2:] if len(ending) > 3 else ""
                pairs[vertex, (side, window[2], ending)] += 1
    uses, frequency = Counter(vertex for vertex in vertex_of_token if vertex >= 0), Counter()
    for (_, feature), count in pairs.items():
        frequency[feature] += count
    columns = {feature: column for column, feature in enumerate(frequency)}
    vectors, total = np.zeros((len(vertices), len(columns))), uses.total()
    for (vertex, feature), count in pairs.items():
        vectors[vertex, columns[feature]] = math.log(count * total / (uses[vertex] * frequency[feature]))
    return np.array(vertex_of_token), cosines(vectors)


def graph_penalty(marginals, vertex_of_token, weights):
    """The sum over edges of w_ab |v_a - v_b|^2, for a dense symmetric matrix of weights."""
    means = [marginals[vertex_of_token == vertex].mean(axis=0) for vertex in range(len(weights))]
    edges = zip(*np.nonzero(np.triu(weights)), strict=True)
    return sum(float(weights[a, b]) * np.sum((means[a] - means[b]) ** 2) for a, b in edges)


def tag_frequencies(vertex_of_token, tags, vertices, tag_count):
    """Per vertex; all zero for a vertex with no tagged token."""
    counts = np.zeros((vertices, tag_count))
    for vertex, tag in zip(vertex_of_token, tags, strict=True):
        if vertex >= 0 and tag >= 0:
            counts[vertex, tag] += 1
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def propagated(weights, frequencies, prior, pull):
    """A labelled vertex keeps its frequencies; any other is the mean of its neighbours and the prior."""
    system = np.diag(weights.sum(axis=1) + pull) - weights
    right = np.tile(pull * prior, (len(weights), 1))
    labelled = frequencies.any(axis=1)
    system[labelled], right[labelled] = np.eye(len(weights))[labelled], frequencies[labelled]
    return np.linalg.solve(system, right)
