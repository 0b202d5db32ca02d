"""A related language is the invented one of `treebank`, with its sounds shifted."""

import random
from dataclasses import replace

import numpy as np
import pytest
import treebank
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph import Annotator, Corpus, InputError, Labeller, Sentence, Tagger, read_sentences
from prgraph.related.translation import Lexis, Translator

SHIFTED = str.maketrans({"t": "th", "u": "ou", "c": "q", "T": "Th", "C": "Q"})
CYRILLIC = str.maketrans("abdefgiklmnoprstuvABDEFGLMPRST", "абдефгиклмнопрстувАБДЕФГЛМПРСТ")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(count, seed, name="own.conllu"):
        (path := tmp_path_factory.mktemp("private") / name).write_text(treebank.conllu(count, seed))
        return list(read_sentences(path))

    return read


def respelt(sentences, table):
    return [replace(each, tokens=[word.translate(table) for word in each.tokens]) for each in sentences]


def words_of(sentences):
    return [each.tokens for each in sentences]


@pytest.fixture(scope="module")
def relative(read):
    return respelt(read(100, 1, "cousin.conllu"), SHIFTED)


@pytest.fixture(scope="module")
def text(read):
    return read(100, 2)


@pytest.fixture(scope="module")
def gold(read):
    return read(40, 3)


def fitted(text, labelled, related, **options):
    tags = [each.tags if number < labelled else None for number, each in enumerate(text)]
    return Tagger(**options).fit(words_of(text), tags, related=related)


def accuracy(tagger, gold):
    return tagger.score(words_of(gold), [each.tags for each in gold])


def retagged(sentences, names):
    return [replace(each, tags=[names.get(tag, tag) for tag in each.tags]) for each in sentences]


@pytest.mark.parametrize("table", [SHIFTED, CYRILLIC])
def test_a_text_is_translated_back_from_other_sounds_or_another_script(text, table):
    original = Corpus.from_sentences(words_of(text))
    translator = Translator(Corpus.from_sentences(words_of(respelt(text, table))), Lexis(original))
    assert np.mean(np.concatenate(translator()) == np.concatenate(words_of(text))) > 0.98
    assert translator.likeness > 0.9


@settings(max_examples=40, deadline=None)
@given(
    *[st.lists(st.lists(st.text(min_size=1, max_size=6), min_size=1, max_size=4), min_size=1, max_size=4)] * 2
)
def test_any_words_are_translated_one_for_one(source, target):
    found = Translator(Corpus.from_sentences(source), Lexis(Corpus.from_sentences(target)))()
    assert list(map(len, found)) == list(map(len, source))


def test_a_tagger_needs_no_label_and_records_its_source_but_none_of_its_words(text, relative, gold, tmp_path):
    fitted(text, 0, relative).save(tmp_path / "model")
    tagger = Tagger.load(tmp_path / "model")
    assert accuracy(tagger, gold) > 0.97
    [source] = tagger.related_["files"]
    assert (source["file"], source["sentences"]) == ("cousin.conllu", 100)
    spelt = set(tagger._pipeline.tags.predictor.model.features["vectors"].vocabulary.words)
    assert spelt <= {word.lower() for each in text for word in each.tokens}


def test_threads_change_nothing(text, relative):
    one, two = (fitted(text, 4, relative, threads=threads) for threads in (1, 2))
    assert np.array_equal(np.vstack(one.label_distributions_), np.vstack(two.label_distributions_))


@pytest.mark.parametrize(
    "names", [{"ADP": "CASE"}, {"NOUN": "n", "VERB": "v", "DET": "d", "ADP": "p", "PUNCT": "."}]
)
def test_the_users_own_conventions_win_and_the_relatives_tags_are_not_invented(text, relative, gold, names):
    tagger = fitted(retagged(text, names), 6, relative)
    assert not set(names) & set(tagger.classes_)
    assert accuracy(tagger, retagged(gold, names)) > 0.97


def test_a_rare_tag_is_lent_until_the_labels_show_that_it_is_not_wanted(read, relative):
    with_cry = [*relative, Sentence(["Oh", "."], ["INTJ", "PUNCT"], file=relative[0].file)]
    assert ["INTJ" in fitted(read(150, 2), count, with_cry).classes_ for count in (1, 150)] == [True, False]


