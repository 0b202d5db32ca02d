import io
import json
from pathlib import Path

import pytest
import treebank
from command_runner import assert_refused, write
from udtools import udeval
from udtools.validator import Validator

from prgraph.cli import main

LABELLED, GOLD = treebank.conllu(12, 1), treebank.conllu(60, 3)
QUICK = ["--method", "crf", "--predict", "all"]


@pytest.fixture(scope="module")
def columns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("columns")
    labelled, raw = write(folder / "a.conllu", LABELLED), treebank.running_text(treebank.conllu(50, 2))
    arguments = [
        labelled,
        "--unlabelled",
        write(folder / "raw.txt", raw),
        "--tokenize",
        "-o",
        folder / "model",
    ]
    main(["train", *map(str, arguments), *QUICK])
    return folder / "model"


def test_running_text_becomes_a_valid_treebank_with_the_same_text(run, columns):
    text = treebank.running_text(GOLD) + "Del, del.\n"
    result = run("tag", columns, write("new.txt", text), "--tokenize")
    assert result.err == "" and treebank.running_text(result.out) == text
    assert "1-2\tDel\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n1\tDe\tde\t" in result.out
    report = io.StringIO()
    Validator(lang="ud", level=2, output=report).validate_file_handle(io.StringIO(result.out))
    assert report.getvalue() == ""


@pytest.mark.parametrize("flags", [[], ["--tokenize"]])
def test_eval_agrees_with_the_official_scorer(run, columns, flags):
    odd = GOLD.replace("Tense=Past", "Tense=Fut").replace("\tlo\tPRON\tP", "\tla\tDET\tQ")
    odd = odd.replace("\tobl:arg", "\tobl").replace("\tobj", "\tiobj").replace("\t3\tpunct", "\t2\tpunct")
    gold = write("gold.conllu", odd)
    tagged = run("tag", columns, write("new.txt", treebank.running_text(GOLD)) if flags else gold, *flags).out
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(each), "", {}) for each in (odd, tagged)))
    ours = json.loads(run("eval", columns, gold, "--json", *flags).out)["columns"]
    for name, theirs in {
        "words": "Words",
        "uas": "UAS",
        "las": "LAS",
        "upos": "UPOS",
        "xpos": "XPOS",
        "ufeats": "UFeats",
        "lemma": "Lemmas",
    }.items():
        assert ours[name] == pytest.approx(official[theirs].f1)
    assert 0.5 < ours["feats"] < 1 and f"{ours['feats']:.2%}" in run("eval", columns, gold, *flags).out


def test_raw_text_is_split_before_training(run):
    raw = write("raw.txt", "del del del.\n")
    result = run("train", write("a.conllu", LABELLED), "--unlabelled", raw, "--tokenize", "-o", "m", *QUICK)
    assert "1 sentence, 7 tokens" in result.out


def test_keep_tags_keeps_every_column_and_fills_a_blank_one(run, columns):
    assert run("tag", columns, write("gold.conllu", GOLD), "--keep-tags").out == GOLD
    rows = [line.split("\t") for line in LABELLED.split("\n")]
    blank = "\n".join("\t".join([*row[:5], "_", *row[6:]] if row[1:] else row) for row in rows)
    assert run("tag", columns, write("blank.conllu", blank), "--keep-tags").out.count(
        "Case="
    ) == LABELLED.count("Case=")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_other_formats_carry_the_columns_there_and_back(run, columns, name):
    gold = write("a.conllu", LABELLED)
    assert "multiword ranges" in run("tag", columns, gold, "--keep-tags", "-o", name).err
    from_copy, from_gold = (json.loads(run("eval", columns, each, "--json").out) for each in (name, gold))
    assert from_copy["columns"] == from_gold["columns"]
    assert run("train", name, "-o", "m", *QUICK).status == 0


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_convert_carries_the_columns_through_a_sheet(run, name):
    def words(text):
        return [line.split("\t")[1:6] for line in text.splitlines() if line.split("\t")[0].isdigit()]

    assert "LEMMA" not in run("convert", write("a.conllu", LABELLED), "-o", name).err
    back = run("convert", name, "--to", "conllu")
    assert (words(back.out), back.err) == (words(LABELLED), "")


def test_a_column_that_the_gold_file_lacks_is_not_scored(run, columns):
    run("convert", write("a.conllu", LABELLED), "-o", "tags.tsv")
    assert set(json.loads(run("eval", columns, "tags.tsv", "--json").out)["columns"]) == {"words", "upos"}
    assert "LEMMA" not in run("eval", columns, "tags.tsv").out


def test_a_file_as_windows_saves_it_with_unsorted_features_gives_the_same_model(run):
    untidy = LABELLED.replace("Gender=Fem|Number=Sing", "Number=Sing|Gender=Fem").replace("\n", "\r\n")
    for name, text in {"clean": LABELLED, "untidy": "\ufeff" + untidy}.items():
        run("train", write(f"{name}.conllu", text), "-o", name, *QUICK)
    assert Path("clean").read_bytes() == Path("untidy").read_bytes()


