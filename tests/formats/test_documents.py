"""Documents in JSON Lines: a text, its id, and its entities by character offset."""

import io
import json
from dataclasses import replace

import conllu
import pytest

from prgraph import read_sentences
from prgraph.base.errors import InputError
from prgraph.formats import Sentence, write_sentences
from prgraph.formats.documents import Entity, entities
from prgraph.formats.sentence import WrittenToken
from prgraph.formats.writing import with_tags

TEXT = "We 🐐🐐 left.\n\nMara saw  Lake Umber."
START = TEXT.index("Lake")
SPAN = {"start": START, "end": START + 10, "label": "LOC", "text": "Lake Umber"}


@pytest.fixture
def read(tmp_path):
    def read(*records, **options):
        (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return list(read_sentences(tmp_path / "a.jsonl", **options))

    return read


def written(sentences):
    write_sentences(sentences, stream := io.StringIO(), "jsonl", warn_of_losses=True)
    return list(map(json.loads, stream.getvalue().splitlines()))


def tagged(sentence):
    known = {"Lake": ("B-LOC", 0.9), "Umber": ("I-LOC", 0.6)}
    tags, confidences = zip(*(known.get(token, ("O", 1.0)) for token in sentence.tokens), strict=True)
    return replace(with_tags(sentence, tags, False), confidences=list(confidences), confidence=0.5)


def test_a_document_keeps_its_text_and_id_and_gains_its_spans(read):
    sentences = read({"id": 7, "text": TEXT}, {"id": 8, "text": "No."})
    assert len(sentences) == 3
    first, second = written(map(tagged, sentences))
    assert (first["id"], first["text"], first["spans"]) == (7, TEXT, [SPAN | {"confidence": 0.6}])
    assert (second["id"], second["text"], second["spans"]) == (8, "No.", [])
    again = read(first, second)
    assert [(s.tokens, s.text) for s in again] == [(s.tokens, s.text) for s in sentences]
    assert written(map(tagged, again)) == [first, second]


def test_a_document_keeps_its_id_and_paragraphs_in_conllu(read):
    sentences = read({"id": "tale 7", "text": "Go. Stay.\n\nRun.\nWalk."})
    for each in (sentences, read(*written(sentences))):
        write_sentences(each, stream := io.StringIO(), "conllu")
        parsed = [sentence.metadata for sentence in conllu.parse(stream.getvalue())]
        assert [comments.get("newdoc id") for comments in parsed] == ["tale 7", None, None, None]
        assert ["newpar" in comments for comments in parsed] == [True, False, True, False]


def test_a_document_that_is_partly_tagged_or_partly_there_has_no_spans(read):
    first, second = read({"id": 7, "text": TEXT})
    assert ["spans" in record for record in written([first, tagged(second)])] == [False]
    assert [set(record) & {"id", "spans"} for record in written([tagged(first)])] == [{"id"}]


def test_spans_corrected_apart_from_the_tags_are_not_passed_over(read):
    [record] = written(read({"text": TEXT, "spans": [SPAN]}))
    record["spans"][0]["label"] = "PER"
    with pytest.raises(InputError, match="line 1: .*disagree.*tag_column="):
        read(record)
    assert [read(record, tag_column=key)[1].tags[2] for key in ("tags", "spans")] == ["B-LOC", "B-PER"]


@pytest.mark.parametrize(
    "span",
    [
        SPAN | {"start": START + 2, "end": START + 12},
        SPAN | {"start": START + 6, "end": START + 16},
        SPAN | {"label": ["LOC"]},
        {"value": {"start": START, "end": START + 10, "labels": ["LOC"]}},
        [START, START + 10, ["LOC"]],
    ],
    ids=["UTF-16", "UTF-8", "type in a list", "Label Studio", "triple"],
)
def test_spans_as_other_tools_write_them(read, span):
    assert read({"text": TEXT, "label": [span]})[1].tags == ["O", "O", "B-LOC", "I-LOC", "O"]


@pytest.mark.parametrize(
    ("change", "message"), [({"start": START + 1}, "does not match"), ({"label": ["LOC", "PER"]}, "one type")]
)
def test_a_span_that_cannot_be_put_right_is_refused(read, change, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 1: .*{message}"):
        read({"text": TEXT, "spans": [SPAN | change]})


def test_entities_lie_on_the_text_as_it_is_written():
    tokens, tags = ["Puerto", "de", "el", "Molino"], ["O", "O", "B-LOC", "I-LOC"]
    sentence = Sentence(tokens, tags, multiwords=[WrittenToken(1, 3, "del")])
    assert entities([sentence], " Puerto del Moli-\nno") == [Entity("LOC", 8, 20, "del Moli-\nno")]
    with pytest.raises(InputError, match="not those of this text"):
        entities([sentence], "Puerto del Molino Viejo")
