"""Sentences as format 1 stored them. The sources and their exports were recorded with that release."""

import io
import json

import pytest

from prgraph.formats import write_sentences
from prgraph.labelling.project.stored_sentences import restored_sentence, stored_source

TREEBANK = """\
# newpar
# sent_id = s
# text = al
1-2\tal\t_\t_\t_\t_\t_\t_\t_\t_
1\ta\ta\t_\ts\t_\t0\troot\t0:root\tGloss=to
1.1\tyo\tyo\tPRON\t_\t_\t_\t_\t1:nsubj\t_
2\tel\tel\t_\td\tDefinite=Def\t1\tdet\t1:det\t_

"""
ROWS = [line.split("\t") for line in TREEBANK.strip().split("\n")]
CELLS = {"identifier": "1", "other_cells": [["a", "x", "", "y"], ["", "", "sure", ""]]}
SHEET = """\
"sentence","token","tag","Lemma","head","note","other note"
"1","a","","a","x","","y"
"1","el","","","","sure",""
"""
STORED = [
    ("conllu", {"identifier": "s", "multiwords": [[0, 2, "al"]], "conllu_rows": ROWS}, TREEBANK),
    ("csv", CELLS | {"other_names": ["Lemma", "head", "note", "note"]}, SHEET),
    ("tsv", {"other_cells": [["x"], ["y"]]}, "a\tx\t_\nel\ty\t_\n\n"),
    (
        "jsonl",
        {"other_keys": {"id": 7, "ner": ["O", "O"], "lemmas": ["a", None]}},
        '{"tokens": ["a", "el"], "tags": [null, null], "id": 7, "ner": ["O", "O"], "lemmas": ["a", null]}\n',
    ),
]


@pytest.mark.parametrize(("format", "source", "expected"), STORED, ids=[case[0] for case in STORED])
def test_a_sentence_of_format_1_is_written_as_it_was(format, source, expected):
    sentence = restored_sentence('["a", "el"]', json.dumps(source | {"format": format, "file": "a"}))
    write_sentences([sentence], stream := io.StringIO(), format)
    assert stream.getvalue() == expected
    assert restored_sentence('["a", "el"]', json.dumps(stored_source(sentence))) == sentence
