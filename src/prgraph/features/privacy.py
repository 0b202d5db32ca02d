"""Which of a text's words a model may spell out, and the hashes that stand for the others."""

from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any

from prgraph.features.spelling import fold

FEWEST_USES = 3


def readable_words(uses: Mapping[str, int], given: Iterable[str]) -> frozenset[str]:
    """The spellings, plain and folded, of the words that a person gave or that are not rare.

    Digits count as they are spelt, or each telephone number would be as common as all of them.

    >>> sorted(readable_words({"The": 1, "the": 2, "Ade": 2, "12": 2, "34": 1, "Cats": 1}, ["cats"]))
    ['00', 'Cats', 'The', 'cats', 'the']
    """
    uses, lowered, folded = {**uses, **dict.fromkeys(given, FEWEST_USES)}, Counter[str](), Counter[str]()
    for word, count in uses.items():
        lowered[word.lower()] += count
        folded[fold(word)] += count
    common = (word for word, count in folded.items() if count >= FEWEST_USES)
    return frozenset([*common, *(word for word in uses if lowered[word.lower()] >= FEWEST_USES)])


def salt_for(words: Iterable[str]) -> str:
    """It differs between texts, so no table of hashes serves twice, and yet training repeats exactly."""
    return _digest("\n".join(sorted(words)))


def hashed(word: str, salt: str) -> str:
    """Only for whole words, since hashed pieces are easily guessed and chained. Old files have no salt."""
    return _digest(salt + word) if salt else word


def stored_salt(header: Mapping[str, Any], name: str) -> str:
    if not isinstance(salt := header.get(name, ""), str):
        raise ValueError("a salt must be a string")
    return salt


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()
