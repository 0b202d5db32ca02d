"""The component that cuts running text into sentences and words, as the labelled sentences are cut."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, Self

from prgraph.base.batches import batched_sentences
from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats.reading import read_file
from prgraph.formats.running_text import Passage, passages_of, space_at
from prgraph.formats.sentence import RUNNING_TEXT, SPLIT_TEXT, Sentence
from prgraph.splitting.cutter import Cutter

if TYPE_CHECKING:
    from prgraph.splitting.splitter import Splitter
    from prgraph.splitting.variants import Spelling

Piece = Passage | Sentence | Sequence[str]
Text = str | Iterable[Piece]
"""Running text, or sentences: each a `Sentence` or a list of words."""

# How many characters of the raw text show its habits.
_RAW_SAMPLE = 1_000_000
_SPLIT_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Splitting:
    cutter: Cutter = field(default_factory=Cutter)
    contractions: "Splitter | None" = None

    @classmethod
    def of(cls, language: str | None = None, keep_whole: Iterable[str] = (), letters: str = "") -> Self:
        kept = set(map(normalise, [keep_whole] if isinstance(keep_whole, str) else keep_whole))
        return cls(Cutter(language, sorted(kept), letters))

    def __call__(self, text: Text) -> Iterator[Sentence]:
        """Only running text is split: a string, or what was read with `tokenize`."""
        return self.with_words(self.cut(text))

    def cut(self, text: Text) -> Iterator[Sentence]:
        """Into sentences of written tokens."""
        for each in _uncut(_pieces(text)) if self.cutter.weights else _pieces(text):
            yield from self._sentences(each) if isinstance(each, Passage) else [each]

    def with_words(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Running text is marked as split for good, if this has been taught."""
        for is_running, run in groupby(sentences, lambda each: each.format == RUNNING_TEXT):
            if is_running and self.contractions:
                batches = batched_sentences(run, _SPLIT_AT_ONCE, lambda each: each.tokens)
                yield from chain.from_iterable(map(self.contractions, batches))
            elif is_running and self.cutter.weights:
                yield from (replace(each, format=SPLIT_TEXT) for each in run)
            else:
                yield from run

    def _sentences(self, passage: Passage) -> Iterator[Sentence]:
        text, file, line, opens = passage
        for tokens in self.cutter(text):
            forms, size = [text[start:stop] for start, stop in tokens], len(tokens)
            spaces = [text[stop : stop + 1] == " " or space_at(text, stop) for _, stop in tokens]
            sentence = Sentence(file=file, format=RUNNING_TEXT, opens_paragraph=opens)
            yield sentence.fill(forms, [None] * size, [line] * size, (), spaces)
            opens = False

    def read(self, path: StrPath, **reading: Any) -> Iterator[Sentence]:
        """The keywords are those of `read_file`."""
        return self(read_file(path, self.cutter, **reading))

    def given(self, language: str | None, letters: str | None) -> Self:
        """With whichever of the two the user gives."""
        own = self.cutter
        return replace(
            self, cutter=replace(own, language=language or own.language, letters=letters or own.letters)
        )

    def taught(self, labelled: Sequence[Sentence], raw: Text = ()) -> tuple[Self, Iterator[Piece]]:
        """With these sentences' cuts and the habits of the raw text's start; and all that text again."""
        from prgraph.splitting.teaching import kept_whole, taught

        rest, sample, size = _uncut(_pieces(raw)), [], 0
        while size < _RAW_SAMPLE and (each := next(rest, None)):
            sample.append(each)
            size += len(each.text) + 1
        kept = {*self.cutter.keep_whole, *kept_whole([each.written_forms for each in labelled])}
        cutter = taught(
            replace(self.cutter, keep_whole=sorted(kept)), labelled, (each.text for each in sample)
        )
        return replace(self, cutter=cutter), chain(sample, rest)

    def with_contractions(
        self, labelled: Sequence[Sentence], raw: Iterable[Sentence], spelling: "Spelling"
    ) -> Self:
        from prgraph.splitting.splitter import Splitter

        return replace(self, contractions=Splitter.fit(labelled, raw, self.cutter, spelling))

    def restricted(self, readable: Collection[str]) -> Self:
        """Spelling out no other word."""
        contractions = self.contractions and self.contractions.restricted(readable)
        return type(self)(self.cutter.restricted(readable), contractions)


def _pieces(text: Text) -> Iterator[Passage | Sentence]:
    for each in passages_of(text) if isinstance(text, str) else text:
        if isinstance(each, Passage | Sentence):
            yield each
        elif isinstance(each, list | tuple) and all(isinstance(word, str) for word in each):
            yield Sentence(list(each), [None] * len(each))
        else:
            raise InputError(
                "give running text as one string, or each sentence as a Sentence or a list of words"
            )


def _uncut(pieces: Iterable[Passage | Sentence]) -> Iterator[Passage | Sentence]:
    """Untagged sentences that the priors alone have cut become passages again."""

    def origin(each: Passage | Sentence) -> tuple[str, int] | None:
        is_raw = isinstance(each, Sentence) and each.format == RUNNING_TEXT and not any(each.tags)
        return (each.file, each.line) if is_raw else None

    for place, group in groupby(pieces, origin):
        if place:
            own = [each for each in group if isinstance(each, Sentence)]
            text = "".join(each.text + " " * all(each.space_after[-1:]) for each in own)
            yield Passage(text.rstrip(), *place, own[0].opens_paragraph)
        else:
            yield from group
