"""Strings and keys in bulk, against Python's own."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph.numeric.keys import KeyTable, paired
from prgraph.numeric.strings import Strings

TEXTS = st.lists(st.text("ab\0é\U0001f600\ud800", max_size=30), max_size=8)
PLACES = st.none() | st.integers(-9, 9)
quick = settings(max_examples=100, deadline=None, derandomize=True)


@quick
@given(TEXTS, TEXTS, PLACES, PLACES)
def test_slices_and_their_keys_are_pythons(first, second, start, stop):
    texts, strings = first + second, Strings.stacked(Strings.of(first), Strings.of(second))
    found = Strings.stacked(strings[start:stop], Strings.joined(strings[:stop], strings[start:]))
    expected = [text[start:stop] for text in texts] + [text[:stop] + text[start:] for text in texts]
    assert found.tolist() == expected
    assert found.keys.tolist() == [Strings.of([text]).keys.item() for text in expected]
    assert len(set(found.keys.tolist())) == len(set(expected))
    assert (
        strings.translated(str.upper).tolist()
        == strings.mapped(str.upper).tolist()
        == [*map(str.upper, texts)]
    )


@quick
@given(*[st.lists(st.integers(-5, 5) | st.integers(-(2**63), 2**63 - 1), max_size=40)] * 2)
def test_a_table_finds_what_a_list_does(keys, asked):
    table, distinct = KeyTable(np.array(keys, np.int64)), list(dict.fromkeys(keys))
    array = np.array(asked, np.int64)
    assert table.find(array).tolist() == [distinct.index(key) if key in keys else -1 for key in asked]
    assert table.count(array).tolist() == list(map(keys.count, asked))
    pairs = [(i, j) for i, one in enumerate(asked) for j, other in enumerate(keys) if one == other]
    assert list(zip(*table.matches(array), strict=True)) == pairs


def test_nested_pairs_of_like_words_and_small_numbers_all_differ():
    words = Strings.of("olu" + letter for letter in "pqrstu").keys
    word, a, b, c = (each.ravel() for each in np.meshgrid(words, *[np.arange(-1, 9)] * 3))
    assert len(set(paired(paired(a, b), paired(word, c)).tolist())) == len(word)
