"""Any tree with one root, crossing arcs included: score(y) = the sum of its arcs' local scores."""

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.parallel import parallel_map
from prgraph.structure.protocol import Posterior
from prgraph.structure.tree.arcs import ArcStructure

Layout = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@inline
def _eliminate(w: np.ndarray, node: np.ndarray) -> np.ndarray:
    """The factors of Z by the matrix-tree theorem. `w[d, h]` is an arc's weight, and node 0 is the root.

    As Grassmann, Taksar and Heyman (1985) do, each pivot is a sum of weights. Nothing is subtracted, so a
    nearly certain cycle loses no precision. Leaving the root out of the pivots allows it only one child.
    """
    pivots = np.ones(len(w))
    for k in range(len(w) - 1, 1, -1):
        if w[k, 1:k].sum() < w[1, 2 : k + 1].sum():  # A word that can only be the root must be left last.
            for other in range(len(w)):
                w[1, other], w[k, other] = w[k, other], w[1, other]
            for other in range(len(w)):
                w[other, 1], w[other, k] = w[other, k], w[other, 1]
            node[1], node[k] = node[k], node[1]
        pivots[k] = w[k, 1:k].sum()
        for d in range(1, k):
            through = w[d, k] / pivots[k]
            if through:
                for h in range(k):
                    w[d, h] += through * w[k, h]
    pivots[1] = w[1, 0]
    return pivots


@inline
def _slopes(w: np.ndarray, pivots: np.ndarray) -> np.ndarray:
    """d log Z / dw, by running the elimination backwards."""
    slopes = np.zeros(w.shape)
    slopes[1, 0] = 1 / pivots[1]
    for k in range(2, len(w)):
        of_pivot = 1.0
        for d in range(1, k):
            through = w[d, k] / pivots[k]
            if through:
                of_through = 0.0
                for h in range(k):
                    slopes[k, h] += through * slopes[d, h]
                    of_through += w[k, h] * slopes[d, h]
                slopes[d, k] = of_through / pivots[k]
                of_pivot -= through * of_through
        slopes[k, 1:k] += of_pivot / pivots[k]
    return slopes


@kernel
def _marginals(
    layout: Layout, weights: np.ndarray, log_z: np.ndarray, out: np.ndarray, block: tuple[int, int]
) -> None:
    sentences, offsets, dependents, heads = layout
    for i in range(*block):
        first, size = sentences[i] - 1, sentences[i + 1] - sentences[i] + 1
        if size == 1:
            continue
        w, node = np.zeros((size, size)), np.arange(size)
        for arc in range(offsets[i], offsets[i + 1]):
            w[dependents[arc] - first, (heads[arc] - first) * (heads[arc] != dependents[arc])] = weights[arc]
        pivots = _eliminate(w, node)
        slopes, place = _slopes(w, pivots), np.empty_like(node)
        for k in range(size):
            log_z[i] += np.log(pivots[k])
            place[node[k]] = k
        for arc in range(offsets[i], offsets[i + 1]):
            head = place[heads[arc] - first] * (heads[arc] != dependents[arc])
            out[arc] = max(0.0, weights[arc] * slopes[place[dependents[arc] - first], head])


@inline
def _arborescence(score: np.ndarray, arc: np.ndarray, out: np.ndarray) -> None:
    """Chu, Liu and Edmonds. `arc[v, u]` is the best from node u into v. Rows past the words' are cycles."""
    size = score.shape[1]
    group, cycle_of = np.arange(size), np.zeros(len(score), np.int64)
    source, is_rooted, is_on_path = np.zeros_like(cycle_of), cycle_of > 0, cycle_of > 0
    is_rooted[0], count = True, size
    for start in range(1, size):
        v = group[start]
        while not is_rooted[v]:
            best = -np.inf
            for u in range(size):
                if group[u] != v and score[v, u] > best:
                    best, source[v] = score[v, u], u
            if best == -np.inf:
                return
            is_on_path[v], v = True, group[source[v]]
            if is_on_path[v]:
                while is_on_path[v]:
                    is_on_path[v], cycle_of[v] = False, count
                    for u in range(size):
                        gain = score[v, u] - score[v, source[v]]
                        if gain > score[count, u]:
                            score[count, u], arc[count, u] = gain, arc[v, u]
                    v = group[source[v]]
                for u in range(size):
                    group[u] = count if cycle_of[group[u]] else group[u]
                v, count = count, count + 1
        for v in range(count):
            is_rooted[v], is_on_path[v] = is_rooted[v] or is_on_path[v], False
    is_entered = cycle_of < 0
    for v in range(count - 1, 0, -1):
        if not is_entered[v]:
            chosen, inside = arc[v, source[v], 0], arc[v, source[v], 1]
            out[chosen] = True
            while inside != v:
                is_entered[inside], inside = True, cycle_of[inside]


@kernel
def _best(layout: Layout, potentials: np.ndarray, out: np.ndarray, block: tuple[int, int]) -> None:
    sentences, offsets, dependents, heads = layout
    for i in range(*block):
        first, size = sentences[i] - 1, sentences[i + 1] - sentences[i] + 1
        score, arcs = np.full((2 * size, size), -np.inf), np.zeros((2 * size, size, 2), np.int64)
        root_cost = 1.0  # More than any tree can gain by a second root.
        for arc in range(offsets[i], offsets[i + 1]):
            root_cost = max(root_cost, 1 - size * potentials[arc] if potentials[arc] > -np.inf else 0)
        for arc in range(offsets[i], offsets[i + 1]):
            d, h = dependents[arc] - first, (heads[arc] - first) * (heads[arc] != dependents[arc])
            score[d, h], arcs[d, h, 0], arcs[d, h, 1] = potentials[arc] - root_cost * (h == 0), arc, d
        _arborescence(score, arcs, out)


class SpanningTrees(ArcStructure):
    """It has no shared scores."""

    def _sum(self, potentials: np.ndarray, shared: np.ndarray, weights: np.ndarray) -> Posterior:
        log_z, present, exponentials = np.zeros(len(weights)), np.empty(len(potentials)), np.exp(potentials)
        parallel_map(
            lambda block: _marginals(self._layout, exponentials, log_z, present, block), self._blocks
        )
        return Posterior(log_z, present, np.zeros(shared.shape))

    def _max(self, potentials: np.ndarray, shared: np.ndarray) -> np.ndarray:
        is_present, arcs = np.zeros(len(potentials), bool), self.arcs
        parallel_map(lambda block: _best(self._layout, potentials, is_present, block), self._blocks)
        roots = np.count_nonzero(is_present & (arcs.heads == arcs.dependents))
        return is_present & (roots == np.count_nonzero(np.diff(arcs.sentences)))
