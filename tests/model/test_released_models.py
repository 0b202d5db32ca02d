"""Models that earlier releases wrote still open, and give the probabilities that they gave then.

Never write the files in `models/` again. A new format version adds its own.
"""

import json
from pathlib import Path

import pytest

from prgraph import Tagger

MODELS = Path(__file__).parents[1] / "models"
RECORDED = json.loads((MODELS / "version1.json").read_text())


@pytest.mark.parametrize("method", ["joint", "joint_plus"])
def test_a_version_1_model_tags_as_it_did(method):
    tagger = Tagger.load(MODELS / f"version1_{method}.model")
    found = [token for sentence in tagger.predict_marginals(RECORDED["sentences"]) for token in sentence]
    assert found == [pytest.approx(token, abs=1e-3) for token in RECORDED["marginals"][method]]
    assert (tagger.method, tagger.metadata_) == (method, {"language": "en"})
    assert "miller" in tagger.labelled_words_
