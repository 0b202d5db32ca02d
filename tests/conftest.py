"""The Hypothesis profile, and the generated text that several test files share."""

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from prgraph.data.corpus import Corpus
from prgraph.study.datasets.toy import generate

# A kernel's first call compiles it, so no deadline can hold.
settings.register_profile(
    "quick", derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def toy_corpus():
    """Makes a corpus of generated sentences, in which only the first `labelled` keep their tags."""

    def make(sentences, labelled=None):
        tagged = generate(0, sentences)
        words, tags = ([[pair[side] for pair in sentence] for sentence in tagged] for side in (0, 1))
        corpus = Corpus.from_sentences(words, tags)
        return corpus if labelled is None else corpus.keep_tags(np.arange(labelled))

    return make


@pytest.fixture(scope="session", autouse=True)
def own_settings_folder(tmp_path_factory):
    """The commands may keep their outputs' seals there, and keep the page's secret."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        yield
