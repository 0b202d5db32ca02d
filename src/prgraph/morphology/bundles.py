"""Bundles of features: which ones each tag may take, and what they have in common."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from prgraph.base.stored import Count, records
from prgraph.formats.annotations import sorted_features
from prgraph.morphology import voting
from prgraph.morphology.voting import Ballot

Tagged = tuple[int, str]
"""A tag's number, and a bundle as the FEATS column spells it."""

_MOST_NEW_BUNDLES = 80
_PRIOR_WEIGHT = 0.4
# Pairs of these, for each tag, show how bundles can differ.
_COMMONEST = 150


def parts(bundle: str) -> dict[str, str]:
    """
    >>> parts("Case=Acc,Nom|Number=Sing"), parts("_")
    ({'Case': 'Acc,Nom', 'Number': 'Sing'}, {})
    """
    return {} if bundle == "_" else dict(part.partition("=")[::2] for part in bundle.split("|"))


def spelt(values: Mapping[str, str]) -> str:
    """In the order that CoNLL-U asks for. An empty value is an attribute that the bundle lacks."""
    pairs = [f"{attribute}={value}" for attribute, value in values.items() if value]
    return "|".join(sorted(pairs, key=str.lower)) or "_"


def recombined(counts: Mapping[str, int]) -> dict[str, float]:
    """Shares of the bundles that one tag may have: those seen, and the likeliest others.

    Each of those is a seen one with another value for one attribute, or changed as two seen ones differ.

    >>> seen = {"Case=Nom|Number=Sing": 3, "Case=Gen|Number=Sing": 1, "Case=Nom|Number=Plur": 1}
    >>> list(recombined(seen))[3:]
    ['Case=Gen|Number=Plur']
    """
    common = sorted(counts, key=lambda bundle: (-counts[bundle], bundle))[:_COMMONEST]
    seen = {bundle: parts(bundle) for bundle in common}
    attributes = sorted(set().union(*seen.values()))
    rows = {bundle: [values.get(name, "") for name in attributes] for bundle, values in seen.items()}
    changes: dict[tuple[tuple[str, str, str], ...], float] = defaultdict(float)
    for first in rows.values():
        for bundle, second in rows.items():
            change = tuple(
                [each for each in zip(attributes, first, second, strict=True) if each[1] != each[2]]
            )
            if 0 < len(change) <= 2:
                changes[change] += counts[bundle] ** 0.5 / len(change) ** 2
            for each in change:
                if each[1] and each[2]:
                    changes[each,] += 0.02
    having: dict[tuple[str, str], list[str]] = defaultdict(list)
    for bundle, row in rows.items():
        for pair in zip(attributes, row, strict=True):
            having[pair].append(bundle)
    support: dict[str, float] = defaultdict(float)
    for change, weight in changes.items():
        (last, old, _), renewed = change[-1], {name: new for name, _, new in change}
        for bundle in having[change[0][:2]]:
            if seen[bundle].get(last, "") == old:
                support[spelt(seen[bundle] | renewed)] += weight * counts[bundle] ** 0.5
    new = sorted(support.keys() - counts.keys(), key=lambda bundle: (-support[bundle], bundle))
    total = sum(support.values()) + 1
    return {
        bundle: (support[bundle] + 1 / len(counts)) / total for bundle in [*counts, *new[:_MOST_NEW_BUNDLES]]
    }


class Bundles:
    """The candidates of every tag. A tag that was never seen with a bundle takes none."""

    def __init__(self, counts: Mapping[Tagged, int], tags: int) -> None:
        self.counts = counts
        by_tag: list[Counter[str]] = [Counter() for _ in range(tags)]
        for (tag, bundle), count in sorted(counts.items()):
            by_tag[tag][bundle] = count
        self.candidates: list[Tagged] = []
        bounds, ends, listed, priors = [0], [0], [], []
        index: dict[tuple[str, str], int] = {}
        for tag, seen in enumerate(by_tag):
            attributes = sorted({name for bundle in seen for name in parts(bundle)})
            for bundle, share in (recombined(seen) or {"_": 1.0}).items():
                # Lacking an attribute that the tag can have is a value too.
                values = parts(bundle)
                own = [(name, values.get(name, "")) for name in attributes]
                listed += [index.setdefault(each, len(index)) for each in own]
                ends.append(len(listed))
                priors.append([max(seen[bundle] - less, 0) + max(1, len(seen)) * share for less in (0, 1)])
                self.candidates.append((tag, bundle))
            bounds.append(len(self.candidates))
        self.number = {candidate: number for number, candidate in enumerate(self.candidates)}
        self.parts = list(index) or [("", "_")]
        kinds = np.unique([name + "=" * (not value) for name, value in self.parts], return_inverse=True)[1]
        prior, own_prior = np.array(_PRIOR_WEIGHT * np.log(priors).T, np.float32, order="C")
        self.indicators = np.zeros((len(self.candidates), len(kinds)), np.float32)
        """Which candidate has which part."""
        self.indicators[np.repeat(np.arange(len(self.candidates)), np.diff(ends)), listed] = 1
        self.ballot = Ballot.of(np.array(bounds), self.indicators, kinds, prior, own_prior)
        self._is_value = np.array([bool(value) for _, value in self.parts], np.float32)
        no_votes = np.zeros((tags, len(kinds)), np.float32)
        self._usual = voting.beliefs(self.ballot, np.arange(tags), no_votes)[0]

    def surprises(self, tags: np.ndarray, beliefs: np.ndarray) -> np.ndarray:
        """What tokens tell their neighbours: their values, beyond what is usual for their tags."""
        return (beliefs - self._usual[tags]) * self._is_value

    def stored(self) -> list[tuple[int, str, int]]:
        return [(*candidate, count) for candidate, count in self.counts.items()]

    @classmethod
    def restored(cls, rows: Any, tags: int) -> Self:
        counts = {(tag, bundle): count for tag, bundle, count in records(rows, int, str, Count)}
        if any(sorted_features(bundle) != bundle for _, bundle in counts):
            raise ValueError("a bundle is not valid")
        return cls(counts, tags)
