import pytest

from prgraph.base.errors import InputError
from prgraph.labelling.project.tagsets import read_tagset

DESCRIBED = {"N": "noun", "É": "a long verb"}


def test_the_universal_set():
    names = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
    assert list(tags := read_tagset("UPOS")) == names.split()
    assert all(tags.values())


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "N noun\n\nE\u0301   a long verb\n", DESCRIBED),
        ("a.txt", "\ufeff# Our tags\r\nN\tnoun\r\nÉ\ta long verb\tchecked\r\n", DESCRIBED),
        ("a.tsv", '```\n"N"\t"noun"\n"É"\t"a long verb"\n```\n', DESCRIBED),
        ("a.txt", "N;noun\nÉ;a long verb\n", DESCRIBED),
        ("a.csv", "Our tags\n\nDESCRIPTION;Notes;TAG\nnoun;;N\na long verb;new;É\n", DESCRIBED),
        ("a.txt", "N, V, X\n", {"N": "", "V": "", "X": ""}),
        ("a.txt", "tag\nN\nV\n", {"N": "", "V": ""}),
        ("a.txt", "name\nTAG\n", {"name": "", "TAG": ""}),
        ("a.txt", ',\tcomma\n#\tpound\n"\tquote\n', {",": "comma", "#": "pound", '"': "quote"}),
    ],
)
def test_files_as_people_write_them(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content.encode())
    assert read_tagset(str(tmp_path / name)) == expected


@pytest.mark.parametrize(
    ("given", "content", "message"),
    [
        ("a.txt", "N\nV\nN\n", "a.txt, line 3: the tag 'N' is listed twice"),
        ("a.csv", "N,noun\n,verb\n", "a.csv, line 2: a tag needs a name"),
        ("a.txt", "\n", "the file has no tags"),
        ("a.ods", "PK", "save it as XLSX or CSV"),
        ("tags.txt", None, "there is no such file"),
        ("N V X", None, "a list such as N,V,X"),
        ("N,\udce9", None, "not valid Unicode"),
    ],
)
def test_mistakes_are_named(tmp_path, monkeypatch, given, content, message):
    monkeypatch.chdir(tmp_path)
    if content:
        (tmp_path / given).write_text(content)
    with pytest.raises(InputError, match=message):
        read_tagset(given)
