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
