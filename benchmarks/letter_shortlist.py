"""The recall of the handwriting graph's shortlist, against an exact search.

    python benchmarks/letter_shortlist.py [MIRROR]

It compares random letters with all the others by the earth mover's distance.
"""

import sys

import numpy as np
from corpora import gold_corpus

from prgraph.data.arrays import GIVEN
from prgraph.graph.letters import Letters

QUERIES, NEIGHBOURS = 60, 20


def main(mirror: str | None = None) -> None:
    corpus = gold_corpus("ocr", mirror)
    letters, everything = Letters(corpus.token_data[GIVEN], corpus.offsets), np.arange(len(corpus.tokens))
    found, hits = letters.nearest(NEIGHBOURS)[0], 0
    for query in np.random.default_rng(0).choice(everything, QUERIES, replace=False):
        exact = letters.similarities(np.full_like(everything, query), everything)
        exact[query] = 0
        hits += np.sum(exact[found[query]] >= np.sort(exact)[-NEIGHBOURS])
    print(f"{hits / (QUERIES * NEIGHBOURS):.1%} of the {NEIGHBOURS} nearest of {QUERIES} letters were found.")


if __name__ == "__main__":
    main(*sys.argv[1:])
