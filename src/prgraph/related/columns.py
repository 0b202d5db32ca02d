"""The relative's features and trees, in the user's tags and with only such labels as the user may want."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.formats.annotations import taught_values
from prgraph.formats.sentence import GAP, Sentence, Values
from prgraph.learning.lesson import Borrowed
from prgraph.learning.trust import Worth, lent
from prgraph.related.treebanks import LENT_COLUMNS, spread
from prgraph.tagging.component import TagModel

MOST_TOKENS = 15_000
_OWN_TAG_ODDS = 20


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


def _retagged(sentences: Sequence[Sentence], tagger: TagModel) -> Corpus:
    """The user's tagger overrules a tag if it is sure, which mends other conventions and adds its flaws."""
    text, tagging = tagger.tagging([each.tokens for each in sentences])
    is_own = np.array([tag for each in sentences for tag in each.tags])[:, None] == np.array(tagger.tagset)
    chances = tagging.probabilities(tagger.predictor.model.calibration) * np.where(is_own, _OWN_TAG_ODDS, 1)
    return replace(text, tags=chances.argmax(axis=1).astype(np.int32))


def borrowed(
    translated: Sequence[Sentence], tagger: TagModel, known: Mapping[str, Values], worth: dict[str, Worth]
) -> Borrowed:
    sentences = spread(translated, MOST_TOKENS)
    theirs = {name: taught_values(sentences, name) for name in LENT_COLUMNS if name in known}
    for name, adapted in ("feats", _features), ("deprel", _relations):
        if name in known:
            theirs[name] = adapted(known[name], theirs[name])
    return Borrowed(_retagged(sentences, tagger), theirs, worth)
