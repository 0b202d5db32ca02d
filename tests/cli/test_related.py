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
    assert "takes a tagged treebank" in run("train", "--related", "raw.txt", *RAW, "-o", "model").err
    assert_refused(run("train", *related, *RAW, "--predict", "lemma", "-o", "model"), "a value in LEMMA")
    assert_refused(run("train", *related, *RAW, "-o", related[1]), "cousin.conllu")
    assert not Path("model").exists()


def test_a_project_keeps_its_relative_and_so_has_tags_and_trees_before_any_answer(run):
    related = write_files()
    made = run("label", "a.project", "--text", "raw.txt", "--tokenize", "--tags", "upos", *related)
    assert "60 related sentences" in made.out
    Path(related[1]).unlink()
    assert run("export", "a.project", "-o", "out.conllu").status == 0
    rows = [line.split("\t") for line in Path("out.conllu").read_text().splitlines() if "\tde\t" in line]
    assert {row[3] for row in rows} == {"ADP"}
    assert all("MachineTag" in row[9] for row in rows)
    assert run("export", "a.project", "-o", "a.model").status == 0
    assert json.loads(run("eval", "a.model", "gold.conllu", "--json").out)["columns"]["las"] > 0.8
    run("ask", "a.project", "--sentences", "-n", "1", "-o", "sheet.csv")
    assert ',"nsubj",' in Path("sheet.csv").read_text()
    assert b"private" not in Path("a.project").read_bytes()
    run("label", "a.project", "--unaided")
    assert "no machine tags" in run("export", "a.project", "--to", "conllu").err


def test_a_project_with_other_tags_is_told_to_wait_for_suggestions_and_gets_no_blind_ones(run):
    made = run("label", "a.project", *write_files(), "--text", "raw.txt", "--tags", "N,V,other")
    assert "suggestions will follow your first answers" in made.err
    assert "no machine tags" in run("export", "a.project", "--to", "conllu").err