def test_what_cannot_work_is_refused(run, columns, model):
    good, bad = write("a.conllu", LABELLED), write("b.conllu", LABELLED.replace("Case=Nom", "nominative", 1))
    lemmas = write("c.conllu", "1\tel\tmine" + "\t_" * 7 + "\n")
    for arguments, message in [
        (["train", good, "-o", "m", "--predict", "upos,deps"], "'deps' is not a column"),
        (["train", good, "-o", "m", "--column", "xpos", *QUICK], "leave out --column"),
        (["train", bad, "-o", "m", *QUICK], "b.conllu, line 4: 'nominative' is not a feature"),
        (
            ["train", write("d.tsv", "a\tDET\ncat\tNOUN\n"), "-o", "m", "--predict", "lemma"],
            "d.tsv: no tagged",
        ),
        (["tag", columns, good, "--column", "xpos"], "leave out --column"),
        (["tag", columns, lemmas, "-o", lemmas], "add --keep-tags"),
        (["eval", model, good, "--tokenize"], "trained with --predict"),
    ]:
        assert_refused(run(*arguments), message)


def test_each_format_holds_the_heads_with_their_confidence_and_a_second_run_drops_it(run, columns):
    text = write("new.txt", treebank.running_text(GOLD))
    parsed = run("tag", columns, text, "--tokenize", "--confidence").out
    assert (
        parsed.count("HeadConfidence=") == parsed.count("\tConfidence=") + parsed.count("|Confidence=") > 400
    )
    assert "Confidence" not in run("tag", columns, write("parsed.conllu", parsed)).out
    for kind in "tsv", "csv", "jsonl":
        first = run("tag", columns, text, "--tokenize", "--confidence", "--to", kind).out.splitlines()[0]
        assert all(name in first for name in ("head", "deprel", "head_confidence"))


def test_all_takes_the_columns_that_the_file_has(run):
    rows = [line.split("\t") for line in LABELLED.split("\n")]
    lemmas_only = "\n".join("\t".join(row[:4] + ["_"] * 5 + row[9:] if row[1:] else row) for row in rows)
    assert "Columns:    UPOS LEMMA\n" in run("train", write("a.conllu", lemmas_only), *QUICK, "-o", "m").out
    assert_refused(
        run("train", "a.conllu", "--predict", "head", "-o", "m"), "no tagged word has a value in HEAD"
    )


RECORD = {"tokens": ["el", "lo", "."], "tags": ["DET", "PRON", "PUNCT"], "deprel": ["det", "root", "punct"]}
SHEET = "sentence,ID,token,tag,head,deprel\n1,1,el,DET,2.0,det\n1,{},lo,PRON,0,root\n"


def test_heads_may_be_numbers_and_as_a_spreadsheet_saves_them(run, columns):
    numbers = write("a.jsonl", json.dumps(RECORD | {"head": [3, 0, 2]}))
    assert json.loads(run("tag", columns, numbers, "--keep-tags", "--to", "jsonl").out)["head"] == [
        "3",
        "0",
        "2",
    ]
    assert "\t2\tdet\t" in run("tag", columns, write("a.csv", SHEET.format(2)), "--keep-tags").out
    assert "\t2\tdet\t" in run("convert", "a.csv", "--to", "conllu").out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", json.dumps(RECORD | {"head": [2, 0]}), "head should be a list with a string for each"),
        ("a.jsonl", json.dumps(RECORD), "deprel is a tree's only beside head"),
        (
            "a.csv",
            "sentence,token,tag,HEAD\n1,el,DET,2\n1,lo,PRON,0\n",
            "head is a tree's only beside deprel",
        ),
        ("a.csv", SHEET.format(3), "line 3: word 3 stands where word 2 should"),
        (
            "a.conllu",
            LABELLED.replace("\tdel" + "\t_" * 6, "\tdel\t_\t_\t_\t_\t3\tobl", 1),
            "give them to its words",
        ),
    ],
)
def test_a_tree_that_could_be_misread_is_refused(run, columns, name, content, message):
    assert_refused(run("tag", columns, write(name, content), "--keep-tags"), message)


def test_a_tree_passes_through_a_sheet_and_a_new_one_replaces_the_enhanced_graph(run, columns):
    def trees(text):
        return [line.split("\t")[6:8] for line in text.splitlines() if line.split("\t")[0].isdigit()]

    run("convert", write("a.conllu", LABELLED), "-o", "a.csv")
    assert trees(run("convert", "a.csv", "--to", "conllu").out) == trees(LABELLED)
    enhanced = write("b.conllu", LABELLED.replace("root\t_", "root\t0:root"))
    result = run("tag", columns, enhanced)
    assert "0:root" not in result.out and "DEPS" in result.err
    assert "0:root" in run("tag", columns, enhanced, "--keep-tags").out


def test_slips_in_relations_are_mended_named_or_refused(run):
    def train(text):
        return run("train", write("a.conllu", text), "--method", "crf", "--predict", "head", "-o", "m")

    train(LABELLED)
    clean = Path("m").read_bytes()
    train(LABELLED.replace("\troot", "\tROOT", 1).replace("\tdet", "\tDet", 2))
    assert Path("m").read_bytes() == clean
    assert (
        "line 4: 'nsbuj' and 'nsubj' count as different" in train(LABELLED.replace("nsubj", "nsbuj", 1)).err
    )
    assert_refused(train(LABELLED.replace("\troot", "\tobj", 1)), "HEAD is 0, so the relation should be root")
