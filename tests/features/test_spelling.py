"""The kernels that cut features from words, against Python's strings, `hashlib` and dense cosines."""

import hashlib
import re
import unicodedata
from itertools import groupby

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer

from prgraph import Corpus
from prgraph.features.forms import spelt_out
from prgraph.features.hashing import text_of
from prgraph.features.lookup import LIKENESSES, looked_up
from prgraph.features.named import NamedFeatures
from prgraph.features.remainders import Remainders
from prgraph.features.spelling import fold, shape
from prgraph.features.vocabulary import Vocabulary

AWKWARD = "aAbΣσİIıǅªʰßⒶ'\u0301\u0345:.,!+-/\\ \n\0\ud80001٣²中😀"
letters = st.sampled_from(AWKWARD) | st.sampled_from("+-.,1") | st.characters()
any_words = st.lists(st.lists(letters, max_size=10).map("".join), max_size=8, unique=True)


def plain_shape(word):
    def kind(letter):
        category = unicodedata.category(letter)
        named = {"L": "a", "N": "9", "P": "p", "M": ""}.get(category[0], "$")
        return letter if letter in "-.'" else {"Lu": "X", "Ll": "x"}.get(category, named)

    is_plain = word.isalpha() and word.islower()
    return "x" if is_plain else "".join(each for each, _ in groupby("".join(map(kind, word))))


def plain_features(word):
    """Each template's names and values."""
    lower, folded = word.lower(), re.sub(r"\d", "0", word.lower())
    holds = {
        "capital": word[:1] == word[:1].upper(),
        "number": re.fullmatch(r"[+-]?[.,]?\d[\d.,:/\\\s-]*", word),
        "punctuation": word and not word.strip(".,!?:;"),
        "hyphen": "-" in word,
        "dot": "." in word,
    }
    flags, outline = [flag for flag in holds if holds[flag]], "shape=" + plain_shape(word)
    paper = ["w=" + word, "l=" + lower, *("s=" + word[-n:] for n in range(2, min(5, len(word)))), *flags]
    more = ["e=" + lower[-1:], outline, *("p=" + lower[:n] for n in range(1, min(5, len(lower))))]
    cuts = [name for n in range(1, min(5, len(folded))) for name in ("s=" + folded[-n:], "p=" + folded[:n])]
    marks = [outline, *("is=" + flag for flag in flags)]
    lengths = {f"shorter={bound}": 0.5 for bound in (2, 3, 4, 5, 7, 9) if len(word) < bound}
    return {
        "paper": dict.fromkeys(paper, 1),
        "affixes": dict.fromkeys(paper + more, 1),
        "centre": dict.fromkeys(["w=" + folded, *marks], 1) | dict.fromkeys(cuts, 0.7) | lengths,
        "sides": {"w=" + folded: 0.7} | dict.fromkeys(marks, 0.4) | dict.fromkeys(cuts, 0.3),
    }


@given(any_words, any_words)
@example(["ΟΔΟΣ", "Α'Σ'", "ΑΣ'Α", "Σ", "İİ", "-.5", "+", "1 2", "", "a\0", "\0"], ["ªʰ", "ǅa", "\u0301"])
def test_templates_name_the_features_that_pythons_strings_give(words, others):
    group = NamedFeatures(dict.fromkeys(plain_features(""), {})).fitted(Corpus.of_words(words))[0]
    for name, block in group.blocks(Corpus.of_words(words + others)).items():
        index, expected = group.indexes[name], [plain_features(word)[name] for word in words + others]
        assert set(index) == set().union(*expected[: len(words)])
        rows = [[own.get(feature, 0) for feature in index] for own in expected]
        assert_allclose(block.matrix.tocsr().toarray(), np.reshape(rows, block.matrix.shape), rtol=1e-6)


