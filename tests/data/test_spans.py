"""Span schemes, against cases worked out by hand."""

import pytest

from prgraph.data.spans import is_bio, marks_spans, may_follow, spans


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("O O", set()),
        ("B-A I-A B-A", {("A", 0, 2), ("A", 2, 3)}),
        ("O I-A I-A", {("A", 1, 3)}),
        ("B-A I-B", {("A", 0, 1), ("B", 1, 2)}),
        ("B-A E-A I-A S-A", {("A", 0, 2), ("A", 2, 3), ("A", 3, 4)}),
        ("B I O B-X-Y", {("", 0, 2), ("X-Y", 3, 4)}),
        ("B-A I-A L-A U-A U-A", {("A", 0, 3), ("A", 3, 4), ("A", 4, 5)}),
        ("B M M E S B E", {("", 0, 4), ("", 4, 5), ("", 5, 7)}),
    ],
)
def test_spans(tags, expected):
    assert spans(tags.split()) == expected


@pytest.mark.parametrize(
    ("tagset", "enforced", "scored"),
    [
        ("O B-LOC I-LOC", True, True),
        ("O B I", True, True),
        ("O I-LOC", False, True),
        ("O B-LOC L-LOC U-PER", False, True),
        ("B M E S", False, True),
        ("O", False, False),
        ("M U", False, False),
        ("INTJ B-LOC", False, False),
    ],
)
def test_schemes(tagset, enforced, scored):
    assert (is_bio(tagset.split()), marks_spans(tagset.split())) == (enforced, scored)


def test_an_inside_tag_follows_only_its_own_type():
    assert [may_follow(before, "I-A") for before in ("B-A", "I-A", "B-B", "O")] == [True, True, False, False]
    assert may_follow("O", "B-A")
