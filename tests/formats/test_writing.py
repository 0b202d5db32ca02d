"""What is written reads back the same, here and in the `conllu` package."""

import io
import json
from dataclasses import replace

import conllu
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from prgraph.errors import InputError
from prgraph.formats import OUTPUT_FORMATS, InputWarning, Sentence, read_sentences, write_sentences

RICH = """\
# newdoc
# sent_id = mill-1
# text = Voy al molino
1\tVoy\tir\tVERB\tv\tMood=Ind\t0\troot\t0:root\t_
1.1\tyo\tyo\tPRON\t_\t_\t_\t_\t1:nsubj\t_
2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_
2\ta\ta\tADP\ts\t_\t4\tcase\t4:case\t_
3\tel\tel\t_\td\t_\t4\tdet\t4:det\t_
4\tmolino\tmolino\tNOUN\tn\t_\t1\tobl\t1:obl\tSpaceAfter=No

"""


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode())
        return list(read_sentences(tmp_path / name, **options))

    return read


def written(sentences, format=None, **options):
    stream = io.StringIO()
    write_sentences(sentences, stream, format, **options)
    return stream.getvalue()


letters = st.sampled_from('"#,;=_ 1-') | st.characters(categories=["L", "M", "N", "P", "S"])
cells = st.text(letters, min_size=1, max_size=5).filter(
    lambda text: text == text.strip() and "  " not in text
)
pairs = st.tuples(cells, st.none() | cells.filter(lambda tag: tag != "_"))


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
@pytest.mark.filterwarnings("ignore:.*as a formula")
@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(content=st.lists(st.lists(pairs, min_size=1, max_size=4), min_size=1, max_size=3))
@example(content=[[('","', None), ('""""', "X"), ('"a"', '"b"'), ('""', None)]])
def test_round_trip(read, format, content):
    sentences = [Sentence([token for token, _ in rows], [tag for _, tag in rows]) for rows in content]
    text = written(sentences, format)
    assert [list(zip(s.tokens, s.tags, strict=True)) for s in read(f"a.{format}", text)] == content
    if format == "conllu":
        assert [[word["form"] for word in parsed] for parsed in conllu.parse(text)] == [
            s.tokens for s in sentences
        ]


@pytest.mark.parametrize(("column", "index"), [("upos", 3), ("xpos", 4)])
def test_conllu_changes_in_the_tag_column_only(read, column, index):
    [sentence] = read("a.conllu", RICH, column=column)
    assert written([sentence], column=column) == RICH
    expected = [line.split("\t") for line in RICH.split("\n")]
    for cells in expected:
        if cells[0].isdigit():
            cells[index] = "X"
    output = written([replace(sentence, tags=["X"] * 4)], column=column)
    assert [line.split("\t") for line in output.split("\n")] == expected


def test_conllx_projective_columns_survive_as_valid_conllu(read):
    [[word]] = conllu.parse(written(read("a.conll", "1\tRun\trun\tV\tVB\t_\t0\tROOT\t0\tROOT\n")))
    assert (word["deps"], word["misc"]) == (None, {"PHead": "0", "PDeprel": "ROOT"})


def test_tokenized_text_keeps_its_spacing_in_conllu(read):
    [parsed] = conllu.parse(written(read("a.txt", "Yes, go.", tokenize=True), "conllu"))
    assert parsed.metadata["text"] == "Yes, go."
    assert [word["form"] for word in parsed if word["misc"] == {"SpaceAfter": "No"}] == ["Yes", "go"]


def test_confidence_in_each_format(read):
    scores = {"confidences": [0.5, 0.25, 1.0, 0.75], "confidence": 0.125}
    sentence = replace(read("a.conllu", RICH)[0], **scores)
    assert json.loads(written([sentence], "jsonl")).items() >= scores.items()
    assert written([sentence], "tsv").startswith("Voy\t0.5\t0.125\tVERB\n")
    assert read("b.tsv", written([sentence], "tsv"))[0].tags == sentence.tags
    text = written([sentence])
    [parsed] = conllu.parse(text)
    assert parsed.metadata["confidence"] == "0.125"
    assert parsed[-1]["misc"] == {"SpaceAfter": "No", "Confidence": "0.75"}
    assert written([replace(read("b.conllu", text)[0], **scores)]) == text  # Replaced, not repeated.


@pytest.mark.parametrize(
    ("name", "content", "kept_by", "lost"),
    [
        (
            "a.conllu",
            RICH,
            "conllu",
            "comments, columns other than FORM and UPOS, empty nodes, multiword ranges",
        ),
        ("a.tsv", "Hens\tNNS\tO\n\n", "tsv", "columns other than the token and the tag"),
        ("a.jsonl", '{"tokens": ["Hi"], "tags": [null], "speaker": 2}\n', "jsonl", "keys other than"),
    ],
)
def test_whatever_is_not_kept_is_reported(read, name, content, kept_by, lost):
    sentences = read(name, content)
    assert written(sentences, kept_by, warn_of_losses=True) == content
    for format in set(OUTPUT_FORMATS) - {kept_by}:
        with pytest.warns(InputWarning, match=lost):
            written(sentences, format, warn_of_losses=True)


def test_sentence_ids_reach_conllu(read):
    sentences = read("a.csv", "sentence,token,tag\nstory-7,Hi,INTJ\n")
    assert written(sentences, "conllu", warn_of_losses=True).startswith("# sent_id = story-7\n")
    with pytest.warns(InputWarning, match="sentence ids"):
        written(sentences, "tsv", warn_of_losses=True)


@pytest.mark.parametrize("format", ["tsv", "conllu"])
@pytest.mark.parametrize("token", ["a\tb", "a\nb", " "])
def test_tokens_that_would_break_a_row_are_refused(read, format, token):
    with pytest.raises(InputError, match="a.jsonl, line 1: .*--to jsonl"):
        written(read("a.jsonl", json.dumps({"tokens": [token]})), format)


@pytest.mark.parametrize("token", ["=1+1", "@SUM(A1)", "-2+A1!B"])
def test_a_formula_keeps_its_spelling_and_is_reported_once(read, token):
    content = f"=\tSYM\n-LRB-\tX\n@home\tX\n\n{token}\tX\n\n{token}\tX\n\n"
    with pytest.warns(InputWarning, match="a.tsv, line 5: .*formula") as caught:
        assert written(read("a.tsv", content)) == content
    assert len(caught) == 1
