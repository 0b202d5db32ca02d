"""Templates, against f-strings and dictionaries."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph.learning.descriptions import Descriptions, Fields, Index
from prgraph.numeric.strings import Strings

ROWS = st.lists(
    st.tuples(st.text("a1 '\"\\\u200c{", max_size=4), st.integers(-1, 12), st.booleans()), max_size=6
)


def described(rows):
    words, tags, flags = ([row[place] for row in rows] for place in range(3))
    fields = Fields(len(rows), word=Strings.of(words), tag=np.array(tags, int), flag=np.array(flags, bool))
    features = [
        fields.named(0.5, "{tag} {word[-2:]}", "{tag} {word[1:3]}", "is {word!r} {flag}"),
        fields.at(np.array(flags, bool)).named(2, "{tag}{word[:1]}", "{tag} {word}"),
    ]
    return Descriptions(len(rows), features)


def spelt(word, tag, flag):
    names = dict.fromkeys([f"{tag} {word[-2:]}", f"{tag} {word[1:3]}", f"is {word!r} {flag}"], 0.5)
    return names | dict.fromkeys([f"{tag}{word[:1]}", f"{tag} {word}"] * flag, 2)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(ROWS, ROWS)
def test_a_matrix_has_the_known_names_of_each_row(taught, new):
    index = Index.of(described(taught))
    assert sorted(index.names) == sorted({name for row in taught for name in spelt(*row)})
    expected = [[spelt(*row).get(name, 0) for name in index.names] for row in taught + new]
    assert index.matrix(described(taught + new)).tocsr().toarray().tolist() == expected
