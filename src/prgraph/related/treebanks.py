"""The user's related treebanks: checked, and recorded for their licences' sake."""

import hashlib
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self

from prgraph.base.errors import InputError
from prgraph.formats.annotations import taught_values
from prgraph.formats.sentence import Sentence
from prgraph.formats.trees import TREE_COLUMNS

LENT_COLUMNS = ("feats", *TREE_COLUMNS)
"""Lemmas and XPOS belong to one language."""


def spread(sentences: Sequence[Sentence], tokens: int) -> list[Sentence]:
    """About so many tokens, from all over, since a treebank is often sorted by genre."""
    count = math.ceil(len(sentences) * min(1, tokens / max(1, sum(len(each.tokens) for each in sentences))))
    return [sentences[number * len(sentences) // count] for number in range(count)]


def record(file: str, sentences: Sequence[Sentence]) -> dict[str, Any]:
    """The file's folder is left out, as it may name its owner."""
    digest = hashlib.sha256(json.dumps([[each.tokens, each.tags] for each in sentences]).encode())
    tokens = sum(len(each.tokens) for each in sentences)
    name = PurePath(file).name
    return {"file": name, "sentences": len(sentences), "tokens": tokens, "sha256": digest.hexdigest()}


@dataclass(frozen=True, eq=False)
class Related:
    files: dict[str, list[Sentence]]
    """Only the sentences that have a tag."""
    lendable: frozenset[str] | None = None
    """If given, the only tags that it may add to the user's."""

    @classmethod
    def of(cls, sentences: Iterable[Sentence] | None, lendable: frozenset[str] | None = None) -> Self | None:
        if sentences is None:
            return None
        files: dict[str, list[Sentence]] = {}
        for sentence in sentences if isinstance(sentences, Iterable) else [sentences]:
            if not isinstance(sentence, Sentence):
                raise InputError("`related` must be Sentences; for a file, pass read_sentences(path)")
            files.setdefault(sentence.file, []).extend([sentence] * any(sentence.tags))
        for file, own in files.items() or [("", [])]:
            if len({tag for sentence in own for tag in sentence.tags if tag}) < 2:
                raise InputError(
                    f"{file or '`related`'}: a related treebank needs at least two different tags"
                )
        return cls(files, lendable)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Those that it can teach, beside the tags. Reading them all finds any fault before the long work."""
        sentences = [sentence for own in self.files.values() for sentence in own]
        return tuple(name for name in LENT_COLUMNS if any(taught_values(sentences, name)))
