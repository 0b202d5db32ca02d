"""Taking a stream of sentences a few at a time."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

Sentence = TypeVar("Sentence")


def batched_sentences(
    sentences: Iterable[Sentence], tokens: int, words: Callable[[Sentence], object] = lambda each: each
) -> Iterator[list[Sentence]]:
    """Runs of sentences with about this many tokens."""
    batch, size = [], 0
    for sentence in sentences:
        batch.append(sentence)
        size += len(own) + 1 if isinstance(own := words(sentence), Sized) else 1
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
