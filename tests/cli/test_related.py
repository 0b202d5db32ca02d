import json
from pathlib import Path

import treebank
from command_runner import assert_refused, write

RAW = ["--unlabelled", "raw.txt", "--tokenize"]


def write_files():
    Path("private").mkdir()
    write("private/cousin.conllu", treebank.conllu(60, 1).replace("ba", "va"))
    write("raw.txt", treebank.running_text(treebank.conllu(60, 2)).replace("del", "de el"))
    write("own.conllu", treebank.conllu(4, 3))
    write("gold.conllu", treebank.conllu(30, 4))
    return ["--related", "private/cousin.conllu"]


def test_a_relative_alone_trains_a_model_that_names_it(run):
    trained = run("train", *write_files(), *RAW, "-o", "model")
    assert "UPOS: trusted, as there are too few labels" in trained.out
    assert json.loads(run("eval", "model", "gold.conllu", "--json").out)["accuracy"] > 0.9
    assert "Related:    cousin.conllu, 60 sentences" in run("info", "model").out


def test_the_command_says_what_the_relative_was_worth_to_each_column(run):
    out = run("train", "own.conllu", *write_files(), *RAW, "--predict", "all", "-o", "model").out
    assert "Columns:    UPOS LEMMA XPOS FEATS HEAD DEPREL" in out
    assert [line.split(":")[0].strip() for line in out.splitlines() if "of your labels" in line] == [
        "UPOS",
        "FEATS",
        "HEAD",
    ]


def test_what_a_relative_cannot_do_is_refused(run):
    related = write_files()
    assert_refused(run("train", *related, "-o", "model"), "give some raw text")
    assert_refused(run("train", "--related", "raw.txt", *RAW, "-o", "model"), "takes a tagged treebank")
    assert_refused(run("train", *related, *RAW, "--predict", "lemma", "-o", "model"), "a value in LEMMA")
    assert_refused(run("train", *related, *RAW, "-o", related[1]), "cousin.conllu")
    assert not Path("model").exists()
