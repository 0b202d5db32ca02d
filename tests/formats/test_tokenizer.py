"""Running text into sentences and words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph.base.errors import InputError
from prgraph.formats import kept_whole, tokenize


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("It rained, so we left. Didn't you?", {}, "It rained , so we left .|Didn't you ?"),
        (
            "A well-fed 🐐 ate 3.5 kg... (see https://a.example/b?c=D).",
            {},
            "A well-fed 🐐 ate 3.5 kg ... ( see https://a.example/b?c=D ) .",
        ),
        ("O\u0323\u0300re\u0323\u0301 mi de\u0301.", {}, "O\u0323\u0300re\u0323\u0301 mi de\u0301 ."),
        ("बारिश हुई। हम घर गए।", {}, "बारिश हुई ।|हम घर गए ।"),
        ("我喜欢音乐。你呢？", {}, "我 喜欢 音乐 。|你 呢 ？"),
        ("新型コロナウイルスCOVID-19の感染者", {}, "新型 コロナ ウイルス COVID-19 の 感染 者"),
        (
            "请看https://a.example/b或写信a@b.example给我。好",
            {},
            "请看 https://a.example/b 或 写信 a@b.example 给 我 。|好",
        ),
        (
            "A title\nThe line is\nwrapped here.\nNext one.",
            {},
            "A title|The line is wrapped here .|Next one .",
        ),
        ("no marks here\nnor here", {}, "no marks here|nor here"),
        ("Τι κάνεις; Καλά.", {}, "Τι κάνεις ; Καλά ."),
        ("Τι κάνεις; Καλά.", {"language": "el"}, "Τι κάνεις ;|Καλά ."),
        ("Dr. Ott ist hier. Er kam. Gut.", {"language": "de"}, "Dr. Ott ist hier .|Er kam .|Gut ."),
        ("Ask Mr. Li.", {"language": "en_GB"}, "Ask Mr. Li ."),
        ("The U.S. Navy left.", {"keep_whole": ["U.S."]}, "The U.S. Navy left ."),
        ("'N Hond sien 'n kat, 'nee'.", {"keep_whole": ["'n"]}, "'N Hond sien 'n kat , ' nee ' ."),
    ],
)
def test_tokenize(text, options, expected):
    assert tokenize(text, **options) == [part.split() for part in expected.split("|")]


def test_what_the_labelled_sentences_keep_whole():
    labelled = [["The", "U.S.", "said."], ["'n", "học sinh", "well-fed"], ["said", "."], ["he", "said", "."]]
    assert kept_whole(labelled) == ["'n", "U.S.", "học sinh"]
    assert tokenize("Học sinh học.", keep_whole=kept_whole(labelled)) == [["Học sinh", "học", "."]]


def test_a_language_is_a_code():
    with pytest.raises(InputError, match="'German' is not a language code"):
        tokenize("Hallo.", language="German")


@settings(max_examples=150)
@given(
    st.text(st.sampled_from("aA1 .'-@\n\r\u0301字ก🐐。\u00a0") | st.characters(categories=["L", "P", "Z"]))
)
def test_no_character_is_lost(text):
    sentences = tokenize(text, language="de", keep_whole=["a.", "'a", "a a"])
    assert all(sentence and all(token == token.strip() != "" for token in sentence) for sentence in sentences)
    assert "".join("".join(sum(sentences, [])).split()) == "".join(text.split())
