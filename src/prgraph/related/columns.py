"""The relative's features and trees, in the user's tags and with only such labels as the user may want."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from prgraph.formats.annotations import taught_values
from prgraph.formats.sentence import GAP, Sentence, Values
from prgraph.learning.lesson import Borrowed
from prgraph.learning.trust import Worth, lent
from prgraph.related.treebanks import LENT_COLUMNS, spread
from prgraph.tagging.component import TagModel

MOST_TOKENS = 15_000


def _wanted(own: Iterable[str], theirs: Iterable[str], scale: float) -> set[str]:
    """`scale` is the number of the user's labelled words for each of the relative's."""
    expected = {name: scale * count for name, count in Counter(theirs).items()}
    return {*(counts := Counter(own)), *lent(counts, expected)}


def _scale(own: Values, theirs: Values) -> float:
    return sum(map(bool, own)) / max(1, sum(map(bool, theirs)))


def _relations(own: Values, theirs: Values) -> Values:
    """One that is not wanted loses its subtype, or else leaves a head with no relation."""
    spelt = {name.lower(): name for name in own if name}
    theirs = [name and spelt.get(name.lower(), name) for name in theirs]
    wanted = _wanted(filter(None, own), filter(None, theirs), _scale(own, theirs))
    return [
        name and next(iter(wanted & {name} or wanted & {name.partition(":")[0]}), None) for name in theirs
    ]


def _pairs(bundles: Values) -> list[str]:
    return [pair for bundle in bundles if bundle and bundle != GAP for pair in bundle.split("|")]


def _features(own: Values, theirs: Values) -> Values:
    wanted = _wanted(_pairs(own), _pairs(theirs), _scale(own, theirs))
    return [bundle and ("|".join(filter(wanted.__contains__, bundle.split("|"))) or GAP) for bundle in theirs]


def borrowed(
    translated: Sequence[Sentence], tagger: TagModel, known: Mapping[str, Values], worth: dict[str, Worth]
) -> Borrowed:
    """The user's tagger tags them anew, which gives them the conventions and flaws of the user's text."""
    sentences = spread(translated, MOST_TOKENS)
    theirs = {name: taught_values(sentences, name) for name in LENT_COLUMNS if name in known}
    for name, adapted in ("feats", _features), ("deprel", _relations):
        if name in known:
            theirs[name] = adapted(known[name], theirs[name])
    text, tagging = tagger.tagging([each.tokens for each in sentences])
    if "feats" in theirs:  # Those of a word that has changed its tag would mislead.
        tags = zip((tag for each in sentences for tag in each.tags), tagging.tags.tolist(), strict=True)
        is_changed = (old in tagger.tagset and old != tagger.tagset[new] for old, new in tags)
        theirs["feats"] = [
            None if changed else bundle for bundle, changed in zip(theirs["feats"], is_changed, strict=True)
        ]
    return Borrowed(replace(text, tags=tagging.tags.astype(np.int32)), theirs, worth)
