"""A model that an earlier release wrote, with every kind of edit, knows its features by their names."""

import json
from pathlib import Path

from prgraph import Annotator, Sentence
from prgraph.morphology.lemmas import Lemmatiser

MODEL = Path(__file__).parents[1] / "models" / "version3_edits.model"


def test_it_gives_the_columns_that_it_gave():
    recorded = json.loads(MODEL.with_suffix(".json").read_text("utf-8"))
    found = Annotator.load(MODEL).annotate([Sentence(words, tags) for words, tags, _ in recorded], keep=True)
    assert [each.columns for each in found] == [columns for _, _, columns in recorded]


def test_its_lemmas_teach_the_features_that_they_taught():
    columns = Annotator.load(MODEL)._current().later["models"]
    old = columns.lemma.stored().header
    new = Lemmatiser.fit(columns.lemma._labelled, [], columns.words)[0].stored().header
    for ranker in ("first", "case"):
        assert set(new[ranker]["features"]) == set(old[ranker]["features"])
    # The second ranker also names what its shortlists happened to hold.
    quoted = {name for name in old["second"]["features"] if name.startswith(("Case=", "Number="))}
    right = [f"Number=Plur end Change(depth=0, removed={end!r}, added='')" for end in ("\u200cها", "s")]
    assert set(right) <= quoted & set(new["second"]["features"])
