"""Choosing a lemma from a word's shortlist, by its features and by the other words that share each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from prgraph.base.orthography import ADDRESS
from prgraph.base.stored import Count, Stored, nested, part, records
from prgraph.learning.ranker import Description, Ranker
from prgraph.morphology.candidates import Candidate, Candidates
from prgraph.morphology.casing import Caser, Use
from prgraph.morphology.guessing import Shortlist, Shortlister
from prgraph.morphology.text import Entry, TaggedWord
from prgraph.morphology.word_list import WordList

_SIGMA = 0.5
_LEAST_SHARE = 0.05
_SAME_BUNDLE = 10

Labelled = Mapping[tuple[Use, str], int]
"""How often each use was given each lemma."""
Shortlists = Mapping[TaggedWord, Shortlist]


def _entries(labelled: Labelled, words: WordList) -> list[Entry]:
    return list(
        dict.fromkeys(Entry(words.lower(use.word), use.tag, words.lower(lemma)) for use, lemma in labelled)
    )


class Lemmatiser:
    def __init__(
        self,
        labelled: Labelled,
        guesser: Shortlister,
        shares: Mapping[Entry, float],
        ranker: Ranker,
        caser: Caser,
    ) -> None:
        """`shares` holds the probability of each likely lemma of the word list's words."""
        self._labelled, self.guesser, self._shares, self._ranker, self._caser = (
            labelled,
            guesser,
            shares,
            ranker,
            caser,
        )
        self._lower = guesser.candidates.words.lower
        self._seen: dict[TaggedWord, Counter[tuple[str, str]]] = defaultdict(Counter)
        for (use, lemma), count in labelled.items():
            self._seen[self._lower(use.word), use.tag][use.bundle, self._lower(lemma)] += count
        self._forms: dict[str, list[tuple[str, int, float]]] = defaultdict(list)
        for (word, tag, lemma), share in shares.items():
            self._forms[lemma].append((word, tag, share))

    @classmethod
    def fit(cls, labelled: Labelled, text: Iterable[TaggedWord], words: WordList) -> tuple[Self, Shortlists]:
        """Also gives the text's shortlists, in which labelled words are as if new."""
        entries = _entries(labelled, words)
        guesser, held_out = Shortlister.fit(entries, words)
        raw = guesser(word for word in text if word not in held_out)
        shares = dict.fromkeys(entries, 1.0) | {
            Entry(*word, candidate.lemma): round(share, 2)
            for word, shortlist in raw.items()
            for candidate, share in shortlist
            if share > _LEAST_SHARE and word[0] in words.uses
        }
        caser = Caser.fit(labelled, words)
        blank, choices, counts = cls(labelled, guesser, shares, Ranker.blank(), caser), [], []
        for word, seen in blank._seen.items():
            for bundle, lemma in seen:
                choices.append([blank._described(*word, bundle, *each) for each in held_out[word]])
                counts += [candidate.lemma == lemma for candidate, _ in held_out[word]]
        return cls(labelled, guesser, shares, Ranker.fit(choices, counts, _SIGMA), caser), raw | held_out

    def shortlists(self, words: Iterable[TaggedWord]) -> Shortlists:
        return self.guesser(word for word in words if word not in self._seen)

    def likeliest(self, word: TaggedWord, shortlists: Shortlists) -> str:
        """In lower case, before the word's features are known."""
        return self._usual(word, "") if word in self._seen else shortlists[word][0][0].lemma

    def _usual(self, word: TaggedWord, bundle: str) -> str:
        votes: Counter[str] = Counter()
        for (own, lemma), count in self._seen[word].items():
            votes[lemma] += count * (_SAME_BUNDLE if own == bundle else 1)
        return votes.most_common(1)[0][0]

    def _described(
        self, word: str, tag: int, bundle: str, candidate: Candidate, chance: float
    ) -> Description:
        lemma, (start, end, _) = candidate
        is_same = lemma == word
        others = [
            (own == tag, share)
            for form, own, share in self._forms.get(lemma, ())
            if form not in (word, lemma)
        ]
        itself = max((share for form, _, share in self._forms.get(lemma, ()) if form == lemma), default=0)
        traits = [
            f"start {start}",
            f"same {is_same}",
            f"end {end}",
            f"adds {end.added}",
            f"ends in {lemma[-1:]}",
            f"ends in {lemma[-2:]}",
            f"removes {len(end.removed)}",
        ]
        values = bundle.split("|")
        features = {f"{value} {trait}": 0.5 for value in values for trait in traits}
        features |= {f"{tag} {bundle} {trait}": 0.7 for trait in traits}
        return features | {
            "first": 2 * math.log(chance),
            "shared": 2 * math.log1p(sum(share for _, share in others)),
            f"shared {is_same}": 2 * max((share for _, share in others), default=0),
            "shared in the tag": 2 * math.log1p(sum(share for alike, share in others if alike)),
            "own lemma": 2 * itself * (not is_same),
        }

    def __call__(self, uses: Sequence[Use], shortlists: Shortlists) -> list[str]:
        keys = {use: ((self._lower(use.word), use.tag), use.bundle) for use in uses}
        lemmas = {key: self._usual(*key) for key in keys.values() if key[0] in self._seen}
        new = [key for key in dict.fromkeys(keys.values()) if key not in lemmas]
        described = [
            [self._described(*word, bundle, *each) for each in shortlists[word]] for word, bundle in new
        ]
        for key, chances in zip(new, self._ranker.probabilities(described), strict=True):
            lemmas[key] = shortlists[key[0]][chances.argmax()][0].lemma
        spelt = dict(zip(keys, self._caser([(use, lemmas[key]) for use, key in keys.items()]), strict=True))
        # An address is not inflected, and its letter case may matter.
        spelt |= {use: use.word for use in keys if keys[use][0] not in self._seen and ADDRESS.match(use.word)}
        return [spelt[use] for use in uses]

    def stored(self) -> Stored:
        header = {
            "labelled": [[*use, lemma, count] for (use, lemma), count in self._labelled.items()],
            "shares": [[*entry, share] for entry, share in self._shares.items()],
        }
        rankers = {"first": self.guesser.ranker, "second": self._ranker, "case": self._caser.ranker}
        return nested(header, **{name: ranker.stored() for name, ranker in rankers.items()})

    @classmethod
    def restored(cls, stored: Stored, words: WordList) -> Self:
        rows = records(stored.header["labelled"], str, int, str, bool, str, Count)
        labelled = {(Use(*use), lemma): count for *use, lemma, count in rows}
        shares = {
            Entry(*entry): share for *entry, share in records(stored.header["shares"], str, int, str, float)
        }
        first, second, case = (Ranker.restored(part(stored, name)) for name in ("first", "second", "case"))
        guesser = Shortlister(Candidates(_entries(labelled, words), words), first)
        return cls(labelled, guesser, shares, second, Caser(labelled, words, case))
