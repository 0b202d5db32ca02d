"""No step of any kind leaves an I- tag that continues nothing."""

import pytest
from projects import answers, create, give, retag, sentences, undo

from prgraph.base.errors import InputError

TAGS = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]


@pytest.fixture
def project(tmp_path):
    with create(tmp_path / "a", sentences("in~O New~B-LOC Velden~I-LOC now then"), TAGS) as project:
        yield project


@pytest.mark.parametrize(
    ("token", "tag", "message"),
    [
        (1, "I-PER", "'New' of sentence 1 would have I-PER, which cannot follow O"),
        (2, "I-PER", "cannot follow B-LOC"),
        (1, "O", "'Velden' .* cannot follow O"),
        (0, "I-LOC", "cannot open a sentence"),
    ],
)
def test_an_answer(project, token, tag, message):
    before = answers(project.path)
    with pytest.raises(InputError, match=message):
        give(project, 0, token, tag)
    assert answers(project.path) == before


def test_an_undo(project):
    give(project, 0, 3, "O"), give(project, 0, 3, "B-PER", key="opening"), give(project, 0, 4, "I-PER")
    with pytest.raises(InputError, match="cannot follow O"):
        undo(project, "opening")


@pytest.mark.parametrize(
    ("name", "edit", "span"),
    [
        ("B-LOC", {"new_name": "B-GPE"}, ["B-GPE", "I-GPE"]),
        ("I-LOC", {"into": "I-PER"}, ["B-PER", "I-PER"]),
        ("B-LOC", {"into": "O"}, ["O", "O"]),
        ("I-LOC", {"into": "B-LOC"}, ["B-LOC", "B-LOC"]),
    ],
)
def test_a_type_is_renamed_or_merged_whole(project, name, edit, span):
    assert retag(project, name, **edit).checked(0)[1:3] == span


def test_a_file_whose_spans_open_with_i_is_read_as_train_reads_it(tmp_path):
    with pytest.warns(UserWarning, match="read as B-"):
        create(tmp_path / "a", sentences("in~O New~I-LOC Velden~I-LOC"), TAGS).close()
    assert list(answers(tmp_path / "a").values()) == ["O", "B-LOC", "I-LOC"]
