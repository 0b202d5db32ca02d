"""The paper's graph for handwriting: a vertex per letter, joined by the earth mover's distance."""

import numpy as np

from prgraph.base.errors import InputError
from prgraph.graph.graph import Graph
from prgraph.numeric import earth_mover
from prgraph.numeric.neighbours import Neighbours, best_of_candidates, best_of_rows

# Candidates for each neighbour sought. An exact search of 52,152 letters would take half a day.
SHORTLIST = 5
_LEAST_COSINE = 0.3
_DISTANCE_SCALE = 100
_OWN, _SIDE = 0.8, 0.1
_BOTH_AT_THE_EDGE = 0.6


class Letters:
    """Two letters are alike as their images are, and a little as those before and after them are."""

    def __init__(self, images: np.ndarray, offsets: np.ndarray) -> None:
        if images.shape[1] != earth_mover.PIXELS or not np.isin(images, (0, 1)).all():
            raise InputError(
                "the graph `letters` needs binary images of 16 x 8 pixels, as rows of 128 features"
            )
        self._bits, self._count = earth_mover.packed(images), len(images)
        places = np.arange(self._count)
        self._at_edge = {-1: np.isin(places, offsets), 1: np.isin(places + 1, offsets)}

    def similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        result = _OWN * self._of_images(first, second)
        for side, at_edge in self._at_edge.items():
            inside = ~(at_edge[first] | at_edge[second])
            result[inside] += _SIDE * self._of_images(first[inside] + side, second[inside] + side)
            result[at_edge[first] & at_edge[second]] += _SIDE * _BOTH_AT_THE_EDGE
        return result

    def nearest(self, count: int) -> Neighbours:
        """The best of a shortlist, which a quick estimate of the distance draws up."""
        shortlist = best_of_rows(self._estimates, self._count, SHORTLIST * count)[0]
        letters, ranks = np.nonzero(shortlist >= 0)
        exact = np.zeros(shortlist.shape, np.float32)
        exact[letters, ranks] = self.similarities(letters, shortlist[letters, ranks])
        return best_of_candidates(shortlist, exact, count)

    def _of_images(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        ink = self._bits[:2]
        sizes = np.bitwise_count(ink).sum(axis=0, dtype=int)
        shared = np.bitwise_count(ink[:, first] & ink[:, second]).sum(axis=0, dtype=int)
        alike = shared**2 > _LEAST_COSINE**2 * (sizes[first] * sizes[second])
        result = np.zeros(len(first))
        distances = earth_mover.distances(self._bits, first[alike], second[alike])
        result[alike] = np.exp(-distances / _DISTANCE_SCALE)
        return result

    def _estimates(self, start: int, stop: int) -> np.ndarray:
        """From letters start:stop to all. The sides' rows are those of the images beside them, shifted."""
        first, last = max(start - 1, 0), min(stop + 1, self._count)
        halves = np.arange(2 * earth_mover.CAP * earth_mover.PIXELS + 1, dtype=np.float32)
        table = np.exp(-halves / (2 * _DISTANCE_SCALE))
        images = earth_mover.estimated_similarities(self._bits, first, last, _LEAST_COSINE, table)
        result = np.float32(_OWN) * images[start - first : stop - first]
        for side, at_edge in self._at_edge.items():
            edges, inner = np.float32(_SIDE * _BOTH_AT_THE_EDGE) * at_edge, np.float32(_SIDE) * ~at_edge
            for letter, row in enumerate(result, start):
                row += edges if at_edge[letter] else inner * np.roll(images[letter + side - first], -side)
        return result


def letter_graph(images: np.ndarray, offsets: np.ndarray, n_neighbors: int) -> Graph:
    vertices = np.arange(len(images), dtype=np.int32)
    return Graph.mutual(vertices, *Letters(images, offsets).nearest(n_neighbors))
