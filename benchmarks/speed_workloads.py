"""The corpora and the fits that several measures of speed.py share. Each is made on first use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from speed_timing import Timing, isolated_fit, timed_fit

from prgraph.api.tagger import Tagger
from prgraph.base.settings import Settings
from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.study.datasets.obtain import obtain
from prgraph.study.datasets.readers import read_dataset, read_penn
from prgraph.study.samples import Split
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.methods.task import Fit

LABELLED = 100
_SMOKE_SENTENCES = 120
_SMOKE_LABELLED = 10
# The low limit makes even a small graph take the pruned search.
_SMOKE_SETTINGS = {"max_iter": 2, "e_steps": 2, "exact_up_to": 1000}


@dataclass(eq=False)
class Workloads:
    folder: Path
    mirror: Path | None
    smoke: bool
    _corpora: dict[str, Corpus] = field(default_factory=dict)

    def gold(self, name: str) -> Corpus:
        """A language's corpus, or "penn" for English with its original tags."""
        if name not in self._corpora:
            language = "en" if name == "penn" else name
            files = self.folder / language
            obtain(language, files, self.mirror)
            corpus = read_penn(files) if name == "penn" else read_dataset(language, files)
            self._corpora[name] = first(corpus, _SMOKE_SENTENCES) if self.smoke else corpus
        return self._corpora[name]

    def sampled(self, gold: Corpus) -> Corpus:
        """Hide all tags but a sample's. The tag set stays whole, since the time depends on its size."""
        sample = Split(gold, seed=0).sample(_SMOKE_LABELLED if self.smoke else LABELLED, 0)
        return replace(gold, tags=np.where(np.isin(gold.sentence_of_token, sample), gold.tags, NO_TAG))

    def error(self, gold: Corpus, tags: np.ndarray) -> float:
        """In percent, on the tokens outside the sample."""
        return 100 * float(np.mean((tags != gold.tags)[self.sampled(gold).tags == NO_TAG]))

    def settings(self, method: str, **changes: object) -> Settings:
        return method_settings(method, {**(_SMOKE_SETTINGS if self.smoke else {}), **changes})

    @cached_property
    def english_joint(self) -> tuple[Fit, Timing]:
        return timed_fit(self.sampled(self.gold("en")), self.settings("joint", order=2))

    def taught(self, language: str) -> Corpus:
        """What taggers learn from. All but English keep their second half as new text."""
        gold = self.gold(language)
        return gold if language == "en" else first(gold, len(gold) // 2)

    def default_model(self, language: str) -> Path:
        """The default method's, from a sample's tags and the rest of that text."""
        if not (path := self.folder / f"{language}.model").exists():
            sample = self.sampled(self.taught(language))
            Tagger().fit(sample.sentences(), sample.tag_names()).save(path)
        return path

    @cached_property
    def spanish_joint(self) -> Timing:
        return isolated_fit(self.sampled(self.gold("es")), self.settings("joint"))


def first(corpus: Corpus, sentences: int) -> Corpus:
    return corpus.select(np.arange(min(sentences, len(corpus))))
