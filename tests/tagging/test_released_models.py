"""Models that earlier releases wrote still open, and give the probabilities that they gave then.

Never write the files in `models/` again. A new format version adds its own.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from prgraph import Annotator, Tagger

MODELS = Path(__file__).parents[1] / "models"
RECORDED = json.loads((MODELS / "version1.json").read_text())


@pytest.mark.parametrize("method", ["joint", "joint_plus"])
def test_a_version_1_model_tags_as_it_did(method):
    tagger = Tagger.load(MODELS / f"version1_{method}.model")
    found = [token for sentence in tagger.predict_marginals(RECORDED["sentences"]) for token in sentence]
    assert found == [pytest.approx(token, abs=1e-3) for token in RECORDED["marginals"][method]]
    assert (tagger.method, tagger.metadata_) == (method, {"language": "en"})
    assert "miller" in tagger.labelled_words_


def test_version_2_models_tag_as_they_did():
    recorded = json.loads((MODELS / "version2.json").read_text())
    words, arrays = (Tagger.load(MODELS / f"version2_{name}.model") for name in ("joint_plus", "arrays"))
    assert words.predict(recorded["sentences"]) == recorded["tags"]
    found = [each.confidences for each in words.tag(recorded["sentences"]) + arrays.tag([np.eye(2)])]
    assert found == [pytest.approx(each, abs=1e-3) for each in recorded["confidences"] + recorded["arrays"]]
    annotated = Annotator.load(MODELS / "version2_columns.model").annotate(recorded["text"])
    assert [[each.tokens, each.tags, each.columns] for each in annotated] == recorded["annotated"]
