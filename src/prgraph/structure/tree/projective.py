"""Trees with one root whose arcs do not cross, and which also score neighbouring siblings.

score(y) = its arcs' local scores + the sum of shared[side, head, earlier, later], over each word's two sides
(left is 0) and each pair of dependents there, going outwards. The indices are the words' kinds. The last kind
stands before the first dependent and after the last. The chart is McDonald and Pereira's (2006).
"""

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.parallel import parallel_map
from prgraph.structure.protocol import Posterior
from prgraph.structure.tree.arcs import Arcs, ArcStructure

Layout = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
# The chart's tables, by [head, other end]. The first two hold a word's finished left and right sides. LINKED
# has the arc between its ends, and UNLINKED lacks only that. BETWEEN is what lies between two siblings.
LINKED, UNLINKED, BETWEEN = 2, 3, 4
_SAFE_Z, _LOG_RESCALING, _RESCALINGS = 1e150, 500.0, 40


@inline
def _add(total: float, term: float, hard: bool) -> float:
    return max(total, term) if hard else total + term


@inline
def _share(mass: float, term: float, total: float, hard: bool) -> tuple[float, float]:
    """The part of an item's probability that came by this term, and what to share among the later terms."""
    if hard:
        return (mass, 0.0) if term == total else (0.0, mass)
    return term * (mass / total), mass


@inline
def _inside(w: np.ndarray, pairs: np.ndarray, kind: np.ndarray, hard: bool, chart: np.ndarray) -> float:
    """`w[d, h]` is an arc's weight. `hard` takes maxima for sums."""
    n, none = len(w), pairs.shape[3] - 1
    for h in range(n):
        for side in range(2):
            chart[side, h, h] = pairs[side, kind[h], none, none]
    for width in range(1, n):
        for a in range(n - width):
            b, total = a + width, 0.0
            for m in range(a, b):
                total = _add(total, chart[1, a, m] * chart[0, b, m + 1], hard)
            chart[BETWEEN, a, b] = chart[BETWEEN, b, a] = total
            for side in range(2):
                h, d = (a, b) if side else (b, a)
                pair, linked, between = pairs[side, kind[h]], chart[LINKED, h], chart[BETWEEN, d]
                total = pair[none, kind[d]] * chart[1 - side, d, h + 2 * side - 1]
                for m in range(a + 1, b if w[d, h] else 0):
                    total = _add(total, linked[m] * between[m] * pair[kind[m], kind[d]], hard)
                chart[UNLINKED, h, d], linked[d], total = total, total * w[d, h], 0.0
                for m in range(a + side, b + side):
                    total = _add(total, linked[m] * chart[side, m, d] * pair[kind[m], none], hard)
                chart[side, h, d] = total
    z = 0.0
    for h in range(n):
        z = _add(z, w[h, h] * chart[0, h, 0] * chart[1, h, n - 1], hard)
    return z


@inline
def _outside(
    w: np.ndarray,
    pairs: np.ndarray,
    kind: np.ndarray,
    hard: bool,
    chart: np.ndarray,
    z: float,
    mass: float,
    uses: np.ndarray,
) -> np.ndarray:
    """Each arc's share of the sentence's `mass`, by [head, dependent]. Adds the pairs' shares to `uses`."""
    n, none, flow = len(w), pairs.shape[3] - 1, np.zeros(chart.shape)
    for h in range(n):
        part, mass = _share(mass, w[h, h] * chart[0, h, 0] * chart[1, h, n - 1], z, hard)
        flow[LINKED, h, h] = flow[0, h, 0] = flow[1, h, n - 1] = part
    for width in range(n - 1, 0, -1):
        for a in range(n - width):
            b = a + width
            for side in range(2):
                h, d = (a, b) if side else (b, a)
                pair, linked, between = pairs[side, kind[h]], chart[LINKED, h], chart[BETWEEN, d]
                used, mass, total = uses[side, kind[h]], flow[side, h, d], chart[side, h, d]
                for m in range(a + side, b + side if mass else 0):
                    part, mass = _share(
                        mass, linked[m] * chart[side, m, d] * pair[kind[m], none], total, hard
                    )
                    flow[LINKED, h, m] += part
                    flow[side, m, d] += part
                    used[kind[m], none] += part
                mass, total, near = flow[LINKED, h, d], chart[UNLINKED, h, d], h + 2 * side - 1
                if mass:
                    part, mass = _share(mass, pair[none, kind[d]] * chart[1 - side, d, near], total, hard)
                    flow[1 - side, d, near] += part
                    used[none, kind[d]] += part
                    for m in range(a + 1, b):
                        part, mass = _share(
                            mass, linked[m] * between[m] * pair[kind[m], kind[d]], total, hard
                        )
                        flow[LINKED, h, m] += part
                        flow[BETWEEN, d, m] += part
                        used[kind[m], kind[d]] += part
            mass, total = flow[BETWEEN, a, b] + flow[BETWEEN, b, a], chart[BETWEEN, a, b]
            for m in range(a, b if mass else 0):
                part, mass = _share(mass, chart[1, a, m] * chart[0, b, m + 1], total, hard)
                flow[1, a, m] += part
                flow[0, b, m + 1] += part
    for h in range(n):
        for side in range(2):
            uses[side, kind[h], none, none] += flow[side, h, h]
    return flow[LINKED]


