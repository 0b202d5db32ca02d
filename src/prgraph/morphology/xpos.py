"""Choosing XPOS among those that the token's UPOS was seen with, in the light of its features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.base.stored import Stored, numbered
from prgraph.formats.sentence import GAP
from prgraph.learning.descriptions import Descriptions, Index
from prgraph.morphology import voting
from prgraph.morphology.bundles import Bundles, parts
from prgraph.morphology.text import distinct
from prgraph.morphology.voting import VoterBlocks


def _extended(
    design: VoterBlocks, tags: np.ndarray, feats: Sequence[str], index: Index | None = None
) -> tuple[VoterBlocks, Index]:
    kinds, rows = distinct(zip(tags.tolist(), feats, strict=True))
    names = ([f"{tag} is {bundle}", *bundle.split("|")] for tag, bundle in kinds)
    described = Descriptions.listed([dict.fromkeys(each, 3.0) for each in names])
    index = Index.of(described) if index is None else index
    return VoterBlocks([*design.blocks, (index.matrix(described), rows)]), index


@dataclass(frozen=True, eq=False)
class XposChooser:
    names: Sequence[str]
    bundles: Bundles
    """Each holds one number of `names`."""
    index: Index
    weights: np.ndarray

    @classmethod
    def fit(
        cls,
        tags: np.ndarray,
        tagset: int,
        design: VoterBlocks,
        feats: Sequence[str],
        known: Sequence[str | None],
        seed: int,
    ) -> Self:
        taught = np.flatnonzero([bool(name) for name in known])
        names = numbered(sorted(set(filter(None, known))))
        pairs = [(tags.item(token), f"Xpos={names[str(known[token])]}") for token in taught.tolist()]
        bundles, (design, index) = Bundles(Counter(pairs), tagset), _extended(design, tags, feats)
        gold = np.full(len(tags), -1)
        gold[taught] = [bundles.number[pair] for pair in pairs]
        weights = voting.fit_features(bundles.ballot, tags.astype(np.int64), gold, design, gold >= 0, seed)
        return cls(list(names), bundles, index, weights)

    def __call__(self, tags: np.ndarray, design: VoterBlocks, feats: Sequence[str]) -> list[str]:
        ballot, names = self.bundles.ballot, self._candidates()
        votes = _extended(design, tags, feats, self.index)[0].votes(self.weights, ballot.has_choice(tags))
        return [names[best] for best in voting.beliefs(ballot, tags.astype(np.int64), votes)[1].tolist()]

    def _candidates(self) -> list[str]:
        return [
            GAP if each == GAP else self.names[int(parts(each)["Xpos"])]
            for _, each in self.bundles.candidates
        ]

    def stored(self) -> Stored:
        header = {"names": self.names, "bundles": self.bundles.stored(), "features": self.index.names}
        return Stored(header, {"weights": self.weights})

    @classmethod
    def restored(cls, stored: Stored, tags: int, features: int) -> Self:
        bundles = Bundles.restored(stored.header["bundles"], tags)
        index = Index.restored(stored.header["features"])
        weights = stored.array("weights", features + len(index), len(bundles.ballot.kinds))
        chooser = cls(list(numbered(stored.header["names"])), bundles, index, weights)
        chooser._candidates()
        return chooser
