"""Running a saved tagger over a stream of sentences."""

import zipfile
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError, PrgraphError
from prgraph.formats import Sentence, read_lexicon
from prgraph.formats.messages import error_at
from prgraph.formats.tokenizer import is_language
from prgraph.formats.writing import with_tags

if TYPE_CHECKING:
    from prgraph.api.annotator import Annotator
    from prgraph.api.trained import TrainedTagger

CHUNK_TOKENS = 20_000


def load_tagger(
    path: str, threads: int, lexicon: str | None, encoding: str
) -> tuple["TrainedTagger", "Annotator | None"]:
    """The annotator, if the model has other columns, holds that same tagger."""
    from prgraph.api.trained import TrainedTagger

    annotator = None
    if _has_columns(path):
        from prgraph.api.annotator import Annotator

        annotator = Annotator.load(path)
    tagger = annotator.tagger if annotator else TrainedTagger.load(path)
    tagger.threads = threads
    if lexicon is not None:
        tagger.lexicon = read_lexicon(lexicon, encoding, list(tagger.classes_), new_tags=False)
    return tagger, annotator


def _has_columns(path: str) -> bool:
    from prgraph.tagging.model.file import COLUMNS

    try:
        with zipfile.ZipFile(path) as archive:
            return any(name.startswith(f"{COLUMNS}/") for name in archive.namelist())
    except (zipfile.BadZipFile, OSError, ValueError, RuntimeError):
        return False  # Loading it will say what is wrong.


def check_column(annotator: "Annotator | None", column: str) -> None:
    if annotator and column != "upos":
        raise InputError("the tags of a model trained with --predict are UPOS; leave out --column")


def as_in_training(tagger: "TrainedTagger") -> dict[str, Any]:
    """The keywords of `read_sentences` that `train` left in the model. Python can store anything there."""
    column, language, kept = map(tagger.metadata_.get, ("column", "language", "keep_whole"))
    return {
        "column": "xpos" if column == "xpos" else "upos",
        "language": language if is_language(language) else None,
        "keep_whole": [token for token in kept if isinstance(token, str)] if isinstance(kept, list) else [],
    }


def tag_sentences(
    tagger: "TrainedTagger",
    sentences: Iterable[Sentence],
    keep_tags: bool = False,
    confidence: bool = False,
    annotator: "Annotator | None" = None,
) -> Iterator[Sentence]:
    """Yield tagged copies, holding one chunk in memory at a time."""
    for chunk in _chunks(sentences):
        if keep_tags:
            _check_tags(chunk, set(tagger.classes_))
        try:
            tagged = (
                annotator.annotate(chunk, keep_tags, confidence)
                if annotator
                else _tagged(tagger, chunk, keep_tags, confidence)
            )
        except PrgraphError:
            if keep_tags:
                _blame_sentence(tagger, chunk)
            raise
        yield from tagged


def _tagged(
    tagger: "TrainedTagger", chunk: list[Sentence], keep_tags: bool, confidence: bool
) -> list[Sentence]:
    words, copies = [sentence.tokens for sentence in chunk], []
    if not (keep_tags or confidence):
        return [with_tags(*pair, False) for pair in zip(chunk, tagger.predict(words), strict=True)]
    results = tagger.tag(words, [sentence.tags for sentence in chunk] if keep_tags else None)
    for sentence, result in zip(chunk, results, strict=True):
        copies.append(tagged := with_tags(sentence, result.tags, keep_tags))
        if confidence:
            tagged.confidences, tagged.confidence = result.confidences, result.confidence
    return copies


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


def _blame_sentence(tagger: "TrainedTagger", chunk: list[Sentence]) -> None:
    """The tagger knows nothing of lines, so find the sentence whose own tags it cannot keep."""
    for sentence in chunk:
        try:
            tagger.tag([sentence.tokens], known=[sentence.tags])
        except PrgraphError as error:
            raise error_at(sentence.file, sentence.line, str(error)) from error
