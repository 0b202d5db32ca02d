"""Running a saved tagger over a stream of sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from prgraph.corpus import normalise
from prgraph.errors import PrgraphError
from prgraph.formats import Sentence, read_lexicon
from prgraph.formats.lines import error_at

if TYPE_CHECKING:
    from prgraph.tagger import Tagger

CHUNK_TOKENS = 20_000


def load_tagger(path: str, threads: int, lexicon: str | None, encoding: str) -> "Tagger":
    from prgraph.tagger import Tagger

    tagger = Tagger.load(path)
    tagger.set_params(threads=threads)
    if lexicon is not None:
        tagger.set_params(lexicon=read_lexicon(lexicon, encoding, list(tagger.classes_)))
    return tagger


def tag_column(tagger: "Tagger", chosen: str | None) -> str:
    return chosen or tagger.metadata_.get("column", "upos")


def tag_sentences(
    tagger: "Tagger", sentences: Iterable[Sentence], keep_tags: bool = False, confidence: bool = False
) -> Iterator[Sentence]:
    """Yield tagged copies, holding one chunk in memory at a time."""
    for chunk in _chunks(sentences):
        known = [sentence.tags for sentence in chunk] if keep_tags else None
        if keep_tags:
            _check_tags(chunk, set(tagger.classes_))
        try:
            results = tagger.tag([sentence.tokens for sentence in chunk], known=known)
        except PrgraphError:
            if keep_tags:
                _blame_sentence(tagger, chunk)
            raise
        for sentence, result in zip(chunk, results, strict=True):
            pairs = zip(sentence.tags, result.tags, strict=True)
            tagged = replace(sentence, tags=[old if keep_tags and old else new for old, new in pairs])
            if confidence:
                tagged.confidences, tagged.confidence = result.confidences, result.confidence
            yield tagged


def _chunks(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    chunk, size = [], 0
    for sentence in sentences:
        chunk.append(sentence)
        size += len(sentence.tokens)
        if size >= CHUNK_TOKENS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _check_tags(chunk: list[Sentence], tagset: set[str]) -> None:
    for sentence in chunk:
        for token, tag in zip(sentence.tokens, sentence.tags, strict=True):
            if tag is not None and normalise(tag) not in tagset:
                cause = f"the tag {tag!r} of {token!r} is not one of the model's: {' '.join(sorted(tagset))}"
                raise error_at(sentence.file, sentence.line, cause)


def _blame_sentence(tagger: "Tagger", chunk: list[Sentence]) -> None:
    """The tagger knows nothing of lines, so find the sentence whose own tags it cannot keep."""
    for sentence in chunk:
        try:
            tagger.tag([sentence.tokens], known=[sentence.tags])
        except PrgraphError as error:
            raise error_at(sentence.file, sentence.line, str(error)) from error
