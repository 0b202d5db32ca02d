"""Finding words and phrases in a project's text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from prgraph.base.characters import normalise
from prgraph.labelling.project.words import Place


class WordIndex:
    def __init__(self, sentences: Sequence[list[str]]) -> None:
        self.sentences = sentences
        self._places: dict[str, list[Place]] = defaultdict(list)
        for sentence, words in enumerate(sentences):
            for token, word in enumerate(words):
                self._places[_folded(word)].append((sentence, token))

    def uses(self, word: str) -> list[Place]:
        return self._places.get(_folded(word), [])

    def matches(self, typed: str) -> Iterator[tuple[int, range]]:
        """The sentence and the tokens of each. Any word of a phrase may start or end with *.

        >>> list(WordIndex([["New", "York", "is", "new"]]).matches("new yo*"))
        [(0, range(0, 2))]
        """
        first, *others = terms = typed.split() or ["**"]
        if others:  # A token may hold a space.
            yield from ((sentence, range(token, token + 1)) for sentence, token in self.uses(" ".join(terms)))
        later = [set(self._places_of(term)) for term in others]
        for sentence, token in self._places_of(first):
            if all((sentence, at) in places for at, places in enumerate(later, token + 1)):
                yield sentence, range(token, token + len(terms))

    def _places_of(self, term: str) -> list[Place]:
        if "*" not in term or (term != "**" and self.uses(term)):
            return self.uses(term)
        core = re.escape(_folded(term).strip("*"))
        pattern = re.compile(".*" * term.startswith("*") + core + ".*" * term.endswith("*"), re.DOTALL)
        return [place for word, places in self._places.items() if pattern.fullmatch(word) for place in places]


def _folded(word: str) -> str:
    return normalise(word).casefold()
