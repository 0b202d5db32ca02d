"""The relative's features and trees, in the user's tags and with only such labels as the user may want."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from prgraph.formats.annotations import taught_values
from prgraph.formats.sentence import Sentence, Values
from prgraph.learning.lesson import Borrowed, Lesson
from prgraph.learning.trust import Worth, lent
from prgraph.morphology.bundles import parts
from prgraph.related.treebanks import LENT_COLUMNS, spread
from prgraph.tagging.component import TagModel

MOST_TOKENS = 15_000
_MATCH_ODDS, _SURE = 5, 0.8


def _relations(own: Sequence[str | None], theirs: Values) -> Values:
    """One that is not wanted loses its subtype, or else leaves a head with no relation."""
    counts = Counter(filter(None, own))
    spelt = {name.lower(): name for name in counts}
    theirs = [name and spelt.get(name.lower(), name) for name in theirs]
    uses = Counter(filter(None, theirs))
    wanted = {*counts, *lent(counts, {name: uses[name] * counts.total() / uses.total() for name in uses})}
    return [
        name and next(iter(wanted & {name} or wanted & {name.partition(":")[0]}), None) for name in theirs
    ]


def _bundles(lesson: Lesson, tags: Sequence[int], theirs: Values) -> Values:
    """Treebanks differ in what they mark, so each bundle becomes the user's own that it points to, if any."""
    own: dict[int, Counter[str]] = defaultdict(Counter)
    for tag, bundle in zip(lesson.text.tags.tolist(), lesson.known["feats"], strict=False):
        own[tag].update([bundle] if bundle else [])

    @cache
    def mapped(tag: int, bundle: str) -> str | None:
        given, odds = parts(bundle), Counter[str]()
        for candidate, count in own[tag].items():
            matches = [given[name] == value for name, value in parts(candidate).items() if name in given]
            odds[candidate] = count * all(matches) * _MATCH_ODDS ** len(matches)
        return next((best for best, most in odds.most_common(1) if most > _SURE * odds.total()), None)

    return [bundle and mapped(tag, bundle) for tag, bundle in zip(tags, theirs, strict=True)]


def borrowed(
    translated: Sequence[Sentence], tagger: TagModel, lesson: Lesson, worth: dict[str, Worth]
) -> Borrowed:
    """The user's tagger tags them anew, which gives them the conventions and flaws of the user's text."""
    sentences, known = spread(translated, MOST_TOKENS), lesson.known
    theirs = {name: taught_values(sentences, name) for name in LENT_COLUMNS if name in known}
    text, tagging = tagger.tagging([each.tokens for each in sentences])
    if "deprel" in known:
        theirs["deprel"] = _relations(known["deprel"], theirs["deprel"])
    if "feats" in known:  # Those of a word that has changed its tag would mislead.
        rows = zip(
            (tag for each in sentences for tag in each.tags), tagging.tags, theirs["feats"], strict=True
        )
        theirs["feats"] = [
            None if old in tagger.tagset and old != tagger.tagset[new] else bundle
            for old, new, bundle in rows
        ]
        if any(known["feats"]):
            theirs["feats"] = _bundles(lesson, tagging.tags.tolist(), theirs["feats"])
    return Borrowed(replace(text, tags=tagging.tags.astype(np.int32)), theirs, worth)
