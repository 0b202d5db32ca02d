"""What the commands do with their files: nothing is lost, and advice can be followed."""

import gzip
import json
import sys
from pathlib import Path

import pytest
from command_runner import QUICK, RAW, TAGGED, assert_refused, write

from prgraph import Tagger, read_sentences

TREEBANK = "# sent_id = a\n# text = Hens\n1\tHens\then\tNOUN\t_\t_\t0\troot\t_\t_\n\n"


def tokens(result):
    assert result.status == 0, result.err
    return [line.split("\t")[0] for line in result.out.splitlines() if line]


@pytest.fixture
def piped(run, monkeypatch):
    def piped(content, *arguments):
        with Path(write("piped", content)).open() as stream:
            monkeypatch.setattr(sys, "stdin", stream)
            return run(*arguments)

    return piped


def test_tokenize_means_running_text(piped):
    result = piped("We watch TV\nIt is TV\n", "convert", "-", "--tokenize")
    assert (tokens(result), result.err) == (["We", "watch", "TV", "It", "is", "TV"], "")
    assert "--format text overrides it" in piped("We watch TV\nIt is TV\n", "convert", "-").err
    assert piped("Hens\tNOUN\npeck\tVERB\n", "convert", "-") == (0, "Hens\tNOUN\npeck\tVERB\n\n", "")


@pytest.mark.parametrize(
    ("name", "content", "to"),
    [
        ("a.conllu", TREEBANK, "tsv"),
        ("a.tsv", "# recorded in May\nHens\tNOUN\n", "tsv"),
        ("a.csv", "Field notes\nsentence,token\n1,Hens\n", "csv"),
    ],
)
def test_converting_in_place_loses_nothing(run, name, content, to):
    assert_refused(run("convert", write(name, content), "--to", to, "-o", name), "would replace this file")
    assert Path(name).read_text() == content


def test_converting_in_place_with_no_loss(run):
    assert run("convert", write("a.conllu", TREEBANK.replace("\n", "\r\n")), "-o", "a.conllu") == (0, "", "")
    assert Path("a.conllu").read_bytes() == TREEBANK.encode()


def test_advice_can_be_followed(run, model):
    columns, text = write("a.conllu", "Hens\tNOUN\n"), write("a.txt", "It rained, so we left.\n")
    assert_refused(run("train", columns, "-o", "m"), "add --format tsv")
    assert_refused(run("train", TAGGED, "--unlabelled", columns, "-o", "m"), "add --unlabelled-format tsv")
    assert "add --tokenize" in run("convert", text).err
    assert "--tokenize" not in run("eval", model, text).err
    assert "--tokenize" not in run("train", text, "--tokenize", "-o", "m").err
    endless = run("convert", write("b.txt", "word " * 10_001), "--tokenize")
    assert (endless.status, "--tokenize" in endless.err) == (1, False)


def test_chosen_columns_are_for_files_of_the_labelled_kind(run):
    labelled, same_kind = write("a.tsv", "NOUN\tHens\nVERB\tpeck\n"), write("b.tsv", "_\tCows\n")
    raw = ["--unlabelled", same_kind, "--unlabelled", write("c.txt", "Rain falls")]
    result = run("train", labelled, *raw, "--token-column", 2, "--tag-column", 1, "-o", "m", *QUICK)
    assert "Unlabelled: 2 sentences, 3 tokens\nTags:       2 (NOUN VERB)" in result.out


def test_a_model_splits_text_as_its_labelled_sentences_do(run):
    labelled, text = write("a.tsv", "U.S.\tPROPN\nwon\tVERB\n"), write("a.txt", "U.S. Navy won; Ναι")
    result = run("train", labelled, "--unlabelled", text, "--tokenize", "--language", "el", "-o", "m", *QUICK)
    assert "Unlabelled: 2 sentences, 5 tokens" in result.out
    result = run("tag", "m", text, "--tokenize")
    assert (tokens(result), result.out.count("\n\n")) == (["U.S.", "Navy", "won", ";", "Ναι"], 2)