@kernel
def _passes(
    layout: Layout,
    kinds: np.ndarray,
    potentials: np.ndarray,
    pairs: np.ndarray,
    hard: bool,
    found: Posterior,
    weights: np.ndarray,
    block: tuple[int, int],
) -> np.ndarray:
    """Fills log Z and the marginals of `found`, and returns the block's counts."""
    sentences, offsets, dependents, heads = layout
    counts = np.zeros(pairs.shape)
    for i in range(*block):
        first, n = sentences[i], sentences[i + 1] - sentences[i]
        w, chart, kind, shift = np.zeros((n, n)), np.zeros((5, n, n)), kinds[first : first + n], 0.0
        found.log_z[i] = np.nan if n else 0
        for _ in range(_RESCALINGS if n else 0):  # A long sentence's Z may be out of float64's range.
            for arc in range(offsets[i], offsets[i + 1]):
                w[dependents[arc] - first, heads[arc] - first] = np.exp(potentials[arc] + shift / n)
            z = _inside(w, pairs, kind, hard, chart)
            if 1 / _SAFE_Z < z < _SAFE_Z:
                flow = _outside(w, pairs, kind, hard, chart, z, weights[i], counts)
                for arc in range(offsets[i], offsets[i + 1] if weights[i] else 0):
                    found.marginals[arc] = flow[heads[arc] - first, dependents[arc] - first] / weights[i]
                found.log_z[i] = np.log(z) - shift
                break
            shift += _LOG_RESCALING if z < 1 else -_LOG_RESCALING
    return counts


class ProjectiveTrees(ArcStructure):
    def __init__(self, arcs: Arcs, kinds: np.ndarray, weights: np.ndarray | None = None) -> None:
        """With K `kinds` of word, the shared scores have the shape (2, K, K + 1, K + 1)."""
        super().__init__(arcs, weights)
        self._kinds = np.asarray(kinds, np.int64)

    def _sum(
        self, potentials: np.ndarray, shared: np.ndarray, weights: np.ndarray, hard: bool = False
    ) -> Posterior:
        kinds = shared.shape[1]
        if shared.shape != (2, kinds, kinds + 1, kinds + 1) or self._kinds.max(initial=0) >= kinds:
            raise ValueError("the shared scores must cover every kind of word")
        found = Posterior(np.empty(len(weights)), np.zeros(len(potentials)), np.zeros(0))
        fixed = self._layout, self._kinds, potentials, np.exp(shared, dtype=float), hard, found, weights
        counts = parallel_map(lambda block: _passes(*fixed, block), self._blocks)
        return found._replace(counts=sum(counts, np.zeros(shared.shape)))

    def _max(self, potentials: np.ndarray, shared: np.ndarray) -> np.ndarray:
        return self._sum(potentials, shared, self.weights, hard=True).marginals > 0


@kernel
def without_crossings(heads: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """Each word's head, or a gap where no projective tree could have it beside the shorter arcs."""
    kept = np.full(len(heads), -1)
    for i in range(len(sentences) - 1):
        first, stop = sentences[i], sentences[i + 1]
        for width in range(stop - first):
            for d in range(first, stop):
                if heads[d] >= 0 and abs(heads[d] - d) == width:
                    h, fits = heads[d], True
                    for inside in range(min(h, d) + 1, max(h, d)):
                        is_stray = kept[inside] >= 0 and not min(h, d) <= kept[inside] <= max(h, d)
                        fits &= not (is_stray or kept[inside] == inside or kept[h] == inside)
                    for outside in range(first, stop):
                        if not min(h, d) <= outside <= max(h, d):
                            fits &= not min(h, d) < kept[outside] < max(h, d)
                    kept[d] = h if fits else -1
    return kept
