"""The labelling loop, driven by a user who knows the gold tags."""

import numpy as np
import pytest

from prgraph import InputError, Tagger
from prgraph.labelling.labeller import Labeller

ANSWERS = 400


def ask(labeller, gold, n):
    questions = labeller.suggest(n)
    for question in questions:
        labeller.answer(question.sentence, question.token, gold[question.sentence][question.token])
    return questions


def places(questions):
    return [(question.sentence, question.token) for question in questions]


def machine_tags(labeller, gold):
    """Whether each is right, and its confidence."""
    rows = zip(labeller.predictions(), labeller.labels, gold, strict=True)
    return np.transpose(
        [
            (tag == truth[index], tagged.confidences[index])
            for tagged, answers, truth in rows
            for index, tag in enumerate(tagged.tags)
            if not (answers and answers[index])
        ]
    )


@pytest.fixture(scope="module")
def text(toy_corpus):
    corpus = toy_corpus(700).select(np.arange(400))
    return corpus.sentences(), corpus.tag_names(), corpus.tagset


@pytest.fixture(scope="module")
def taught(text):
    sentences, gold, tags = text
    labeller = Labeller(sentences, tags)
    return labeller, [question for _ in range(ANSWERS // 25) for question in ask(labeller, gold, 25)]


def test_chosen_answers_beat_twice_as_many_running_tokens(toy_corpus, text, taught):
    sentences, gold, _ = text
    new = toy_corpus(700).select(np.arange(400, 700))
    whole = np.searchsorted(np.cumsum(list(map(len, sentences))), 2 * ANSWERS) + 1
    running = Tagger().fit(sentences, gold[:whole] + [None] * (len(gold) - whole))
    chosen = taught[0].tagger()
    accuracy = chosen.score(new.sentences(), new.tag_names())
    assert accuracy > running.score(new.sentences(), new.tag_names())
    confidence = np.concatenate([each.confidences for each in chosen.tag(new.sentences())]).mean()
    assert confidence == pytest.approx(accuracy, abs=0.03)


def test_questions_are_new_rank_every_tag_and_hold_a_tenth_of_spot_checks(text, taught):
    _, questions = taught
    assert len(set(places(questions))) == ANSWERS
    assert [question.spot_check for question in questions] == ([False] * 9 + [True]) * (ANSWERS // 10)
    for question in questions:
        assert sorted(question.tags) == sorted(text[2])
        assert question.probabilities == sorted(question.probabilities, reverse=True)
        assert sum(question.probabilities) == pytest.approx(1, abs=1e-5)


def test_the_estimate_is_of_the_text_and_not_of_the_hard_questions(text, taught):
    (labeller, questions), gold = taught, text[1]
    estimate, (is_right, confidences) = labeller.estimate(), machine_tags(labeller, gold)
    on_questions = np.mean([each.tags[0] == gold[each.sentence][each.token] for each in questions[50:]])
    assert on_questions < estimate.low < is_right.mean() < estimate.high < estimate.low + 0.15
    assert confidences.mean() == pytest.approx(estimate.accuracy, abs=0.005)


def test_spot_checks_are_remembered_or_can_be_told_and_move_the_estimate(text, taught):
    (sentences, gold, tags), (labeller, questions) = text, taught
    checks = [question for question in questions if question.spot_check]
    told, untold = (Labeller(sentences, tags, labeller.labels) for _ in range(2))
    for sentence, token in places(checks):
        told.answer(sentence, token, gold[sentence][token], spot_check=True)
    assert told.estimate() == pytest.approx(labeller.estimate(), abs=0.005)
    for question in checks:
        told.answer(question.sentence, question.token, question.tags[-1], spot_check=True)
        untold.answer(question.sentence, question.token, question.tags[-1])
    assert told.estimate().accuracy < untold.estimate().accuracy - 0.05


@pytest.mark.parametrize("by_answer", [False, True])
def test_planted_slips_are_the_first_suspects(text, by_answer):
    (sentences, gold, tags), random = text, np.random.RandomState(0)
    labels = [list(row) for row in gold[:100]] + [None] * 300
    slips = {(sentence, random.randint(len(gold[sentence]))) for sentence in range(0, 100, 5)}
    labeller = Labeller(sentences, tags, labels)
    assert len(labeller.suspects(25)) > 0
    for sentence, token in sorted(slips):
        labels[sentence][token] = str(random.choice([tag for tag in tags if tag != gold[sentence][token]]))
        labeller.answer(sentence, token, labels[sentence][token])
    suspects = (labeller if by_answer else Labeller(sentences, tags, labels)).suspects(25)
    assert len(slips & set(places(suspects))) >= 16
    assert all(each.tags[0] != labels[each.sentence][each.token] for each in suspects)


def test_suggested_sentences_hold_more_errors_than_others(text):
    sentences, gold, tags = text
    labeller = Labeller(sentences, tags, gold[:15] + [None] * 385)
    errors = [np.array(each.tags) != row for each, row in zip(labeller.predictions(), gold, strict=True)]
    chosen = np.concatenate([errors[sentence] for sentence in labeller.suggest_sentences(30)])
    assert chosen.mean() > 1.5 * np.concatenate(errors[15:]).mean()
    assert sorted(labeller.suggest_sentences(1000)) == list(range(15, 400))


def test_threads_change_nothing_and_excluded_tokens_are_not_asked(text):
    sentences, gold, tags = text
    one, two = (Labeller(sentences, tags, gold[:9] + [None] * 391, threads=count) for count in (1, 2))
    assert (first := one.suggest(20)) == two.suggest(20)
    assert not set(places(first)) & set(places(one.suggest(20, exclude=places(first))))


def test_bio_tags_stay_legal_whatever_is_answered():
    sentences = [["Ann", "Lee", "sings"], ["we", "met", "Bo", "Ek"]] * 3
    labeller = Labeller(sentences, ["B-PER", "I-PER", "O", "B-LOC", "I-LOC"])
    assert {tag for each in labeller.predictions() for tag in each.tags} == {"O"}
    for place, tag in {(0, 0): "I-PER", (1, 1): "O", (1, 2): "I-LOC", (2, 1): "I-PER"}.items():
        labeller.answer(*place, tag)
    assert labeller.predictions()[2].tags[:2] == ["B-PER", "I-PER"]
    assert labeller.labels[0] == ["I-PER", None, None]
    assert len(labeller.suggest(5)) == 5
    assert labeller.tagger().predict(sentences)[0][0] == "B-PER"


def test_sixty_tags_of_which_most_are_never_given(text):
    sentences, gold, tags = text
    labeller = Labeller(sentences[:60], [*(f"T{number}" for number in range(50)), *tags])
    ask(labeller, gold, 60)
    assert all(len(each.tags) == 60 and each.tags[0] in tags for each in ask(labeller, gold, 30))
    assert machine_tags(labeller, gold[:60])[0].mean() > 0.75
    assert set(labeller.tagger("crf_plus").classes_) <= set(tags)


@pytest.mark.parametrize("tags", [["A"], ["A", "B"]])
@pytest.mark.parametrize("sentences", [[], [[]], [["a"]], [["a", "a"]], [["a", "."], [], ["b"]]], ids=str)
def test_a_tiny_text_can_be_labelled_to_its_end(sentences, tags):
    labeller = Labeller(sentences, tags)
    gold = [[tags[index % len(tags)] for index in range(len(row))] for row in sentences]
    for _ in range(sum(map(len, sentences))):
        assert len(labeller.suggest_sentences(1)) == len(ask(labeller, gold, 1)) == 1
        assert all(0 < each.confidence <= 1 for each in labeller.predictions())
        assert len(labeller.suspects(9)) <= 3
    assert (labeller.suggest(5), labeller.suggest_sentences(5), labeller.estimate()) == ([], [], None)
    assert [each.tags for each in labeller.predictions()] == gold


def test_an_answer_can_be_changed_and_taken_back():
    labeller = Labeller([["a", "b"], ["a"]], ["A", "B"])
    for tag in "A", "B":
        labeller.answer(0, 0, tag)
        assert labeller.predictions()[1].tags == [tag]
    labeller.answer(0, 0, None)
    assert labeller.labels == [None, None] and len(labeller.suggest(9)) == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: Labeller([["a"]], []), "tag set"),
        (lambda _: Labeller([["a"]], "AB"), "tag set"),
        (lambda _: Labeller(["a b"], ["A"]), "list of words"),
        (lambda _: Labeller([np.ones((2, 2))], ["A"]), "list of words"),
        (lambda _: Labeller([["a"]], ["A"], [["Z"]]), "'Z'"),
        (lambda _: Labeller([["a"]], ["A"], threads=0), "threads"),
        (lambda labeller: labeller.answer(-1, 0, "A"), "no sentence -1"),
        (lambda labeller: labeller.answer(0, 2, "A"), "no token 2"),
        (lambda labeller: labeller.answer(0, 0, "Z"), "'Z' is not one of A B"),
        (lambda labeller: labeller.suggest(-1), "n must"),
        (lambda labeller: labeller.tagger(), "no tags"),
    ],
)
def test_mistakes_get_a_message(call, message):
    with pytest.raises(InputError, match=message):
        call(Labeller([["a", "b"]], ["A", "B"]))
