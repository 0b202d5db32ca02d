"""Splitting tokens between letters, as the labelled sentences do: "del" is "de" and "el"."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple, Self

from prgraph.base.characters import normalise
from prgraph.base.memory import Memory
from prgraph.base.orthography import ADDRESS
from prgraph.base.stored import Count, Stored, nested, part, records
from prgraph.features.letters import bare, common_start
from prgraph.features.privacy import hashed, salt_for, stored_salt
from prgraph.formats.sentence import SPLIT_TEXT, Sentence, WrittenToken
from prgraph.learning.descriptions import Index
from prgraph.learning.ranker import Choices, Description, Ranker
from prgraph.splitting.cutter import Cutter
from prgraph.splitting.variants import Spelling

_SIGMA = 2.0
_LONGEST = 60
# Contractions of short words, such as "del", are a closed class: they show nothing about other words.
_SHORTEST_HOST = 3


class Pieces(NamedTuple):
    words: tuple[str, ...]
    is_multiword: bool = False
    """If not, the words are tokens with no space between them, as in "do" and "n't"."""


class Rule(NamedTuple):
    """Clitics at one side of a host: `written` is taken off, and the host gets `restored` in its place."""

    side: str
    written: str
    restored: str
    clitics: tuple[str, ...]
    is_multiword: bool

    def hosts(self, form: str) -> list[str]:
        if self.side == "middle":
            return hosts if all(hosts := form.split(self.written)) and len(hosts) > 1 else []
        if self.side == "end":
            return (
                [form.removesuffix(self.written) + self.restored] if form[1:].endswith(self.written) else []
            )
        return [self.restored + form.removeprefix(self.written)] if form[:-1].startswith(self.written) else []

    def split(self, hosts: list[str]) -> Pieces:
        words = {"end": [*hosts, *self.clitics], "start": [*self.clitics, *hosts]}.get(self.side)
        joined = [word for host in hosts for word in (*self.clitics, host)][1:]
        return Pieces(tuple(words or joined), self.is_multiword)


def _rules(form: str, split: Pieces) -> Iterator[Rule]:
    """The ways to see a split as a host and its clitics."""
    words = split.words
    if len(words) > 2 and len(set(words[1::2])) == 1 and not words[1].isalnum() and "".join(words) == form:
        yield Rule("middle", words[1], "", words[1:2], split.is_multiword)
    elif len(words) > 1:
        for side, step, clitics in (("end", 1, words[1:]), ("start", -1, words[:-1])):
            whole, host = form[::step], words[::step][0][::step]
            shared = common_start(bare(whole), bare(host))
            written, restored = whole[shared:][::step], host[shared:][::step]
            # A host is a word. In "l'eau", "l'" is not one, and so "eau" is no clitic.
            is_open = shared >= _SHORTEST_HOST or not written.isalpha()
            if written and shared > len(restored) and host[-1] not in "'’-" and is_open:
                yield Rule(side, written, restored, clitics, split.is_multiword)
                # Each of several clitics may also come alone.
                if len(clitics) > 1 and written == "".join(clitics):
                    yield from (Rule(side, each, "", (each,), split.is_multiword) for each in clitics)


def _examples(
    sentence: Sentence, cutter: Cutter, lower: Callable[[str], str]
) -> Iterator[tuple[str, Pieces]]:
    """How the sentence splits each of the cutter's tokens, where those cut through none of its words."""
    text, written = sentence.text, list(sentence.written())
    spaces = sentence.space_after or [True] * len(sentence.tokens)
    starts = list(accumulate((len(form) + spaces[stop - 1] for _, stop, form in written), initial=0))
    first = dict(zip(starts, written, strict=False))
    last = {start + len(token.form): token for start, token in first.items()}
    for start, stop in chain.from_iterable(cutter(text)):
        if start in first and stop in last and stop - start <= _LONGEST:
            words = tuple(map(lower, sentence.tokens[first[start].start : last[stop].stop]))
            form, is_multiword = lower(text[start:stop]), first[start] == last[stop] and len(words) > 1
            if is_multiword or "".join(words) == form:
                yield form, Pieces(words, is_multiword)


