"""Running a saved tagger over a stream of sentences."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from prgraph.characters import normalise
from prgraph.errors import PrgraphError
from prgraph.formats import Sentence, read_lexicon
from prgraph.formats.messages import error_at
from prgraph.formats.tokenizer import is_language
from prgraph.formats.writing import without_confidences

if TYPE_CHECKING:
    from prgraph.tagger import Tagger

CHUNK_TOKENS = 20_000


def load_tagger(path: str, threads: int, lexicon: str | None, encoding: str) -> "Tagger":
    from prgraph.tagger import Tagger

    tagger = Tagger.load(path)
    tagger.set_params(threads=threads)
    if lexicon is not None:
        tagger.set_params(lexicon=read_lexicon(lexicon, encoding, list(tagger.classes_), new_tags=False))
    return tagger


def as_in_training(tagger: "Tagger") -> dict[str, Any]:
    """The keywords of `read_sentences` that `train` left in the model. Python can store anything there."""
    column, language, kept = map(tagger.metadata_.get, ("column", "language", "keep_whole"))
    return {
        "column": "xpos" if column == "xpos" else "upos",
        "language": language if is_language(language) else None,
        "keep_whole": [token for token in kept if isinstance(token, str)] if isinstance(kept, list) else [],
    }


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
            tagged = without_confidences(sentence)
            kept: list[str | None] = sentence.tags if keep_tags else [None] * len(sentence.tags)
            if sentence.machine_tags:  # The file tells the two kinds apart, so its copy does too.
                tagged.tags, tagged.machine_tags = kept, list(result.tags)
            else:
                tagged.tags = [old or new for old, new in zip(kept, result.tags, strict=True)]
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
