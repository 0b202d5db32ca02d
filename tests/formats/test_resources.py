"""Lexicons and word vectors."""

import gzip

import pytest

from prgraph.base.errors import InputError
from prgraph.formats import InputWarning, read_lexicon, read_vectors

TAGSET = ["NOUN", "VERB", ","]


@pytest.fixture
def file(tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "café NOUN\nbark NOUN VERB\n, ,\n"),
        ("a.tsv", "\ufeffcafe\u0301\tNOUN\t\r\nbark\tNOUN\tVERB\r\n\t\t\r\n,\t,\t\r\n"),
        ("a.tsv", "café\tNOUN\nbark\tNOUN\nbark\tVERB\n,\t,\n"),
        ("a.tsv", "Word\tTags\ncafé\tNOUN\nbark\tNOUN, VERB\n,\t,\n"),
        ("a.CSV", "sep=;\ncafé;NOUN\nbark;NOUN,VERB\n,;,\n"),
        ("a.csv", 'My words\ntags,note,word\nNOUN,loan,café\nNOUN VERB,,bark\n",",,","\n'),
        ("a.csv", 'word,tag\ncafé,NOUN\nbark,NOUN,VERB\n",",","\n'),
        ("a.txt", 'café,NOUN\nbark,NOUN VERB\n",",","\n'),
        ("a.txt", "# Words from the field\ncafé NOUN\nbark NOUN|VERB\n, ,\n"),
    ],
)
def test_lexicon_layouts(file, name, content):
    expected = {"café": {"NOUN"}, "bark": {"NOUN", "VERB"}, ",": {","}}
    assert read_lexicon(file(name, content), tagset=TAGSET) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hen NOUN\nbark\n", "line 2: .*at least one tag"),
        ("hen NOUN\nred ADJ\n", "line 2: the tag 'ADJ'"),
        ("\n", "empty"),
    ],
)
def test_bad_lexicon(file, content, message):
    with pytest.raises(InputError, match=f"a.txt.*{message}"):
        read_lexicon(file("a.txt", content), tagset=TAGSET, new_tags=False)


def test_a_lexicon_may_bring_new_tags(file):
    expected = {"the": {"DET"}, "form": {"NE"}, "bark": {"NOUN", "VERB"}}
    assert read_lexicon(file("a.txt", "the,DET\nform,NE\nbark,NOUN,VERB\n")) == expected
    with pytest.raises(InputError, match="swapped"):
        read_lexicon(file("a.txt", "NOUN hen\nNOUN cow\nVERB run\n"))
    with pytest.warns(InputWarning, match="a.txt, line 2: 'VREB' and 'VERB'"):
        read_lexicon(file("a.txt", "red ADJ\nrun VREB\n"), tagset=TAGSET)


@pytest.mark.parametrize("header", ["", "4 2\r\n"])
def test_vectors(file, header):
    vectors = read_vectors(
        file("a.vec", header + "hen 0.5 -1 \r\n\u00a0 1e1 2\r\nsea salt\t3\t4\r\nhen 9 9\r\n\r\n")
    )
    assert {word: vector.tolist() for word, vector in vectors.items()} == {
        "hen": [0.5, -1],
        "\u00a0": [10, 2],
        "sea salt": [3, 4],
    }


def test_past_the_first_vectors_only_wanted_words_are_kept(file):
    rows = "".join(f"w{number} {number} 0\n" for number in range(5000)) + "cafe\u0301  7  8\n"
    vectors = read_vectors(file("a.vec", rows), first=2500, also={"w4000", "café"})
    assert list(vectors) == [*(f"w{number}" for number in range(2500)), "w4000", "café"]
    assert [vectors[word].tolist() for word in ("w2499", "w4000", "café")] == [[2499, 0], [4000, 0], [7, 8]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"b  1", "1 numbers instead of 2"),
        (b"b 1 2 3", "3 numbers instead of 2"),
        (b"b 1 0,5", "'0,5' is not a number"),
        (b"b 1 nan", "NaN"),
        (b"b\xc3 1 2", "not UTF-8"),
    ],
)
def test_one_odd_vector_is_skipped(tmp_path, row, cause):
    (tmp_path / "a.vec.gz").write_bytes(gzip.compress(b"3 2\na 1 2\n" + row + b"\nc 3 4\n"))
    with pytest.warns(InputWarning, match=f"line 3: skipped 1 row.*{cause}"):
        vectors = read_vectors(tmp_path / "a.vec.gz")
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"a": [1, 2], "c": [3, 4]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\n" * 9 + "b 1 0,5\n" * 4, "line 10: '0,5' is not a number"),
        ("a 1 nan\n", "line 1: .*NaN"),
        ("a 1 1e99\n", "line 1: .*infinite"),
        ("3 2\na 1 2\n", "line 1: the header promises 3 vectors but 1 follow"),
        ("", "no vectors"),
    ],
)
def test_bad_vectors(file, content, message):
    with pytest.raises(InputError, match=f"a.vec.*{message}"):
        read_vectors(file("a.vec", content))