class Splitter:
    """A token that was labelled is split as it most often was. For the others, a ranker weighs the rules."""

    def __init__(
        self,
        seen: Mapping[tuple[str, Pieces], int],
        uses: Mapping[str, int],
        salt: str,
        ranker: Ranker,
        spelling: Spelling,
    ) -> None:
        """`uses` counts the tokens of the whole text, before splitting, by their hashes."""
        self._seen, self._uses, self._salt, self._ranker = seen, uses, salt, ranker
        self._spelling = spelling
        self._usual = dict(sorted(seen, key=lambda each: (seen[each], each)))
        self._taught: dict[Rule, set[str]] = defaultdict(set)
        for form, split in seen:
            for rule in _rules(form, split):
                self._taught[rule].add(form)
        self._memory = Memory[str, Pieces]()

    @classmethod
    def fit(
        cls, labelled: Sequence[Sentence], raw: Iterable[Sentence], cutter: Cutter, spelling: Spelling
    ) -> Self:
        seen = Counter(
            example for sentence in labelled for example in _examples(sentence, cutter, spelling.lower)
        )
        forms: Counter[str] = Counter()
        if any(len(split.words) > 1 for _, split in seen):
            for sentence in (*labelled, *raw):
                forms.update(map(spelling.lower, sentence.written_forms))
        salt = salt_for(forms)
        uses = dict(sorted((hashed(form, salt), count) for form, count in forms.items()))
        splitter, choices, counts = cls(seen, uses, salt, Ranker.blank(), spelling), [], []
        for form, split in seen:
            options = splitter._options(form)
            if len(options) > 1 and (right := [option == split for option, _ in options]).count(True):
                choices.append([description for _, description in options])
                counts += [is_right / sum(right) for is_right in right]
        return cls(seen, uses, salt, Ranker.fit(Choices.listed(choices), counts, _SIGMA), spelling)

    def restricted(self, readable: Collection[str]) -> Self:
        """Without the examples that have other words, and the features that only those have."""
        words = set(map(self._spelling.lower, readable))
        seen = {key: count for key, count in self._seen.items() if words.issuperset(key[1].words)}
        if len(seen) == len(self._seen):
            return self
        blank = type(self)(seen, self._uses, self._salt, Ranker.blank(), self._spelling)
        theirs = {name for form, _ in seen for _, features in blank._options(form) for name in features}
        kept = {name: column for column, name in enumerate(self._ranker.index.names) if name in theirs}
        ranker = Ranker(Index(kept), self._ranker.weights[list(kept.values())])
        return type(self)(seen, self._uses, self._salt, ranker, self._spelling)

    def _count(self, form: str) -> int:
        return self._uses.get(hashed(form, self._salt), 0)

    def _options(self, form: str) -> list[tuple[Pieces, Description]]:
        options: list[tuple[Pieces, Description]] = [(Pieces((form,)), {})]
        for rule, forms in self._taught.items():
            # Many a word ends in the same letters, so it takes two to show that those are a clitic.
            if (len(forms) > 1 or not rule.written.isalpha()) and (hosts := rule.hosts(form)):
                # An accent may only show that clitics follow, as in "dándole".
                if rule.is_multiword and not self._count(hosts[0]) and self._count(bare(hosts[0])):
                    hosts = [bare(hosts[0])]
                description = self._described(form, rule, max(hosts, key=len), len(forms - {form}))
                options.append((rule.split(hosts), description))
        return options

    def _described(self, form: str, rule: Rule, host: str, examples: int) -> Description:
        name = f"{rule.side} {rule.written} {rule.clitics}"
        edge = host[::-1] if rule.side == "end" else host
        uses, own = self._count(host), self._count(form) or 1
        occurs = "occurs" if uses else "absent"
        features = [
            rule.side,
            name,
            f"{name} {occurs}",
            f"{rule.side} {occurs}",
            f"host of {min(len(host), 5)}",
        ]
        features += [f"{each} by {edge[:length]}" for each in (rule.side, name) for length in (1, 2, 3)]
        return dict.fromkeys(features, 1.0) | {
            "examples": math.log1p(examples),
            "host's uses": math.log1p(uses) / 2,
            "own uses": math.log(own) / 2,
            "host is commoner": float(uses > own),
            "length": min(len(rule.written), 5) / 2,
            "mark": float(not rule.written.isalnum()),
        }

    def _split(self, tokens: Sequence[str]) -> Iterator[Pieces]:
        """In the tokens' own letters."""
        forms = list(map(self._spelling.lower, tokens))
        new = {
            form: self._options(form) for form in forms if form not in self._usual and len(form) <= _LONGEST
        }
        new = {form: options for form, options in new.items() if options[1:] and not ADDRESS.fullmatch(form)}
        choices = [[description for _, description in options] for options in new.values()]
        chances, best = iter(self._ranker.probabilities(Choices.listed(choices)) if new else ()), {}
        for form, options in new.items():
            shares: Counter[Pieces] = Counter()
            for split, _ in options:
                shares[split] += next(chances)
            best[form] = shares.most_common(1)[0][0]
        for token, form in zip(tokens, forms, strict=True):
            words, is_multiword = self._usual.get(form) or best.get(form) or ((), False)
            yield Pieces(tuple(_cased(words, token, self._spelling)) if words[1:] else (token,), is_multiword)

    def __call__(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        splits = iter(self._memory([token for each in sentences for token in each.tokens], self._split))
        return [_with_splits(each, list(islice(splits, len(each.tokens)))) for each in sentences]

    def stored(self) -> Stored:
        seen = [
            [form, "\t".join(split.words), split.is_multiword, n] for (form, split), n in self._seen.items()
        ]
        header = {"seen": seen, "uses": list(self._uses.items()), "salt": self._salt}
        return nested(header, ranker=self._ranker.stored())

    @classmethod
    def restored(cls, stored: Stored, spelling: Spelling) -> Self:
        rows = records(stored.header["seen"], str, str, bool, Count)
        seen = {(form, Pieces(tuple(words.split("\t")), flag)): count for form, words, flag, count in rows}
        for form, (words, is_multiword) in seen:
            if not (all(words) and (words[1:] if is_multiword else "".join(words) == form)):
                raise ValueError("a split loses text")
        uses = dict(records(stored.header["uses"], str, Count))
        return cls(
            seen, uses, stored_salt(stored.header, "salt"), Ranker.restored(part(stored, "ranker")), spelling
        )


def _with_splits(sentence: Sentence, splits: Sequence[Pieces]) -> Sentence:
    tokens: list[str] = []
    spaces: list[bool] = []
    multiwords, own = [], sentence.space_after or [True] * len(splits)
    for token, space, (words, is_multiword) in zip(sentence.tokens, own, splits, strict=True):
        if len(words) > 1:
            spaces += [is_multiword] * (len(words) - 1)
            if is_multiword:
                multiwords.append(WrittenToken(len(tokens), len(tokens) + len(words), token))
        tokens += words
        spaces.append(space)
    result = replace(sentence, tokens=[], tags=[], space_after=[], multiwords=multiwords, format=SPLIT_TEXT)
    return result.fill(tokens, [None] * len(tokens), [sentence.line] * len(tokens), (), spaces)


def _cased(words: Sequence[str], token: str, spelling: Spelling) -> list[str]:
    """
    >>> [_cased(["de", "el"], token, Spelling()) for token in ("Del", "DEL")]
    [['De', 'el'], ['DE', 'EL']]
    """
    if "".join(words) == spelling.lower(token):
        # The token's own letters, whose accents may be characters of their own.
        places = {len(normalise(token[:end])): end for end in range(len(token) + 1)}
        cuts = [places.get(size) for size in accumulate(map(len, words), initial=0)]
        return [token] if None in cuts else [token[start:stop] for start, stop in pairwise(cuts)]
    token = normalise(token)
    if token.isupper() and len(token) > 1:
        return list(map(spelling.upper, words))
    shared = common_start(words[0], spelling.lower(token))
    first = token[:shared] + words[0][shared:]
    return [spelling.upper(first[0]) + first[1:] if token[0].isupper() else first, *words[1:]]