@given(any_words)
def test_kernels_fold_and_shape_words_as_the_functions_do(words):
    codes, offsets = spelt_out(words)[1]
    folded = [text_of(codes[offsets[n] : offsets[n + 1]]) for n in range(len(words))]
    assert folded == list(map(fold, words))
    assert list(map(shape, words)) == list(map(plain_shape, words))


@given(any_words)
@example(["é" * 56, "a" * 111, "A" * 112, "a" * 113, "a" * 240, "😀" * 2000])
def test_remainders_are_found_by_blake2b(words):
    salt, spellings = "0123456789abcdef", list(dict.fromkeys([*words, *map(fold, words)]))
    salted = ((salt + word).encode(errors="surrogatepass") for word in spellings)
    index = {hashlib.blake2b(each, digest_size=8).hexdigest(): n for n, each in enumerate(salted)}
    asked = [*words, "an unknown word"]
    rows = Remainders(index, salt).blocks(Corpus.of_words(asked))["remainders"].matrix.tocsr().toarray()
    assert rows.tolist() == [[each in (word, fold(word)) for each in spellings] for word in asked]


def pieces(word, likeness):
    if likeness == "ngrams":
        return [f"<{word}>"[at : at + n] for n in range(2, 6) for at in range(len(word) + 3 - n)]
    return [word[-n:] if likeness == "suffixes" else word[:n] for n in range(1, min(7, len(word)))]


def check_neighbours(words, asked, count):
    """Each word of the vocabulary, and then each of the others that are asked."""
    vocabulary, asked = Vocabulary(words), [word for word in asked if word not in words]
    own = vocabulary.linked(count)
    new = looked_up(spelt_out(asked)[1], vocabulary.likenesses(*own[1:]))
    for kind, likeness in enumerate(LIKENESSES):
        tfidf = TfidfVectorizer(analyzer=lambda word, by=likeness: pieces(word, by), binary=True).fit(words)
        rows = tfidf.transform(words + asked).toarray()
        cosines = rows @ rows[: len(words)].T
        if likeness == "ngrams":
            ranks = np.argsort(np.argsort(-rows[: len(words)].round(7), axis=0, kind="stable"), axis=0)
            cosines *= rows @ (rows[: len(words)] * (ranks < 200)).T > 0
        np.fill_diagonal(cosines, 0)
        found = (np.vstack([own[part][:, kind], new[part][:, kind]]) for part in (1, 2))
        for exact, neighbours, similarities in zip(cosines, *found, strict=True):
            best = np.sort(np.append(exact, np.zeros(count)))[-count:]
            assert_allclose(np.sort(similarities), best, atol=1e-5)
            assert_allclose(similarities, np.append(exact, 0)[neighbours], atol=1e-5)
            assert len(set(neighbours) - {-1}) == np.count_nonzero(best)


short_words = st.lists(st.text("abc", min_size=2, max_size=8), min_size=1, max_size=40, unique=True)


@given(short_words, short_words, st.sampled_from([1, 3, 20, 50]))
def test_neighbours_are_the_words_with_the_highest_cosines(words, asked, count):
    check_neighbours(words, asked, count)


def test_a_common_ngram_nominates_only_the_words_in_which_it_counts_most():
    random = np.random.default_rng(0)
    words = list(dict.fromkeys("".join(random.choice(list("abcd"), n)) for n in random.integers(2, 12, 1400)))
    check_neighbours(words[:-30], [*words[-30:], "xaby", "x", "ab" * 1000], 20)
    check_neighbours(words[:600], ["xaby"], 250)


@pytest.mark.parametrize("kind", range(len(LIKENESSES)))
def test_ties_go_to_the_first_words(kind):
    words = [f"a{letter}a" for letter in map(chr, range(0x4E00, 0x4E80))]
    vocabulary = Vocabulary(words)
    found = looked_up(spelt_out(["axa"])[1], vocabulary.likenesses(*vocabulary.linked(5)[1:]))
    assert sorted(found.neighbours[0, kind]) == [0, 1, 2, 3, 4]
