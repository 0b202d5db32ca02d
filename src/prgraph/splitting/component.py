"""The component that cuts running text into sentences and words, as the labelled sentences are cut."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from prgraph.base.errors import InputError
from prgraph.base.stored import Stored, part
from prgraph.formats.sentence import Sentence
from prgraph.formats.tokenizer import Tokenizer, is_language

if TYPE_CHECKING:
    from prgraph.splitting.splitter import Splitter

Text = str | Iterable[Sentence | Sequence[str]]
"""Running text, or sentences: each a `Sentence` or a list of words."""


@dataclass(frozen=True, eq=False)
class Splitting:
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The tokenizer's keywords."""
    contractions: "Splitter | None" = None

    def __call__(self, text: Text) -> Iterator[Sentence]:
        """Only running text is split: a string, or what was read with `tokenize`."""
        for each in Tokenizer(**self.settings).sentences(text) if isinstance(text, str) else text:
            if not isinstance(each, Sentence | list | tuple):
                raise InputError(
                    "give running text as one string, or each sentence as a Sentence or a list of words"
                )
            sentence = each if isinstance(each, Sentence) else Sentence(list(each), [None] * len(each))
            yield self.contractions(sentence) if self.contractions else sentence

    def with_contractions(self, labelled: Sequence[Sentence], raw: Iterable[Sentence]) -> Self:
        from prgraph.splitting.splitter import Splitter

        return replace(self, contractions=Splitter.fit(labelled, raw, Tokenizer(**self.settings)))

    def restricted(self, readable: Collection[str]) -> Self:
        """Spelling out no other word."""
        kept = [token for token in self.settings.get("keep_whole", ()) if token in readable]
        contractions = self.contractions and self.contractions.restricted(readable)
        return replace(self.of(self.settings.get("language"), kept), contractions=contractions)

    def parts(self) -> dict[str, Stored]:
        return {"splitter": self.contractions.stored()} if self.contractions else {}

    @classmethod
    def of(cls, language: str | None, keep_whole: Iterable[str]) -> Self:
        settings = {"language": language, "keep_whole": sorted(Tokenizer(language, keep_whole).kept)}
        return cls({name: value for name, value in settings.items() if value})

    @classmethod
    def restored(cls, metadata: Mapping[str, Any], columns: Stored | None = None) -> Self:
        """A model file keeps the settings among the user's metadata, which may hold anything."""
        language, kept = metadata.get("language"), metadata.get("keep_whole")
        kept = [token for token in kept if isinstance(token, str)] if isinstance(kept, list) else []
        plain = cls.of(language if is_language(language) else None, kept)
        if columns is None:
            return plain
        from prgraph.splitting.splitter import Splitter

        return replace(plain, contractions=Splitter.restored(part(columns, "splitter")))
