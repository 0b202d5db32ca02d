"""Each reader, on clean files and on files as people and spreadsheets save them."""

import gzip
import tracemalloc
import unicodedata
from itertools import islice

import pytest

from prgraph import read_sentences
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_CHARACTERS
from prgraph.formats import InputWarning, options_spelt

EXPECTED = [[("Niña", "NOUN"), (",", "PUNCT"), ("ven", None)], [('"', "PUNCT"), ("Sí", "INTJ")]]


def row(number, form, upos="_", xpos="_"):
    return f"{number}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n"


CONLLU = (
    row(1, "Niña", "NOUN")
    + row(2, ",", "PUNCT")
    + row(3, "ven")
    + "\n"
    + row(1, '"', "PUNCT")
    + row(2, "Sí", "INTJ")
)
TSV = 'Niña\tNOUN\n,\tPUNCT\nven\t_\n\n"\tPUNCT\nSí\tINTJ\n'
CSV = 'sentence,token,tag\n1,Niña,NOUN\n1,",",PUNCT\n1,ven,\n2,"""",PUNCT\n2,Sí,INTJ\n'
JSONL = (
    '{"tokens": ["Niña", ",", "ven"], "tags": ["NOUN", "PUNCT", null]}\n'
    '{"tokens": ["\\"", "Sí"], "tags": ["PUNCT", "INTJ"]}\n'
)
CLEAN = {"a.conllu": CONLLU, "a.conll": CONLLU, "A.TSV": TSV, "a.csv": CSV, "a.jsonl": JSONL}


def words(sentences):
    return [[token for token, _ in sentence] for sentence in sentences]


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("saved", "option"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16"), ("cp1252", "cp1252")],
)
def test_line_endings_and_encodings(read, name, ending, saved, option):
    content = CLEAN[name].rstrip("\n").replace("\n", ending).encode(saved)
    assert read(name, content, encoding=option) == EXPECTED


SAME_CONTENT = {
    "spaces": ("a.tsv", TSV.replace("\t", "  ")),
    "spaces and one tab": ("a.tsv", TSV.replace("\t", " ", 4)),
    "trailing tabs": ("a.tsv", TSV.replace("\n", "\t\t\n")),
    "empty tag cell": ("a.tsv", TSV.replace("_", "")),
    "padded cells": ("a.tsv", TSV.replace("\t", " \t ")),
    "empty first column": ("a.tsv", "\t" + TSV.replace("\n", "\n\t")),
    "untidy empty lines": ("a.tsv", "\n" + TSV.replace("\n\n", "\n \n\t\n\n")),
    "middle column": ("a.tsv", TSV.replace("\t", "\tx\t")),
    "document start": ("a.tsv", "-DOCSTART- -X- O\n\n" + TSV.replace("\t", " x ")),
    "comments": ("a.tsv", "# sent_id = 1\n" + TSV),
    "excel quotes": ("a.tsv", TSV.replace('"', '""""').replace(",", '","')),
    "all quoted": ("a.tsv", '"Niña"\t"NOUN"\n","\t"PUNCT"\n"ven"\t""\n""\t""\n""""\t"PUNCT"\n"Sí"\t"INTJ"'),
    "header": ("a.tsv", "My notes\n\nWord\tPOS\n" + TSV),
    "header, tag first": ("a.tsv", 'tag\ttoken\nNOUN\tNiña\nPUNCT\t,\n\tven\n\nPUNCT\t"\nINTJ\tSí\n'),
    "joined files": ("a.tsv", TSV.replace("\n\n", "\n\n\ufeff")),
    "semicolons": ("a.csv", CSV.replace(",", ";").replace('";"', ",")),
    "sep line": ("a.csv", "sep=:\n" + CSV.replace(",", ":").replace('":"', ",")),
    "titles": ("a.csv", 'Field notes, "draft\n,,\n' + CSV),
    "synonyms": ("a.csv", CSV.replace("sentence,token,tag", " Sentence #, WORD ,Part of speech")),
    "id on first row": (
        "a.csv",
        CSV.replace("\n1,", "\n,").replace(",Niña", "1,Niña").replace("2,Sí", ",Sí"),
    ),
    "full-width id": ("a.csv", CSV.replace("1,Niña", "１,Niña")),
    "empty rows": ("a.csv", CSV.replace("\n", "\n,,\n")),
    "trailing commas": ("a.csv", CSV.replace("\n", ",,\n")),
    "repeated header": ("a.csv", CSV.replace('2,"', 'sentence,token,tag\n2,"')),
    "no ids": (
        "a.csv",
        'tag,note,token\nNOUN,"two\nlines",Niña\nPUNCT,,","\n,,ven\n,,\nPUNCT,,""""\nINTJ,,Sí',
    ),
    "conllu trailing tabs": ("a.conllu", CONLLU.replace("\n", "\t\n")),
    "conllu from excel": ("a.conllu", CONLLU.replace("\n\n", "\n" + "\t" * 9 + "\n").replace('"', '""""')),
    "ranges and empty nodes": ("a.conllu", "# note\n" + row("0.1", "x", "X") + row("1-2", "Niña,") + CONLLU),
    "json synonyms": ("a.jsonl", JSONL.replace('"tokens"', '"Words"').replace('"tags"', '"pos_tags"')),
    "json underscore": ("a.jsonl", JSONL.replace("null", '"_"')),
}


