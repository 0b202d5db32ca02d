"""Letters that keyboards and word processors put for one another."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from prgraph.base.characters import normalise
from prgraph.base.orthography import ADDRESS

APOSTROPHES = "'’‘ʼʻꞌ´`"
# Each family lists the ways to write the same letters.
_FAMILIES = (
    tuple(APOSTROPHES),
    ("șȘțȚ", "şŞţŢ"),
    ("\u06a9", "\u0643"),  # Persian and Arabic kaf
    ("\u06cc", "\u064a", "\u0649"),  # Persian and Arabic yeh, and alef maksura
    ("\u06c1", "\u0647"),  # Urdu and Arabic heh
    ("\u0259\u018f", "\u01dd\u018e", "\u04d9\u04d8"),  # Schwa, turned e and Cyrillic schwa
    ("۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩"),
)
# Some alphabets tell these from the rest of their family, as Uzbek and Pashto do.
_MAY_CONTRAST = frozenset("‘ʼʻꞌ´`\u06cc\u064a\u0649\u06c1\u0647")
_SHARE_IN_USE = 0.1
_ALIKE = str.maketrans(
    {old: new for family in _FAMILIES for way in family for old, new in zip(way, family[0], strict=True)}
    | {"ı": "i", "İ": "I"}
)
_DOTLESS_CAPITALS = str.maketrans("Iİ", "ıI")
_DOTLESS_LANGUAGES = ("tr", "az", "crh", "gag")


def alike(text: str) -> str:
    """One spelling for all the variants. It is for comparing, and never shown."""
    return text if text.isascii() and "`" not in text else normalise(text).translate(_ALIKE)


def _are_words(words: Any) -> bool:
    return isinstance(words, list | tuple) and all(isinstance(word, str) for word in words)


@dataclass(frozen=True, eq=False)
class Spelling:
    """That of the labelled words, in which a model reads all text."""

    variants: Mapping[str, str] = field(default_factory=dict)
    """For each letter that they do without, the one that they have in its place."""
    has_dotless_i: bool = False
    """Whether the capitals of ı and i are I and İ."""

    @classmethod
    def of(cls, words: Iterable[str], language: str | None = None) -> Self:
        """
        >>> Spelling.of(["ești", "l'eau"])("L’aşa")
        "L'așa"
        """
        distinct = set(map(normalise, words))
        letters, variants = Counter("".join(distinct)), dict[str, str]()
        for family in _FAMILIES:
            uses = {way: sum(letters[letter] for letter in way) for way in family}
            usual = max(uses, key=uses.__getitem__)
            for way in family if uses[usual] else ():
                is_in_use = uses[way] >= _SHARE_IN_USE * uses[usual]
                if way != usual and not (is_in_use and _MAY_CONTRAST & {way, usual}):
                    variants.update(zip(way, usual, strict=True))
        is_named = re.split("[-_]", language or "")[0].lower() in _DOTLESS_LANGUAGES
        return cls(variants, is_named or sum("ı" in word for word in distinct) > len(distinct) / 100)

    def __call__(self, word: str) -> str:
        if not self.may_change(word) or ADDRESS.fullmatch(word):
            return word
        return "".join(self.variants.get(letter, letter) for letter in normalise(word))

    def respelt(self, sentences: Iterable[Any], known: Collection[str] = ()) -> list[Any]:
        """Sentences as `Tagger` takes them. One that needs no change is not copied.

        A word with I or İ is changed so that `str.lower` finds it among the `known` ones, if it is there.
        """
        if not (self.variants or known):
            return list(sentences)
        return [self._sentence(each, known) for each in sentences]

    def _sentence(self, words: Any, known: Collection[str]) -> Any:
        if type(words) is not list and not (isinstance(words, tuple) or getattr(words, "ndim", 0) == 1):
            return words
        try:
            text = "".join(words)
        except TypeError:  # Words beside their features, an array, or what will be refused.
            is_pair = isinstance(words, list | tuple) and len(words) == 2
            return (self._sentence(words[0], known), words[1]) if is_pair and _are_words(words[0]) else words
        if self.may_change(text):
            words = list(map(self, words))
        if known and ("I" in text or "İ" in text):
            mended = (word.translate(_DOTLESS_CAPITALS) for word in words)
            words = [
                new if new.lower() in known and old.lower() not in known else old
                for old, new in zip(words, mended, strict=True)
            ]
        return words

    def lexicon(self, entries: Mapping[str, Collection[str]]) -> dict[str, set[str]]:
        tags: dict[str, set[str]] = {}
        for word, own in entries.items():
            tags.setdefault(self(word), set()).update([own] if isinstance(own, str) else own)
        return tags

    def may_change(self, text: str) -> bool:
        if text.isascii():  # Only two apostrophes can be in it, and the pattern is slow to find them.
            return ("'" in self.variants and "'" in text) or ("`" in self.variants and "`" in text)
        return bool(self.variants and self._variant.search(text))

    @cached_property
    def _variant(self) -> re.Pattern[str]:
        """A comma below or a cedilla may be a character of its own."""
        return re.compile(f"[\u0326\u0327{re.escape(''.join(self.variants))}]")

    def lower(self, word: str) -> str:
        word = normalise(self(word))
        return (word.replace("I", "ı") if self.has_dotless_i else word).replace("İ", "i").lower()

    def upper(self, word: str) -> str:
        return (word.replace("i", "İ") if self.has_dotless_i else word).upper()

    def stored(self) -> dict[str, Any]:
        return {"variants": dict(self.variants), "dotless_i": self.has_dotless_i}

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Self:
        variants = dict(stored["variants"])
        if any(len(old) != 1 or len(new) != 1 or alike(old) != alike(new) for old, new in variants.items()):
            raise ValueError("these are not variants of one letter")
        return cls(variants, stored["dotless_i"] is True)