def test_retagging_drops_the_old_confidences(run, model):
    run("tag", model, RAW, "--confidence", "-o", "a.conllu")
    assert run("tag", model, "a.conllu").out == run("tag", model, RAW, "--to", "conllu").out


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.tsv.gz"])
def test_sheets_and_gzip_are_written_and_read(run, model, name):
    assert run("tag", model, RAW, "-o", name) == (0, "", "")
    assert run("convert", name).out == run("tag", model, RAW).out
    assert not name.endswith(".gz") or gzip.decompress(Path(name).read_bytes()).count(b"\nThe\t")


def test_machine_tags_are_neither_learnt_nor_scored(run, model):
    record = {"tokens": ["The", "river", "floods"], "tags": ["DET", "NOUN", "ODD"]}
    marked = write("a.jsonl", json.dumps(record | {"machine_tags": [None, None, "ODD"]}))
    assert run("train", marked, "-o", "m", *QUICK).status == 0
    assert Tagger.load("m").classes_ == ["DET", "NOUN"]
    assert json.loads(run("eval", model, marked, "--json").out)["tokens"] == 2
    assert json.loads(run("tag", model, marked, "--keep-tags").out)["machine_tags"] == [None, None, "VERB"]


@pytest.mark.parametrize("format", ["conllu", "tsv", "jsonl", "csv", "xlsx"])
def test_output_says_which_sentences_a_machine_tagged(run, model, format):
    partly = write("a.tsv", "Hens\tNOUN\npeck\tVERB\n\nCows\tNOUN\ngraze\t_\n")
    assert run("tag", model, partly, "--keep-tags", "-o", name := f"b.{format}") == (0, "", "")
    assert run("convert", name, "-o", "c.conllu") == (0, "", "")
    assert run("tag", model, "c.conllu", "--keep-tags", "-o", "d.conllu").status == 0
    for each in (name, "c.conllu", "d.conllu"):
        assert [(s.by_machine, all(s.tags)) for s in read_sentences(each)] == [(False, True), (True, True)]
    assert Path("d.conllu").read_text().count("by_machine") == 1


def test_plain_columns_have_the_mark_in_a_redirected_file_but_not_in_a_pipe(run, model, monkeypatch):
    text = write("a.txt", "The miller sells flour\n")
    piped = run("tag", model, text).out
    assert piped.split()[::2] == ["The", "miller", "sells", "flour"]
    with Path("b.tsv").open("w") as redirected:
        monkeypatch.setattr("sys.stdout", redirected)
        assert run("tag", model, text).status == 0
    assert Path("b.tsv").read_text() == "# by_machine = yes\n" + piped


@pytest.mark.parametrize("name", ["new.jsonl", "new.txt"])
def test_text_goes_in_and_spans_come_out(run, name):
    text, spans = "Mara saw Lake Umber.", [[0, 4, "PER"], [9, 19, "LOC"]]
    labelled = write("a.jsonl", (json.dumps({"text": text, "label": spans}) + "\n") * 5)
    assert run("train", labelled, "-o", "m", *QUICK).status == 0
    write(name, text if name == "new.txt" else json.dumps({"text": text}))
    assert run("tag", "m", name, "--tokenize", "--confidence", "-o", "out.jsonl") == (0, "", "")
    record = json.loads(Path("out.jsonl").read_text())
    assert (record["text"], [[s["start"], s["end"], s["label"]] for s in record["spans"]]) == (text, spans)
    assert all(0.3 < span["confidence"] <= 1 for span in record["spans"])
    assert run("eval", "m", "out.jsonl").status == 0


def test_too_long_a_text_for_a_workbook_is_refused_before_it_is_tagged(run, model, monkeypatch):
    monkeypatch.setattr("prgraph.formats.table_writer.MAX_SHEET_ROWS", 100)
    monkeypatch.delattr("prgraph.api.pipeline.Pipeline.annotate")
    assert_refused(run("tag", model, RAW, "-o", "a.xlsx"), "only 100 rows; write CSV")


def test_escape_codes_never_reach_the_terminal(run, model):
    gold = write("a\x1b[2J.tsv", "Hens\t\x1b[31mX\npeck\tVERB\n")
    for arguments in (["eval", model, gold], ["train", gold, "-o", "m", *QUICK], ["tag", gold, gold]):
        result = run(*arguments)
        assert "\x1b" not in result.out + result.err
        assert "\\x1b[" in result.out + result.err
