"""The component that gives each word a head and a relation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from prgraph.base.limits import MAX_PARSED_WORDS
from prgraph.base.stored import Stored, nested, numbered, part
from prgraph.data.corpus import Corpus, Tags
from prgraph.formats.messages import error_at
from prgraph.formats.sentence import Sentence
from prgraph.formats.trees import ANY_RELATION, TREE_COLUMNS, refuse_half_a_tree
from prgraph.formats.writing import with_filled
from prgraph.learning.lesson import Lesson
from prgraph.parsing.decoding import HeadCalibration
from prgraph.parsing.examples import Trees, borrowed_examples, examples_of, in_pieces, relations_of
from prgraph.parsing.passes import FirstPass, SecondPass
from prgraph.parsing.teaching import Taught, taught
from prgraph.parsing.words import WordReader, Words


@dataclass(frozen=True, eq=False)
class Parser:
    tagset: Sequence[str]
    uses_feats: bool
    relations: list[str]
    reader: WordReader
    passes: Taught

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        borrowed = lesson.borrowed if lesson.borrowed and any(lesson.borrowed.known["head"]) else None
        both = [each.known for each in (lesson, borrowed) if each]
        reader, (relations, (is_possible, with_theirs)) = WordReader.of(lesson), relations_of(both[:1], both)
        examples = examples_of(lesson, reader, relations, lesson.parsing.raw_tokens)
        theirs = (borrowed_examples(borrowed, reader, relations), with_theirs) if borrowed else None
        models, worth = taught(examples, relations, is_possible, lesson.parsing.graph_strength, theirs)
        if borrowed:
            borrowed.worth["head"] = worth
        return cls(lesson.text.tagset, "feats" in lesson.known, relations, reader, models)

    def predict(
        self, sentences: Sequence[Sentence], known: Mapping[str, Tags], confidence: bool
    ) -> list[Sentence]:
        tags = [sentence.tag_cells()[0] for sentence in sentences]
        corpus = Corpus.from_sentences([sentence.tokens for sentence in sentences], tags, self.tagset)
        gaps = [None] * len(corpus.tokens)
        heads, relations = ([*chain(*filter(None, known.get(name, [gaps])))] for name in TREE_COLUMNS)
        for sentence, own in zip(sentences, corpus.split(heads), strict=True):
            refuse_half_a_tree(sentence)
            if len(own) > MAX_PARSED_WORDS and any(own) and not all(own):
                cause = f"a tree of over {MAX_PARSED_WORDS} words cannot be completed; split the sentence"
                raise error_at(sentence.file, sentence.line, cause)
        given, pieces = Trees.of(corpus, heads, relations, self.relations), in_pieces(corpus)
        feats = [*chain(*(sentence.columns["feats"] for sentence in sentences))] if self.uses_feats else None
        found, confidences = self._parsed(self.reader(pieces, feats), given.within(pieces))
        numbers, names = self._joined(corpus, found, given)
        is_certain = (given.heads >= 0) | (corpus.lengths[corpus.sentence_of_token] == 1)
        confidences = np.where(is_certain, 1, confidences * (names != ""))
        relations = [old or new or ANY_RELATION for old, new in zip(relations, names.tolist(), strict=True)]
        filled = {"head": corpus.split(list(map(str, numbers.tolist()))), "deprel": corpus.split(relations)}
        copies = with_filled(sentences if known else list(map(_without_enhanced, sentences)), filled, known)
        for copy, own in zip(copies, corpus.split(confidences.tolist()), strict=True):
            copy.head_confidences = own if confidence else None
        return copies

    def _parsed(self, words: Words, given: Trees) -> tuple[Trees, np.ndarray]:
        if not len(given.heads):
            return given, np.zeros(0)
        found, chances = self.passes.parse(words, given, self.relations)
        return found, self.passes.calibration(chances)

    def _joined(self, corpus: Corpus, found: Trees, given: Trees) -> tuple[np.ndarray, np.ndarray]:
        """HEAD and DEPREL. The roots of a sentence's later pieces hang from its first, with no relation."""
        places, sentence = np.arange(len(corpus.tokens)), corpus.sentence_of_token
        roots = np.flatnonzero(found.heads == places)
        heads = found.heads.copy()
        heads[roots] = roots[np.searchsorted(sentence[roots], sentence[roots])]
        heads = np.where(given.heads < 0, heads, given.heads)
        names = np.array(["", *self.relations], object)[found.relations * (heads == found.heads)]
        return np.where(heads == places, 0, heads - corpus.offsets[sentence] + 1), names

    def stored(self) -> Stored:
        first, second, calibration = self.passes
        header = {"relations": self.relations, "calibration": list(calibration)}
        return nested(header, words=self.reader.stored(), first=first.stored(), second=second.stored())

    @classmethod
    def restored(cls, stored: Stored, columns: Sequence[str], tagset: Sequence[str]) -> Self:
        relations, reader = (
            list(numbered(stored.header["relations"])),
            WordReader.restored(part(stored, "words")),
        )
        first = FirstPass.restored(part(stored, "first"), len(reader.kinds))
        second = SecondPass.restored(part(stored, "second"), len(relations) + 1)
        line = HeadCalibration(*np.asarray_chkfinite(stored.header["calibration"], float).tolist())
        parser = cls(tagset, False, relations, reader, Taught(first, second, line))
        parser.predict([Sentence(["a"], [tagset[0]])], {}, False)  # Weights of the wrong size fail here.
        return replace(parser, uses_feats="feats" in columns)


def _without_enhanced(sentence: Sentence) -> Sentence:
    """DEPS and the empty nodes belong to the tree that is replaced."""
    if "deps" not in sentence.columns:
        return sentence
    columns = {name: values for name, values in sentence.columns.items() if name != "deps"}
    ranges = [(place, row) for place, row in sentence.other_rows if "." not in row[0]]
    return replace(sentence, columns=columns, other_rows=ranges, skipped={*sentence.skipped, "DEPS"})
