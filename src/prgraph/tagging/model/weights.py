"""A trained CRF."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from prgraph.features.group import Features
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
