"""The sampler and the scorer, on cases small enough to work out on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prgraph import Corpus, InputError
from prgraph.study.plan import Run
from prgraph.study.predictions import Predictions
from prgraph.study.samples import Split
from prgraph.study.scoring import score


def numbered(count):
    return Corpus.from_sentences([[f"w{n}"] for n in range(count)], [[f"T{n}"] for n in range(count)])


def test_the_shuffle_never_changes():
    # RandomState(0) shuffles ten items to 2 8 4 9 1 6 7 3 0 5.
    split = Split(numbered(10), seed=0)
    assert [split.sample(3, number).tolist() for number in range(3)] == [[2, 4, 8], [1, 6, 9], [0, 3, 7]]
    assert split.held_out().tolist() == [0, 5]
    assert split.training("inductive").tolist() == [1, 2, 3, 4, 6, 7, 8, 9]
    assert split.training("transductive", 4).tolist() == [2, 4, 8, 9]
    with pytest.raises(InputError, match="4 disjoint samples of 3"):
        split.sample(3, 3)


@given(st.integers(2, 20), st.integers(1, 4), st.integers(0, 99))
def test_samples_are_disjoint_and_never_in_the_held_out_fifth(fifth, labelled, seed):
    split = Split(numbered(5 * fifth), seed)
    held_out, training = set(split.held_out()), set(split.training("inductive"))
    assert len(held_out) == fifth
    assert sorted([*held_out, *training]) == split.training("transductive").tolist() == list(range(5 * fifth))
    drawn = [
        sentence for number in range(4 * fifth // labelled) for sentence in split.sample(labelled, number)
    ]
    assert len(drawn) == len(set(drawn)) == 4 * fifth // labelled * labelled
    assert set(drawn) <= training


def test_a_fit_sees_its_samples_tags_and_no_trace_of_others():
    split = Split(numbered(10), seed=0)
    shown = split.with_sample(split.training("transductive", 4), split.sample(2, 0))
    assert shown.sentences() == [["w2"], ["w4"], ["w8"], ["w9"]]
    assert (shown.tagset, shown.tag_names()) == (("T2", "T8"), [["T2"], [None], ["T8"], [None]])
    assert split.untagged(split.held_out()).tagset == ()


# Five sentences shuffle to 2 0 1 3 4, so sentence 2 is labelled and sentence 4 is held out.
GOLD = Corpus.from_sentences(
    [["a", "dog"], ["cats", "run"], ["a", "run"], ["dog"], ["a", "run", "far"]],
    [["D", "N"], ["N", "V"], ["D", "N"], ["N"], ["D", "V", "A"]],
)


def scored(setting, predictions, **fields):
    run = Run("xx", "joint", 1, 0, setting, None, "joint")._replace(**fields)
    return score(Split(GOLD, seed=0), [(run, predictions)])


def ids(tags):
    return np.array(["DN".index(tag) for tag in tags.replace(" ", "")])


def test_transductive_errors_leave_out_the_labelled_sentence():
    rounds = np.array([[ids("DD DD DD D DDD"), ids("NN NN NN N NNN")]])
    history = [dict.fromkeys(["round", "objective", "likelihood", "prior", "divergence", "penalty"], 0)]
    tables = scored("transductive", Predictions(("D", "N"), history, ids("DN DN ND N DNN"), None, rounds))
    [row] = tables["errors"]
    # Seen: a, run, a, run, with both runs wrong. Unseen: dog, cats, dog, far, with cats and far wrong.
    assert (row["tokens"], row["unseen_tokens"]) == (8, 4)
    assert (row["error"], row["error_seen"], row["error_unseen"]) == (50, 50, 50)
    confusions = {(row["gold"], row["predicted"]): row["count"] for row in tables["confusions"]}
    assert confusions == {("A", "N"): 1, ("D", "D"): 2, ("N", "D"): 1, ("N", "N"): 2, ("V", "N"): 2}
    [row] = tables["convergence"]
    assert (row["error"], row["error_q"]) == (75, 62.5)


def test_inductive_errors_are_those_of_the_held_out_sentence():
    predictions = Predictions(("D", "N"), [], ids("DD DD DD D"), ids("DNN"))
    [row] = scored("inductive", predictions)["errors"]
    assert (row["tokens"], row["unseen_tokens"]) == (3, 1)
    assert (row["error"], row["error_seen"], row["error_unseen"]) == (pytest.approx(200 / 3), 50, 100)
    tables = scored("inductive", predictions, experiment="size")
    assert ([row["error"] for row in tables["experiments"]], tables["errors"]) == ([row["error"]], [])


def test_a_shorter_text_is_scored_alone():
    [row] = scored("transductive", Predictions(("D", "N"), [], ids("DD NN")), sentences=2)["errors"]
    assert (row["tokens"], row["error"], row["error_seen"], row["error_unseen"]) == (2, 50, 0, 100)


def test_a_balanced_sample_holds_each_tag_sequence_equally_often():
    tags = [["A", "B"]] * 4 + [["B", "A"]] * 20 + [["A"]] * 6
    split = Split(Corpus.from_sentences(tags, tags), seed=0, balanced=True)
    samples = [split.sample(6, number) for number in range(2)]
    assert not set(samples[0]) & set(samples[1])
    assert all(np.histogram(sample, [0, 4, 24, 30])[0].tolist() == [2, 2, 2] for sample in samples)


def test_a_fixed_test_set_is_scored_in_both_settings_and_never_labelled():
    split = Split(numbered(10), seed=0, test=3)
    assert split.sample(7, 0).tolist() == split.training("inductive").tolist() == list(range(7))
    assert split.held_out().tolist() == np.flatnonzero(split.scored(split.sample(2, 0))).tolist() == [7, 8, 9]
    assert split.training("transductive", 2).tolist() == [*split.sample(2, 0), 7, 8, 9]


@pytest.mark.parametrize(("last_round", "tags_from", "error"), [(1, "p", 62.5), (1, "q", 75), (9, "q", 37.5)])
def test_a_variant_is_read_from_the_rounds_of_j(last_round, tags_from, error):
    everything = {tag: ids(tag * 10) for tag in "DN"}
    rounds = np.array(
        [[everything["D"]] * 2, [everything["N"], everything["D"]], [everything["D"], ids("DN NN DN N DNN")]]
    )
    predictions = Predictions(("D", "N"), [], everything["D"], None, rounds)
    [row] = scored("transductive", predictions, last_round=last_round, tags_from=tags_from)["errors"]
    assert row["error"] == error


def test_cross_validation_scores_the_other_labelled_sample_alone():
    # Sample 1 is sentence 0. One of its two words is wrong, and so is every later word.
    predictions = Predictions(("D", "N"), [], np.array([0, 0, 0, 0, 1, 0, 0, 1, 1, 1]))
    [row] = scored("transductive", predictions, experiment="cv", scored_sample=1)["experiments"]
    assert row["error"] == 50
