"""Two copies, worked on offline in any way, merge to one result and lose nothing."""

import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import answers, create, give, recut, retag, sentences, undo

from prgraph.base.errors import InputError
from prgraph.labelling.project import edits, mends
from prgraph.labelling.project.export import exported
from prgraph.labelling.project.history import history
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.texts import add_texts

TEXT = sentences("hens lay eggs", "ducks swim well", "geese fly")
KINDS = [
    "tag",
    "tag",
    "head",
    "cut",
    "glue",
    "token",
    "respell",
    "split",
    "join",
    "remove",
    "undo",
    "add",
    "merge",
    "text",
]
STEPS = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(0, 7), st.integers(0, 2)), max_size=7)


@pytest.fixture
def copies(tmp_path):
    with create(tmp_path / "a", TEXT) as first, Project(shutil.copy(first.path, tmp_path / "b")) as second:
        yield first, second


def act(project, kind, where, which):
    state = project.state()
    places = [(number, token) for number, row in enumerate(state.tokens) for token in range(len(row))]
    number, token = places[where % len(places)]
    ids, tokens, names = state.text.lines[number].ids, state.tokens[number], list(state.tags)
    word, pair = tokens[token], tokens[token : token + 2]
    actions = {
        "tag": lambda: give(project, number, token, names[which % len(names)]),
        "head": lambda: give(project, number, token, min(which, len(ids)), field="head"),
        "cut": lambda: recut(project, number, token, 1, [word[: which + 1], word[which + 1 :]]),
        "glue": lambda: recut(project, number, token, 2, ["".join(pair)]),
        "token": lambda: recut(project, number, token, 2, pair, "".join(pair)),
        "respell": lambda: recut(project, number, token, 1, [f"{word}{which}"]),
        "split": lambda: project.record(partial(mends.split, project, ids[token])),
        "join": lambda: project.record(partial(mends.join, ids[0])),
        "remove": lambda: project.record(partial(mends.remove, ids[0], ids[-1])),
        "undo": lambda: [undo(project, step.key) for step in history(state, 3)[which : which + 1]],
        "add": lambda: project.record(partial(edits.add_tag, "AB"[which % 2], "")),
        "merge": lambda: retag(project, names[which % len(names)], into=names[where % len(names)]),
        "text": lambda: project.record(partial(add_texts, [sentences(f"new text {which}")], {})),
    }
    with suppress(InputError):
        actions[kind]()


def content(path):
    with Project(path) as project:
        state = project.whole()
        disputes = {slot: {write.step.key for write in sides} for slot, sides in state.disputes.items()}
        return exported(project, "conllu", checked=True), state.tags, disputes, state.text.clashes


@settings(max_examples=60)
@given(STEPS, STEPS, STEPS)
def test_merging_is_symmetric_and_idempotent_and_keeps_every_answer(own, other, later):
    with (
        tempfile.TemporaryDirectory() as folder,
        create(Path(folder, "a"), TEXT) as first,
        Project(shutil.copy(first.path, Path(folder, "b"))) as second,
    ):
        for project, steps in (first, own), (second, other):
            for step in steps:
                act(project, *step)
        before = first.whole(), second.whole()
        with Project(shutil.copy(first.path, Path(folder, "c"))) as unmerged:
            first.merge(second), second.merge(unmerged)
        merged = first.whole()
        if not merged.tokens:
            return  # Each removed what the other kept.
        assert content(first.path) == content(second.path)
        assert first.merge(second) == second.merge(first) == [] and first.whole() is merged
        for state in before:
            assert state.ledger.entries.keys() <= merged.ledger.entries.keys()
            for then, answer in state.answers.items():
                if place := merged.text.moved(then, state.text):
                    sides = [write.value for write in merged.disputes.get((*place, "tag"), ())]
                    assert merged.current(answer.tag) in map(
                        merged.current, [merged.value(*place, "tag"), *sides]
                    )
        for step in later:
            act(second, *step)
        first.merge(second)
        assert content(first.path) == content(second.path)
        with Project(first.path) as fresh:  # What was worked out step by step is what a new reader finds.
            assert (fresh.whole().given, fresh.whole().tangled) == (
                first.whole().given,
                first.whole().tangled,
            )


def test_mends_of_both_copies_apply_and_answers_follow_their_words(copies):
    first, second = copies
    recut(first, 0, 0, 1, ["hen", "s"]), give(first, 1, 2, "X")
    second.record(partial(mends.join, "2-1")), give(second, 0, 2, "N")
    first.merge(second)
    assert first.state().tokens == [["hen", "s", "lay", "eggs", "ducks", "swim", "well"], ["geese", "fly"]]
    assert answers(first.path) == {(0, 3): "N", (0, 6): "X"}


def test_the_same_mend_text_and_tag_in_both_count_once(copies):
    for token, copy in enumerate(copies):
        (
            recut(copy, 0, 0, 1, ["hen", "s"]),
            copy.record(partial(add_texts, [sentences("new text")], {"A": ""})),
        )
        give(copy, 0, token, "A"), give(copy, 3, token, "A")
    copies[0].merge(copies[1])
    state = copies[0].state()
    assert (len(state.tokens), list(state.tags), state.text.clashes) == (4, ["N", "V", "X", "A"], set())
    assert answers(copies[0].path) == dict.fromkeys([(0, 0), (0, 1), (3, 0), (3, 1)], "A")


def test_a_mend_that_is_set_aside_comes_back_with_its_labels(copies):
    first, second = copies
    recut(first, 0, 0, 1, ["hen", "s"], key="a")
    recut(second, 0, 0, 2, ["henslay"], key="b"), give(second, 0, 0, "X")
    first.merge(second)
    assert (first.state().tokens[0][0], answers(first.path)) == ("hen", {})
    assert [step.key for step in history(first.state(), 9) if step.is_set_aside] == ["b"]
    assert undo(first, "a").tokens[0] == ["henslay", "eggs"] and answers(first.path) == {(0, 0): "X"}


def test_two_unnamed_corrections_of_one_word_are_a_disagreement(copies):
    first, second = copies
    give(first, 0, 0, "N"), second.merge(first)
    give(first, 0, 0, "V"), give(second, 0, 0, "X"), first.merge(second)
    assert answers(first.path) == {}
    assert {write.value for write in first.whole().disputes[0, 0, "tag"]} == {1, 2}


def test_heads_that_make_a_cycle_together_are_unchecked_until_one_is_given_again(copies):
    first, second = copies
    give(first, 0, 0, 2, field="head"), give(second, 0, 1, 1, field="head"), first.merge(second)
    assert first.state().values("head", 0) == [None] * 3
    assert give(first, 0, 0, 2, field="head").values("head", 0) == ["2", None, None]


def test_another_project_is_refused(copies, tmp_path):
    with create(tmp_path / "c", TEXT) as other, pytest.raises(InputError, match="not a copy"):
        copies[0].merge(other)


def test_a_sentence_is_not_finished_while_a_lemma_is_disputed(copies):
    first, second = copies
    for token in range(3):
        give(first, 0, token, "N")
    give(first, 0, 0, "hen", field="lemma"), give(second, 0, 0, "hens", field="lemma")
    assert 0 in first.whole().finished
    first.merge(second)
    assert 0 not in first.whole().finished
