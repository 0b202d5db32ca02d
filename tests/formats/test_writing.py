"""What is written reads back the same, here and in the `conllu` package."""

import functools
import io
import json
import unicodedata
import warnings
from dataclasses import replace
from itertools import repeat

import conllu
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from udtools.validator import Validator

from prgraph import read_sentences
from prgraph.base.errors import InputError
from prgraph.formats import OUTPUT_FORMATS, InputWarning, Sentence, write_sentences
from prgraph.formats.annotations import known_values
from prgraph.formats.writing import identified, without_confidences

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
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_sentences(tmp_path / name, **options))

    return read


def written(sentences, format=None, **options):
    stream = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True)
    write_sentences(sentences, stream, format, **options)
    return stream.buffer.getvalue() if format == "xlsx" else stream.buffer.getvalue().decode()


letters = st.sampled_from("\"#,;=_ 1-'<>@+") | st.characters(categories=["L", "M", "N", "P", "S"])
TRICKY = "word form token tag POS NE # <s> 1 2 3 0.5 -ing @user '-a Wortart NOUN VERB sep="
cells = st.sampled_from(TRICKY.split()) | st.text(letters, min_size=1, max_size=5).filter(
    lambda text: (
        text == unicodedata.normalize("NFC", text.strip()) and "  " not in text and "\ufffd" not in text
    )
)
tags = st.none() | cells.filter(lambda tag: tag != "_" and " " not in tag)
words = st.tuples(cells, tags, tags, st.sampled_from(["Case=Nom", "Case=Acc|Number=Plur"]), st.booleans())


def as_sentence(rows, with_columns, with_marks):
    tokens, tags, lemmas, features, guessed = map(list, zip(*rows, strict=True))
    sentence = Sentence(tokens, tags, columns={"lemma": lemmas, "feats": features} if with_columns else {})
    if with_marks:
        sentence.machine_tags = [tag if guess else None for tag, guess in zip(tags, guessed, strict=True)]
        sentence.tags = [None if guess else tag for tag, guess in zip(tags, guessed, strict=True)]
    return sentence


def meaning(sentences):
    lemmas = [[None if v == "_" else v for v in row] for row in known_values(sentences, "lemma")]
    return [(s.tokens, s.tags, s.tag_cells()) for s in sentences], lemmas, known_values(sentences, "feats")


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
@pytest.mark.filterwarnings("ignore:.*a spreadsheet would")
@settings(derandomize=True, max_examples=50, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=3), st.booleans(), st.booleans()
)
def test_round_trip(read, format, content, with_columns, with_marks):
    sentences = [as_sentence(rows, with_columns, with_marks) for rows in content]
    text = written(sentences, format)
    assert meaning(read(f"a.{format}", text)) == meaning(sentences)
    if format == "conllu":
        assert [[word["form"] for word in each] for each in conllu.parse(text)] == [
            s.tokens for s in sentences
        ]


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
@pytest.mark.parametrize(
    ("tokens", "tags"),
    [
        (['","', '""""', '"a"', '""'], [None, "X", '"b"', None]),
        (["word", "play"], ["POS", "X"]),
        (list("abcdef"), ["Det", "N", "V", "N", "P", "N"]),
    ],
)
def test_words_that_look_like_quoting_or_a_header_read_back(read, format, tokens, tags):
    [again] = read(f"a.{format}", written([Sentence(tokens, tags)], format))
    assert (again.tokens, again.tags) == (tokens, tags)


def test_tsv_has_a_header_only_where_it_needs_one(read):
    [sentence] = read("a.conllu", RICH)
    assert written([sentence], "tsv").startswith("Voy\tVERB\n")
    assert written([sentence], "tsv", predicted=["lemma"]).startswith("token\tlemma\ttag\n\nVoy\tir\tVERB\n")


def test_a_workbook_is_refused_at_the_first_row_too_many(monkeypatch):
    monkeypatch.setattr("prgraph.formats.table_writer.MAX_SHEET_ROWS", 100)
    with pytest.raises(InputError, match="only 100 rows"):
        written(repeat(Sentence(["Hens", "peck"], [None, None])), "xlsx")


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
            ["conllu"],
            "comments, empty nodes, multiword ranges, .*DEPS$",
        ),
        ("a.tsv", "Hens\tNNS\tO\n\n", ["tsv", "csv", "xlsx"], "columns other than the token and the tag"),
        ("a.jsonl", '{"tokens": ["Hi"], "tags": [null], "speaker": 2}\n', ["jsonl"], "keys other than"),
    ],
)
def test_whatever_is_not_kept_is_reported(read, name, content, kept_by, lost):
    sentences = read(name, content)
    assert written(sentences, kept_by[0], warn_of_losses=True) == content
    for format in set(OUTPUT_FORMATS) - set(kept_by):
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
    with pytest.raises(InputError, match="a.jsonl, line 1: .*to='jsonl'"):
        written(read("a.jsonl", json.dumps({"tokens": [token]})), format)