@pytest.mark.parametrize(("name", "content"), SAME_CONTENT.values(), ids=SAME_CONTENT)
def test_untidy_files_read_like_clean_ones(read, name, content):
    assert read(name, content) == EXPECTED


REFUSED = [
    ("a.tsv", TSV.encode("latin-1"), "line 1: the text is not UTF-8.*encoding="),
    ("a.tsv", b"a\tX\n" * 5000 + b"\xf1\tX\n", "line 5001: the text is not UTF-8"),
    ("a.tsv", TSV.encode("utf-16"), "line 1: .*encoding="),
    ("a.tsv", "a\tX\n".encode("utf-16-le"), "line 1: .*encoding="),
    ("a.tsv", TSV.replace("ven\t_", "ven"), "line 3: 1 column instead of 2"),
    ("a.tsv", TSV.replace("ven\t_", "ven VERB"), "line 3: .*split columns by tabs"),
    ("a.tsv", TSV.replace("ven\t_", "ven\tVERB\tsure?"), "line 3: 3 columns instead of 2"),
    ("a.tsv", TSV.replace("ven\t_", "\tVERB"), "line 3: the row has a tag but no token"),
    ("a.tsv", "a X\n X\nb Y\nc X\n", "line 2: .*a tag but no token"),
    ("a.tsv", "a\t" + "X" * 201, "line 1: the tag .* the limit is 200"),
    ("a.tsv", "a;X\nb;Y\nc;X\n", "line 1: .*split by ';'"),
    ("a.tsv", "a\tX\n\n" + "b\tX\n" * (MAX_SENTENCE_TOKENS + 1), "line 3: .*limit of 10,000 tokens"),
    ("a.tsv", " \n\t\n", "is empty"),
    ("a.txt", "Hi\n" + "x" * (MAX_TOKEN_CHARACTERS + 1), "line 2: .*2,001 characters"),
    ("a.conllu", CONLLU.replace("ven\t_", "ven"), "line 3: 9 columns instead of 10"),
    ("a.conllu", CONLLU.replace("\n\n", "\n"), "line 4: .*empty line between sentences"),
    ("a.conllu", CONLLU.replace("3\t", "x\t"), "line 3: .*word's number"),
    ("a.conllu", TSV, "line 1: 2 columns instead of 10.*format='tsv'"),
    ("a.csv", "Satz,Wort,Wortart\n1,a,X\n2,b,X\n", "line 1: no header"),
    ("a.csv", "sentence,token,tag\n", "is empty"),
    ("a.csv", "word,pos,label\na,X,Y\n", "line 1: both 'pos' and 'label'"),
    ("a.csv", CSV.replace('","', ","), "line 3: 4 columns instead of 3"),
    ("a.csv", CSV.replace("ven,", "ven"), "line 4: 2 columns instead of 3"),
    ("a.csv", CSV.replace('""""', '"'), "line 5: .*quotation mark"),
    ("a.csv", 'sentence,token,tag\n1,",X\n1,a,Y\n1,",X\n', "line 2: .*quotation mark"),
    ("a.jsonl", JSONL + "{", "line 3: not valid JSON"),
    ("a.jsonl", '["a"]', "line 1: each line should be one object"),
    ("a.jsonl", '{"tokens": "a b"}', "line 1: .*list of strings"),
    ("a.jsonl", '{"tokens": ["a"], "tags": [3]}', "line 1: .*list of strings"),
    ("a.jsonl", '{"tokens": ["a", "b"], "tags": ["X"]}', "line 1: 2 tokens but 1 tags"),
    ("a.jsonl", '{"tokens": ["\\ud83d"]}', "line 1: .*half of a character"),
    ("a.dat", "Hens peck .\n", "give format="),
    ("a.xlsx", b"PK\3\4", "not an XLSX workbook"),
    ("a.json", '[\n{"data": 1}]', "line 1: this is one JSON document"),
    ("a.tsv", "a " * 20_000, "line 1: .*limit of 16,384 columns"),
    ("a.ods", b"PK\3\4", "save it as XLSX or CSV"),
    ("a.ann", "T1\tLOC 0 4\tOrvi", "brat.*export CoNLL"),
    ("a.tsv.gz", TSV, "line 1: the file is not gzip"),
    ("a.tsv.gz", gzip.compress(TSV.encode())[:-9], "cut short"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_faults_are_named_by_file_and_line(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}") as caught:
        read(name, content)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", CSV + "1,otra,DET\n", "line 7: .*sorted"),
        ("a.csv", CSV.replace("ven", "#NAME?"), "line 4: the spreadsheet replaced"),
        ("a.csv", CSV.replace("tag", "Wortart"), "line 1: .*without tags"),
        ("a.csv", "token,tag\na,X\nb,Y\n", "line 1: .*one sentence"),
        ("a.tsv", "a\nb X\nc\n", "line 2: .*token with a space"),
        ("a.txt", "Fine\nIt rained, so we left.\n", "line 2: .*tokenize=True"),
        ("a.txt", "我们今天下午一起去市场买东西\n", "line 1: .*tokenize=True"),
    ],
)
def test_doubtful_files_are_read_with_a_warning(read, name, content, message):
    with pytest.warns(InputWarning, match=message):
        read(name, content)


