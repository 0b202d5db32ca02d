"""Handwritten words to show. They are picked by their gold letters, as pictures and never as results."""

import numpy as np
import pandas as pd

from prgraph.data.arrays import GIVEN
from prgraph.data.corpus import Corpus
from prgraph.graph.graph import Graph
from prgraph.study.predictions import Predictions

NEIGHBOURS = 5
MISREAD_WORDS = 8
_LONGEST = 10


def _letters(gold: Corpus, tokens: np.ndarray) -> dict[str, list[str]]:
    return {
        "letter": [gold.tagset[tag] for tag in gold.tags[tokens]],
        "pixels": ["".join(np.where(image > 0, "#", ".")) for image in gold.token_data[GIVEN][tokens]],
    }


def letter_neighbours(gold: Corpus, graph: Graph) -> pd.DataFrame:
    """Each letter of the first word in which all have enough neighbours, and its closest ones."""
    degrees = np.diff(graph.weights.indptr)
    words = gold.split(np.arange(len(gold.tokens)))
    word = max(words, key=lambda tokens: min(degrees[tokens].min(), NEIGHBOURS))
    rows = []
    for position, token in enumerate(word):
        edges = graph.weights[[token]]
        closest = np.argsort(-edges.data, kind="stable")[:NEIGHBOURS]
        found = [(token, 1.0), *zip(edges.indices[closest], edges.data[closest], strict=True)]
        rows += [(position, rank, weight, other) for rank, (other, weight) in enumerate(found)]
    table = pd.DataFrame(rows, columns=["position", "rank", "weight", "token"])
    return table.assign(**_letters(gold, table.pop("token").to_numpy()))


def misread_words(gold: Corpus, crf: Predictions, joint: Predictions) -> pd.DataFrame:
    """The first short words, one of each kind, of which the CRF misreads a letter and J none."""
    truth = np.array(gold.tagset)[gold.tags]
    first, second = (np.array(each.tagset)[each.training] for each in (crf, joint))
    kinds: dict[str, np.ndarray] = {}
    for word in gold.split(np.arange(len(truth))):
        crf_errs, joint_errs = ((tags[word] != truth[word]).any() for tags in (first, second))
        if len(word) <= _LONGEST and crf_errs and not joint_errs:
            kinds.setdefault("".join(truth[word]), word)
    rows = [
        (number, position, first[token], second[token], token)
        for number, word in enumerate(list(kinds.values())[:MISREAD_WORDS])
        for position, token in enumerate(word)
    ]
    table = pd.DataFrame(rows, columns=["word", "position", "crf", "joint", "token"])
    return table.assign(**_letters(gold, table.pop("token").to_numpy(int)))