@pytest.mark.parametrize("token", ["=1+1", "@SUM(A1)", "-2+A1!B"])
def test_a_formula_keeps_its_spelling_and_is_reported_once(read, token):
    content = f"=\tSYM\n-LRB-\tX\n@home\tX\n\n{token}\tX\n\n{token}\tX\n\n"
    with pytest.warns(InputWarning, match="a.tsv, line 5: .*formula") as caught:
        assert written(read("a.tsv", content)) == content
    assert len(caught) == 1


def test_csv_keeps_a_numeral_s_spelling_and_says_that_a_spreadsheet_would_not(read):
    with pytest.warns(InputWarning, match="'007' as a number.*to='xlsx'"):
        assert '"007"' in written(read("a.txt", "Room 12 or 007"), "csv")


@functools.cache  # Making one reads the rules of every language.
def validator(level):
    return Validator(lang="ud", level=level, output=(report := io.StringIO())), report


def validation_errors(text, level=1):
    checker, report = validator(level)
    earlier = report.tell()
    checker.validate_file_handle(io.StringIO(text))
    return report.getvalue()[earlier:]


awkward = st.text(st.sampled_from("ae\u0301 \u00a0\u200b\u2028\x1c\ufffd#_.字"), min_size=1, max_size=5)
ids = st.sampled_from(["1-2", "2-3", "2-1", "01-2", "0.1", "1.1", "1.2", "# note"])


@st.composite
def awkward_files(draw):
    rows = draw(st.lists(st.tuples(awkward, awkward), min_size=1, max_size=3))
    lines = [f"{n}\t{token}\t{tag}\t{tag}\t_\t_\t_\t_\t_\t{token}" for n, (token, tag) in enumerate(rows, 1)]
    for row_id in draw(st.lists(ids, max_size=2)):
        lines.insert(draw(st.integers(0, len(lines))), f"{row_id}\t{draw(awkward)}" + "\t_" * 8)
    files = {
        "a.conllu": "\n".join(lines),
        "a.txt": " ".join(token + tag for token, tag in rows),
        "a.csv": "sentence,token,tag\n" + "".join(f"{tag},{token},{tag}\n" for token, tag in rows),
        "a.jsonl": json.dumps({"tokens": [row[0] for row in rows], "tags": [row[1] for row in rows]}),
    }
    return draw(st.sampled_from(list(files.items())))


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(file=awkward_files())
def test_conllu_passes_the_official_validator_or_is_not_written(read, file):
    try:
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            text = written(read(*file, tokenize=True), "conllu")
    except InputError:
        return
    assert validation_errors(text) == ""


def test_awkward_text_is_written_as_valid_conllu(read):
    assert "invalid-whitespace" in validation_errors("1\ta\t_\tX Y" + "\t_" * 6 + "\n\n")
    sentences = read("a.csv", "sentence,token,tag\nold tale 1,cafe\u0301,PROPER NOUN\n")
    with pytest.warns(InputWarning, match="line 2: .*white space"):
        text = written(sentences, "conllu")
    assert text.startswith("# sent_id = old_tale_1\n# text = café\n1\tcafé\t_\tPROPER_NOUN\t")
    assert validation_errors(text) == ""
    first, second = conllu.parse(written(read("a.txt", "雨\u200b了。好。\u200b", tokenize=True), "conllu"))
    assert first.metadata["text"] == "雨了。"
    assert (first[-1]["misc"], second[-1]["misc"]) == ({"SpaceAfter": "No"}, None)


def with_heads(text):
    """As a parser would fill them, so that the validator goes on to the metadata."""
    lines = [line.split("\t") for line in text.split("\n")]
    for cells in (cells for cells in lines if cells[0].isdigit()):
        cells[6:8] = ["0", "root"] if cells[0] == "1" else ["1", "dep"]
    return "\n".join(map("\t".join, lines))


def treebank(*comments, forms=("Hens", "peck", ".")):
    rows = (f"{number}\t{form}\t_\tX" + "\t_" * 6 for number, form in enumerate(forms, 1))
    return "\n".join([*comments, *rows, "\n"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", treebank() * 2),
        ("a.conllu", treebank("# sent_id = 1", "# text = Hens peck .") * 3),
        ("a.conllu", treebank("# sent_id = a b", "# text = Hens peck.")),
        ("a.conllu", treebank("# sent_id = 1", "# text = Hens pick.")),
        ("a.conllu", treebank("# text = Hens peck .").replace("X\t_\t_", "X\t_\tNumber= Plur")),
        ("a.conllu", treebank("# text = al.", "1-2\tal" + "\t_" * 8, forms=["a", "el", "."])),
        ("a.conll", treebank()),
        ("a.csv", "sentence,token,tag,feats\nx/y/z,12  000,NUM,b=c\nx/y/z,hens,NOUN,Number=Plur|Case=Nom\n"),
    ],
)
@pytest.mark.filterwarnings("ignore::prgraph.formats.InputWarning")
def test_ids_texts_and_features_pass_the_validator(read, name, content):
    if name != "a.csv":
        assert validation_errors(with_heads(content), level=2)
    text = written(read(name, content), "conllu")
    assert validation_errors(with_heads(text), level=2) == ""
    assert written(read("b.conllu", text)) == text


