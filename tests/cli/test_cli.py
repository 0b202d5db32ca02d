"""The command, run as a user runs it."""

import json
from importlib.metadata import version
from pathlib import Path

import conllu
import pytest
from command_runner import QUICK, RAW, TAGGED, assert_refused, write

from prgraph.api import pipeline
from prgraph.tagging.model.predictor import Predictor


def records(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_version(run):
    assert run("--version") == (0, f"prgraph {version('prgraph')}\n", "")


def test_tag_new_running_text(run, model):
    text = write("new.txt", "The miller sells flour. We crossed the field.")
    assert [record["tags"] for record in records(run("tag", model, text, "--tokenize", "--to", "jsonl"))] == [
        ["DET", "NOUN", "VERB", "NOUN", "PUNCT"],
        ["PRON", "VERB", "DET", "NOUN", "PUNCT"],
    ]


def test_summary_and_cross_validation(run):
    partly = write("partly.tsv", "Alas\tINTJ\nrain\t_\n\nHail\t_\n")
    lexicon = write("words.txt", "Alas INTJ\n")  # One fold has no INTJ.
    result = run("train", TAGGED, partly, "-o", "m", "--lexicon", lexicon, "--cross-validate", *QUICK)
    assert (result.status, result.err) == (0, "")
    assert "Labelled:   26 sentences" in result.out
    assert "1 without a tag\nUnlabelled: 1 sentence, 1 token\n" in result.out
    estimate = float(result.out.split("Cross-validated accuracy: ")[1].split("%")[0])
    assert 50 < estimate < 97  # Scoring the training sentences would give 100.


def test_tags_in_unlabelled_files_are_ignored(run):
    for name, tag in (("with", "WRONG"), ("without", "_")):
        raw = write(f"{name}.tsv", f"The\t{tag}\nmill\t{tag}\nturns\t{tag}\n")
        assert run("train", TAGGED, "--unlabelled", raw, "-o", name, "--method", "self_training").status == 0
    assert Path("with").read_bytes() == Path("without").read_bytes()


def test_the_model_remembers_its_column(run):
    run("convert", TAGGED, "--column", "xpos", "-o", "x.conllu")
    assert_refused(run("train", "x.conllu", "-o", "m"), "--column xpos")
    run("train", "x.conllu", "--column", "xpos", "-o", "m", *QUICK)
    assert run("tag", "m", "x.conllu").out.replace("# by_machine = yes\n", "") == Path("x.conllu").read_text()
    assert json.loads(run("eval", "m", "x.conllu", "--json").out)["accuracy"] == 1


def test_confidence_and_output_format_by_extension(run, model):
    assert run("tag", model, RAW, "--confidence", "-o", "out.conllu") == (0, "", "")
    sentences = conllu.parse(Path("out.conllu").read_text())
    assert len(sentences) == 60
    for sentence in sentences:
        weakest = min(float(word["misc"]["Confidence"]) for word in sentence)
        assert 0 < float(sentence.metadata["confidence"]) <= weakest <= 1


def test_a_word_list_is_enough_to_start_from_and_may_bring_a_tag(run):
    lexicon = write("words.txt", "the,DET\nThe,DET\nriver,NOUN\nhen,BIRD\nis,AUX\n")
    text = write("new.txt", "The hen is the river\n")
    for files in ["--unlabelled", RAW], [TAGGED], []:
        assert run("train", *files, "--lexicon", lexicon, "-o", "m").status == 0
        assert run("tag", "m", text).out.split()[1::2] == ["DET", "BIRD", "AUX", "DET", "NOUN"]


def test_keep_tags_and_lexicon_overrule_the_model(run, model):
    partly = write("partly.jsonl", '{"tokens": ["The", "river", "floods"], "tags": [null, "ADJ", null]}')
    lexicon = write("words.txt", "river NUM\n")
    for options, expected in (([], "NOUN"), (["--keep-tags"], "ADJ"), (["--lexicon", lexicon], "NUM")):
        [record] = records(run("tag", model, partly, *options))
        assert record["tags"][:2] == ["DET", expected]
    assert_refused(
        run("tag", model, RAW, "--lexicon", write("new.txt", "hen BIRD")), "line 1: the tag 'BIRD'"
    )
    unknown = write("unknown.tsv", "Hi\t_\n\nHens\tBIRD\n")
    assert_refused(run("tag", model, unknown, "--keep-tags"), "unknown.tsv, line 3: the tag 'BIRD'")


def test_tagging_in_place_never_replaces_tags(run, model):
    content = "The\t_\nriver\t_\n\nThe\t_\nriver\tVERB\n\n"
    assert_refused(
        run("tag", model, write("a.tsv", content), "-o", "./a.tsv"), "a.tsv, line 4: tagging in place"
    )
    assert Path("a.tsv").read_text() == content
    assert run("tag", model, "a.tsv", "-o", "a.tsv", "--keep-tags").status == 0
    assert Path("a.tsv").read_text().endswith("The\tDET\nriver\tVERB\n\n")
    assert run("tag", model, write("b.tsv", "The\nriver\n"), "-o", "b.tsv").status == 0
    assert Path("b.tsv").read_text() == "# by_machine = yes\nThe\tDET\nriver\tNOUN\n\n"


def test_tag_says_what_its_output_cannot_hold(run, model):
    sheet = write("a.csv", "sentence,token,tag,gloss\nT1.4,river,_,water\n")
    assert "left out of the tsv output: sentence ids" in run("tag", model, sheet).err
    assert_refused(run("tag", model, sheet, "-o", "a.ods"), "a.ods: this kind of file cannot be written")


def test_tag_streams_in_chunks(run, model, monkeypatch):
    whole = run("tag", model, RAW)
    sizes, predict = [], Predictor.predict
    monkeypatch.setattr(pipeline, "CHUNK_TOKENS", 100)
    monkeypatch.setattr(
        Predictor, "predict", lambda self, X: sizes.append(sum(map(len, X))) or predict(self, X)
    )
    assert run("tag", model, RAW) == whole
    assert 0 < max(sizes) < 120


def test_eval(run, model):
    gold = write("gold.tsv", "The\tDET\nriver\tADJ\nfloods\t_\nbarns\tNOUN\n.\tPUNCT\n")
    report = json.loads(run("eval", model, gold, "--json").out)
    assert (report["tokens"], report["accuracy"]) == (4, 0.75)
    assert (report["seen"], report["unseen"]) == (
        {"tokens": 3, "accuracy": 2 / 3},
        {"tokens": 1, "accuracy": 1},
    )
    assert report["confusions"] == [{"gold": "ADJ", "predicted": "NOUN", "count": 1}]
    assert "spans" not in report
    assert ["all", "75.00%", "4"] in [line.split() for line in run("eval", model, gold).out.splitlines()]
    assert_refused(run("eval", model, RAW), "raw.txt: the file has no tags")


def test_spans(run):
    names = write("names.tsv", "See O\nLake B-LOC\nUmber I-LOC\n\nMara B-PER\nswims O\n")
    run("train", names, "-o", "m", *QUICK)
    spans = json.loads(run("eval", "m", names, "--json").out)["spans"]
    assert (spans["f1"], spans["gold"], list(spans["types"])) == (1, 2, ["LOC", "PER"])
    assert "Spans" in run("eval", "m", names).out


def test_vectors_reach_the_model(run):
    vectors = write("words.vec", "river 1 0\nboat 1 0.1\nfloods 0 1\nlake 1 0\n")
    text = write("new.txt", "The lake floods .\n")
    outputs = []
    for options in ([], ["--vectors", vectors]):
        assert run("train", TAGGED, "--method", "crf_plus", "-o", "m", *options).status == 0
        outputs.append(run("tag", "m", text, "--confidence").out)
    assert outputs[0] != outputs[1]


GOOD = "Hens\tNOUN\npeck\tVERB\n"
MANY_TAGS = "".join(f"w{number}\tT{number}\n\n" for number in range(501))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "a.tsv: the file is empty"),
        ("Hens\npeck\n", [], "a.tsv: the file has no tags"),
        ("Hens\tNOUN\ngrain\tNOUN\n", [], "a.tsv: the only tag is 'NOUN'"),
        ("NOUN\tHens\nVERB\tpeck\nNOUN\tgrain\n", [], "swapped"),
        (MANY_TAGS, [], "a.tsv, line 1001: over the limit of 500"),
        ("".join(f"w{n}\tT{n % 65}\n" for n in range(300)), ["--order", "2"], "--order 2 allows 64 tags"),
        (
            "The\tthe\nhens\then\npecked\tpeck\n",
            [],
            "choose the columns with --token-column and --tag-column",
        ),
        (GOOD, ["--vectors", "words.txt"], "words.txt, line 1: 'ADJ' is not a number"),
        (GOOD, ["--punctuation-tag", "DOT"], "'DOT' is not among"),
        (GOOD, ["--cross-validate"], "at least 5 tagged sentences"),
        (GOOD, ["--encoder", "any", "--method", "crf"], "--encoder needs"),
        (GOOD, ["--method", "best"], "'best' is not one of"),
        (GOOD, ["--unlabelled", "absent.txt"], "absent.txt"),
        (GOOD, ["-o", "absent/m"], "absent/m: the output cannot be written"),
        (GOOD, ["-o", "."], "not a folder"),
        (GOOD, ["-o", "./a.tsv"], "would replace one of the inputs"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_train_refuses_before_it_starts(run, monkeypatch, content, options, message):
    monkeypatch.setattr("prgraph.api.trainer.Trainer.fit", lambda *_, **__: pytest.fail("training started"))
    write("words.txt", "red ADJ\n")
    assert_refused(
        run("train", write("a.tsv", content), "--force", "-o", write("m", "old"), *options), message
    )
    assert (Path("m").read_text(), Path("a.tsv").read_text()) == ("old", content)


def test_a_warning_is_one_line(run):
    result = run("train", write("a.tsv", GOOD + "\nGeese\tNOUN\n\nDucks\tNoun\n"), "-o", "m", *QUICK)
    assert result.status == 0
    assert result.err == "prgraph: warning: a.tsv, line 6: 'Noun' and 'NOUN' count as different tags\n"


def test_unusable_models(run, model):
    Path("cut.model").write_bytes(model.read_bytes()[:-100])
    assert_refused(run("tag", "cut.model", RAW), "cut.model")
    assert_refused(run("tag", RAW, model), "raw.txt")
    assert_refused(run("tag", model, RAW, "-o", model), "would replace")


def test_a_late_fault_leaves_the_old_output_whole(run):
    source = write("a.tsv", (GOOD + "\n") * 500 + "short\n")
    assert_refused(run("convert", source, "--force", "-o", write("out.jsonl", "old")), "a.tsv, line 1501")
    assert Path("out.jsonl").read_text() == "old"
    assert set(Path().iterdir()) == {Path("a.tsv"), Path("out.jsonl")}
