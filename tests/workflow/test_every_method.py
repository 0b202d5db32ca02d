"""Every method through the real workflow: hidden tags change nothing, and all ways in agree."""

import json
import random

import pytest
from workflow_runner import ROOT, Workdir, flat, tag_names, write_conllu

from prgraph import Corpus, Tagger
from prgraph.cli import main
from prgraph.study.datasets.toy import generate
from prgraph.tagging.methods.registry import METHODS, WORKFLOW_METHODS

SENTENCES = generate(7, 40)
# The encoder needs an extra, and differs from `joint_plus` only in a feature group.
# `joint_cv` has the settings of `joint`, and so shares its fit.
RUN = [name for name in WORKFLOW_METHODS if name not in ("joint_encoder", "joint_cv")]
VARIANTS = {"token_gp_crf": {"method": "gp_crf", "graph": "token", "vector_size": 8, "sigma": 2}}
SAMPLE = "own/inductive/8-0"


def run_on(sentences, folder):
    write_conllu(folder / "own.conllu", sentences)
    config = {"name": "own", "languages": ["own"], "corpora": {"own": {"files": ["own.conllu"]}}}
    config |= {"labelled": 8, "samples": 1, "settings": ["inductive"]}
    config |= {"methods": [*RUN, *VARIANTS], "parameters": VARIANTS}
    Workdir(ROOT, folder).run("results/own/tables/errors.csv", config=None, **config)
    return folder / "results/own"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_on(SENTENCES, tmp_path_factory.mktemp("honest"))


def test_scrambling_every_hidden_tag_changes_no_prediction(results, tmp_path):
    sample = Corpus.load(results / f"samples/{SAMPLE}.npz")
    labelled = [
        words for words, tags in zip(sample.sentences(), sample.tag_names(), strict=True) if any(tags)
    ]
    assert len(labelled) == 8
    # The new tag sorts among the others, so it shifts their numbers too.
    choices, rng = [*sample.tagset, "ADDED"], random.Random(0)
    scrambled = [
        pairs
        if [word for word, _ in pairs] in labelled
        else [(word, rng.choice(choices)) for word, _ in pairs]
        for pairs in SENTENCES
    ]
    other = run_on(scrambled, tmp_path)
    for method in [*RUN, *VARIANTS]:
        first, second = (folder / f"fits/{SAMPLE}/{method}.tags" for folder in (results, other))
        assert first.read_bytes() == second.read_bytes(), method
    assert (results / "tables/errors.csv").read_text() != (other / "tables/errors.csv").read_text()


@pytest.mark.parametrize("name", [*(name for name in RUN if name in METHODS), *VARIANTS])
def test_the_estimator_the_command_and_the_workflow_give_the_same_tags(results, tmp_path, name):
    sample, tags_file = Corpus.load(results / f"samples/{SAMPLE}.npz"), results / f"fits/{SAMPLE}/{name}.tags"
    held_out = Corpus.load(results / "texts/own/held_out.npz").sentences()
    tagger = Tagger(**VARIANTS.get(name, {"method": name})).fit(sample.sentences(), sample.tag_names())
    assert tag_names(tags_file) == flat(tagger.transduction_)
    assert tag_names(tags_file, "held_out") == flat(tagger.predict(held_out))
    if name in VARIANTS:
        return
    train, new, model, out = (tmp_path / file for file in ("train.jsonl", "new.jsonl", "model", "out.jsonl"))
    rows = zip(sample.sentences(), sample.tag_names(), strict=True)
    train.write_text("".join(json.dumps({"tokens": words, "tags": tags}) + "\n" for words, tags in rows))
    new.write_text("".join(json.dumps({"tokens": words}) + "\n" for words in held_out))
    main(["train", str(train), "--method", name, "-o", str(model)])
    main(["tag", str(model), str(new), "-o", str(out)])
    assert [json.loads(line)["tags"] for line in out.read_text().splitlines()] == tagger.predict(held_out)
    assert Tagger.load(model).tag(held_out) == tagger.tag(held_out)
