"""All that related treebanks say about one text, before any label of the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from prgraph.base.progress import report, reported
from prgraph.base.settings import Settings
from prgraph.data.corpus import Corpus
from prgraph.formats.sentence import Sentence
from prgraph.related.teacher import distilled, opinions
from prgraph.related.translation import Lexis, Translator
from prgraph.related.treebanks import Related, record, spread
from prgraph.tagging import training
from prgraph.tagging.borrowing import Teacher
from prgraph.tagging.model.weights import Model
from prgraph.tagging.rules import Lexicon, normalised_lexicon, repair_bio
from prgraph.tagging.seeds import seeded

MOST_TOKENS = 100_000
_LEAST_LIKENESS = 0.5
"""Of a file, beside that of the file that is most like the text."""
_ROUNDS = 2


def _corpus(sentences: Sequence[Sentence], tagset: Sequence[str] | None = None) -> Corpus:
    tags = repair_bio([each.tags for each in sentences])
    return Corpus.from_sentences([each.tokens for each in sentences], tags, tagset)


class HeadStart(NamedTuple):
    sentences: list[Sentence]
    """The relatives', in the words of the text."""
    files: list[dict[str, Any]]
    """A record of each that gave some."""
    teacher: Teacher

    @classmethod
    def of(cls, related: Related, prepared: training.Prepared, settings: Settings) -> Self:
        """The teacher has the features that a fit with these settings will have."""
        report("relative", 0, _ROUNDS)
        text, lexis = prepared.corpus, Lexis(prepared.corpus)
        likeness = {
            file: Translator(_corpus(spread(own, MOST_TOKENS)), lexis).likeness
            if len(related.files) > 1
            else 1
            for file, own in related.files.items()
        }
        used = [file for file in likeness if likeness[file] >= _LEAST_LIKENESS * max(likeness.values())]
        # Each file may be in a language of its own.
        parts = [spread(related.files[file], MOST_TOKENS // len(used)) for file in used]
        sentences = list(chain(*parts))
        tagset, marginals = _corpus(sentences).tagset, None
        translators = [Translator(_corpus(part, tagset), lexis) for part in parts]
        for _ in reported("relative", range(_ROUNDS)):  # Guessed tags tell cognates from chance likenesses.
            rows = chain.from_iterable(translate(marginals) for translate in translators)
            sentences = [replace(each, tokens=words) for each, words in zip(sentences, rows, strict=True)]
            marginals = opinions(_corpus(sentences, tagset), text, settings.seed)
        assert isinstance(marginals, np.ndarray)
        own = replace(settings, recipe="crf", punctuation_tag="none")
        teacher = distilled(marginals, training.task_of(prepared, replace(text, tagset=tagset), own))
        return cls(sentences, [record(file, related.files[file]) for file in used], teacher)


class Loan(NamedTuple):
    """What one fit takes of a head start."""

    labelled: Corpus
    """The text with the user's tags, and a tag set that may have gained some."""
    prior: Model | None = None
    translated: Sequence[Sentence] = ()
    record: Mapping[str, Any] = {}

    @classmethod
    def of(
        cls,
        related: Related,
        prepared: training.Prepared,
        text: Corpus,
        settings: Settings,
        lexicon: Lexicon | None,
    ) -> Self:
        sentences, files, teacher = HeadStart.of(related, prepared, settings)
        listed, lendable = set(chain(*normalised_lexicon(lexicon or {}).values())), related.lendable
        if len(listed.difference(teacher.model.rules.tagset)) > len(listed) / 2:
            lendable = frozenset()  # The lexicon shows another tag set.
        widened = teacher.widened(text, listed, lendable)
        # A lexicon's words are the same in every fold, so they could not judge it.
        worth = teacher.worth(training.task_of(prepared, widened, replace(settings, recipe="crf"), lexicon))
        if lexicon and not listed <= {*text.tagset, *teacher.model.rules.tagset}:
            widened = teacher.widened(seeded(text, lexicon), widened.tagset, ())
        record = {"files": files, "worth": {"upos": worth._asdict()}}
        if not worth.trust:
            return cls(text, None, sentences, record)
        return cls(widened, teacher.mean(widened, worth.trust), sentences, record)
