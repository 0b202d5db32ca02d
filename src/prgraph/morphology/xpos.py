"""Choosing XPOS among those that the token's UPOS was seen with, in the light of its features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.base.stored import Stored, numbered
from prgraph.formats.sentence import GAP
from prgraph.learning.ranker import description_matrix
from prgraph.morphology import voting
from prgraph.morphology.bundles import Bundles, parts
from prgraph.morphology.voting import VoterBlocks


def _extended(
    design: VoterBlocks, tags: np.ndarray, feats: Sequence[str], index: Mapping[str, int] | None = None
) -> tuple[VoterBlocks, Mapping[str, int]]:
    kinds: dict[tuple[int, str], int] = {}
    rows = [kinds.setdefault(pair, len(kinds)) for pair in zip(tags.tolist(), feats, strict=True)]
    described = (dict.fromkeys([f"{tag} is {bundle}", *bundle.split("|")], 3.0) for tag, bundle in kinds)
    matrix, index = description_matrix(described, index)
    return VoterBlocks([*design.blocks, (matrix, np.array(rows, int))]), index


@dataclass(frozen=True, eq=False)
class XposChooser:
    names: Sequence[str]
    bundles: Bundles
    """Each holds one number of `names`."""
    index: Mapping[str, int]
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
        votes = _extended(design, tags, feats, self.index)[0].times(self.weights)
        names = self._candidates()
        return [names[best] for best in voting.beliefs(self.bundles.ballot, tags.astype(np.int64), votes)[1]]

    def _candidates(self) -> list[str]:
        return [
            GAP if each == GAP else self.names[int(parts(each)["Xpos"])]
            for _, each in self.bundles.candidates
        ]

    def stored(self) -> Stored:
        header = {"names": self.names, "bundles": self.bundles.stored(), "features": list(self.index)}
        return Stored(header, {"weights": self.weights})

    @classmethod
    def restored(cls, stored: Stored, tags: int, features: int) -> Self:
        bundles, index = Bundles.restored(stored.header["bundles"], tags), numbered(stored.header["features"])
        weights = stored.array("weights", features + len(index), len(bundles.ballot.kinds))
        chooser = cls(list(numbered(stored.header["names"])), bundles, index, weights)
        chooser._candidates()
        return chooser
