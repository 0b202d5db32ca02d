"""A trained CRF."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.features.group import Features, TokenGroup, joined
from prgraph.tagging.model.calibration import Calibration
from prgraph.tagging.rules import TagRules


@dataclass(frozen=True, eq=False)
class Model:
    rules: TagRules
    features: Features
    emission: Mapping[str, np.ndarray]
    """For each block of features, (features, offsets, tags) weights."""
    transition: list[np.ndarray]
    """Weights of the tag n-grams, which broadcast and add up to the transition scores."""
    calibration: Calibration | None = None
    """Without one, confidences are the chain's own probabilities."""

    @property
    def order(self) -> int:
        return self.transition[0].ndim - 1

    def emission_for(self, features: Features) -> dict[str, np.ndarray]:
        """The weights, in the columns that these groups have. New features start at zero."""
        emission = dict(self.emission)
        for group_name, group in features.items():
            for name, index in group.columns().items():
                earlier = self.features[group_name].columns()[name]
                rows = np.array([index.get(feature, -1) for feature in earlier], int)
                emission[name] = np.zeros((len(index), *self.emission[name].shape[1:]), np.float32)
                emission[name][rows[rows >= 0]] = self.emission[name][rows >= 0]
        return emission

    def with_groups(self, features: Features) -> Self:
        """With those of the groups that it lacks, at zero. In a shared block they must follow its own."""
        if features.keys() <= self.features.keys():
            return self
        groups, emission = {name: self.features.get(name, group) for name, group in features.items()}, {}
        for name, (rows, _) in block_shapes(groups):
            emission[name] = np.pad(
                self.emission[name], [(0, rows - len(self.emission[name])), (0, 0), (0, 0)]
            )
        return replace(self, features=groups, emission=emission)

    def plus(self, other: Self) -> Self:
        """The sum of the weights, with the other's rules. This one must have all the other's features."""
        emission = {
            name: own + self.emission[name] for name, own in other.emission_for(self.features).items()
        }
        transition = list(map(np.add, self.transition, other.transition))
        return replace(other, features=self.features, emission=emission, transition=transition)

    def mixed(self, rules: TagRules, mix: np.ndarray, scale: float) -> Self:
        """For other tags. Each has a column in `mix`, with its share of each present tag's weights."""
        with_boundary = np.pad(mix, (0, 1)).astype(np.float32)
        with_boundary[-1, -1], transition = 1, []
        for part in self.transition:
            for axis in np.flatnonzero(np.array(part.shape) > 1):
                part = np.moveaxis(np.moveaxis(part, axis, -1) @ with_boundary, -1, axis)
            transition.append(np.float32(scale) * part)
        scaled = (scale * mix).astype(np.float32)
        emission = {
            name: (own.reshape(-1, len(mix)) @ scaled).reshape(*own.shape[:2], mix.shape[1])
            for name, own in self.emission.items()
        }
        return replace(self, rules=rules, emission=emission, transition=transition)


def block_shapes(features: Features) -> list[tuple[str, tuple[int, int]]]:
    """Each block's features and offsets, as a text of no tokens shows them."""
    groups = features.values()
    data = {
        each.key: np.zeros((0, each.width), np.float32) for each in groups if isinstance(each, TokenGroup)
    }
    blank = replace(Corpus.of_words([]), token_data=data)
    blocks = joined(group.blocks(blank) for group in groups)
    return [(name, (block.matrix.shape[1], len(block.offsets))) for name, block in blocks.items()]
