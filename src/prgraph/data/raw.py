"""Raw text of any size, kept on disk as word numbers, so that memory follows its vocabulary."""

import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from prgraph.base.batches import batched_sentences
from prgraph.base.errors import InputError
from prgraph.base.progress import reported
from prgraph.data.corpus import NO_TAG, Corpus

PART_TOKENS = 500_000


class RawText:
    """It is read once, and can then be gone through any number of times, a part at a time."""

    def __init__(self, parts: Iterable[Corpus]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the text)
        weakref.finalize(self, self._file.close)
        self._places: list[int] = []
        self.counts, self.sentences = np.zeros(0, np.int64), 0
        numbers: dict[str, int] = {}
        for part in parts:
            own = np.array([numbers.setdefault(word, len(numbers)) for word in part.words], np.int32)
            self.counts = np.pad(self.counts, (0, len(numbers) - len(self.counts)))
            self.counts[own] += np.bincount(part.tokens, minlength=len(own))
            self.sentences += len(part)
            self._places.append(self._file.tell())
            for array in own, part.tokens, part.offsets:
                np.save(self._file, array)
        self.words = np.array(list(numbers), object)

    @classmethod
    def read(cls, sentences: Iterable[Sequence[str]]) -> "RawText":
        return cls(_parts(sentences))

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    def numbered(self) -> Iterator[tuple[Corpus, np.ndarray]]:
        """Each part, and the places of its words among `words`."""
        for place in reported("counting", self._places):
            self._file.seek(place)
            own, tokens, offsets = (np.load(self._file) for _ in range(3))
            yield Corpus(tuple(self.words[own]), tokens, offsets, (), np.full_like(tokens, NO_TAG)), own

    def __iter__(self) -> Iterator[Corpus]:
        return (part for part, _ in self.numbered())


def _parts(sentences: Iterable[Sequence[str]]) -> Iterator[Corpus]:
    read = 0
    for batch in batched_sentences(sentences, PART_TOKENS):
        try:
            part = Corpus.from_sentences(batch)
        except InputError as error:
            place = f", counting from sentence {read + 1:,}" if read else ""
            raise InputError(f"in the raw text{place}: {error}") from None
        if part.token_data:
            raise InputError("streamed raw text must be words alone; put sentences with arrays in X")
        read += len(part)
        yield part