def test_a_treebank_of_random_tags_does_no_harm(text, relative, gold):
    chance = random.Random(0)
    noise = [replace(each, tags=chance.sample(each.tags, len(each.tags))) for each in relative]
    assert accuracy(fitted(text, 4, noise), gold) >= accuracy(fitted(text, 4, None), gold) - 0.005


def test_a_file_that_is_far_less_like_the_text_is_left_out(text, relative):
    stranger = [Sentence(["wxyzzy", "qwjkx"], ["VERB", "X"], file="stranger.conllu")] * 50
    tagger = fitted(text, 0, relative + stranger)
    assert [each["file"] for each in tagger.related_["files"]] == ["cousin.conllu"]
    assert "X" not in tagger.classes_


def test_features_and_trees_need_no_label_either(text, relative, gold, tmp_path):
    Annotator("all").fit([], words_of(text), related=relative).save(tmp_path / "model")
    scores = Annotator.load(tmp_path / "model").score(gold)
    assert "lemma" not in scores
    assert scores["las"] > 0.95
    assert scores["ufeats"] > 0.85


def with_columns(sentences, **changes):
    return [
        replace(
            each,
            columns=each.columns | {name: change(each.columns[name]) for name, change in changes.items()},
        )
        for each in sentences
    ]


def test_relations_and_features_that_the_user_lacks_are_not_invented(text, relative, gold):
    other = with_columns(
        relative,
        deprel=lambda names: [{"det": "article", "obj": "obj:direct"}.get(name, name) for name in names],
        feats=lambda bundles: [bundle.replace("Number", "Count") for bundle in bundles],
    )
    found = Annotator("feats,head").fit(text[:5], words_of(text[5:]), related=other).annotate(words_of(gold))
    assert not {"article", "obj:direct"} & {name for each in found for name in each.columns["deprel"]}
    assert not any("Count" in bundle for each in found for bundle in each.columns["feats"])


def test_trees_of_another_style_do_no_harm(text, relative, gold):
    chains = with_columns(
        relative,
        head=lambda heads: list(map(str, range(len(heads)))),
        deprel=lambda names: ["root", *["obj"] * (len(names) - 1)],
    )
    alone, helped = (
        Annotator("head").fit(text[:8], words_of(text[8:30]), related=each) for each in (None, chains)
    )
    assert helped.score(gold)["las"] >= alone.score(gold)["las"] - 0.005


def test_the_first_question_has_a_good_suggestion_and_only_the_projects_tags_are_given(text, relative):
    labeller = Labeller(words_of(text), ["NOUN", "VERB", "DET", "ADP", "PUNCT"], related=relative)
    questions = [each for each in labeller.suggest(30) if text[each.sentence].tags[each.token] != "PRON"]
    assert np.mean([each.tags[0] == text[each.sentence].tags[each.token] for each in questions]) > 0.9
    for each in questions:
        labeller.answer(each.sentence, each.token, each.tags[0].replace("ADP", "DET"))
    assert {
        tags[each.tokens.index("de")] for each, (tags, *_) in zip(text, labeller.predictions(), strict=True)
    } == {"DET"}
    assert "PRON" not in labeller.tagger().classes_


@pytest.mark.parametrize(
    ("related", "options", "message"),
    [
        ("cousin.conllu", {}, "pass read_sentences"),
        ([], {}, "at least two different tags"),
        ([Sentence(["a"], ["X"], file="one.tsv")], {}, "one.tsv: a related treebank needs"),
        ([Sentence(["a", "b"], ["X", "Y"])], {"method": "gp"}, "takes no related treebank"),
    ],
)
def test_what_cannot_be_used_is_refused(text, related, options, message):
    with pytest.raises(InputError, match=message):
        fitted(text, 2, related, **options)


@pytest.mark.parametrize("names", [{}, {"ADP": "CASE"}])
def test_a_small_lexicon_adds_to_the_relative_and_does_not_replace_it(text, relative, gold, names):
    tagger = fitted(
        text, 0, relative, lexicon={"la": ["DET"], "de": [names.get("ADP", "ADP")], "lo": ["PRON"]}
    )
    assert accuracy(tagger, retagged(gold, names)) > 0.97