@pytest.mark.parametrize("content", [TSV, TSV.replace("\t", " "), CONLLU, JSONL])
def test_tagged_files_named_txt_are_not_taken_for_raw_text(read, content):
    with pytest.warns(InputWarning, match="not raw text"):
        assert read("a.txt", content) == EXPECTED


def test_format_overrides_the_extension_and_the_look_of_a_file(read):
    assert read("a.txt", TSV.replace("\t", " "), format="tsv") == EXPECTED
    assert words(read("a.txt", "Hello BOB\nBye ANN\n", format="text")) == [["Hello", "BOB"], ["Bye", "ANN"]]


def test_unknown_encoding(read):
    with pytest.raises(InputError, match="'utf-9' is not an encoding"):
        read("a.tsv", TSV, encoding="utf-9")


def test_xpos_column(read):
    assert read("a.conllu", row(1, "Hens", "NOUN", "NNS"), column="xpos") == [[("Hens", "NNS")]]
    assert read("a.csv", "sent,form,upos,xpos\n1,Hens,NOUN,NNS", column="xpos") == [[("Hens", "NNS")]]


def test_odd_tokens_keep_their_spelling(read):
    tokens = [
        "#",
        "#rain",
        "12 000",
        "2\u00a0500",
        '"hi"',
        "_",
        "007",
        "a\u2028b",
        unicodedata.normalize("NFD", "ọ̀"),
    ]
    assert words(read("a.tsv", "".join(f"{token}\tX\n" for token in tokens))) == [tokens]


def test_a_single_column_is_untagged(read):
    assert read("a.tsv", "Hens\npeck\n\nYes\n") == [[("Hens", None), ("peck", None)], [("Yes", None)]]


def test_tokenised_text(read):
    text = "  Dr. Ade \tpaid 2\u00a0500\u00a0!\n \nHens peck .\nCows graze ."
    expected = [["Dr.", "Ade", "paid", "2\u00a0500", "!"], ["Hens", "peck", "."], ["Cows", "graze", "."]]
    assert words(read("a.txt", text)) == expected


@pytest.mark.parametrize("name", CLEAN)
def test_gzip(read, name):
    assert read(name + ".gz", gzip.compress(CLEAN[name].encode())) == EXPECTED


def test_an_endless_line_is_refused_as_it_is_read(read):
    content = gzip.compress(b"x" * 1_000_000) * 100
    tracemalloc.start()
    with pytest.raises(InputError, match="line 1: the line is over the limit"):
        read("a.txt.gz", content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000_000


def test_advice_is_in_the_terms_of_the_caller(read):
    config = options_spelt(lambda name, value: f"{name}: {value}")
    with config, pytest.raises(InputError, match="add format: tsv$"):
        read("a.conllu", TSV)
    with options_spelt(lambda name, value: None), pytest.raises(InputError, match="instead of 10$"):
        read("a.conllu", TSV)


@pytest.mark.parametrize("name", CLEAN)
def test_readers_stream(tmp_path, name):
    path = tmp_path / name
    body = CLEAN[name] if name != "a.csv" else "".join(f"{number},a,X\n" for number in range(3, 9))
    path.write_bytes(((CSV if name == "a.csv" else "") + (body + "\n") * 1000).encode() + b"\xff")
    assert len(list(islice(read_sentences(path), 3))) == 3  # The fault at the end is never reached.