def test_the_mark_of_a_machine_passes_the_validator():
    text = written([Sentence(["Hens", "peck"], ["NOUN", "VERB"], by_machine=True)], "conllu")
    assert validation_errors(with_heads(text), level=2) == ""
    assert conllu.parse(text)[0].metadata["by_machine"] == "yes"


def test_a_text_that_spells_the_forms_is_kept_and_gives_their_spacing(read):
    [parsed] = conllu.parse(written(read("a.conllu", treebank("# text = Hens peck."))))
    assert (parsed.metadata["text"], parsed[1]["misc"]) == ("Hens peck.", {"SpaceAfter": "No"})


def test_one_bad_cell_costs_no_other_word_its_features(read):
    sheet = read("a.csv", "sentence,token,tag,feats\n1,Hens,NOUN,Number=Plur\n1,peck,VERB,present\n")
    with pytest.warns(InputWarning, match="line 2: .*go to MISC"):
        text = written(sheet, "conllu")
    assert known_values(read("a.conllu", text), "feats") == [["Number=Plur", None]]
    assert conllu.parse(text)[0][1]["misc"]["Feats"] == "present"


@pytest.mark.parametrize("format", ["conllu", "csv", "xlsx"])
def test_a_paragraph_stays_one(read, format):
    sentences = [Sentence(["Yes"], ["X"], opens_paragraph=opens) for opens in (True, False, True)]
    again = read(f"a.{format}", written(sentences, format))
    assert ["newpar" in each.metadata for each in conllu.parse(written(again, "conllu"))] == [
        True,
        False,
        True,
    ]


def test_a_repeated_id_is_changed_alike_in_every_selection(read):
    sentences = list(identified(read("a.conllu", treebank("# sent_id = s") * 3), "conllu"))
    assert written(sentences).endswith(written(sentences[2:]))


def test_sentence_ids_never_repeat(read):
    with pytest.warns(InputWarning, match="starts again"):
        restarting = read("a.csv", "sentence,token\n1,Hi\n2,Yes\n1,No\n")
    files = [restarting, read("a.txt", "Hens peck\nCows graze"), read("b.txt", "Rain falls\nCows graze")]
    joined = conllu.parse("".join(written(sentences, "conllu") for sentences in files))
    assert len({sentence.metadata["sent_id"] for sentence in joined}) == 7


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_confidences_go_with_the_tags_that_they_were_for(read, format):
    plain = Sentence(["Hens", "peck"], ["NOUN", "VERB"])
    scored = written([replace(plain, confidences=[0.5, 1.0], confidence=0.5)], format)
    [again] = map(without_confidences, read(f"a.{format}", scored))
    assert written([again], format.replace("xlsx", "csv")) == written([plain], format.replace("xlsx", "csv"))


@pytest.mark.parametrize("second", OUTPUT_FORMATS)
@pytest.mark.parametrize("first", OUTPUT_FORMATS)
def test_machine_tags_are_never_read_back_as_checked(read, first, second):
    sentences = [
        Sentence(["Yes"], ["INTJ"], [None]),
        Sentence(["Hens", "peck", "corn"], ["NOUN", None, None], ["ADJ", "V|B", None]),
    ]
    for format in (first, second):
        sentences = read(f"a.{format}", written(sentences, format))
    assert [sentence.tags for sentence in sentences] == [["INTJ"], ["NOUN", None, None]]
    assert sentences[1].machine_tags == [None, "V|B", None]


def test_a_corrected_machine_tag_counts_as_checked(read):
    text = written([Sentence(["Hens", "peck"], [None, None], ["ADJ", "VERB"])], "conllu")
    [sentence] = read("a.conllu", text.replace("\tADJ\t", "\tNOUN\t"))
    assert (sentence.tags, sentence.machine_tags) == (["NOUN", None], [None, "VERB"])
    assert "ADJ" not in written([sentence])


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.filterwarnings("ignore:.*a spreadsheet would")
def test_a_sheet_keeps_ids_and_spacing(read, format):
    text = written(read("a.txt", "Yes, 007 = 1/2. 雨了。好。", tokenize=True), "conllu")
    sheet = written(read("a.conllu", text), format, warn_of_losses=True)
    assert written(read(f"a.{format}", sheet), "conllu", warn_of_losses=True) == text


def test_a_chosen_conllu_field_is_the_one_written(read):
    content = "# sent_id = 1\n# text = Orvi\n1\tOrvi\t_\tPROPN\t_\t_\t_\t_\t_\tNE=B-LOC\n\n"
    [sentence] = read("a.conllu", content, tag_column="NE")
    assert sentence.tags == ["B-LOC"]
    assert written([replace(sentence, tags=["O"])]) == content.replace("B-LOC", "O")
